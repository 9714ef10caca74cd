// Comparing a stretch of a file with its copy, from both ends at once. Each end may be on a thread of its own.
import { readSync } from "node:fs";
import { instantiate, WASM_PAGE_BYTES, type WasmExports } from "../../model/wasm.ts";

/** A step and its key fit in a core's own cache. */
export const STEP_BYTES = 1 << 17;
const HASH_BLOCK_BYTES = 32;

/** The words that the two ends share. The steps from `FRONT` up to `BACK` have not been compared yet. */
const [FRONT, BACK, IS_OVER, WORDS] = [0, 1, 2, 3];

export interface Stretch {
  /** The descriptor of the file, and where the stretch starts in it. */
  readonly file: number;
  readonly offset: number;
  readonly copy: number;
  readonly size: number;
  /** Of each step of the copy, once that has been read. With them, a later comparison reads only the file. */
  readonly hashes: BigInt64Array;
  readonly words: Int32Array;
}

interface KeyedHash extends WasmExports {
  hash(end: number, key: number): bigint;
}

const stepsIn = (size: number) => Math.ceil(size / STEP_BYTES);

export const roomForHashes = (size: number): BigInt64Array =>
  new BigInt64Array(new SharedArrayBuffer(stepsIn(size) * BigInt64Array.BYTES_PER_ELEMENT));

export function stretchOf(place: Omit<Stretch, "words">): Stretch {
  const words = new Int32Array(new SharedArrayBuffer(WORDS * Int32Array.BYTES_PER_ELEMENT));
  words[BACK] = stepsIn(place.size);
  return { words, ...place };
}

/** Stops both ends. The step that the front is at no longer counts, so the descriptors may then be closed. */
export function abandon({ words }: Stretch): void {
  Atomics.store(words, IS_OVER, 1);
}

const goesOn = ({ words }: Stretch) => Atomics.load(words, IS_OVER) === 0;

function fills(fd: number, target: Buffer, length: number, position: number): boolean {
  try {
    return readSync(fd, target, 0, length, position) === length;
  } catch {
    return false;
  }
}

/** One thread's means of comparing. */
export class StretchComparer {
  private readonly hasher = instantiate<KeyedHash>("#keyed-hash");
  private readonly own: Buffer;
  private readonly stored = Buffer.allocUnsafeSlow(STEP_BYTES);

  /** `key` is a step's length of secret, random bytes, the same for all who share hashes. */
  constructor(readonly key: Uint8Array) {
    this.hasher.memory.grow((2 * STEP_BYTES) / WASM_PAGE_BYTES);
    this.own = Buffer.from(this.hasher.memory.buffer);
    this.own.set(key, STEP_BYTES);
  }

  fromFront(stretch: Stretch): void {
    const { words } = stretch;
    for (let step = 0; goesOn(stretch) && step < Atomics.load(words, BACK); step++) {
      if (!this.isAlike(stretch, step)) return void abandon(stretch);
      Atomics.store(words, FRONT, step + 1);
    }
  }

  /** Says at each step whether the two may still be alike. It never waits for the front, and needs none. */
  *fromBack(stretch: Stretch): Generator<boolean> {
    const { words } = stretch;
    while (Atomics.load(words, BACK) > Atomics.load(words, FRONT))
      yield goesOn(stretch) && this.isAlike(stretch, Atomics.sub(words, BACK, 1) - 1);
  }

  private isAlike(stretch: Stretch, step: number): boolean {
    const { file, offset, copy, size, hashes } = stretch;
    const { own, stored } = this;
    const at = step * STEP_BYTES;
    const length = Math.min(STEP_BYTES, size - at);
    if (!fills(file, own, length, offset + at)) return false;
    const end = Math.ceil(length / HASH_BLOCK_BYTES) * HASH_BLOCK_BYTES;
    own.fill(0, length, end);
    const hash = this.hasher.hash(end, STEP_BYTES);
    if (hash === Atomics.load(hashes, step)) return true;
    if (!fills(copy, stored, length, at) || own.compare(stored, 0, length, 0, length) !== 0) return false;
    if (goesOn(stretch)) Atomics.store(hashes, step, hash);
    return true;
  }
}
