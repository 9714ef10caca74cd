import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { LRUCache } from "lru-cache";
import { type ByteSink, type ByteSource, bytesOf, CHUNK_BYTES } from "../model/bytes.ts";
import { systemCodeOf } from "../model/errors.ts";
import type { Index } from "../model/reader.ts";
import { DIRECT_WRITER, type FileWriter, SLOT_BYTES } from "./background-writer.ts";
import { closeFile, readAt } from "./open-files.ts";

// An index file holds the data, a CRC-32 for each page of it, the summary as JSON, and a trailer with the
// data's length, the summary's length and a CRC-32 of the two tables before it.
const PAGE_BYTES = 1 << 14;
const WRITE_BYTES = SLOT_BYTES;
const CHECKSUM_BYTES = 4;
const TRAILER_BYTES = 16;
const PAGE_CACHE_BYTES = 8 << 20;

export const UNFINISHED_SUFFIX = ".part";

/** An index was damaged or removed while in use. It is gone now, so the same request will build it again. */
export class DamagedIndex extends Error {
  override readonly name = "DamagedIndex";
}

class IndexWriter implements ByteSink {
  size = 0;
  private readonly buffer = Buffer.allocUnsafe(WRITE_BYTES);
  private held = 0;
  private readonly checksums: number[] = [];

  constructor(
    private readonly fd: number,
    private readonly fileWriter: FileWriter,
  ) {}

  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; ) {
      const piece = bytes.subarray(at, at + WRITE_BYTES - this.held);
      this.buffer.set(piece, this.held);
      this.held += piece.length;
      at += piece.length;
      if (this.held === WRITE_BYTES) this.flush();
    }
    this.size += bytes.length;
  }

  finish(summary: unknown): void {
    this.flush();
    const json = Buffer.from(JSON.stringify(summary ?? null));
    const tables = Buffer.concat([bytesOf(Uint32Array.from(this.checksums)), json]);
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeDoubleLE(this.size, 0);
    trailer.writeUInt32LE(json.length, 8);
    trailer.writeUInt32LE(crc32(tables), 12);
    this.fileWriter.settle(this.fd);
    writeFileSync(this.fd, Buffer.concat([tables, trailer]));
  }

  private flush(): void {
    const data = this.buffer.subarray(0, this.held);
    for (let at = 0; at < data.length; at += PAGE_BYTES) this.checksums.push(crc32(data.subarray(at, at + PAGE_BYTES)));
    this.fileWriter.write(this.fd, data);
    this.held = 0;
  }
}

/** The file appears whole or not at all. It is not synced: after a power cut its checksums tell. */
export async function writeIndex(
  path: string,
  build: (out: ByteSink) => Promise<unknown>,
  fileWriter = DIRECT_WRITER,
): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const unfinished = `${path}.${randomUUID()}${UNFINISHED_SUFFIX}`;
  const fd = openSync(unfinished, "wx", 0o600);
  try {
    const writer = new IndexWriter(fd, fileWriter);
    // The descriptor's number may be used again, so nothing must still be on its way to it.
    writer.finish(await build(writer).finally(() => fileWriter.settle(fd)));
    renameSync(unfinished, path);
  } catch (error) {
    rmSync(unfinished, { force: true });
    throw error;
  } finally {
    closeSync(fd);
  }
}

function discard(path: string): void {
  closeFile(path);
  rmSync(path, { force: true });
}

const pages = new LRUCache<number, Buffer>({ max: PAGE_CACHE_BYTES / PAGE_BYTES });
let pagesNumbered = 0;
/** Holds whole pages for a moment, so that a part of them can be copied to a reader's scratch. */
const passing = Buffer.allocUnsafeSlow(CHUNK_BYTES + 2 * PAGE_BYTES);

function checkedSource(path: string, size: number, checksums: Buffer): ByteSource {
  const firstKey = pagesNumbered;
  pagesNumbered += checksums.length / CHECKSUM_BYTES;

  function readPages(first: number, last: number, scratch?: Buffer): Buffer {
    const length = Math.min(size, (last + 1) * PAGE_BYTES) - first * PAGE_BYTES;
    const bytes = scratch && scratch.length >= length ? scratch.subarray(0, length) : Buffer.allocUnsafeSlow(length);
    let intact = false;
    try {
      intact = readAt(path, bytes, first * PAGE_BYTES) === length;
    } catch (error) {
      if (systemCodeOf(error) !== "ENOENT") throw error;
    }
    for (let page = first; intact && page <= last; page++) {
      const at = (page - first) * PAGE_BYTES;
      intact = crc32(bytes.subarray(at, at + PAGE_BYTES)) === checksums.readUInt32LE(page * CHECKSUM_BYTES);
    }
    if (intact) return bytes;
    discard(path);
    throw new DamagedIndex("an index file was damaged or removed");
  }

  function cachedPage(page: number): Buffer {
    let bytes = pages.get(firstKey + page);
    if (!bytes) {
      bytes = readPages(page, page);
      pages.set(firstKey + page, bytes);
    }
    return bytes;
  }

  return {
    size,
    read(start, wantedEnd, scratch) {
      const end = Math.min(wantedEnd, size);
      if (start >= end) return Buffer.alloc(0);
      const first = Math.floor(start / PAGE_BYTES);
      const last = Math.floor((end - 1) / PAGE_BYTES);
      const from = start - first * PAGE_BYTES;
      const isLarge = end - start >= PAGE_BYTES;
      if (scratch && scratch.length >= end - start && (isLarge ? from > 0 : !pages.has(firstKey + first)))
        return scratch.subarray(0, readPages(first, last, passing).copy(scratch, 0, from, from + end - start));
      if (first === last) return cachedPage(first).subarray(from, from + end - start);
      if (last === first + 1 && !isLarge) {
        return Buffer.concat([cachedPage(first).subarray(from), cachedPage(last)], end - start);
      }
      return readPages(first, last, from === 0 ? scratch : undefined).subarray(from, from + end - start);
    },
  };
}

/** The index in a file, with the memory that it keeps; undefined if the file is missing or damaged. */
export function readIndex<Summary>(path: string): (Index<Summary> & { memory: number }) | undefined {
  const fileSize = statSync(path, { throwIfNoEntry: false })?.size;
  if (fileSize === undefined) return undefined;
  closeFile(path);
  const trailer = Buffer.alloc(TRAILER_BYTES);
  readAt(path, trailer, Math.max(0, fileSize - TRAILER_BYTES));
  const size = trailer.readDoubleLE(0);
  const checksumBytes = Math.ceil(size / PAGE_BYTES) * CHECKSUM_BYTES;
  const jsonBytes = trailer.readUInt32LE(8);
  if (
    Number.isInteger(size) &&
    size >= 0 &&
    jsonBytes > 0 &&
    size + checksumBytes + jsonBytes + TRAILER_BYTES === fileSize
  ) {
    const tables = Buffer.alloc(checksumBytes + jsonBytes);
    readAt(path, tables, size);
    if (crc32(tables) === trailer.readUInt32LE(12)) {
      const bytes = checkedSource(path, size, tables.subarray(0, checksumBytes));
      return {
        bytes,
        summary: JSON.parse(tables.toString("utf8", checksumBytes)),
        memory: tables.length + jsonBytes * 4,
      };
    }
  }
  discard(path);
  return undefined;
}

/** Checks every page of an index file, and removes it if one is damaged. */
export async function isSoundIndex(path: string): Promise<boolean> {
  const scratch = Buffer.allocUnsafeSlow(WRITE_BYTES);
  try {
    const bytes = readIndex(path)?.bytes;
    for (let at = 0; bytes && at < bytes.size; at += WRITE_BYTES) {
      bytes.read(at, at + WRITE_BYTES, scratch);
      await setImmediate();
    }
    return bytes !== undefined;
  } catch (error) {
    if (error instanceof DamagedIndex) return false;
    throw error;
  } finally {
    closeFile(path);
  }
}
