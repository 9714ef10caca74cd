import { randomUUID } from "node:crypto";
import { mkdirSync, utimes } from "node:fs";
import { readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../model/digest.ts";
import { UNFINISHED_SUFFIX } from "./index-file.ts";
import { JOURNAL_FILE } from "./journal.ts";
import { closeFiles } from "./open-files.ts";

/** An index used this lately may be in the middle of an answer. */
const IN_USE_MS = 10 * 60_000;
/** A part that is this new may not have been opened yet by the task that asked for it. */
const NEW_MS = 2000;
const BLOCK_BYTES = 4096;
const ABANDONED_MS = 60 * 60_000;

const DERIVED_FILE = /^[^.]+\.\d+\.\d+$/;

/** What is removed as one: a derived part by itself, or a document's own parts with all that is derived from them. */
interface Evictable {
  readonly key: string;
  readonly derivedFile?: string;
  readonly size: number;
  readonly usedAt: number;
}

/** What a file takes on disk, so that many tiny ones count too. */
export const spaceFor = (size: number): number => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;

/**
 * The derived parts that pass the budget among themselves, in use or not. An answer that has one open reads on, and any
 * other builds it again. The last one used stays, so that a part larger than the budget is not built for every query.
 */
function excessOfDerived(all: readonly Evictable[], budget: number): Evictable[] {
  const derived = all.filter(({ derivedFile }) => derivedFile);
  let used = 0;
  return derived.filter(({ size, usedAt }, position) => {
    used += size;
    return used > budget && position > 0 && usedAt < Date.now() - NEW_MS;
  });
}

/** Marks a document's folder, or a derived part's file, as used now. */
export function noteUse(path: string): void {
  const now = new Date();
  utimes(path, now, now, () => {});
}

/** Where indexes are kept: a folder a document, a file a part. All of it can be built again. */
export class IndexFolder {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  folderOf(key: string): string {
    return join(this.folder, key);
  }

  /** It lists the inferred parts that a document, and the files inside it, have used. */
  journalOf(key: string): string {
    return join(this.folder, key, JOURNAL_FILE);
  }

  /** `revisions` are the reader's and, for a derived part, the derivation's. */
  pathOf(key: string, part: string, ...revisions: number[]): string {
    return join(this.folder, key, [digestOf(part), ...revisions].join("."));
  }

  /** Whether there are indexes of any document whose key starts so. */
  async has(keyPrefix: string): Promise<boolean> {
    return (await readdir(this.folder)).some((key) => key.startsWith(keyPrefix));
  }

  /** Gives one document's indexes to another, unless that has its own by now. */
  async rename(from: string, to: string): Promise<void> {
    await rename(join(this.folder, from), join(this.folder, to)).catch(() => {});
  }

  /** Removes the indexes of every document whose key starts so. */
  async remove(keyPrefix: string): Promise<void> {
    await (await this.detach(keyPrefix))();
  }

  /** The same at once, and gives what frees their space, which is slow. After a crash, pruning does that. */
  async detach(keyPrefix: string): Promise<() => Promise<void>> {
    closeFiles(join(this.folder, keyPrefix));
    const erase = (folder: string) => rm(folder, { recursive: true, force: true });
    const detached: string[] = [];
    for (const key of (await readdir(this.folder)).filter((key) => key.startsWith(keyPrefix))) {
      const [folder, aside] = [this.folderOf(key), this.folderOf(`removed-${randomUUID()}`)];
      detached.push(aside);
      // Windows does not rename a folder in which a file is open.
      await rename(folder, aside).catch(() => erase(folder));
    }
    return async () => void (await Promise.all(detached.map(erase)));
  }

  /**
   * Removes what killed builds left, then what was used longest ago, until the rest fits in `budget` bytes.
   * Returns the keys of the documents that lost anything.
   */
  async prune(budget: number): Promise<string[]> {
    const all = await this.measureAll();
    const excess = new Set(excessOfDerived(all, budget));
    let used = 0;
    for (const one of all.filter((one) => !excess.has(one))) {
      used += one.size;
      if (used > budget && one.usedAt <= Date.now() - IN_USE_MS) excess.add(one);
    }
    return this.evict(excess);
  }

  /** The same for derived parts alone, which hold nothing that a version has yet to keep. */
  async pruneDerived(budget: number): Promise<string[]> {
    const all = (await this.measureAll()).map((one) => ({ ...one, size: spaceFor(one.size) }));
    return this.evict(excessOfDerived(all, budget));
  }

  private async evict(excess: Iterable<Evictable>): Promise<string[]> {
    const pruned = new Set<string>();
    for (const { key, derivedFile } of excess) {
      if (derivedFile) closeFiles(derivedFile);
      await (derivedFile ? rm(derivedFile, { force: true }) : this.remove(key));
      pruned.add(key);
    }
    return [...pruned];
  }

  /** What was used last comes first. */
  private async measureAll(): Promise<Evictable[]> {
    const all: Evictable[][] = [];
    for (const key of await readdir(this.folder)) all.push(await this.measure(key));
    return all.flat().sort((a, b) => b.usedAt - a.usedAt);
  }

  private async measure(key: string): Promise<Evictable[]> {
    const folder = this.folderOf(key);
    const usedAt = (await stat(folder).catch(() => undefined))?.mtimeMs ?? 0;
    const derived: Evictable[] = [];
    let size = 0;
    for (const name of await readdir(folder).catch(() => [])) {
      const path = join(folder, name);
      const stats = await stat(path).catch(() => undefined);
      if (!stats) continue;
      if (name.endsWith(UNFINISHED_SUFFIX) && stats.mtimeMs < Date.now() - ABANDONED_MS)
        await rm(path, { force: true });
      else if (DERIVED_FILE.test(name))
        derived.push({ key, derivedFile: path, size: stats.size, usedAt: stats.mtimeMs });
      else size += stats.size;
    }
    return [{ key, size, usedAt }, ...derived];
  }
}
