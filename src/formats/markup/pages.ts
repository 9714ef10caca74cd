import type { ByteSource } from "../../model/bytes.ts";

/**
 * The last few pages read from a source. Their memory is used again for later pages, so a scan of a huge file
 * leaves nothing for the collector, and a page is good only until the next call.
 */
export class Pages<View> {
  private readonly views: (View | undefined)[];
  private readonly slots: { page: number; memory: Buffer }[] = [];
  private oldest = 0;

  constructor(
    private readonly source: ByteSource,
    count: number,
    private readonly capacity: number,
    private readonly rangeOf: (page: number) => readonly [start: number, end: number],
    private readonly viewOf: (memory: ArrayBufferLike, bytes: number, page: number) => View,
  ) {
    this.views = new Array(count).fill(undefined);
  }

  get(page: number): View {
    return this.views[page] ?? this.load(page);
  }

  private load(page: number): View {
    const [start, end] = this.rangeOf(page);
    const old = this.slots.at(this.oldest);
    if (old) this.views[old.page] = undefined;
    const memory = old && old.memory.length >= end - start ? old.memory : Buffer.allocUnsafeSlow(end - start);
    const bytes = this.source.read(start, end, memory);
    if (bytes.buffer !== memory.buffer || bytes.byteOffset !== 0) bytes.copy(memory);
    this.slots[this.oldest] = { page, memory };
    this.oldest = (this.oldest + 1) % this.capacity;
    const view = this.viewOf(memory.buffer, end - start, page);
    this.views[page] = view;
    return view;
  }
}

const TEXT_PAGE_BYTES = 1 << 15;
const TEXT_PAGES = 64;

const ZERO = 0x30;
const POINT = 0x2e;
/** Up to this many digits, a whole number and a power of ten are exact, so their quotient is rightly rounded. */
const EXACT_DIGITS = 15;

export const TEXT_CACHE_BYTES = TEXT_PAGE_BYTES * TEXT_PAGES;

/** Short runs of UTF-8 from anywhere in a source. */
export class TextPages {
  private readonly pages: Pages<Buffer>;

  constructor(private readonly source: ByteSource) {
    this.pages = new Pages(
      source,
      Math.ceil(source.size / TEXT_PAGE_BYTES),
      TEXT_PAGES,
      (page) => [page * TEXT_PAGE_BYTES, Math.min(source.size, (page + 1) * TEXT_PAGE_BYTES)],
      (memory, bytes) => Buffer.from(memory, 0, bytes),
    );
  }

  text(start: number, length: number): string {
    if (length === 0) return "";
    const page = Math.floor(start / TEXT_PAGE_BYTES);
    const at = start - page * TEXT_PAGE_BYTES;
    if (at + length > TEXT_PAGE_BYTES) return this.source.read(start, start + length).toString();
    return this.pages.get(page).toString(undefined, at, at + length);
  }

  /** The number that a short run of digits spells, with no string made. Undefined for any other text. */
  plainNumber(start: number, length: number): number | undefined {
    const page = Math.floor(start / TEXT_PAGE_BYTES);
    const from = start - page * TEXT_PAGE_BYTES;
    if (length === 0 || length > EXACT_DIGITS || from + length > TEXT_PAGE_BYTES) return undefined;
    const bytes = this.pages.get(page);
    let whole = 0;
    let scale = 0;
    for (let at = from; at < from + length; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        whole = whole * 10 + digit;
        scale *= 10;
      } else if (bytes[at] === POINT && scale === 0 && at > from) {
        scale = 1;
      } else {
        return undefined;
      }
    }
    return whole / (scale || 1);
  }

  holds(start: number, wanted: Buffer): boolean {
    if (wanted.length === 0) return true;
    const page = Math.floor(start / TEXT_PAGE_BYTES);
    const at = start - page * TEXT_PAGE_BYTES;
    if (at + wanted.length > TEXT_PAGE_BYTES) return this.source.read(start, start + wanted.length).equals(wanted);
    const bytes = this.pages.get(page);
    for (let i = 0; i < wanted.length; i++) if (bytes[at + i] !== wanted[i]) return false;
    return true;
  }
}
