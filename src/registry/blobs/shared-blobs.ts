import { statSync, utimes } from "node:fs";
import { uptime } from "node:os";
import { text } from "node:stream/consumers";
import { LocusError } from "../../model/errors.ts";
import type { BeforeStoring, BlobStore, NewBlob, ObjectStore } from "../../model/storage.ts";
import { BLOB_NAME, type DiskBlobs } from "./disk-blobs.ts";

const FOLDER = "blobs/";
const OWNER = "owner";
/** A copy used this lately may be in the middle of an answer. */
const IN_USE_MS = 15 * 60_000;

/** Blobs in a store that replicas share, each read through a copy on this machine. */
export class SharedBlobs implements BlobStore {
  private readonly downloads = new Map<string, Promise<void>>();
  private readonly bootedAt = Date.now() - uptime() * 1000;

  constructor(
    private readonly objects: ObjectStore,
    private readonly copies: DiskBlobs,
  ) {}

  /** The content goes to the shared store only once it is wanted there, so a refused upload never does. */
  async put(content: AsyncIterable<Uint8Array>, _uncached?: boolean, beforeStoring?: BeforeStoring): Promise<NewBlob> {
    const { sha256, size, hash } = await this.copies.put(content, false, beforeStoring);
    let stored: Promise<void> | undefined;
    const store = async () => this.objects.putFile(FOLDER + sha256, await this.copies.localPath(sha256));
    return { sha256, size, hash, durable: () => (stored ??= store()) };
  }

  has(sha256: string): Promise<boolean> {
    return this.objects.has(FOLDER + sha256);
  }

  async localPath(sha256: string): Promise<string> {
    const path = await this.copies.localPath(sha256);
    // A copy from before the machine started may have been torn by a power cut.
    if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > this.bootedAt) {
      utimes(path, new Date(), new Date(), () => {});
      return path;
    }
    const download = this.downloads.get(sha256) ?? this.download(sha256).finally(() => this.downloads.delete(sha256));
    this.downloads.set(sha256, download);
    await download;
    return path;
  }

  read(sha256: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    return this.objects.get(FOLDER + sha256);
  }

  async remove(sha256: string): Promise<void> {
    await this.copies.remove(sha256);
    await this.objects.remove(FOLDER + sha256);
  }

  dropCopy(sha256: string): Promise<void> {
    return this.copies.remove(sha256);
  }

  /** With the copies of blobs that another replica has removed, so that those go too. */
  async *list() {
    const shared = new Set<string>();
    for await (const { name, size, storedAt } of this.objects.list(FOLDER)) {
      const sha256 = name.slice(FOLDER.length);
      shared.add(sha256);
      if (BLOB_NAME.test(sha256)) yield { sha256, size, storedAt };
    }
    for await (const copy of this.copies.list()) if (!shared.has(copy.sha256)) yield copy;
  }

  async claim(owner: string): Promise<string> {
    const stored = await this.objects.get(OWNER);
    if (stored) return text(stored);
    await this.objects.put(OWNER, Buffer.from(owner));
    return owner;
  }

  /** Removes the copies used longest ago until the rest fit in `budget` bytes, and returns their paths. */
  async prune(budget: number, isHeld: (sha256: string) => boolean): Promise<string[]> {
    const copies = [];
    for await (const copy of this.copies.list()) copies.push(copy);
    const removed = [];
    let used = 0;
    for (const { sha256, size, storedAt } of copies.sort((a, b) => b.storedAt - a.storedAt)) {
      used += size;
      if (used <= budget || storedAt > Date.now() - IN_USE_MS || isHeld(sha256)) continue;
      await this.copies.remove(sha256);
      removed.push(await this.copies.localPath(sha256));
    }
    return removed;
  }

  private async download(sha256: string): Promise<void> {
    const content = await this.read(sha256);
    if (content && (await this.copies.put(content)).sha256 === sha256) return;
    const state = content ? "damaged in" : "missing from";
    throw new LocusError(
      "internal",
      `this version's content is ${state} the blob store; locus verify lists the damage`,
    );
  }
}
