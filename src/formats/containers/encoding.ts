import { isAscii, isUtf8 } from "node:buffer";
import { type ByteSink, type ByteSource, CHUNK_BYTES, chunksOf, sliceOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";

export const UTF8 = "utf-8";

/** UTF-8 with stray Windows-1252 bytes in it, as when two exports are joined. */
export const MIXED = "utf-8+windows-1252";

/** UTF-32 comes first, since its little-endian mark starts like that of UTF-16. */
const MARKS: [encoding: string, mark: number[]][] = [
  ["utf-32le", [0xff, 0xfe, 0, 0]],
  ["utf-32be", [0, 0, 0xfe, 0xff]],
  [UTF8, [0xef, 0xbb, 0xbf]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
];

const HEAD_BYTES = 4096;
const SAMPLE_BYTES = 1 << 16;
const SAMPLE_CONTEXT = 200;

export interface Encoded {
  readonly encoding: string;
  /** The length of the byte order mark. */
  readonly start: number;
}

/** The encoding that a byte order mark gives away, or else the zero bytes of UTF-16. */
export function markedEncoding(bytes: ByteSource): Encoded | undefined {
  const head = bytes.read(0, HEAD_BYTES);
  for (const [encoding, mark] of MARKS) {
    if (mark.every((byte, i) => head[i] === byte)) return { encoding, start: mark.length };
  }
  const zeros = [0, 0];
  for (let i = 0; i < head.length; i++) if (head[i] === 0 && head[i ^ 1] !== 0) zeros[i & 1]++;
  const [even, odd] = zeros;
  if (Math.max(even, odd) < Math.max(2, head.length / 20) || Math.min(even, odd) * 8 > Math.max(even, odd))
    return undefined;
  return { encoding: odd > even ? "utf-16le" : "utf-16be", start: 0 };
}

/** How many bytes of `chunk` stand before a UTF-8 sequence that its end may have cut. */
function wholeSequences(chunk: Uint8Array): number {
  for (let at = chunk.length - 1; at >= 0 && at >= chunk.length - 3 && chunk[at] >= 0x80; at--) {
    if (chunk[at] >= 0xc0) return at;
  }
  return chunk.length;
}

/** The source in pieces that do not split a UTF-8 sequence. Each is valid until the next is asked for. */
function* sequenceChunks(bytes: ByteSource): Generator<Buffer> {
  const scratch = Buffer.allocUnsafeSlow(Math.min(CHUNK_BYTES, bytes.size));
  for (let at = 0; at < bytes.size; ) {
    const chunk = bytes.read(at, at + CHUNK_BYTES, scratch);
    const length = at + chunk.length < bytes.size ? wholeSequences(chunk) : chunk.length;
    yield chunk.subarray(0, length);
    at += length;
  }
}

export function isAllUtf8(bytes: ByteSource): boolean {
  for (const chunk of sequenceChunks(bytes)) if (!isUtf8(chunk)) return false;
  return true;
}

/** The stretches around non-ASCII bytes, wherever in the file they are. */
function tellingSample(bytes: ByteSource): Buffer {
  const pieces: string[] = [];
  let size = 0;
  const stretch = new RegExp(`[^\\n\\r\\x80-\\xff]{0,${SAMPLE_CONTEXT}}[\\x80-\\xff][^\\n\\r]{0,${SAMPLE_BYTES}}`);
  for (const chunk of sequenceChunks(bytes)) {
    if (isAscii(chunk)) continue;
    for (const line of chunk.toString("latin1").split(/[\r\n]/)) {
      const piece = /[\x80-\xff]/.test(line) && stretch.exec(line)?.[0];
      if (!piece) continue;
      pieces.push(piece);
      size += piece.length;
      if (size >= SAMPLE_BYTES) return Buffer.from(pieces.join("\n"), "latin1");
    }
  }
  return Buffer.from(pieces.join("\n"), "latin1");
}

/** The name that a label such as `latin1` or `SJIS` stands for, as browsers read it; undefined if it is unknown. */
export async function encodingNamed(label: string): Promise<string | undefined> {
  const name = label.trim().toLowerCase();
  if (name === MIXED) return MIXED;
  try {
    return new TextDecoder(name).encoding;
  } catch {
    const { default: iconv } = await import("iconv-lite");
    return iconv.encodingExists(name) ? name : undefined;
  }
}

/**
 * The encoding of a text file: the user's `setting`, else its byte order mark, else what the file `declared`,
 * else UTF-8 if every byte agrees, else the likeliest legacy one.
 */
export async function detectEncoding(bytes: ByteSource, setting?: string, declared?: string): Promise<Encoded> {
  const marked = markedEncoding(bytes);
  const start = marked?.start ?? 0;
  if (setting !== undefined) {
    const encoding = await encodingNamed(setting);
    if (!encoding) {
      throw new LocusError(
        "bad-setting",
        `unknown encoding '${setting}'; try utf-8, utf-16le, windows-1252 or shift_jis`,
      );
    }
    if (encoding === UTF8 && !isAllUtf8(sliceOf(bytes, start))) {
      throw new LocusError(
        "damaged-file",
        "the file is not valid UTF-8; remove the encoding setting to have it detected",
      );
    }
    return { encoding: encoding.startsWith("utf-16") && start === 2 && marked ? marked.encoding : encoding, start };
  }
  if (marked && marked.encoding !== UTF8) return marked;
  const body = sliceOf(bytes, start);
  const named = !marked && declared !== undefined ? await encodingNamed(declared) : undefined;
  // A declaration that could be read as ASCII cannot be right about UTF-16.
  if (named && !named.startsWith("utf-")) return { encoding: named, start };
  if (isAllUtf8(body)) return { encoding: UTF8, start };
  if (marked) return { encoding: MIXED, start };
  const { guessLegacyEncoding } = await import("./legacy-encodings.ts");
  return { encoding: guessLegacyEncoding(tellingSample(body)) ?? MIXED, start };
}

/** The text of a source, in pieces. `bytes` starts after any byte order mark. */
export async function* decodeChunks(bytes: ByteSource, encoding: string): AsyncGenerator<string> {
  if (encoding === UTF8) {
    for (const chunk of sequenceChunks(bytes)) yield chunk.toString();
    return;
  }
  const { decodeMixed, decoderFor } = await import("./legacy-encodings.ts");
  if (encoding === MIXED) {
    for (const chunk of sequenceChunks(bytes)) yield decodeMixed(chunk);
    return;
  }
  const decoder = decoderFor(encoding);
  let held = "";
  for (const chunk of chunksOf(bytes)) {
    const text = held + decoder.write(chunk);
    // Half of a surrogate pair waits for its other half.
    held = /[\ud800-\udbff]$/.test(text.slice(-1)) ? text.slice(-1) : "";
    yield held ? text.slice(0, -1) : text;
  }
  yield held + (decoder.end() ?? "");
}

/** The index part in which a reader keeps the UTF-8 copy of a file that is in another encoding. */
export const UTF8_PART = "utf8";

export type Utf8Summary = Encoded;

/** Builds `UTF8_PART`: finds the encoding and, unless it is UTF-8 already, writes the text out as UTF-8. */
export async function buildUtf8(bytes: ByteSource, out: ByteSink, setting?: string, declared?: string) {
  const encoded = await detectEncoding(bytes, setting, declared);
  if (encoded.encoding !== UTF8) {
    for await (const text of decodeChunks(sliceOf(bytes, encoded.start), encoded.encoding))
      out.write(Buffer.from(text));
  }
  return encoded satisfies Utf8Summary;
}

/** The file as valid UTF-8 with no byte order mark, given its built `UTF8_PART`. */
export const utf8Of = (file: ByteSource, part: { bytes: ByteSource; summary: Utf8Summary }): ByteSource =>
  part.summary.encoding === UTF8 ? sliceOf(file, part.summary.start) : part.bytes;
