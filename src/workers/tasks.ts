import { createHash } from "node:crypto";
import { fileSource } from "../cache/open-files.ts";
import { answer } from "../engine/answers/answer.ts";
import { describe } from "../engine/answers/description.ts";
import { unpinned, unplaced } from "../engine/answers/fingerprints.ts";
import { describePart } from "../engine/answers/part-description.ts";
import { valueSequence } from "../engine/answers/value-lists.ts";
import type { Compared, DiffRequest, Selector } from "../engine/compare/change-lists.ts";
import type { Readings } from "../engine/compare/readings.ts";
import type { DocumentCache } from "../engine/documents/document-cache.ts";
import type { DocumentRef } from "../engine/documents/document-ref.ts";
import type { Clicked, Finds, Trying } from "../engine/pages/fetched-pages.ts";
import type { Lesson, NamedPage } from "../engine/pages/web-pages.ts";
import { findingsOf } from "../engine/quotations/quoting.ts";
import type { Answer, AnswerHead, ReadRequest } from "../engine/read-request.ts";
import { DocumentView } from "../engine/select/document-view.ts";
import { detectFormat } from "../formats/detect.ts";
import type { Edition, Expectation, SurveyedFile } from "../model/edition.ts";
import type { Pace } from "../model/pace.ts";
import type { ReadOptions } from "../model/parameters.ts";
import type { ColumnSetting } from "../model/settings.ts";
import type { Location } from "../model/storage.ts";
import type { Fetched, Wrapper } from "../model/web/extraction.ts";
import type { SqlRequest } from "../sql/request.ts";
import type { RestingFiles } from "./resting-texts.ts";

/** Smaller pieces cost more in messages between processes, and in system calls, than they save in memory. */
const PIECE_LENGTH = 1 << 16;

export interface Working {
  readonly documents: DocumentCache;
  readonly pace: Pace;
}

interface Asking {
  readonly ref: DocumentRef;
  readonly request: ReadRequest;
}

interface Describing {
  readonly ref: DocumentRef;
  readonly base: string;
  readonly options: ReadOptions;
}

/** A body as bytes, in pieces of a good size. */
export async function* piecesOf(body: AsyncIterable<string | Uint8Array>): AsyncGenerator<Uint8Array> {
  let text = "";
  for await (const piece of body) {
    if (typeof piece === "string") text += piece;
    if (text !== "" && (typeof piece !== "string" || text.length >= PIECE_LENGTH)) {
      yield Buffer.from(text);
      text = "";
    }
    if (typeof piece !== "string" && piece.length > 0) yield piece;
  }
  if (text !== "") yield Buffer.from(text);
}

async function* partsOf({
  body,
  fingerprint,
  close,
  ...head
}: Answer): AsyncGenerator<AnswerHead | Uint8Array | string> {
  try {
    yield head;
    yield* piecesOf(body);
    if (fingerprint) yield fingerprint();
  } finally {
    close?.();
  }
}

/** The work that can be given to a worker. What a task is given and what it yields must survive a structured clone. */
export const TASKS = {
  async *detect({ documents }: Working, file: { path: Location; size: number; filename: string; format?: string }) {
    yield await detectFormat(fileSource(file.path, file.size), file.filename, documents.limits, file.format);
  },

  async *doubt({ documents }: Working, { edition, expectation }: { edition: Edition; expectation: Expectation }) {
    const { doubtAbout } = await import("../engine/editions/doubts.ts");
    yield { doubt: await doubtAbout(documents, edition, expectation) };
  },

  async *checkColumns({ documents }: Working, { ref, setting }: { ref: DocumentRef; setting: ColumnSetting }) {
    const { checkColumns } = await import("../engine/records/named-columns.ts");
    await checkColumns(new DocumentView(documents, ref, await documents.open(ref), {}), setting);
    yield true;
  },

  async *title({ documents }: Working, edition: Edition) {
    yield { title: await (await import("../engine/editions/survey.ts")).titleIn(edition, documents.limits) };
  },

  async *survey({ documents }: Working, file: SurveyedFile) {
    yield await (await import("../engine/editions/survey.ts")).survey(file, documents.limits);
  },

  async *compareReadings({ documents, pace }: Working, readings: Readings) {
    yield await (await import("../engine/compare/readings.ts")).areAlike(documents, readings, pace);
  },

  /** Yields the disk space of what it derived, which includes the parts that it needed on the way. */
  async *build({ documents }: Working, { ref, part }: { ref: DocumentRef; part: string }) {
    const before = documents.derivedBytes;
    await documents.build(ref, part);
    yield documents.derivedBytes - before;
  },

  async *values({ documents, pace }: Working, { ref, request }: { ref: DocumentRef; request: Selector }) {
    yield* valueSequence(await findingsOf(documents, ref, request, pace), pace)(0);
  },

  async *describe({ documents }: Working, { ref, base, options }: Describing) {
    yield await describe(new DocumentView(documents, ref, await documents.open(ref), options), base);
  },

  async *describePart({ documents }: Working, { ref, base, options, path }: Describing & { path: string }) {
    yield await describePart(new DocumentView(documents, ref, await documents.open(ref), options), base, path);
  },

  async *follow({ documents, pace }: Working, given: Compared<Selector>) {
    yield await (await import("../engine/compare/change-lists.ts")).followed(documents, given, pace);
  },

  async *diff({ documents, pace }: Working, given: Compared<DiffRequest>): AsyncGenerator<AnswerHead | Uint8Array> {
    const { body, ...head } = await (await import("../engine/compare/change-lists.ts")).diffAnswer(
      documents,
      given,
      pace,
    );
    yield head;
    yield* piecesOf(body);
  },

  async *entries({ documents, pace }: Working, { ref }: { ref: DocumentRef }) {
    yield* (await import("../engine/answers/search-entries.ts")).searchEntries(documents, ref, pace);
  },

  async *restingTexts({ documents, pace }: Working, given: RestingFiles) {
    yield* (await import("./resting-texts.ts")).restingTexts(given, documents.limits, pace);
  },

  async *learn({ documents }: Working, lesson: Lesson) {
    yield await (await import("../engine/pages/web-pages.ts")).learnFrom(documents, lesson);
  },

  async *tryWrapper({ documents }: Working, { page, wrapper }: { page: NamedPage; wrapper: Wrapper }) {
    yield await (await import("../engine/pages/web-pages.ts")).tryWrapper(documents, page, wrapper);
  },

  async *readFetched({ documents }: Working, given: Fetched) {
    yield await (await import("../engine/pages/fetched-pages.ts")).readFetched(given, documents.limits);
  },

  async *readSitemap({ documents }: Working, given: Fetched) {
    yield await (await import("../engine/pages/fetched-pages.ts")).readSitemap(given, documents.limits);
  },

  async *pick({ documents }: Working, given: Clicked) {
    yield await (await import("../engine/pages/fetched-pages.ts")).pick(given, documents.limits);
  },

  async *tryPlan({ documents }: Working, given: Trying) {
    yield await (await import("../engine/pages/fetched-pages.ts")).tryPlan(given, documents.limits);
  },

  async *learnFromFinds({ documents }: Working, given: Finds) {
    yield await (await import("../engine/pages/fetched-pages.ts")).learnFromFinds(given, documents.limits);
  },

  /** Yields the answer's head, then its bytes, and last its fingerprint if it has one. */
  async *answer({ documents, pace }: Working, given: Asking): AsyncGenerator<AnswerHead | Uint8Array | string> {
    yield* partsOf(await answer(documents, given.ref, given.request, pace));
  },

  async *judgeSql(working: Working, sql: string) {
    yield await (await import("../sql/answer.ts")).judgementOf(working, sql);
  },

  /** Yields the answer's head, and then its bytes. */
  async *sql(working: Working, request: SqlRequest): AsyncGenerator<AnswerHead | Uint8Array | string> {
    const { answering } = await import("../sql/answer.ts");
    yield* answering(working, request, partsOf);
  },

  /** A hash of what an answer says. If the thing is `followed`, its place is left out. */
  async *fingerprint({ documents, pace }: Working, { ref, request, followed }: Asking & { followed: boolean }) {
    const { body } = await answer(documents, ref, request, pace, { reduce: followed ? unplaced : unpinned });
    const hash = createHash("sha256");
    for await (const piece of body) hash.update(piece);
    yield hash.digest("hex");
  },
};

export type TaskName = keyof typeof TASKS;
export type Given<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type Yielded<Name extends TaskName> =
  ReturnType<(typeof TASKS)[Name]> extends AsyncIterable<infer Item> ? Item : never;

export function runTask<Name extends TaskName>(working: Working, name: Name, given: Given<Name>) {
  return TASKS[name](working, given as never) as AsyncGenerator<Yielded<Name>>;
}
