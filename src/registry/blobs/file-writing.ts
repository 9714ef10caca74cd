import { closeSync, constants, openSync, writeFile, writeFileSync } from "node:fs";
import { type FileHandle, open, rm } from "node:fs/promises";
import { promisify } from "node:util";
import { WASM_PAGE_BYTES } from "../../model/wasm.ts";

const { O_CREAT, O_DIRECT, O_EXCL, O_WRONLY } = constants;
const PRIVATE = 0o600;
/** This much is read or written sooner than another thread is asked to. */
export const SHORT_FILE_BYTES = 16 << 10;
const BLOCK_BYTES = 4096;
const STAGE_BYTES = 2 << 20;
const STAGES = 3;

declare const WebAssembly: { Memory: new (size: { initial: number }) => { buffer: ArrayBuffer } };

/** A new file, written front to back. */
export interface NewFile {
  /** Once this resolves, the caller may reuse `piece`. */
  write(piece: Uint8Array): Promise<void>;
  finish(): Promise<void>;
  close(): Promise<void>;
}

const writeAll = promisify(writeFile);

function cachedFile(fd: number): NewFile {
  let size = 0;
  return {
    async write(piece) {
      size += piece.length;
      if (size <= SHORT_FILE_BYTES) writeFileSync(fd, piece);
      else await writeAll(fd, piece);
    },
    async finish() {},
    close: async () => closeSync(fd),
  };
}

/** Writes whole blocks straight to the disk, a few at once. */
class DirectFile implements NewFile {
  /** Direct writes must start on a page boundary, and only WebAssembly's memory is sure to. */
  private readonly memory = new WebAssembly.Memory({ initial: (STAGES * STAGE_BYTES) / WASM_PAGE_BYTES }).buffer;
  private readonly writes: Promise<void>[] = [];
  private sent = 0;
  private held = 0;

  constructor(private readonly file: FileHandle) {}

  /** Some file systems open a file so, and only then refuse. */
  async probe(): Promise<void> {
    await this.file.write(this.stage(), 0, BLOCK_BYTES, 0);
  }

  async write(piece: Uint8Array): Promise<void> {
    for (let at = 0; at < piece.length; ) {
      const part = piece.subarray(at, at + STAGE_BYTES - this.held);
      this.stage().set(part, this.held);
      this.held += part.length;
      at += part.length;
      if (this.held === STAGE_BYTES) await this.send();
    }
  }

  async finish(): Promise<void> {
    const size = this.sent * STAGE_BYTES + this.held;
    await this.send();
    await Promise.all(this.writes);
    await this.file.truncate(size);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.writes);
    await this.file.close();
  }

  private stage(): Uint8Array {
    return new Uint8Array(this.memory, (this.sent % STAGES) * STAGE_BYTES, STAGE_BYTES);
  }

  private async send(): Promise<void> {
    const blocks = this.stage().subarray(0, Math.ceil(this.held / BLOCK_BYTES) * BLOCK_BYTES);
    const writing = this.writeAt(blocks, this.sent * STAGE_BYTES);
    writing.catch(() => {});
    this.writes.push(writing);
    this.sent++;
    this.held = 0;
    if (this.writes.length === STAGES) await this.writes.shift();
  }

  private async writeAt(blocks: Uint8Array, position: number): Promise<void> {
    for (let at = 0; at < blocks.length; )
      at += (await this.file.write(blocks, at, blocks.length - at, position + at)).bytesWritten;
  }
}

/**
 * An `uncached` file is kept out of the system's page cache, where that is possible. On a virtual machine that gives
 * free memory back to its host, filling new pages took five times as long as writing to the disk.
 */
export async function createFile(path: string, uncached = false): Promise<NewFile> {
  if (uncached && O_DIRECT) {
    let handle: FileHandle | undefined;
    try {
      handle = await open(path, O_WRONLY | O_CREAT | O_EXCL | O_DIRECT, PRIVATE);
      const file = new DirectFile(handle);
      await file.probe();
      return file;
    } catch {
      await handle?.close();
      await rm(path, { force: true });
    }
  }
  return cachedFile(openSync(path, "wx", PRIVATE));
}
