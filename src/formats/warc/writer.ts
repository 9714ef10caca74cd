import { STATUS_CODES } from "node:http";
import { WARCRecord, type WARCRecordOpts, WARCSerializer } from "warcio";
import { OWN_RECORDS } from "./archive.ts";
import { type Exchange, type HeaderList, withoutHeaders } from "./exchanges.ts";
import type { RenderedNode, StoredFacts } from "./rendering.ts";

/** An archive is passed on, and must not sign its next owner in. */
const SECRET_HEADERS = /^((proxy-)?authorization|(set-)?cookie2?)$/i;
/** The digests that every WARC tool can check. */
const SERIALIZING = { gzip: true, digest: { algo: "sha-1", prefix: "sha1:", base32: true } };

export interface Capture {
  readonly facts: StoredFacts;
  readonly exchanges: readonly Exchange[];
  readonly nodes: readonly RenderedNode[];
  readonly screenshot: Buffer;
}

const shareable = (headers: HeaderList) =>
  withoutHeaders(headers, SECRET_HEADERS).map(([name, value]): [string, string] => [name, value]);

/** A capture as a WARC 1.0 file, each record gzipped by itself. */
export async function* writeArchive({ facts, exchanges, nodes, screenshot }: Capture): AsyncGenerator<Uint8Array> {
  const written = (record: WARCRecord) => WARCSerializer.serialize(record, SERIALIZING);
  const date = facts.capturedAt;
  yield written(WARCRecord.createWARCInfo({ date }, { software: "locus-gateway", format: "WARC File Format 1.0" }));
  for (const { request, response } of exchanges) {
    const { method, url } = request;
    const both: WARCRecordOpts = { url, date: response.date };
    const statusline = `HTTP/1.1 ${response.status} ${STATUS_CODES[response.status] ?? "Unknown"}`;
    const answered = WARCRecord.create(
      { ...both, type: "response", statusline, httpHeaders: shareable(response.headers) },
      [response.body],
    );
    const { host, pathname, search } = new URL(url);
    const asked: WARCRecordOpts = {
      type: "request",
      statusline: `${method} ${pathname}${search} HTTP/1.1`,
      httpHeaders: [["Host", host], ...shareable(request.headers)],
      warcHeaders: { "WARC-Concurrent-To": answered.warcHeader("WARC-Record-ID") ?? "" },
    };
    yield written(answered);
    yield written(WARCRecord.create({ ...both, ...asked }, request.body ? [request.body] : []));
  }
  for (const [url, mediaType, content] of [
    [OWN_RECORDS.screenshot, "image/png", screenshot],
    [OWN_RECORDS.dom, "application/json", Buffer.from(JSON.stringify(nodes))],
    [OWN_RECORDS.facts, "application/json", Buffer.from(JSON.stringify(facts))],
  ] as const) {
    const warcHeaders = { "Content-Type": mediaType };
    yield written(WARCRecord.create({ type: "resource", url, date, warcHeaders }, [content]));
  }
}
