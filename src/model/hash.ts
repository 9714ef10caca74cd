// Two multiplicative lanes, joined into the 53 bits that a number holds. Not proof against an adversary.
export const LOW_SEED = 0x811c9dc5 | 0;
export const HIGH_SEED = 0x2545f491;
export const LOW_FACTOR = 0x01000193;
export const HIGH_FACTOR = 0x5bd1e995;

const LOW_RANGE = 2 ** 32;

/** The hash that two lanes stand for. It is never 0, which is kept for nothing at all. */
export function joinLanes(low: number, high: number): number {
  const mixed = Math.imul(low ^ (low >>> 15), 0x85ebca6b);
  return ((high >>> 12) + 1) * LOW_RANGE + ((mixed ^ (mixed >>> 13)) >>> 0);
}

/** 0 for the empty text. */
export function hashText(text: string): number {
  let low = LOW_SEED;
  let high = HIGH_SEED;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, LOW_FACTOR);
    high = Math.imul(high ^ code, HIGH_FACTOR);
  }
  return text === "" ? 0 : joinLanes(low, high);
}

/** The hash of one hash followed by another. Nothing followed by nothing is nothing. */
export function chainHashes(first: number, second: number): number {
  if (first === 0 && second === 0) return 0;
  const low = Math.imul((first | 0) ^ LOW_SEED, LOW_FACTOR) + (second | 0);
  const high = Math.imul((first / LOW_RANGE) ^ first, HIGH_FACTOR) + ((second / LOW_RANGE) ^ (second << 9));
  return joinLanes(low | 0, Math.imul(high, HIGH_FACTOR));
}
