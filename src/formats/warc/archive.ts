import { AsyncIterReader } from "warcio";
import { type ByteSource, sliceOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import { type Answered, headerOf, isPage, withoutFragment, withoutHeaders } from "./exchanges.ts";
import { type ArchiveRecord, recordsOf } from "./records.ts";

/** The records that make an archive a capture. */
export const OWN_RECORDS = {
  facts: "urn:locus:capture",
  dom: "urn:locus:dom",
  screenshot: "urn:locus:screenshot",
} as const;

const HTTP_HEAD_BYTES = 1 << 16;
const MOST_REPEATS = 1000;

function messageIn({ block }: ArchiveRecord) {
  const start = block.read(0, HTTP_HEAD_BYTES).toString("latin1");
  const blank = /\r?\n\r?\n/.exec(start);
  const [first, ...lines] = start
    .slice(0, blank?.index)
    .replace(/\r?\n[ \t]+/g, " ")
    .split(/\r?\n/);
  const headers = lines.flatMap((line) => {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):(.*)$/.exec(line) ?? [];
    return name ? [[name, value.trim()] as const] : [];
  });
  const [method, status] = first.split(" ");
  return {
    method,
    status: Number(status),
    headers,
    body: sliceOf(block, blank ? blank.index + blank[0].length : block.size),
  };
}

interface Entry {
  readonly response: ArchiveRecord;
  request?: ArchiveRecord;
}

const methodOf = ({ request }: Entry) => (request ? messageIn(request).method : "GET");

/** A WARC file, from any tool, as the responses that it holds. */
export class Archive {
  private readonly entries = new Map<string, Entry[]>();
  private readonly payloads = new Map<string, ArchiveRecord>();
  private readonly own = new Map<string, ArchiveRecord>();

  private constructor(private readonly limits: Limits) {}

  static async open(bytes: ByteSource, limits: Limits): Promise<Archive> {
    const archive = new Archive(limits);
    // Some tools write a request before its response, and some after.
    let lone: ArchiveRecord | undefined;
    let last: Entry | undefined;
    for await (const record of recordsOf(bytes)) {
      const { type, url, payloadDigest } = record;
      if (url.startsWith("urn:locus:")) archive.own.set(url, record);
      if (type === "request" && last?.response.url === url && !last.request) last.request = record;
      else if (type === "request") lone = record;
      if ((type !== "response" && type !== "revisit") || !/^https?:/i.test(url)) continue;
      if (type === "response" && payloadDigest) archive.payloads.set(payloadDigest, record);
      last = { response: record, request: lone?.url === url ? lone : undefined };
      lone = undefined;
      const key = withoutFragment(url);
      archive.entries
        .set(key, archive.entries.get(key) ?? [])
        .get(key)
        ?.push(last);
    }
    return archive;
  }

  ownRecord(name: keyof typeof OWN_RECORDS): Buffer | undefined {
    const record = this.own.get(OWN_RECORDS[name]);
    return record && this.whole(record.block);
  }

  /** The address of the first web page. */
  firstPage(): string {
    for (const [url, entries] of this.entries) {
      const messages = entries.map(({ response }) => messageIn(response));
      if (messages.some((message) => message.status === 200 && isPage(message))) return url;
    }
    throw new LocusError("unsupported-format", "the WARC file holds no web page: no response with status 200 is HTML");
  }

  /** The first response to such a request, preferring one to the same body, and then a success. */
  async find(url: string, method = "GET", body?: Buffer): Promise<Answered | undefined> {
    const entries = (this.entries.get(withoutFragment(url)) ?? [])
      .slice(0, MOST_REPEATS)
      .filter((entry) => methodOf(entry) === method);
    const same = body && entries.find(({ request }) => request && this.whole(messageIn(request).body).equals(body));
    const entry = same ?? entries.find(({ response }) => messageIn(response).status === 200) ?? entries[0];
    if (!entry) return undefined;
    const { type, payloadDigest = "", date, block } = entry.response;
    const holder = type === "revisit" ? this.payloads.get(payloadDigest) : entry.response;
    if (!holder) return undefined;
    const stored = messageIn(holder);
    const own = messageIn(block.size > 0 ? entry.response : holder);
    const { status, headers } = own.status === 304 ? stored : own;
    if (!(status >= 200 && status < 600)) return undefined;
    let content = this.whole(stored.body);
    if (/chunked/i.test(headerOf(stored, "transfer-encoding") ?? ""))
      content = Buffer.from(await new AsyncIterReader([content], null, true).readFully());
    return { status, headers: withoutHeaders(headers, /^transfer-encoding$/i), body: content, date };
  }

  private whole(bytes: ByteSource): Buffer {
    if (bytes.size > this.limits.captureBytes) throw limitExceeded(this.limits, "captureBytes", "a record");
    return bytes.read(0, bytes.size);
  }
}
