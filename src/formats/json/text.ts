import type { ByteSource } from "../../model/bytes.ts";
import { numberFrom } from "../../model/decimal.ts";
import { Literal } from "../../model/value.ts";
import { LARGE_BYTES } from "./layout.ts";
import { BACKSLASH, COLON, FIRST_NON_ASCII, QUOTE, SPACE, skipValue } from "./syntax.ts";

const PAGE_BITS = 14;
const PAGE_BYTES = 1 << PAGE_BITS;
const PAGES_KEPT = 32;

/** Each page is kept as bytes, and perhaps as a string too. */
export const TEXT_CACHE_BYTES = 2 * PAGES_KEPT * (PAGE_BYTES + LARGE_BYTES);

export const NULL = new Literal("null", "null");

const [LETTER_T, LETTER_F, LETTER_N] = Buffer.from("tfn");

export type Scalar = string | number | boolean | Literal;

/** A stretch of the text. Pages overlap, so that a small container lies wholly in the page where it starts. */
export class Page {
  private latin1: string | undefined;

  constructor(
    readonly start: number,
    readonly bytes: Buffer,
  ) {}

  /** The string whose token, quotes included, lies from `from` to `to` in this page. */
  string(from: number, to: number): string {
    const { bytes } = this;
    let bits = 0;
    for (let at = from + 1; at < to - 1; at++) {
      if (bytes[at] === BACKSLASH) return JSON.parse(bytes.toString("utf8", from, to));
      bits |= bytes[at];
    }
    return bits < FIRST_NON_ASCII ? this.ascii(from + 1, to - 1) : bytes.toString("utf8", from + 1, to - 1);
  }

  scalar(from: number, to: number): Scalar {
    const first = this.bytes[from];
    if (first === QUOTE) return this.string(from, to);
    if (first === LETTER_N) return NULL;
    if (first === LETTER_T || first === LETTER_F) return first === LETTER_T;
    return numberFrom(this.ascii(from, to));
  }

  /** Slicing one string is far cheaper than a call into Buffer for each token. */
  private ascii(from: number, to: number): string {
    this.latin1 ??= this.bytes.toString("latin1");
    return this.latin1.slice(from, to);
  }
}

/** Well-formed JSON in UTF-8, read through a few pages. */
export class JsonText {
  private readonly pages: (Page | undefined)[] = new Array(PAGES_KEPT).fill(undefined);

  constructor(readonly source: ByteSource) {}

  page(offset: number): Page {
    const number = offset >>> PAGE_BITS;
    const start = number * PAGE_BYTES;
    const kept = this.pages[number % PAGES_KEPT];
    if (kept?.start === start) return kept;
    const page = new Page(start, this.source.read(start, start + PAGE_BYTES + LARGE_BYTES));
    this.pages[number % PAGES_KEPT] = page;
    return page;
  }

  byte(offset: number): number {
    return this.page(offset).bytes[offset & (PAGE_BYTES - 1)];
  }

  slice(start: number, end: number): Buffer {
    const page = this.page(start);
    const inPage = end <= page.start + page.bytes.length;
    return inPage ? page.bytes.subarray(start - page.start, end - page.start) : this.source.read(start, end);
  }

  scalar(offset: number): Scalar {
    let page = this.page(offset);
    for (;;) {
      const from = offset - page.start;
      const to = skipValue(page.bytes, from);
      const { length } = page.bytes;
      if (to < length || page.start + length >= this.source.size) return page.scalar(from, to);
      page = new Page(offset, this.source.read(offset, offset + length * 4));
    }
  }

  /** The offset of the colon before a value, if it is a member of an object. */
  colonBefore(value: number): number | undefined {
    let at = value - 1;
    while (at >= 0 && this.byte(at) <= SPACE) at--;
    return at >= 0 && this.byte(at) === COLON ? at : undefined;
  }

  valueAfter(colon: number): number {
    let at = colon + 1;
    while (this.byte(at) <= SPACE) at++;
    return at;
  }

  /** The key of the member whose value starts at `value`. */
  keyBefore(value: number): string {
    let at = value - 1;
    while (this.byte(at) !== QUOTE) at--;
    // A quote inside a key always follows a backslash, and the one that opens it never does.
    do at--;
    while (this.byte(at) !== QUOTE || this.byte(at - 1) === BACKSLASH);
    return String(this.scalar(at));
  }
}
