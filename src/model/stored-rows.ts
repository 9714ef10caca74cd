import type { Cell } from "./table.ts";
import { Literal, type LiteralType } from "./value.ts";

/** Rows as bytes that `decodeRows` turns back into the same cells. */
export const encodeRows = (rows: readonly (readonly Cell[])[]): Buffer => Buffer.from(JSON.stringify(rows));

export function decodeRows(bytes: Buffer): Cell[][] {
  const rows: (Cell | null | { type: LiteralType; text: string })[][] = JSON.parse(bytes.toString());
  for (const row of rows) {
    for (let i = 0; i < row.length; i++) {
      const cell = row[i];
      if (typeof cell === "object") row[i] = cell === null ? undefined : new Literal(cell.type, cell.text);
    }
  }
  return rows as Cell[][];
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
