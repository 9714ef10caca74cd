import { bytesOf } from "../../model/bytes.ts";
import type { Index } from "../../model/reader.ts";
import { BLOCK_BITS, BLOCK_CHILDREN, blocksFor, ENTRY, type Summary, slotsFor, WORD_BYTES } from "./layout.ts";

const PAGE_BITS = 10;
const PAGE_WORDS = 1 << PAGE_BITS;
const PAGES_KEPT = 64;

export const INDEX_CACHE_BYTES = PAGES_KEPT * PAGE_WORDS * WORD_BYTES;

/** A large array or object, as the directory has it. */
export interface Container {
  readonly end: number;
  readonly count: number;
  readonly table: number;
}

/** The last of `count` ascending offsets that is at most `offset`, or -1. */
export function lastUpTo(offset: number, count: number, offsetAt: (position: number) => number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (offsetAt(middle) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Reads what the index holds of the large arrays and objects. */
export class Containers {
  private readonly pages: ({ number: number; words: Uint32Array } | undefined)[] = new Array(PAGES_KEPT);
  /** From the start of the entry last found to that of the next. Queries move forward, so most look-ups end here. */
  private from = 0;
  private to = 0;
  private found: Container | undefined;

  constructor(private readonly index: Index<Summary>) {}

  /** Undefined for a small one. */
  at(offset: number): Container | undefined {
    if (offset < this.from || offset >= this.to) this.seek(offset);
    return offset === this.from ? this.found : undefined;
  }

  child({ table }: Container, position: number): number {
    return this.word(this.word(table + (position >>> BLOCK_BITS)) + (position & (BLOCK_CHILDREN - 1)));
  }

  children({ table, count }: Container): Uint32Array {
    const children = new Uint32Array(count);
    for (let block = 0; block < blocksFor(count); block++) {
      const first = block * BLOCK_CHILDREN;
      this.copy(this.word(table + block), children.subarray(first, first + BLOCK_CHILDREN));
    }
    return children;
  }

  /** The member of an object that `matches`, among those whose keys may have this hash. */
  member({ table, count }: Container, hash: number, matches: (member: number) => boolean): number | undefined {
    const slots = table + blocksFor(count);
    const mask = slotsFor(count) - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const member = this.word(slots + slot);
      if (member === 0) return undefined;
      if (matches(member)) return member;
    }
  }

  private seek(offset: number): void {
    const { directory, entries } = this.index.summary;
    const field = (entry: number, word: number) => this.word(directory + entry * ENTRY.words + word);
    const entry = lastUpTo(offset, entries, (position) => field(position, ENTRY.start));
    const found =
      entry < 0
        ? undefined
        : { end: field(entry, ENTRY.end), count: field(entry, ENTRY.count), table: field(entry, ENTRY.table) };
    const from = entry < 0 ? 0 : field(entry, ENTRY.start);
    this.to = entry + 1 < entries ? field(entry + 1, ENTRY.start) : Number.POSITIVE_INFINITY;
    this.from = from;
    this.found = found;
  }

  private word(address: number): number {
    const number = address >>> PAGE_BITS;
    let page = this.pages[number % PAGES_KEPT];
    if (page?.number !== number) {
      page = { number, words: new Uint32Array(PAGE_WORDS) };
      this.copy(number * PAGE_WORDS, page.words);
      this.pages[number % PAGES_KEPT] = page;
    }
    return page.words[address & (PAGE_WORDS - 1)];
  }

  private copy(address: number, words: Uint32Array): void {
    bytesOf(words).set(this.index.bytes.read(address * WORD_BYTES, address * WORD_BYTES + words.byteLength));
  }
}
