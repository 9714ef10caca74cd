import { AsyncIterReader, WARCParser } from "warcio";
import { type ByteSource, sliceOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";

const HEAD_BYTES = 1 << 12;
const LONGEST_HEAD_BYTES = 1 << 20;
const LINE_ENDS = [0x0d, 0x0a];

/** One record of a WARC file (ISO 28500). */
export interface ArchiveRecord {
  readonly type: string;
  readonly url: string;
  readonly date: string;
  readonly payloadDigest?: string;
  readonly block: ByteSource;
}

const damaged = (at: number, fault: string) =>
  new LocusError("damaged-file", `the WARC record at byte ${at} ${fault}; fetch or export the archive again`);

function headAt(bytes: ByteSource, at: number): Buffer {
  for (let length = HEAD_BYTES; length <= LONGEST_HEAD_BYTES; length *= 16) {
    const head = bytes.read(at, at + length);
    if (head.toString("latin1", 0, 5) !== "WARC/") throw damaged(at, "does not start with WARC/");
    const end = head.indexOf("\r\n\r\n");
    if (end >= 0) return head.subarray(0, end + 4);
  }
  throw damaged(at, "is cut off in its header");
}

/** The records of an archive that is not gzipped. The parser sees only heads, since it never ends on a cut-off block. */
export async function* recordsOf(bytes: ByteSource): AsyncGenerator<ArchiveRecord> {
  for (let at = 0; at < bytes.size; ) {
    const head = headAt(bytes, at);
    const record = await WARCParser.parse(new AsyncIterReader([head], null), { parseHttp: false });
    if (!record || !/^\d+$/.test(record.warcHeader("Content-Length") ?? "")) throw damaged(at, "has no length");
    const [start, end] = [at + head.length, at + head.length + record.warcContentLength];
    if (end > bytes.size) throw damaged(at, "is cut off");
    yield {
      type: record.warcType,
      url: record.warcTargetURI ?? "",
      date: record.warcDate ?? "",
      payloadDigest: record.warcPayloadDigest ?? undefined,
      block: sliceOf(bytes, start, end),
    };
    at = end;
    while (LINE_ENDS.includes(bytes.read(at, at + 1)[0])) at++;
  }
}
