import { randomBytes } from "node:crypto";
import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { systemCodeOf } from "../../model/errors.ts";
import { pacer } from "../../model/pace.ts";
import type { Location } from "../../model/storage.ts";
import { abandon, roomForHashes, STEP_BYTES, type Stretch, StretchComparer, stretchOf } from "./stretches.ts";

/** Less than this is compared in a millisecond. */
const LARGE_BYTES = 4 << 20;
const IDLE_MS = 5 * 60_000;
const MOST_HASHED_PIECES = 1000;

/** Of large pieces, by path, since a blob never changes. */
const hashes = new LRUCache<string, BigInt64Array, number>({
  max: MOST_HASHED_PIECES,
  memoMethod: (_path, _stale, { context: size }) => roomForHashes(size),
});
let ownComparer: StretchComparer | undefined;
let helper: { thread: Worker; idle: NodeJS.Timeout } | undefined;

/** The next comparison reads the stored copies again, and so finds any that has been damaged. */
export const forgetHashes = (): void => hashes.clear();

const hashesOf = ({ path, size }: { path: string; size: number }) =>
  size < LARGE_BYTES ? roomForHashes(size) : hashes.memo(path, { context: size });

const comparer = () => (ownComparer ??= new StretchComparer(randomBytes(STEP_BYTES)));

function startHelper() {
  const thread = new Worker(createRequire(import.meta.url).resolve("#comparing-thread"), {
    workerData: comparer().key,
    execArgv: [],
  });
  // Whatever it leaves undone is compared here.
  thread.on("error", () => {}).unref();
  const stop = () => {
    helper = undefined;
    void thread.terminate();
  };
  return { thread, idle: setTimeout(stop, IDLE_MS).unref() };
}

function shareWithThread(stretch: Stretch): void {
  helper ??= startHelper();
  helper.idle.refresh();
  helper.thread.postMessage(stretch);
}

function* fromBack(stretches: readonly Stretch[]): Generator<boolean> {
  for (const stretch of stretches.toReversed()) yield* comparer().fromBack(stretch);
}

async function areAlike(stretches: readonly Stretch[], meanwhile?: () => Promise<void>): Promise<boolean> {
  const steps = fromBack(stretches);
  // Most edits move all that follows them.
  if (steps.next().value === false) return false;
  const large = stretches.filter(({ size }) => size >= LARGE_BYTES);
  large.forEach(shareWithThread);
  if (large.length > 0) await meanwhile?.();
  for await (const isAlike of pacer()(steps)) if (!isAlike) return false;
  return true;
}

/**
 * Whether a file starts with a stored content. Every byte is compared, since neither a file's times nor a sample of it
 * tell an append from an append with an edit. If that is likely but will take a while, `meanwhile` runs beside it.
 */
export async function startsWith(file: number, stored: Location, size: number, meanwhile?: () => Promise<void>) {
  const stretches: Stretch[] = [];
  let offset = 0;
  try {
    for (const piece of typeof stored === "string" ? [{ path: stored, size }] : stored) {
      const known = hashesOf(piece);
      stretches.push(stretchOf({ file, offset, copy: openSync(piece.path, "r"), size: piece.size, hashes: known }));
      offset += piece.size;
    }
    return await areAlike(stretches, meanwhile);
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return false;
    throw error;
  } finally {
    for (const stretch of stretches) {
      abandon(stretch);
      closeSync(stretch.copy);
    }
  }
}
