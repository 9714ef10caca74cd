import { constants, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { pacer } from "../../model/pace.ts";

/** A file that has been left alone for this long counts as saved, although it is still open. */
export const OPEN_QUIET_MS = 2000;
const MOST_WRITERS = 1000;

export interface OpenWriter {
  readonly pid: string;
  readonly fd: string;
  /** It can write only at the end. */
  readonly appends: boolean;
  /** When this process first saw it, by `performance.now`. */
  readonly seenAt: number;
}

/** By real path. A log's writer stays, so it is asked before any search. */
const writers = new LRUCache<string, OpenWriter>({ max: MOST_WRITERS });

function orNothing<Found>(look: () => Found): Found | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function writerAt(real: string, pid: string, fd: string): OpenWriter | undefined {
  if (orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) !== real) return undefined;
  const info = orNothing(() => readFileSync(`/proc/${pid}/fdinfo/${fd}`, "latin1")) ?? "";
  const flags = Number.parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? "0", 8);
  if ((flags & (constants.O_WRONLY | constants.O_RDWR)) === 0) return undefined;
  return { pid, fd, appends: (flags & constants.O_APPEND) !== 0, seenAt: performance.now() };
}

/** Yields for each process and each of its files, so that a search of many can pause. */
function* candidates(real: string): Generator<OpenWriter | undefined> {
  const processes = orNothing(() => readdirSync("/proc"))?.filter((name) => /^\d+$/.test(name)) ?? [];
  // Whatever is saving a file has most likely started late.
  for (const pid of processes.sort((a, b) => Number(b) - Number(a))) {
    yield undefined;
    for (const fd of orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? []) yield writerAt(real, pid, fd);
  }
}

/** It ends early only once the file has changed again or counts as saved. */
async function search(real: string): Promise<OpenWriter | undefined> {
  const deadline = performance.now() + OPEN_QUIET_MS;
  for await (const writer of pacer()(candidates(real))) if (writer || performance.now() > deadline) return writer;
  return undefined;
}

/** A process that is seen to have this real path open for writing. Only Linux tells, and only of our own user's. */
export async function openWriterOf(real: string): Promise<OpenWriter | undefined> {
  const known = writers.get(real);
  if (known && writerAt(real, known.pid, known.fd)?.appends === known.appends) return known;
  const found = await search(real);
  writers.set(real, found);
  return found;
}
