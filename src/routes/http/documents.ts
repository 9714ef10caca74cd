import type { Reply } from "../../gateway/gateway.ts";
import { LocusError } from "../../model/errors.ts";
import { namedColumns } from "../../model/relation.ts";
import type { Fault } from "../../model/resource.ts";
import type { Cell } from "../../model/table.ts";
import { outputNamed } from "../../render/outputs.ts";
import type { RequestContext } from "../context.ts";
import { textParameter } from "../parameters.ts";
import type { Reading } from "../read/reading.ts";
import type { Site } from "../site.ts";
import { holdsDocuments, wantedCoding, wantedOutputs } from "./negotiation.ts";
import { jsonText } from "./replies.ts";

const MOST_BODY_BYTES = 1 << 20;
const ROW_FORMATS = ["ndjson", "csv", "tsv", "text"];

/** The main list in a document, for the formats that hold only rows. */
export interface Listing {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

/** One of Locus's own documents, such as a list or a description, in the format that is wanted. */
export async function writeDocument(
  site: Site,
  { path, query, accept }: Omit<Reading, "search">,
  root: string,
  data: object,
  listing?: Listing,
): Promise<{ mediaType: string; bytes: Buffer }> {
  const { outputs } = wantedOutputs(textParameter(query, "format"), accept);
  const name = outputs.find((output) => holdsDocuments(output) || (listing && ROW_FORMATS.includes(output)));
  if (!name) {
    const advice = listing ? `json, xml, html, ${ROW_FORMATS.join(", ")}` : "json, xml and html";
    throw new LocusError("not-acceptable", `the formats of this ${root} are ${advice}`);
  }
  const { mediaTypes, load } = outputNamed(name);
  let text = "";
  if (name === "json") text = jsonText(data);
  else if (name === "xml") text = (await import("../../render/xml.ts")).dataXml(root, data);
  else if (name === "html") text = (await import("../../render/html.ts")).dataHtml(site.basePath + path, data);
  else if (listing) {
    async function* batches() {
      yield listing?.rows ?? [];
    }
    const relation = { columns: namedColumns(listing.header), shape: "records", batches } as const;
    for await (const piece of (await load()).table?.(relation, {
      guardFormulas: query.get("escape") !== "none",
      uri: path,
    }) ?? [])
      text += piece;
  }
  return { mediaType: mediaTypes[0], bytes: Buffer.from(text) };
}

export async function renderDocument(...given: Parameters<typeof writeDocument>): Promise<Reply> {
  const [site, { coding }] = given;
  const { mediaType, bytes } = await writeDocument(...given);
  return site.gateway.represent(mediaType, bytes, coding);
}

export function documentReply(context: RequestContext, root: string, data: object, listing?: Listing): Promise<Reply> {
  const { site, path, query, header } = context;
  const wanted = { path, query, accept: header("accept"), coding: wantedCoding(header("accept-encoding")) };
  return renderDocument(site, wanted, root, data, listing);
}

/** Where clients reach the server: what stands before the base path. */
export function originOf({ site, header }: Pick<RequestContext, "site" | "header">): string {
  const scheme = header("x-forwarded-proto") === "https" ? "https" : "http";
  return site.origin ?? URL.parse(`${scheme}://${header("host") ?? "localhost"}`)?.origin ?? "http://localhost";
}

export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new LocusError("bad-request", `${what} is not valid JSON`);
  }
}

/** A request's JSON body, whatever type it declares, since `curl -d` declares a form. An empty one is `{}`. */
export async function jsonBody(context: RequestContext, mostBytes = MOST_BODY_BYTES): Promise<unknown> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of context.body()) {
    size += piece.length;
    if (size > mostBytes) throw new LocusError("limit-exceeded", `the body is over ${mostBytes} bytes of JSON`);
    pieces.push(piece);
  }
  return parseJson(new TextDecoder().decode(Buffer.concat(pieces)) || "{}", "the body");
}

export const isoTime = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

export const faultView = (fault: Fault | undefined) => fault && { ...fault, since: isoTime(fault.since) };
