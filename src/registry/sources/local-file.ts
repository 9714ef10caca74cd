import { constants, existsSync, fstatSync, type Stats, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LocusError, systemCodeOf } from "../../model/errors.ts";
import { limitExceeded } from "../../model/limits.ts";
import type { SourceSpec } from "../../model/resource.ts";
import type { NewBlob, Snapshot, StoredBlob } from "../../model/storage.ts";
import type { EarlyIndex } from "../intake.ts";
import { newestMatch } from "./globs.ts";
import { GrowingFile } from "./growing-file.ts";
import type { Reading } from "./kinds/kind.ts";
import { OPEN_QUIET_MS, openWriterOf } from "./open-writers.ts";
import { realPath, requireAllowed } from "./roots.ts";
import { databaseHeader, isWhole, sideMark, storeDatabase } from "./sqlite-file.ts";
import { copyOf, markOf, presentMark, requireUnchanged, StillChanging } from "./steady-copy.ts";

/** How long a file must have been left alone to count as saved: as a rule, and when it is empty. */
const QUIET_MS = 50;
const EMPTY_QUIET_MS = 500;
const PATIENCE_MS = 2500;
const RETRY_MS = 15;
/** Some editors remove a file and then put the new one in its place. */
const MISSING_PATIENCE_MS = 100;
/** The step of the coarsest clocks that file systems have. */
const COARSE_CLOCK_MS = 2000;
const HEAD_START_BYTES = 8 << 20;
/** Longer than the step of a fine one. */
const FINE_CLOCK_MS = 12;
/** A file that has only grown for this long is a log, although its writer is not seen. */
const GROWING_MS = 200;
/** Looking for its writer would cost more than reading a file of up to this size. */
const SMALL_BYTES = 64 << 10;
/** Ends the mark of a file whose last line was left out, since its writer may not have finished it. */
const UNFINISHED = " unfinished";

export type Begin = (file: { path: string; size: number; filename: string }) => EarlyIndex | undefined;

export type FileSpec = SourceSpec & { kind: "path" };

export const fileOf = ({ path, glob }: FileSpec) => (glob ? newestMatch(path, glob) : path);

/** The mark of the file that a source stands for now. */
export function sourceMark(spec: FileSpec, format: string | undefined): string {
  const path = fileOf(spec);
  return presentMark(path ?? "") + (path && format === "sqlite" ? sideMark(realPath(path)) : "");
}

export function unreadable(code: string | undefined): LocusError {
  const causes: Record<string, string> = { ENOENT: "is missing", ENOTDIR: "is missing", EACCES: "may not be read" };
  return new LocusError("source-unreachable", `the file ${causes[code ?? ""] ?? `cannot be opened (${code})`}`);
}

/** A path by which a worker gets this very file, whatever its name leads to by then. Only Linux has one. */
function lastingPath(file: FileHandle, { dev, ino }: Stats): string | undefined {
  const path = `/proc/${process.pid}/fd/${file.fd}`;
  const found = existsSync(path) ? statSync(path) : undefined;
  return found?.dev === dev && found.ino === ino ? path : undefined;
}

/** Within one step of a coarse clock, another save could leave the same mark. */
const isCoarselyRecent = ({ ctimeMs }: Stats, age: number) => ctimeMs % 1000 === 0 && age < COARSE_CLOCK_MS;

export class LocalFile {
  private readonly startedAt = performance.now();
  /** The file has been seen to differ from the current version within that version's length. */
  private isRewritten = false;
  /** Since when no writer of the file has been seen. */
  private aloneSince?: number;
  /** When this source first saw each mark, for files whose clock is not ours. */
  private readonly firstSeen = new Map<string, number>();

  constructor(
    private readonly spec: FileSpec,
    private readonly options: Reading,
    /** The content of the current version. */
    private readonly current?: StoredBlob,
  ) {}

  async snapshot(mark?: string): Promise<Snapshot | undefined> {
    for (;;) {
      try {
        return await this.copy(mark);
      } catch (error) {
        const waited = performance.now() - this.startedAt;
        const missing = systemCodeOf(error) === "ENOENT";
        if (missing && waited > MISSING_PATIENCE_MS) throw unreadable("ENOENT");
        if (!missing && !(error instanceof StillChanging)) throw error;
        if (waited > PATIENCE_MS) throw new LocusError("busy", "the file is being written and has not come to rest");
        await sleep(RETRY_MS);
      }
    }
  }

  private async copy(mark?: string): Promise<Snapshot | undefined> {
    const [path, { root }] = [fileOf(this.spec), this.spec];
    if (path === undefined) throw new LocusError("source-unreachable", "no file matches the glob");
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((error) => {
      throw systemCodeOf(error) === "ENOENT" ? error : unreadable(systemCodeOf(error));
    });
    try {
      const stats = fstatSync(file.fd);
      const real = realPath(path);
      const header = stats.isFile() ? databaseHeader(file) : undefined;
      const present = markOf(stats) + (header ? sideMark(real) : "");
      if (present === mark || (present + UNFINISHED === mark && (await openWriterOf(real)))) return undefined;
      requireAllowed(real, root, this.options.state);
      if (statSync(real).ino !== stats.ino) throw new StillChanging();
      if (!stats.isFile())
        throw new LocusError("source-unreachable", "the path names a folder or a device, not a file");
      if (stats.size > this.options.limits.fileBytes) throw limitExceeded(this.options.limits, "fileBytes", "the file");
      const database = header && { file, stats, realPath: real, header };
      const filename = basename(path);
      const mayGrow = !database && this.options.mayGrow(filename);
      const lines = mayGrow ? await this.takeLines(file, stats, real, filename) : undefined;
      if (lines) return { ...lines, filename };
      // A database in use never comes to rest, and need not.
      const age =
        database && isWhole(database) ? Date.now() - stats.ctimeMs : await this.waitForRest(file, stats, real);
      const blob = await (database
        ? storeDatabase(database, this.options.blobs, this.options.scratch)
        : this.storeAtRest(file, stats, mayGrow, filename));
      return { blob, filename, mark: isCoarselyRecent(stats, age) ? undefined : present };
    } finally {
      await file.close();
    }
  }

  /** The whole lines of a log, taken without waiting for it to rest. Undefined if the file does not show itself as one. */
  private async takeLines(file: FileHandle, stats: Stats, real: string, filename: string) {
    const { current } = this;
    const age = Date.now() - stats.ctimeMs;
    if (!current && age >= OPEN_QUIET_MS && stats.size <= SMALL_BYTES) return undefined;
    const growing = new GrowingFile(file, stats, this.options.blobs);
    const end = await growing.wholeLines();
    if (end === undefined) return undefined;
    const isWhole = end === stats.size;
    const writer = age >= OPEN_QUIET_MS && isWhole ? undefined : await openWriterOf(real);
    const waited = performance.now() - (writer?.seenAt ?? this.startedAt);
    if (writer) this.aloneSince = undefined;
    // A writer that does not append may be saving the file anew, and starts with the same lines if it has only added some.
    const mayExtend = writer
      ? writer.appends || Math.max(waited, age) >= OPEN_QUIET_MS
      : await this.growsUnseen(file, stats, isWhole);
    const mayReplace = writer?.appends || (!current && age < OPEN_QUIET_MS && waited >= OPEN_QUIET_MS);
    let blob = mayExtend ? await this.extendCurrent(growing, end, filename) : undefined;
    if (mayReplace && end > 0) blob ??= await growing.store(end);
    if (!blob) return undefined;
    if (age < FINE_CLOCK_MS || isCoarselyRecent(stats, age)) return { blob };
    return { blob, mark: markOf(stats) + (isWhole ? "" : UNFINISHED) };
  }

  /** Whether a file with no writer in sight may be taken as far as `stats` go. Its writer may only just have closed it. */
  private async growsUnseen(file: FileHandle, stats: Stats, isWhole: boolean): Promise<boolean> {
    if (this.aloneSince !== undefined) return isWhole || performance.now() - this.aloneSince >= GROWING_MS;
    this.aloneSince = performance.now();
    await requireUnchanged(file, stats);
    return isWhole;
  }

  private async extendCurrent(growing: GrowingFile, end: number, filename: string): Promise<NewBlob | undefined> {
    if (!this.current || this.isRewritten) return undefined;
    const blob = await growing.extend(this.current, end, (blob) => this.options.prepare({ blob, filename }));
    this.isRewritten = !blob;
    return blob;
  }

  private async storeAtRest(file: FileHandle, stats: Stats, mayGrow: boolean, filename: string): Promise<NewBlob> {
    const growing = new GrowingFile(file, stats, this.options.blobs);
    return (mayGrow && (await this.extendCurrent(growing, stats.size, filename))) || this.store(file, stats);
  }

  /** A later version is likely to be read whole at once, to be compared with the one before. */
  private async store(file: FileHandle, stats: Stats): Promise<NewBlob> {
    const path = stats.size >= HEAD_START_BYTES ? lastingPath(file, stats) : undefined;
    const begun = path ? this.options.begin({ path, size: stats.size, filename: basename(this.spec.path) }) : undefined;
    const isUnchanged = () =>
      requireUnchanged(file, stats).then(
        () => true,
        () => false,
      );
    let blob: NewBlob | undefined;
    try {
      blob = await this.options.blobs.put(copyOf(file, stats), begun !== undefined && !this.current);
      return blob;
    } finally {
      await begun?.finish(blob && { sha256: blob.sha256, isUnchanged });
    }
  }

  /** Returns for how long the file had been at rest. */
  private async waitForRest(file: FileHandle, stats: Stats, real: string): Promise<number> {
    const mark = markOf(stats);
    if (!this.firstSeen.has(mark)) this.firstSeen.set(mark, Date.now());
    const age = Date.now() - Math.min(stats.ctimeMs, this.firstSeen.get(mark) ?? Infinity);
    if (age >= OPEN_QUIET_MS) return age;
    if (age < QUIET_MS) await sleep(QUIET_MS - age);
    if ((stats.size === 0 && age < EMPTY_QUIET_MS) || (await openWriterOf(real))) throw new StillChanging();
    await requireUnchanged(file, stats);
    return age;
  }
}
