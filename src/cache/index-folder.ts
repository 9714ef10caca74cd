import { mkdirSync, utimes } from "node:fs";
import { readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../model/digest.ts";
import { UNFINISHED_SUFFIX } from "./index-file.ts";
import { closeFiles } from "./open-files.ts";

/** An index used this lately may be in the middle of an answer. */
const IN_USE_MS = 10 * 60_000;
const ABANDONED_MS = 60 * 60_000;

/** Where indexes are kept: a folder a document, a file a part. All of it can be built again. */
export class IndexFolder {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  pathOf(key: string, part: string, revision: string): string {
    return join(this.folder, key, `${digestOf(part)}.${revision}`);
  }

  noteUse(key: string): void {
    const now = new Date();
    utimes(join(this.folder, key), now, now, () => {});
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
    closeFiles(join(this.folder, keyPrefix));
    for (const key of await readdir(this.folder)) {
      if (key.startsWith(keyPrefix)) await rm(join(this.folder, key), { recursive: true, force: true });
    }
  }

  /** Removes what killed builds left, then the indexes used longest ago, until the rest fit in `budget` bytes. */
  async prune(budget: number): Promise<string[]> {
    const documents = [];
    for (const key of await readdir(this.folder)) documents.push({ key, ...(await this.measure(key)) });
    const removed = [];
    let used = 0;
    for (const { key, size, usedAt } of documents.sort((a, b) => b.usedAt - a.usedAt)) {
      used += size;
      if (used <= budget || usedAt > Date.now() - IN_USE_MS) continue;
      await this.remove(key);
      removed.push(key);
    }
    return removed;
  }

  private async measure(key: string): Promise<{ size: number; usedAt: number }> {
    const folder = join(this.folder, key);
    const usedAt = (await stat(folder).catch(() => undefined))?.mtimeMs ?? 0;
    let size = 0;
    for (const name of await readdir(folder).catch(() => [])) {
      const stats = await stat(join(folder, name)).catch(() => undefined);
      if (name.endsWith(UNFINISHED_SUFFIX) && stats && stats.mtimeMs < Date.now() - ABANDONED_MS)
        await rm(join(folder, name), { force: true });
      else size += stats?.size ?? 0;
    }
    return { size, usedAt };
  }
}
