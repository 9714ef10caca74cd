// Small local files that have no version yet, read where they lie.
import { closeSync, constants, fstatSync, openSync, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { Resource } from "../../model/resource.ts";
import { OPEN_QUIET_MS } from "./open-writers.ts";
import { realPath, requireAllowed } from "./roots.ts";
import { markOf } from "./steady-copy.ts";

export interface RestingFile {
  readonly path: string;
  readonly root?: string;
  readonly filename: string;
  readonly size: number;
  /** The mark that its resource will have, if the file becomes a version as it is now. */
  readonly mark: string;
}

/** Undefined unless the resource is one local file that has never been read, and that counts as saved. */
export function restingFileOf({ source, current, fault }: Resource): RestingFile | undefined {
  if (source.kind !== "path" || source.glob || current || fault) return undefined;
  const { path, root } = source;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || Date.now() - stats.ctimeMs < OPEN_QUIET_MS) return undefined;
    return { path, root, filename: basename(path), size: stats.size, mark: markOf(stats) };
  } catch {
    // Taking it in will tell why.
    return undefined;
  }
}

/** Undefined if the file has changed. It throws if the file may not be read. */
export function bytesAtRest({ path, root, mark }: RestingFile, state: string): Buffer | undefined {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const real = realPath(path);
    requireAllowed(real, root, state);
    if (markOf(fstatSync(fd)) !== mark) return undefined;
    const bytes = readFileSync(fd);
    return markOf(statSync(real)) === mark ? bytes : undefined;
  } finally {
    closeSync(fd);
  }
}
