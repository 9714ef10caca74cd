import { chunksOf } from "../model/bytes.ts";
import { LocusError } from "../model/errors.ts";
import type { Pace } from "../model/pace.ts";
import type { Value } from "../model/value.ts";
import type { Sequence } from "../model/view.ts";
import { type OutputName, outputNamed } from "../render/outputs.ts";
import type { DocumentRef } from "./document-ref.ts";
import type { Library } from "./library.ts";
import { pageOf } from "./paging.ts";
import type { Answer, Question } from "./question.ts";
import { isTabular, type RowList, rowListOf, valueRows } from "./row-lists.ts";
import { Findings } from "./selecting.ts";
import { addresser, valueSequence } from "./value-lists.ts";

/** A question, with what it selects. */
interface Asked {
  readonly question: Question;
  readonly findings: Findings;
  readonly values: Sequence<Value>;
  readonly uriOf: (path: string) => string;
  readonly pace: Pace;
}

async function lonePicture(findings: Findings): Promise<Answer | undefined> {
  const part = (await findings.at(0))?.part;
  if (part?.kind !== "pictures" || !part.span.single || (await findings.at(1))) return undefined;
  const picture = part.pictures[part.span.first - 1];
  const bytes = await picture.bytes();
  async function* body() {
    yield* chunksOf(bytes);
  }
  return { mediaType: picture.mediaType, body: body() };
}

const severalTables = () =>
  new LocusError(
    "not-acceptable",
    "this address selects several tables, and a grid, records, CSV or TSV hold one; name one table, or ask for " +
      "the default shape in json, ndjson or xml, or for csv with shape=values",
  );

/** The selection as one table. Where no shape is asked for, cells keep their places and nodes become records. */
async function oneTable({ question, findings, values, uriOf, pace }: Asked): Promise<RowList> {
  const { shape } = question.options;
  const first = await findings.at(0);
  if (shape === "values") return valueRows(values, "records", uriOf);
  if (!first) return { width: 0, async *from() {} };
  if (isTabular(first)) {
    if (await findings.at(1)) throw severalTables();
    return rowListOf(first, { shape: shape ?? (first.part.kind === "nodes" ? "records" : "grid"), pace });
  }
  // A document's text is followed by its tables. A page's is followed only by more text, which need not be read yet.
  if (!first.scope.document.pages) for await (const found of findings) if (isTabular(found)) throw severalTables();
  return valueRows(values, shape ?? "grid", uriOf);
}

async function answerAs(name: OutputName, asked: Asked): Promise<Answer> {
  const { question, findings, values, uriOf } = asked;
  const { options, uri } = question;
  const { mediaTypes, prefersGrid, load } = outputNamed(name);
  const writer = await load();
  const first = await findings.at(0);
  const asGrid = prefersGrid && first?.part.kind === "cells" && isTabular(first) && !(await findings.at(1));
  if (writer.values && (options.shape ?? (asGrid ? "grid" : "values")) === "values") {
    const { more, batches } = await pageOf(values, options);
    return { mediaType: mediaTypes[0], more, body: writer.values({ uri, uriOf, batches }) };
  }
  if (!writer.frame) throw new LocusError("not-acceptable", `${name} cannot hold the shape ${options.shape}`);
  const { from, ...table } = await oneTable(asked);
  const { more, batches } = await pageOf(from, options);
  return {
    mediaType: mediaTypes[0],
    more,
    body: writer.frame({ ...table, batches }, { uri, guardFormulas: options.escape !== "none" }),
  };
}

/** What an outline entry points at lies outside what a signed link grants. */
const withoutTargets = (values: Sequence<Value>): Sequence<Value> =>
  async function* (offset) {
    for await (const batch of values(offset)) yield batch.map((value) => ({ ...value, target: undefined }));
  };

/** Answers in the first of the question's formats that can hold what it selects. */
export async function answer(library: Library, ref: DocumentRef, question: Question, pace: Pace): Promise<Answer> {
  const findings = await Findings.of(library, ref, question.path, question.options);
  const picture = question.named ? undefined : await lonePicture(findings);
  if (picture) return picture;
  const values = valueSequence(findings, pace);
  const asked = {
    question,
    findings,
    pace,
    uriOf: addresser(question),
    values: question.signing ? withoutTargets(values) : values,
  };
  await findings.at(0);
  let refusal: LocusError | undefined;
  for (const name of question.outputs) {
    try {
      return await answerAs(name, asked);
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
