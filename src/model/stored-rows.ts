// Rows as bytes: a tag for each cell with its number or its text's length, and then all the text as one JSON string.
// Slicing that string takes a quarter of the time that parsing a string for each cell does.
import type { Cell } from "./table.ts";
import { LITERAL_TYPES, Literal } from "./value.ts";

const [ROW_END, EMPTY, FALSE, TRUE, NUMBER, TEXT, FIRST_LITERAL] = [0, 1, 2, 3, 4, 5, 6];
const LENGTH_BYTES = 4;
const NUMBER_BYTES = 8;

const viewOf = (bytes: Buffer) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function encodeRows(rows: readonly (readonly Cell[])[]): Buffer {
  const tags = Buffer.allocUnsafe(rows.reduce((sum, row) => sum + row.length * (1 + NUMBER_BYTES) + 1, LENGTH_BYTES));
  const view = viewOf(tags);
  let at = LENGTH_BYTES;
  let text = "";
  for (const row of rows) {
    for (const cell of row) {
      if (cell === undefined || typeof cell === "boolean") {
        tags[at++] = cell === undefined ? EMPTY : cell ? TRUE : FALSE;
      } else if (typeof cell === "number") {
        tags[at++] = NUMBER;
        view.setFloat64(at, cell, true);
        at += NUMBER_BYTES;
      } else {
        const own = typeof cell === "string" ? cell : cell.text;
        tags[at++] = typeof cell === "string" ? TEXT : FIRST_LITERAL + LITERAL_TYPES.indexOf(cell.type);
        view.setUint32(at, own.length, true);
        at += LENGTH_BYTES;
        text += own;
      }
    }
    tags[at++] = ROW_END;
  }
  view.setUint32(0, at, true);
  return Buffer.concat([tags.subarray(0, at), Buffer.from(JSON.stringify(text))]);
}

/** Each row is made only when it is asked for. */
export function* decodeRows(bytes: Buffer): Generator<Cell[]> {
  const view = viewOf(bytes);
  const tagsEnd = view.getUint32(0, true);
  const text: string = JSON.parse(bytes.toString("utf8", tagsEnd));
  let row: Cell[] = [];
  for (let at = LENGTH_BYTES, start = 0; at < tagsEnd; ) {
    const tag = bytes[at++];
    if (tag >= TEXT) {
      const own = text.slice(start, start + view.getUint32(at, true));
      row.push(tag === TEXT ? own : new Literal(LITERAL_TYPES[tag - FIRST_LITERAL], own));
      start += own.length;
      at += LENGTH_BYTES;
    } else if (tag === NUMBER) {
      row.push(view.getFloat64(at, true));
      at += NUMBER_BYTES;
    } else if (tag === ROW_END) {
      yield row;
      row = [];
    } else {
      row.push(tag === EMPTY ? undefined : tag === TRUE);
    }
  }
}

const CELL_BYTES = 40;

/** Roughly the memory that a row keeps. */
export function weightOf(row: readonly Cell[]): number {
  let bytes = CELL_BYTES * (row.length + 1);
  for (const cell of row) {
    if (typeof cell === "string") bytes += cell.length;
    else if (typeof cell === "object") bytes += CELL_BYTES + cell.text.length;
  }
  return bytes;
}
