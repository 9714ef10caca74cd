// Comparing a stretch of a file with its copy, from both ends at once. Each end may be on a thread of its own.
import { readSync } from "node:fs";

/** Two of these fit in a core's own cache. */
const STEP_BYTES = 1 << 18;

/** The words that the two ends share. The steps from `FRONT` up to `BACK` have not been compared yet. */
const [FRONT, BACK, DIFFERS, WORDS] = [0, 1, 2, 3];

export interface Stretch {
  /** The descriptor of the file, and where the stretch starts in it. */
  readonly file: number;
  readonly offset: number;
  readonly copy: number;
  readonly size: number;
  readonly words: Int32Array;
}

const [own, stored] = [0, 1].map(() => Buffer.allocUnsafeSlow(STEP_BYTES));

export function stretchOf(place: Omit<Stretch, "words">): Stretch {
  const words = new Int32Array(new SharedArrayBuffer(WORDS * Int32Array.BYTES_PER_ELEMENT));
  words[BACK] = Math.ceil(place.size / STEP_BYTES);
  return { words, ...place };
}

function isAlike({ file, offset, copy, size }: Stretch, step: number): boolean {
  const at = step * STEP_BYTES;
  const length = Math.min(STEP_BYTES, size - at);
  try {
    if (readSync(file, own, 0, length, offset + at) < length || readSync(copy, stored, 0, length, at) < length)
      return false;
  } catch {
    return false;
  }
  return own.compare(stored, 0, length, 0, length) === 0;
}

export function compareFromFront(stretch: Stretch): void {
  const { words } = stretch;
  for (let step = 0; step < Atomics.load(words, BACK); step++) {
    if (!isAlike(stretch, step)) return void Atomics.store(words, DIFFERS, 1);
    Atomics.store(words, FRONT, step + 1);
  }
}

/** Says at each step whether the two may still be alike. It never waits for the front, and needs none. */
export function* compareFromBack(stretch: Stretch): Generator<boolean> {
  const { words } = stretch;
  while (Atomics.load(words, BACK) > Atomics.load(words, FRONT))
    yield Atomics.load(words, DIFFERS) === 0 && isAlike(stretch, Atomics.sub(words, BACK, 1) - 1);
}

/** The front ends with the step that it is at, which no longer counts. */
export function abandon({ words }: Stretch): void {
  Atomics.store(words, BACK, 0);
}
