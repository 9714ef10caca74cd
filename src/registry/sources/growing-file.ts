// Taking the lines of a log, which need not come to rest.
import { fstatSync, readSync, type Stats } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { CHUNK_BYTES } from "../../model/bytes.ts";
import type { ContentStore, NewBlob, StoredBlob } from "../../model/storage.ts";
import { startsWith } from "./comparing.ts";
import { markOf, StillChanging } from "./steady-copy.ts";

const LF = 0x0a;
const CR = 0x0d;
const LOOK_BYTES = 1 << 14;
/** A zero byte, or the start of gzip or of UTF-16. In such a file, a byte that looks like a line break may be none. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are signatures
const NOT_LINES = /\0|^(\x1f\x8b|\xff\xfe|\xfe\xff)/;

/** Does now what will be needed if a content is put in service. */
export type Prepare = (blob: NewBlob) => Promise<void>;

/** A local file as it was at one moment, whatever has been added to it since. */
export class GrowingFile {
  constructor(
    private readonly file: FileHandle,
    private readonly stats: Stats,
    private readonly blobs: ContentStore,
  ) {}

  /** The length of its whole lines. Undefined if its bytes do not show where lines end. */
  async wholeLines(): Promise<number | undefined> {
    const { size } = this.stats;
    if (NOT_LINES.test((await this.read(0, Math.min(size, LOOK_BYTES))).toString("latin1"))) return undefined;
    for (let end = size; end > 0; end -= LOOK_BYTES) {
      const start = Math.max(0, end - LOOK_BYTES);
      const bytes = await this.read(start, end);
      const last = Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR));
      if (last >= 0) return start + last + 1;
    }
    return 0;
  }

  /** Stores its first `end` bytes. */
  store(end: number): Promise<NewBlob> {
    return this.blobs.put(this.steadyBytes(end));
  }

  /**
   * The same, as what it has gained since an `earlier` content. Undefined if it does not start with that. A large
   * file's gain is stored, and given to `prepare`, before that is certain.
   */
  async extend(earlier: StoredBlob, end: number, prepare: Prepare): Promise<NewBlob | undefined> {
    const { blobs } = this;
    const { sha256, size } = earlier;
    if (end <= size) return (await this.startsWith(earlier)) ? { sha256, size, durable: async () => {} } : undefined;
    let extended: Promise<NewBlob> | undefined;
    const store = () =>
      (extended ??= blobs.extend(earlier, { size: end - size, content: this.steadyBytes(end, earlier) }));
    // A failure is met again if it matters.
    const ahead = () =>
      store()
        .then(prepare)
        .catch(() => {});
    if (await this.startsWith(earlier, ahead)) return store();
    await extended?.then(
      (blob) => blobs.settle(blob),
      () => {},
    );
    return undefined;
  }

  private async startsWith(earlier: StoredBlob, meanwhile?: () => Promise<void>): Promise<boolean> {
    if (this.stats.size < earlier.size) return false;
    // A version that cannot be had is no reason to go without the next.
    const stored = await this.blobs.locate(earlier).catch(() => undefined);
    return stored !== undefined && startsWith(this.file.fd, stored, earlier.size, meanwhile);
  }

  /** What follows `earlier`. If the file was written meanwhile, all is read again, to see that it has only grown. */
  private async *steadyBytes(end: number, earlier?: StoredBlob): AsyncGenerator<Buffer> {
    const start = earlier?.size ?? 0;
    let checksum = 0;
    for await (const bytes of this.chunks(start, end)) {
      checksum = crc32(bytes, checksum);
      yield bytes;
    }
    if (markOf(fstatSync(this.file.fd)) === markOf(this.stats)) return;
    let again = 0;
    for await (const bytes of this.chunks(start, end)) again = crc32(bytes, again);
    if (again !== checksum || (earlier && !(await this.startsWith(earlier)))) throw new StillChanging();
  }

  private async *chunks(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; at += CHUNK_BYTES) yield this.read(at, Math.min(end, at + CHUNK_BYTES));
  }

  private async read(start: number, end: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(end - start);
    const place = { position: start };
    // Handing a short read to another thread takes longer than the read.
    const isShort = buffer.length <= LOOK_BYTES;
    const count = isShort ? readSync(this.file.fd, buffer, place) : (await this.file.read(buffer, place)).bytesRead;
    if (count < buffer.length) throw new StillChanging();
    return buffer;
  }
}
