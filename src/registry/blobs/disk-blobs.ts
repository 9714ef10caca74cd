import { createHash, randomUUID } from "node:crypto";
import { createReadStream, existsSync, linkSync, mkdirSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { open, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { CHUNK_BYTES } from "../../model/bytes.ts";
import { syncToDisk } from "../../model/disk-sync.ts";
import { systemCodeOf } from "../../model/errors.ts";
import type { BeforeStoring, BlobStore, NewBlob } from "../../model/storage.ts";
import { createFile } from "./file-writing.ts";

export const BLOB_NAME = /^[0-9a-f]{64}$/;
/** An uncached blob is read back once its first answer is likely to have gone out. */
const READ_BACK_MS = 100;
const IN_USE = ["EPERM", "EACCES", "EBUSY"];

/** Brings a file into the system's page cache. */
async function readThrough(path: string): Promise<void> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  try {
    while ((await file.read(buffer)).bytesRead > 0);
  } finally {
    await file.close();
  }
}

/** Writes `content` to a new file while hashing it. */
async function writeHashed(path: string, content: AsyncIterable<Uint8Array>, uncached?: boolean) {
  const file = await createFile(path, uncached);
  try {
    const hash = createHash("sha256");
    let size = 0;
    for await (const piece of content) {
      const writing = file.write(piece);
      hash.update(piece);
      await writing;
      size += piece.length;
    }
    await file.finish();
    return { sha256: hash.copy().digest("hex"), size, hash };
  } finally {
    await file.close();
  }
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of createReadStream(path)) hash.update(piece);
  return hash.digest("hex");
}

/** Windows refuses to rename over a file that is open. A sound one can stay, and a damaged one can be moved aside. */
async function replace(copy: string, path: string, sha256: string): Promise<void> {
  try {
    return await rename(copy, path);
  } catch (error) {
    if (!IN_USE.includes(systemCodeOf(error) ?? "")) throw error;
  }
  // Its time says when it was last known to be sound.
  if ((await hashOf(path)) === sha256) return utimes(path, new Date(), new Date());
  await rename(path, `${copy}.damaged`);
  await rename(copy, path);
  await rm(`${copy}.damaged`);
}

/**
 * A new blob is read while it is being synced. One that is there already may be acknowledged, or the torn remains of a
 * power cut, so it is replaced, and only by a copy that is safe.
 */
async function moveIn(copy: string, path: string, sha256: string): Promise<void> {
  try {
    linkSync(copy, path);
  } catch {
    await syncToDisk(copy);
    await replace(copy, path, sha256);
    return rm(copy, { force: true });
  }
  unlinkSync(copy);
}

/** Blobs as files in one folder. Unfinished ones wait in `scratch`, on the same file system. */
export class DiskBlobs implements BlobStore {
  constructor(
    private readonly folder: string,
    private readonly scratch: string,
  ) {
    for (const path of [folder, scratch]) mkdirSync(path, { recursive: true, mode: 0o700 });
  }

  async put(content: AsyncIterable<Uint8Array>, uncached?: boolean, beforeStoring?: BeforeStoring): Promise<NewBlob> {
    const unfinished = join(this.scratch, randomUUID());
    try {
      const blob = await writeHashed(unfinished, content, uncached);
      await beforeStoring?.(blob.sha256);
      const path = join(this.folder, blob.sha256);
      await moveIn(unfinished, path, blob.sha256);
      const durable = Promise.all([syncToDisk(path), process.platform !== "win32" && syncToDisk(this.folder, "r")]);
      durable.catch(() => {});
      if (uncached) setTimeout(() => readThrough(path).catch(() => {}), READ_BACK_MS).unref();
      return { ...blob, durable: async () => void (await durable) };
    } catch (error) {
      await rm(unfinished, { force: true });
      throw error;
    }
  }

  async has(sha256: string): Promise<boolean> {
    return existsSync(join(this.folder, sha256));
  }

  async localPath(sha256: string): Promise<string> {
    return join(this.folder, sha256);
  }

  async read(sha256: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    const file = await open(join(this.folder, sha256)).catch((error) =>
      systemCodeOf(error) === "ENOENT" ? undefined : Promise.reject(error),
    );
    return file?.createReadStream({ highWaterMark: 1 << 20 });
  }

  async claim(owner: string): Promise<string> {
    const path = join(this.folder, "owner");
    const stored = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
    if (stored === "") writeFileSync(path, owner);
    return stored || owner;
  }

  remove(sha256: string): Promise<void> {
    return rm(join(this.folder, sha256), { force: true });
  }

  async *list() {
    for (const sha256 of await readdir(this.folder)) {
      const stats = BLOB_NAME.test(sha256) && (await stat(join(this.folder, sha256)).catch(() => undefined));
      if (stats) yield { sha256, size: stats.size, storedAt: stats.mtimeMs };
    }
  }
}
