// The index. A node is the offset of its first byte in the text. Small arrays and objects are not indexed at all,
// since reading one costs no more than looking it up. For each large one the index holds, in 32-bit words:
//   - the offsets of its children, in blocks of BLOCK_CHILDREN;
//   - its table: the address of each block and then, for an object, a hash table of its members' offsets.
// Last comes the directory of the large containers, ordered by offset.

/** An array or object of this many bytes is large. */
export const LARGE_BYTES = 2048;

export const BLOCK_BITS = 12;
export const BLOCK_CHILDREN = 1 << BLOCK_BITS;
export const WORD_BYTES = 4;
export const MOST_TEXT_BYTES = 2 ** 32 - 1;

/** The words of one entry of the directory. */
export const ENTRY = { start: 0, end: 1, count: 2, table: 3, words: 4 } as const;

export interface Summary {
  /** The values of JSON Lines are the items of an array whose offset is the size of the text. */
  readonly root: number;
  readonly directory: number;
  readonly entries: number;
  /** Whether any object has a key twice. */
  readonly repeatsKeys: boolean;
  readonly warnings: readonly string[];
}

export const blocksFor = (children: number): number => Math.ceil(children / BLOCK_CHILDREN);

/** A power of two that leaves at least a third of the slots empty. */
export const slotsFor = (members: number): number => 2 << (31 - Math.clz32(members + (members >>> 1) + 1));

const FNV_BASIS = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** FNV-1a of a key's UTF-8, with the high bits folded into the low ones that choose a slot. */
export function hashKey(bytes: Uint8Array, start: number, end: number): number {
  let hash = FNV_BASIS;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
  return hash ^ (hash >>> 15);
}
