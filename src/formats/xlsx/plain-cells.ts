import { viewOf } from "../workbook/cell-blocks.ts";
import type { CellNotes, CellWriter } from "../workbook/cell-writer.ts";
import { EQUALS, GREATER, LESS, QUOTE, SLASH } from "./part-scanner.ts";
import { matches, pattern, plainTextEnd, textStart } from "./rich-text.ts";

const code = (character: string) => character.charCodeAt(0);

const SPACE = code(" ");
const MINUS = code("-");
const POINT = code(".");
const ZERO = code("0");
const NINE = code("9");
const UPPER_A = code("A");
const UPPER_Z = code("Z");
const B = code("b");
const C = code("c");
const F = code("f");
const I = code("i");
const N = code("n");
const R = code("r");
const S = code("s");
const T = code("t");
const V = code("v");

/** Four bytes as one little-endian number, so that they are compared in one step. */
const word = (text: string) => Buffer.from(text).readInt32LE();
const VALUE_CLOSE = word("</v>");
const CELL_CLOSE = word("</c>");
const FORMULA_CLOSE = word("</f>");

/** As Excel writes it, and as LibreOffice does. */
const FORMULA_OPENS = ["<f>", '<f aca="false">'].map(pattern);
const SHARED_FORMULA = pattern('<f t="shared" si="');
const SHARED_FORMULA_END = pattern('"/>');
const INLINE_TYPE = pattern('inlineStr"');
const INLINE_OPEN = pattern("<is>");
const INLINE_CLOSE = pattern("</t></is></c>");
const NEXT_ROW = pattern('</row><row r="');

/** Up to here a double holds the digits and the power of ten exactly, so that their quotient is rightly rounded. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, n) => Number(`1e${n}`));
const MISMATCH = -1;

/**
 * Reads cells written as nearly all writers write nearly all of them, several times faster than tag by tag.
 * At anything else, the end of the bytes included, it stops before the cell and leaves that to the sheet's scanner.
 */
export class PlainCells {
  /** The position of the last cell read, here or by the sheet's scanner. */
  row = 0;
  column = 0;
  private bytes: Buffer = Buffer.alloc(0);
  private view = viewOf(this.bytes);
  /** The formula of the cell being read. */
  private notes: CellNotes | undefined;

  constructor(
    private readonly writer: CellWriter,
    private readonly formatOfStyle: ArrayLike<number>,
    private readonly sharedFormulas: ReadonlyMap<string, { readonly id: number }>,
  ) {}

  format(style: number): number {
    return style < this.formatOfStyle.length ? this.formatOfStyle[style] : 0;
  }

  /** Starts between the cells of a row, and returns where it stopped. */
  read(bytes: Buffer, from: number): number {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = viewOf(bytes);
    }
    for (let at = from; ; ) {
      const next = bytes[at] === LESS && bytes[at + 1] === C ? this.cell(bytes, at + 2) : this.nextRow(bytes, at);
      if (next === MISMATCH) return at;
      at = next;
    }
  }

  private nextRow(bytes: Buffer, from: number): number {
    if (!matches(bytes, from, NEXT_ROW)) return MISMATCH;
    let at = from + NEXT_ROW.length;
    let row = 0;
    for (let byte = bytes[at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) row = row * 10 + byte - ZERO;
    if (bytes[at] !== QUOTE || row === 0) return MISMATCH;
    while (bytes[at] !== GREATER && bytes[at] !== 0) at++;
    if (bytes[at] === 0 || bytes[at - 1] !== QUOTE || bytes[at + 1] !== LESS) return MISMATCH;
    this.row = row;
    this.column = 0;
    return at + 1;
  }

  private cell(bytes: Buffer, from: number): number {
    let at = from;
    let row = this.row;
    let column = this.column + 1;
    let style = 0;
    let type = N;
    while (bytes[at] === SPACE && bytes[at + 2] === EQUALS && bytes[at + 3] === QUOTE) {
      const name = bytes[at + 1];
      at += 4;
      let byte = bytes[at];
      if (name === R) {
        for (column = 0; byte >= UPPER_A && byte <= UPPER_Z; byte = bytes[++at])
          column = column * 26 + byte - UPPER_A + 1;
        for (row = 0; byte >= ZERO && byte <= NINE; byte = bytes[++at]) row = row * 10 + byte - ZERO;
      } else if (name === S) {
        for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) style = style * 10 + byte - ZERO;
      } else if (name === T) {
        type = byte;
        at += byte === I && matches(bytes, at, INLINE_TYPE) ? INLINE_TYPE.length - 1 : 1;
      }
      if (bytes[at++] !== QUOTE) return MISMATCH;
    }
    if (row === 0 || column === 0) return MISMATCH;
    if (bytes[at] === SLASH && bytes[at + 1] === GREATER) at += 2;
    else if (bytes[at] !== GREATER) return MISMATCH;
    else if (type === I) at = this.inlineText(bytes, at + 1, row, column, this.format(style));
    else at = this.value(bytes, this.formula(bytes, at + 1), row, column, this.format(style), type);
    if (at === MISMATCH) return at;
    this.row = row;
    this.column = column;
    return at;
  }

  /** Steps over a formula that needs no decoding. Any other is left where it is, and so is no value. */
  private formula(bytes: Buffer, from: number): number {
    this.notes = undefined;
    if (bytes[from + 1] !== F) return from;
    if (matches(bytes, from, SHARED_FORMULA)) return this.sharedFormula(bytes, from);
    const opening = FORMULA_OPENS.find((open) => matches(bytes, from, open));
    const start = from + (opening?.length ?? 0);
    const end = plainTextEnd(bytes, start);
    if (end === start || bytes[start] === EQUALS || this.view.getInt32(end, true) !== FORMULA_CLOSE) return from;
    this.notes = { formula: bytes.toString("utf8", start, end) };
    return end + 4;
  }

  private sharedFormula(bytes: Buffer, from: number): number {
    let at = from + SHARED_FORMULA.length;
    let id = "";
    for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) id += String.fromCharCode(bytes[at]);
    const shared = this.sharedFormulas.get(id);
    if (!shared || !matches(bytes, at, SHARED_FORMULA_END)) return from;
    this.notes = { formula: shared.id };
    return at + SHARED_FORMULA_END.length;
  }

  private value(bytes: Buffer, from: number, row: number, column: number, format: number, type: number): number {
    if (bytes[from] !== LESS || bytes[from + 1] !== V || bytes[from + 2] !== GREATER) return MISMATCH;
    const start = from + 3;
    const negative = bytes[start] === MINUS;
    const first = negative ? start + 1 : start;
    let at = first;
    let value = 0;
    let byte = bytes[at];
    for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
    const point = at;
    if (byte === POINT) {
      for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
    }
    const closed = this.view.getInt32(at, true) === VALUE_CLOSE && this.view.getInt32(at + 4, true) === CELL_CLOSE;
    if (!closed || point === first) return MISMATCH;
    if (type === N) {
      if (at - first > EXACT_DIGITS) value = Number(bytes.toString("latin1", first, at));
      else if (at > point) value /= POWERS_OF_TEN[at - point - 1];
      if (value === Infinity) return MISMATCH;
      this.writer.number(row, column, format, negative ? -value : value, this.notes);
    } else if (negative || at > point || at - first > 9) return MISMATCH;
    else if (type === S) this.writer.sharedString(row, column, format, value, this.notes);
    else if (type === B) this.writer.boolean(row, column, value !== 0, this.notes);
    else return MISMATCH;
    return at + 8;
  }

  private inlineText(bytes: Buffer, from: number, row: number, column: number, format: number): number {
    const start = matches(bytes, from, INLINE_OPEN) ? textStart(bytes, from + INLINE_OPEN.length) : MISMATCH;
    if (start < 0) return MISMATCH;
    const end = plainTextEnd(bytes, start);
    if (!matches(bytes, end, INLINE_CLOSE)) return MISMATCH;
    if (end > start) this.writer.textBytes(row, column, format, bytes, start, end);
    return end + INLINE_CLOSE.length;
  }
}
