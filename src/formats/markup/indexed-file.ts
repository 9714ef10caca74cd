import { isAscii } from "node:buffer";
import { type ByteSink, type ByteSource, CHUNK_BYTES, sliceOf } from "../../model/bytes.ts";
import type { Document } from "../../model/document.ts";
import type { Index, Input } from "../../model/reader.ts";
import {
  buildUtf8,
  detectEncoding,
  type Encoded,
  encodingNamed,
  isAllUtf8,
  markedEncoding,
  UTF8,
  UTF8_PART,
  type Utf8Summary,
} from "../containers/encoding.ts";
import { Nodes } from "./nodes.ts";

export const NODES_PART = "nodes";

export interface NodesSummary extends Encoded {
  /** Where the directory starts. */
  readonly directory: number;
  readonly warnings: readonly string[];
}

const SEVEN_BIT = /2022|utf-?7|^hz/i;
const DOUBLE_BYTE = /^(gb|big5|euc|shift_jis)/;

/** A few characters of a double-byte encoding can pass for UTF-8 by chance, but hardly ever as ideographs. */
const mayPassForUtf8 = (encoding: string, head: Buffer) =>
  SEVEN_BIT.test(encoding) || (DOUBLE_BYTE.test(encoding) && !head.some((byte) => byte >= 0xe0));

/** Editors save a file as UTF-8 and leave its declaration as it was, so bytes that are valid UTF-8 overrule it. */
export async function encodingOf({ bytes, settings }: Input, declared: string | undefined, warnings: string[]) {
  if (settings.encoding !== undefined || markedEncoding(bytes)) return detectEncoding(bytes, settings.encoding);
  const named = declared === undefined ? undefined : await encodingNamed(declared);
  const head = named && named !== UTF8 ? bytes.read(0, CHUNK_BYTES) : Buffer.alloc(0);
  const isUtf8 = !(named && mayPassForUtf8(named, head)) && isAllUtf8(bytes);
  const found: Encoded = isUtf8 ? { encoding: UTF8, start: 0 } : await detectEncoding(bytes, undefined, declared);
  if (declared !== undefined && found.encoding !== named && !(isUtf8 && isAscii(head))) {
    warnings.push(
      `the file declares the encoding '${declared}' but was read as ${found.encoding}, which its bytes fit`,
    );
  }
  return found;
}

/** Builds `UTF8_PART` in the encoding that `encodingOf` finds. */
export async function buildUtf8Copy(input: Input, declared: string | undefined, out: ByteSink) {
  return buildUtf8(input.bytes, out, (await encodingOf(input, declared, [])).encoding);
}

export async function utf8Text(input: Input, { encoding, start }: Encoded): Promise<ByteSource> {
  return encoding === UTF8 ? sliceOf(input.bytes, start) : (await input.index<Utf8Summary>(UTF8_PART)).bytes;
}

/** `text` is what the index's offsets point into. */
export function openNodes(input: Input, { bytes, summary }: Index<NodesSummary>, text: ByteSource): Nodes {
  const directory = JSON.parse(bytes.read(summary.directory, bytes.size).toString());
  const nodes = new Nodes(directory, bytes, text, input.limits);
  input.retain(nodes.cacheBytes);
  return nodes;
}

export const describe = ({ encoding, warnings }: NodesSummary): Pick<Document, "settings" | "warnings"> => ({
  settings: { encoding },
  warnings,
});

const DECLARATION_BYTES = 1024;

export const xmlDeclaredEncoding = (bytes: ByteSource): string | undefined =>
  /^\s*(?:<!--.*?-->\s*)?<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]+)["']/is.exec(
    bytes.read(0, DECLARATION_BYTES).toString("latin1"),
  )?.[1];
