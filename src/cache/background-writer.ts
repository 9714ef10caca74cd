import { writeFileSync } from "node:fs";
import { getSystemErrorName } from "node:util";
import { Worker } from "node:worker_threads";

/** Puts bytes into files, perhaps later. */
export interface FileWriter {
  /** Copies `bytes`, of which there are at most `SLOT_BYTES`. */
  write(fd: number, bytes: Uint8Array): void;
  /** Returns once all is written, and throws if a write to `fd` failed. */
  settle(fd: number): void;
}

export const SLOT_BYTES = 1 << 18;
const SLOTS = 16;

// The words that the two threads share: three counters, and then three words for each slot.
const [READY, GIVEN, TAKEN, COUNTERS] = [0, 1, 2, 3];
const [FD, LENGTH, ERRNO, SLOT_WORDS] = [0, 1, 2, 3];

interface Ring {
  readonly words: Int32Array;
  readonly bytes: Uint8Array;
}

const wordsAt = (turn: number) => COUNTERS + (turn % SLOTS) * SLOT_WORDS;
const bytesAt = (turn: number) => (turn % SLOTS) * SLOT_BYTES;

export const DIRECT_WRITER: FileWriter = { write: (fd, bytes) => writeFileSync(fd, bytes), settle() {} };

/** The loop of the writing thread. */
export function writeFromRing({ words, bytes }: Ring): void {
  Atomics.store(words, READY, 1);
  for (let turn = 0; ; turn++) {
    while (Atomics.load(words, GIVEN) === turn) Atomics.wait(words, GIVEN, turn);
    const [slot, start] = [wordsAt(turn), bytesAt(turn)];
    try {
      writeFileSync(words[slot + FD], bytes.subarray(start, start + words[slot + LENGTH]));
    } catch (error) {
      words[slot + ERRNO] = (error as NodeJS.ErrnoException).errno ?? -1;
    }
    Atomics.store(words, TAKEN, turn + 1);
    Atomics.notify(words, TAKEN);
  }
}

/** Writes on a thread of its own while the builder scans on. Writing is up to a third of the time of an XML index. */
export class BackgroundWriter implements FileWriter {
  private readonly ring: Ring = {
    words: new Int32Array(new SharedArrayBuffer((COUNTERS + SLOTS * SLOT_WORDS) * Int32Array.BYTES_PER_ELEMENT)),
    bytes: new Uint8Array(new SharedArrayBuffer(SLOTS * SLOT_BYTES)),
  };
  private given = 0;
  private checked = 0;
  private readonly failures = new Map<number, number>();

  constructor() {
    const thread = new Worker(new URL("./background-writer-thread.js", import.meta.url), { workerData: this.ring });
    thread.on("error", () => {}).unref();
  }

  write(fd: number, bytes: Uint8Array): void {
    const { words } = this.ring;
    // A short piece is a file's last, so its builder would only wait for it.
    if (Atomics.load(words, READY) === 0 || bytes.length < SLOT_BYTES) {
      this.settle(fd);
      DIRECT_WRITER.write(fd, bytes);
      return;
    }
    this.waitFor(this.given - SLOTS + 1);
    this.throwFailure(fd);
    words.set([fd, bytes.length, 0], wordsAt(this.given));
    this.ring.bytes.set(bytes, bytesAt(this.given));
    Atomics.store(words, GIVEN, ++this.given);
    Atomics.notify(words, GIVEN);
  }

  settle(fd: number): void {
    this.waitFor(this.given);
    this.throwFailure(fd);
  }

  private waitFor(turns: number): void {
    const { words } = this.ring;
    for (; this.checked < turns; this.checked++) {
      while (Atomics.load(words, TAKEN) === this.checked) Atomics.wait(words, TAKEN, this.checked);
      const slot = wordsAt(this.checked);
      if (words[slot + ERRNO] !== 0) this.failures.set(words[slot + FD], words[slot + ERRNO]);
    }
  }

  private throwFailure(fd: number): void {
    const errno = this.failures.get(fd);
    if (errno === undefined) return;
    this.failures.delete(fd);
    const code = getSystemErrorName(errno);
    throw Object.assign(new Error(`${code}: an index could not be written`), { code, errno, syscall: "write" });
  }
}
