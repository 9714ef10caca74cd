import type { ByteSource } from "../../model/bytes.ts";
import * as hashing from "../../model/hash.ts";
import type { Limits } from "../../model/limits.ts";
import type { Dialect } from "./dialect.ts";
import { BLOCK_ROWS, indexRows } from "./row-index.ts";

// Bound here so that V8 can fold them into the loops.
const { HIGH_FACTOR, HIGH_SEED, joinLanes, LOW_FACTOR, LOW_SEED } = hashing;

const LF = 0x0a;
const CR = 0x0d;
const OFFSET_BYTES = Float64Array.BYTES_PER_ELEMENT;
const BATCH_BLOCKS = 256;

/** Hashes the fields of the whole rows that end at `length`, where a line feed stands to stop every loop. */
function hashRows(
  bytes: Buffer,
  length: number,
  firstRow: number,
  columns: Float64Array[],
  delimiter: number,
  quote: number,
): void {
  for (let at = 0, row = firstRow, column = 0; at < length; ) {
    let low = LOW_SEED;
    let high = HIGH_SEED;
    let byte = bytes[at];
    if (byte === quote) {
      while (++at < length) {
        byte = bytes[at];
        if (byte === quote && bytes[++at] !== quote) break;
        low = Math.imul(low ^ byte, LOW_FACTOR);
        high = Math.imul(high ^ byte, HIGH_FACTOR);
      }
      byte = bytes[at];
    }
    while (byte !== delimiter && (byte > CR || (byte !== LF && byte !== CR))) {
      low = Math.imul(low ^ byte, LOW_FACTOR);
      high = Math.imul(high ^ byte, HIGH_FACTOR);
      byte = bytes[++at];
    }
    if ((low !== LOW_SEED || high !== HIGH_SEED) && column < columns.length)
      columns[column][row] = joinLanes(low, high);
    at += byte === CR && bytes[at + 1] === LF ? 2 : 1;
    column = byte === delimiter ? column + 1 : 0;
    if (column === 0) row++;
  }
}

/** Whether `hashCells` can read a file: it knows no escapes and skips no spaces. */
export const isHashable = ({ quote, escape: escaper, skipSpaces }: Dialect): boolean =>
  escaper === quote && !skipSpaces;

/** A hash of each field's bytes, with no string made: a fifth of the time that decoding takes. */
export function hashCells(
  text: ByteSource,
  offsets: ByteSource,
  { dialect, rowCount, columnCount }: { dialect: Dialect; rowCount: number; columnCount: number },
): Float64Array[] {
  const columns = Array.from({ length: columnCount }, () => new Float64Array(rowCount));
  const quote = dialect.quote === "" ? -1 : dialect.quote.charCodeAt(0);
  const lastOffset = offsets.size / OFFSET_BYTES - 1;
  const offsetOf = (block: number) => {
    const at = Math.min(block, lastOffset) * OFFSET_BYTES;
    return offsets.read(at, at + OFFSET_BYTES).readDoubleLE(0);
  };
  let bytes = Buffer.alloc(0);
  for (let block = 0; block * BLOCK_ROWS < rowCount; block += BATCH_BLOCKS) {
    const [start, end] = [offsetOf(block), offsetOf(block + BATCH_BLOCKS)];
    if (bytes.length <= end - start) bytes = Buffer.alloc((end - start) * 2 + 1);
    const read = text.read(start, end, bytes);
    if (read.buffer !== bytes.buffer) read.copy(bytes);
    bytes[read.length] = LF;
    hashRows(bytes, read.length, block * BLOCK_ROWS, columns, dialect.delimiter.charCodeAt(0), quote);
  }
  return columns;
}

/** A hash of each row's bytes, taken eight at a time. */
export function hashLines(text: ByteSource, dialect: Dialect, rowCount: number, limits: Limits): Float64Array {
  const hashes = new Float64Array(rowCount);
  let row = 0;
  function onRow(bytes: DataView, start: number, end: number): void {
    let low = LOW_SEED;
    let high = HIGH_SEED ^ (end - start);
    let at = start;
    // The lanes take alternate words. Multiplying carries only upwards, so the high bits are folded down.
    for (; at + 8 < end; at += 8) {
      low = Math.imul(low ^ bytes.getInt32(at, true), LOW_FACTOR);
      low ^= low >>> 15;
      high = Math.imul(high ^ bytes.getInt32(at + 4, true), HIGH_FACTOR);
      high ^= high >>> 13;
    }
    const hasTwo = at + 4 < end;
    if (hasTwo) high = Math.imul(high ^ bytes.getInt32(at, true), HIGH_FACTOR);
    at += hasTwo ? 4 : 0;
    low = Math.imul(low ^ (bytes.getInt32(at, true) << (8 * (at + 4 - end))), LOW_FACTOR);
    const hash = joinLanes((low + Math.imul(high, LOW_FACTOR)) | 0, Math.imul(high ^ (low >>> 15), HIGH_FACTOR));
    if (row < rowCount) hashes[row++] = end > start ? hash : 0;
  }
  indexRows(text, dialect, { limits, onRow });
  return hashes;
}
