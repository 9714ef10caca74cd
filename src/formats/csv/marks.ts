import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** The text lies in the module's first page of memory, and its marks in the second. */
const PAGE_BYTES = 1 << 16;

interface Marker {
  readonly memory: { readonly buffer: ArrayBuffer };
  mark(end: number, out: number, delimiter: number, quote: number): void;
}

declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object) => { exports: Marker };
};

let marker: Marker | undefined;

function load(): Marker {
  const code = readFileSync(createRequire(import.meta.url).resolve("#csv-marks"));
  return new WebAssembly.Instance(new WebAssembly.Module(code)).exports;
}

/** How many words the marks of so many bytes take. */
export const wordsFor = (length: number): number => 2 * Math.ceil(length / 32);

/**
 * Fills `marks` with two words for each 32 bytes, a bit a byte: the delimiters, and the quotes and line breaks. The bits
 * past the last byte mean nothing.
 */
export function markBytes(bytes: Uint8Array, delimiter: number, quote: number, marks: Int32Array): void {
  marker ??= load();
  const { buffer } = marker.memory;
  const text = new Uint8Array(buffer, 0, PAGE_BYTES);
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
    const page = bytes.subarray(at, at + PAGE_BYTES);
    text.set(page);
    marker.mark(page.length, PAGE_BYTES, delimiter, quote);
    marks.set(new Int32Array(buffer, PAGE_BYTES, wordsFor(page.length)), wordsFor(at));
  }
}

export function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
