import { fileSource } from "../cache/open-files.ts";
import type { DocumentRef } from "../engine/documents/document-ref.ts";
import { isGzip } from "../formats/containers/gzip.ts";
import { formatNamed } from "../formats/list.ts";
import { isScan } from "../model/parameters.ts";
import { costOf, isWide } from "./cost.ts";
import type { Queue } from "./pool.ts";
import type { Given, TaskName } from "./tasks.ts";

/**
 * Where a task runs: `here` in the serving process, in a queue of the query pool if the asker decides its cost, in the
 * `index` pool if it may take as long as indexing does, or in the `background` if no answer should wait behind it.
 */
export type Lane = "here" | Queue | "index" | "background";

/** All of a file up to this size is read in a moment. */
const SHORT_FILE_BYTES = 256 << 10;

const overAll = (...refs: DocumentRef[]): Queue =>
  refs.reduce((sum, { size }) => sum + size, 0) > SHORT_FILE_BYTES ? "scan" : "short";

function inWorker({ ref, request }: Given<"answer">): Queue {
  if (ref.size <= SHORT_FILE_BYTES) return "short";
  if (isWide(request)) return "bulk";
  const isOverMembers = /^files(\/\*(\/|$)|\/?$)/.test(request.path);
  return isScan(request.options) || request.counts || isOverMembers ? "scan" : "short";
}

const byCost = (given: Given<"answer">): Lane =>
  costOf(given.request, given.ref.format) === "open-ended" ? inWorker(given) : "here";

/** No client paces a fingerprint, which reads all that is selected. */
function ofFingerprint(given: Given<"answer">): Lane {
  const isLong = given.ref.size > SHORT_FILE_BYTES && costOf(given.request, given.ref.format) !== "item";
  if (!isLong) return byCost(given);
  return isWide(given.request) ? "bulk" : "scan";
}

/** Even a table of this size that is all columns is described in some tens of milliseconds. */
const QUICKLY_DESCRIBED_BYTES = 8 << 10;

function bySize({ ref: { size, format, origin } }: Given<"describe">): Lane {
  if (size > SHORT_FILE_BYTES) return "description";
  const isSmall = size <= QUICKLY_DESCRIBED_BYTES && formatNamed(format).linear;
  return isSmall && "path" in origin && !isGzip(fileSource(origin.path, size)) ? "here" : "short";
}

const LANES: { readonly [Name in TaskName]?: Lane | ((given: Given<Name>) => Lane) } = {
  answer: byCost,
  fingerprint: ofFingerprint,
  describe: bySize,
  describePart: bySize,
  follow: ({ before, after, request }) =>
    [before, after].every(({ format }) => costOf(request, format) === "item") ? "here" : overAll(before, after),
  diff: ({ before, after }) => overAll(before, after),
  sql: ({ tables }) => overAll(...tables.flatMap(({ inputs }) => inputs.map(({ ref }) => ref))),
  doubt: "index",
  checkColumns: "index",
  title: "index",
  compareReadings: "index",
  learn: "index",
  learnFromFinds: "index",
  pick: "index",
  tryPlan: "index",
  readSitemap: "index",
  entries: "background",
  restingTexts: "background",
  survey: "background",
  readFetched: "background",
};

export function laneOf<Name extends TaskName>(name: Name, given: Given<Name>): Lane {
  const lane: Lane | ((given: Given<Name>) => Lane) = LANES[name] ?? "short";
  return typeof lane === "function" ? lane(given) : lane;
}
