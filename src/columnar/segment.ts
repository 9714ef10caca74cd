// A segment is a run of one column's rows, each as a code (Uint16) for an entry of a dictionary. That has mostly one entry
// for each distinct cell, so that what a cell means is worked out once, and a small one serves many segments. It holds the
// entries' numbers (Float64, if any has one), the end of each one's text (Uint32), their tags (Uint8), and their UTF-8.
import { isAscii } from "node:buffer";
import { type ByteSource, bufferSource, CHUNK_BYTES, sliceOf } from "../model/bytes.ts";
import type { CopiedColumn, SegmentPlace } from "../model/columnar-copy.ts";
import type { Cell } from "../model/table.ts";
import { LITERAL_TYPES, Literal } from "../model/value.ts";

export const MOST_SEGMENT_ROWS = 32_767;

export const EMPTY = 0;
export const FALSE = 1;
export const TRUE = 2;
export const NUMBER = 3;
export const TEXT = 4;
/** Text such as `-12`, and such as `12.50`, of at most 15 digits. Its entry also has the number that it spells. */
export const WHOLE_TEXT = 5;
export const DECIMAL_TEXT = 6;
/** Empty text, and text with half of a surrogate pair, which UTF-8 cannot hold. It is kept as a JSON string. */
export const ESCAPED_TEXT = 7;
export const FIRST_LITERAL = 8;

export const PLAIN_TEXT_TAGS = (1 << TEXT) | (1 << WHOLE_TEXT) | (1 << DECIMAL_TEXT);
export const NUMBER_TAGS = (1 << NUMBER) | (1 << WHOLE_TEXT) | (1 << DECIMAL_TEXT);

export const isPlainText = (tag: number): boolean => tag >= TEXT && tag <= DECIMAL_TEXT;

const CODES_IN_ORDER = new Uint16Array(MOST_SEGMENT_ROWS).map((_, row) => row + 1);

/** A larger dictionary's entries and pages are seldom read twice, so they are not worth keeping. */
export const FEW_ENTRIES = 4096;

const scratch = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** Whether these are the codes of rows that all differ, so that each row has the entry after that of the one before. */
export const areInOrder = (codes: Uint16Array): boolean => codes.buffer === CODES_IN_ORDER.buffer;

/** Typed arrays must start at a multiple of their width. */
function aligned(bytes: Buffer): [buffer: ArrayBufferLike, offset: number] {
  const own = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  return [own.buffer, own.byteOffset];
}

/** Reads each part of a segment when it is first needed. */
export class Segment {
  readonly entryCount: number;
  private source: ByteSource;
  private readonly endsAt: number;
  private readonly tagsAt: number;
  private readonly textAt: number;
  private readonly parts: { numbers?: Float64Array; ends?: Uint32Array; tags?: Buffer; text?: Buffer } = {};

  constructor(
    readonly column: CopiedColumn,
    readonly place: SegmentPlace,
  ) {
    const { at, entryCount, textBytes, tags } = place;
    this.entryCount = entryCount;
    this.endsAt = tags & NUMBER_TAGS ? 8 * entryCount : 0;
    this.tagsAt = this.endsAt + 4 * entryCount;
    this.textAt = this.tagsAt + entryCount;
    this.source = sliceOf(column.bytes, at, at + this.textAt + textBytes);
  }

  get size(): number {
    return this.source.size + 2 * this.place.rowCount;
  }

  /** Reads its dictionary at once, which costs less than many small reads. */
  load(): void {
    this.source = bufferSource(this.source.read(0, this.source.size));
  }

  /** The entry of each row. */
  codes(): Uint16Array {
    const { codesAt, rowCount } = this.place;
    if (codesAt === undefined) return CODES_IN_ORDER.subarray(0, rowCount);
    return new Uint16Array(...aligned(this.column.bytes.read(codesAt, codesAt + 2 * rowCount)), rowCount);
  }

  get tags(): Buffer {
    this.parts.tags ??= this.source.read(this.tagsAt, this.textAt);
    return this.parts.tags;
  }

  get numbers(): Float64Array {
    this.parts.numbers ??= new Float64Array(...aligned(this.source.read(0, this.endsAt)), this.endsAt / 8);
    return this.parts.numbers;
  }

  /** An entry's text starts where that of the one before ends. The first entry is always the empty cell. */
  get ends(): Uint32Array {
    this.parts.ends ??= new Uint32Array(...aligned(this.source.read(this.endsAt, this.tagsAt)), this.entryCount);
    return this.parts.ends;
  }

  get text(): Buffer {
    this.parts.text ??= this.source.read(this.textAt, this.source.size);
    return this.parts.text;
  }

  /** The same bytes, which the next read of any segment may overwrite. */
  glimpseText(): Buffer {
    return this.parts.text ?? this.source.read(this.textAt, this.source.size, scratch);
  }

  /** An entry's cell, as it is shown. */
  cell(entry: number): Cell {
    const tag = this.tags[entry];
    if (tag <= NUMBER) return this.shown(tag, tag === NUMBER ? this.numbers[entry] : 0, "");
    const { ends } = this;
    return this.shown(tag, 0, this.text.toString("utf8", ends[entry - 1], ends[entry]));
  }

  /** Gives what `cell` does, for a caller that wants most entries. */
  reader(): (entry: number) => Cell {
    const isNumber = numberTags(this.column);
    const { tags, numbers, ends, text } = this;
    // Cutting a string costs much less than decoding each entry.
    const ascii = isAscii(text) ? text.toString("latin1") : undefined;
    return (entry) => {
      const tag = tags[entry];
      if (isNumber[tag]) return numbers[entry];
      if (ascii === undefined || tag <= NUMBER) return this.cell(entry);
      return this.shown(tag, 0, ascii.slice(ends[entry - 1], ends[entry]));
    };
  }

  /** The cell of one of its rows, for which only a few bytes are read. */
  cellOfRow(row: number): Cell {
    const into = this.entryCount > FEW_ENTRIES ? scratch : undefined;
    const read = (at: number, length: number) => this.source.read(at, at + length, into);
    const { codesAt, tags } = this.place;
    const codeAt = (at: number) => this.column.bytes.read(at, at + 2, scratch).readUInt16LE();
    const entry = codesAt === undefined ? row + 1 : codeAt(codesAt + 2 * row);
    if (entry === 0) return this.shown(EMPTY, 0, "");
    const [tag] = tags & ~PLAIN_TEXT_TAGS ? read(this.tagsAt + entry, 1) : [TEXT];
    if (tag <= NUMBER) return this.shown(tag, tag === NUMBER ? read(8 * entry, 8).readDoubleLE() : 0, "");
    const ends = read(this.endsAt + 4 * (entry - 1), 8);
    const start = ends.readUInt32LE(0);
    return this.shown(tag, 0, read(this.textAt + start, ends.readUInt32LE(4) - start).toString());
  }

  private shown(tag: number, number: number, text: string): Cell {
    const cell = storedCell(tag, number, text);
    return this.column.convert ? this.column.convert(cell) : cell;
  }
}

function storedCell(tag: number, number: number, text: string): Cell {
  if (isPlainText(tag)) return text;
  if (tag >= FIRST_LITERAL) return new Literal(LITERAL_TYPES[tag - FIRST_LITERAL], text);
  if (tag === ESCAPED_TEXT) return JSON.parse(text);
  if (tag === NUMBER) return number;
  return tag === EMPTY ? undefined : tag === TRUE;
}

/** Whether a segment has entries, and each has a tag that `numberTags` has passed. */
export const hasOnlyNumbers = ({ place: { tags } }: Segment, isNumber: Uint8Array): boolean =>
  tags !== 0 && isNumber.every((passes, tag) => passes || !(tags & (1 << tag)));

/**
 * For each tag, whether `read` makes of its entries just their own numbers, so that no string need be made for them.
 * One sample speaks for all. `1.500` is the decimal that is likeliest to be read in another way.
 */
export function numberTags(column: CopiedColumn, read: (cell: Cell) => Cell = (cell) => cell): Uint8Array {
  const gives = (sample: Cell, number: number) => {
    try {
      return Number(read(column.convert ? column.convert(sample) : sample) === number);
    } catch {
      return 0;
    }
  };
  const tags = new Uint8Array(FIRST_LITERAL + LITERAL_TYPES.length);
  tags[NUMBER] = gives(1.5, 1.5);
  tags[WHOLE_TEXT] = gives("1500", 1500);
  tags[DECIMAL_TEXT] = gives("1.500", 1.5);
  return tags;
}
