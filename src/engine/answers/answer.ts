import { chunksOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import type { Pace } from "../../model/pace.ts";
import { isQuery } from "../../model/parameters.ts";
import { isExtractedPart } from "../../model/paths/page-paths.ts";
import type { Remarks } from "../../model/relation.ts";
import type { Value } from "../../model/value.ts";
import type { Sequence } from "../../model/view.ts";
import { pagedRelation, pageOf } from "../../query/paging.ts";
import type { Body, Writer } from "../../render/output.ts";
import { type Output, type OutputName, outputNamed } from "../../render/outputs.ts";
import type { DocumentCache } from "../documents/document-cache.ts";
import type { DocumentRef } from "../documents/document-ref.ts";
import { findingsOf } from "../quotations/quoting.ts";
import type { Answer, ReadRequest } from "../read-request.ts";
import type { Asked } from "../records/asked.ts";
import { isTabular } from "../records/relations.ts";
import { everyTable, oneTable } from "../records/selected-tables.ts";
import { cellWarnings } from "../records/table-warnings.ts";
import type { Findings } from "../select/selection.ts";
import { downloadStem, namedPages, picturesOf, withProgress } from "./downloads.ts";
import { fingerprinting } from "./fingerprints.ts";
import { briefSequence } from "./node-briefs.ts";
import { originalOf } from "./originals.ts";
import { addresser, pinnedAddresser, targetsFor, valueSequence } from "./value-lists.ts";

type OnProgress = (fraction: number) => void;

const MOST_WARNINGS = 3;

/** Importing a module again costs as much as reading a row. */
const writers: Partial<Record<OutputName, Writer>> = {};

async function lonePicture(findings: Findings): Promise<Answer | undefined> {
  const part = (await findings.at(0))?.part;
  if (part?.kind !== "pictures" || !part.span.single || (await findings.at(1))) return undefined;
  const picture = part.pictures[part.span.first - 1];
  return { mediaType: picture.mediaType, body: bodyOf(chunksOf(await picture.bytes())) };
}

async function picturesPath(documents: DocumentCache, ref: DocumentRef): Promise<string> {
  const { pictures, pages, files } = await documents.open(ref);
  return pictures || pages ? "pictures" : files ? "files/*/pictures" : "";
}

async function* bodyOf(pieces: Iterable<Uint8Array>): Body {
  yield* pieces;
}

/** Whether an output that can hold a list of values is to give one, and not a table. */
async function listsValues(output: Output, { request: { options }, findings }: Asked): Promise<boolean> {
  const first = await findings.at(0);
  const asGrid = output.prefersGrid && first?.part.kind === "cells" && isTabular(first) && !(await findings.at(1));
  return !isQuery(options) && (options.shape ?? (asGrid ? "grid" : "values")) === "values";
}

const isUnshaped = ({ request: { options } }: Asked) =>
  !isQuery(options) && options.shape === undefined && options.nodes === undefined;

const blocksOf = async (asked: Asked) => (await import("../blocks/blocks.ts")).blockSequence(asked);

/** How many pictures, values or rows `write` would give without paging. */
async function countOf(writer: Writer, output: Output, asked: Asked): Promise<number> {
  if (writer.pictures) return (await picturesOf(asked)).pictures.length;
  const runs: AsyncIterable<readonly unknown[]>[] = [];
  if (writer.blocks && isUnshaped(asked)) runs.push((await blocksOf(asked))(0));
  else if (writer.values && (await listsValues(output, asked))) runs.push(asked.valuesIn(asked.findings)(0));
  else {
    const relations = output.severalTables ? await everyTable(asked, output) : [await oneTable(asked, output)];
    for (const { batches, unordered = batches } of relations) runs.push(unordered());
  }
  let count = 0;
  for (const batches of runs) for await (const batch of batches) count += batch.length;
  return count;
}

async function write(
  writer: Writer,
  output: Output,
  asked: Asked,
  onProgress?: OnProgress,
): Promise<Pick<Answer, "more" | "cites" | "body" | "fingerprint" | "close">> {
  const { request, findings, uriOf, pace } = asked;
  const { options, uri } = request;
  if (writer.pictures) {
    const { pictures, more } = await picturesOf(asked);
    return { more, body: await writer.pictures(pictures, pace) };
  }
  if (writer.tables) {
    const relations = output.severalTables ? await everyTable(asked, output) : [await oneTable(asked, output)];
    const { tables, more } = await namedPages(relations, request);
    const { tablesFile } = await import("../../render/typed-tables.ts");
    return { more, ...(await tablesFile(writer.tables, tables, { pace, onProgress })) };
  }
  if (writer.file) {
    const { tables, more } = await namedPages([await oneTable(asked, output)], request);
    return { more, body: writer.file(tables[0], { limits: findings.view.documents.limits, pace, onProgress }) };
  }
  const first = await findings.at(0);
  const isUnpinned = (request.pinnedBase ?? request.base) !== request.base;
  const citationOf = writer.blocks && options.cite === "true" ? pinnedAddresser(request) : undefined;
  const isCiting = citationOf && isUnpinned;
  if (writer.blocks && isUnshaped(asked)) {
    const { more, batches } = await pageOf(await blocksOf(asked), options);
    return { more, cites: isCiting, body: writer.blocks({ uriOf, citationOf, batches }) };
  }
  if (writer.values && (await listsValues(output, asked))) {
    const { more, batches } = await pageOf(asked.valuesIn(findings), options);
    const cites = isUnpinned && first && isExtractedPart(first.part) && output.showsTargets;
    const hashed = cites ? fingerprinting(uri, batches) : undefined;
    const view = { uri, uriOf, ...targetsFor(request), batches: hashed?.batches ?? batches };
    return { more, cites, fingerprint: hashed?.digest, body: writer.values(view) };
  }
  if (!writer.table)
    throw new LocusError("not-acceptable", `${output.extension} cannot hold the shape ${options.shape}`);
  // A group of records has no address.
  const addressed = (options.group ?? options.agg) === undefined;
  const shown = citationOf ? { ...asked, uriOf: citationOf, addressed } : asked;
  const { more, relation } = await pagedRelation(await oneTable(shown, output), options);
  const body = writer.table(withProgress(relation, onProgress), { uri, guardFormulas: options.escape !== "none" });
  return { more, cites: isCiting, body };
}

/** A formula that is given as such lacks nothing. */
async function warningsAbout({ request, findings }: Omit<Asked, "remarks">): Promise<string[]> {
  if (request.options.render === "formula") return [];
  return (await findings.seen()).flatMap(({ part }) => (part.kind === "cells" ? cellWarnings(part, part.area) : []));
}

async function answerAs(name: OutputName, asked: Omit<Asked, "remarks">, onProgress?: OnProgress): Promise<Answer> {
  const output = outputNamed(name);
  writers[name] ??= await output.load();
  const remarks: Remarks = {};
  const written = asked.request.counts
    ? { count: await countOf(writers[name], output, { ...asked, remarks }), body: bodyOf([]) }
    : await write(writers[name], output, { ...asked, remarks }, onProgress);
  const warnings = [...(await warningsAbout(asked)), ...(remarks.warnings ?? [])];
  return {
    totalsLeftOut: remarks.totalsLeftOut,
    // A warning may tell of rows that a signed link does not grant.
    warnings: warnings.length > 0 && !asked.request.signing ? warnings.slice(0, MOST_WARNINGS) : undefined,
    mediaType: output.mediaTypes[0],
    filename: `${downloadStem(asked.request)}.${output.extension}`,
    download: output.download,
    ...written,
  };
}

/** What an outline entry points at lies outside what a signed link grants. */
const withoutTarget = (value: Value): Value => ({ ...value, target: undefined });

const mapped = (values: Sequence<Value>, change: (value: Value) => Value): Sequence<Value> =>
  async function* (offset) {
    for await (const batch of values(offset)) yield batch.map(change);
  };

interface AnswerOptions {
  readonly onProgress?: OnProgress;
  /** Leaves out of each value what a fingerprint should not depend on. */
  readonly reduce?: (value: Value) => Value;
}

/** Answers in the first of the request's formats that can hold what it selects. */
export async function answer(
  documents: DocumentCache,
  ref: DocumentRef,
  request: ReadRequest,
  pace: Pace,
  { onProgress, reduce }: AnswerOptions = {},
): Promise<Answer> {
  const { linkOrigin, outputs, options, signing } = request;
  if (outputs[0] === "original") {
    // A signature leaves the format out, and must not open the whole file.
    if (signing) throw new LocusError("forbidden", "a signed link gives its selection, not the original file");
    const { bytes, ...head } = await originalOf(documents, ref, request.path, { stem: downloadStem(request) });
    return { ...head, download: true, body: bodyOf(chunksOf(bytes)) };
  }
  if (options.context === "true" && (isQuery(options) || (options.shape ?? "values") !== "values"))
    throw new LocusError(
      "bad-parameter",
      "context=true applies to the default shape; shape=facts has the labels as a table",
    );
  if (isQuery(options) && options.shape === "values")
    throw new LocusError(
      "bad-parameter",
      "columns, where, sort, group and agg apply to records; leave out shape=values",
    );
  // The whole content has no pictures, but they are all that a zip could mean by it.
  const path =
    outputs[0] === "zip" && request.path === "" && !signing ? await picturesPath(documents, ref) : request.path;
  const addressOf = addresser(request);
  const findings = await findingsOf(documents, ref, { path, options }, pace, addressOf);
  const picture = request.named ? undefined : await lonePicture(findings);
  if (picture) return picture;
  const shown = signing ? withoutTarget : reduce;
  const asked: Omit<Asked, "remarks"> = {
    request,
    findings,
    pace,
    uriOf: linkOrigin ? (path) => linkOrigin + addressOf(path) : addressOf,
    valuesIn(parts) {
      if (request.options.nodes) return briefSequence(request.options.nodes, parts, pace);
      return shown ? mapped(valueSequence(parts, pace), shown) : valueSequence(parts, pace);
    },
  };
  await findings.at(0);
  let refusal: LocusError | undefined;
  for (const name of outputs) {
    try {
      return await answerAs(name, asked, onProgress);
    } catch (error) {
      if (!(error instanceof LocusError) || error.code !== "not-acceptable") throw error;
      refusal ??= error;
    }
  }
  throw (
    refusal ??
    new LocusError("not-acceptable", "no format that Accept allows can be written; try application/json or text/csv")
  );
}
