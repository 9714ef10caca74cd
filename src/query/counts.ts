import type { Area } from "../model/area.ts";
import { type Cell, eachRow, type Table } from "../model/table.ts";

const STRIDE_ROWS = 512;

/** For every stride of an area's rows, how many values and how many records stand before it. */
export interface Counts {
  readonly values: readonly number[];
  readonly records: readonly number[];
}

const isFilled = (cell: Cell) => cell !== undefined && (typeof cell !== "string" || cell.trim() !== "");

export const isRecord = (cells: readonly Cell[]): boolean => cells.some(isFilled);

export function countCells(table: Table, area: Area): Counts {
  const counts = { values: [0], records: [0] };
  let [values, records] = [0, 0];
  const closeStridesAbove = (row: number) => {
    while (area.top + counts.values.length * STRIDE_ROWS <= row) {
      counts.values.push(values);
      counts.records.push(records);
    }
  };
  for (const { number, cells } of eachRow(table, area)) {
    closeStridesAbove(number);
    for (const cell of cells) if (cell !== undefined) values++;
    if (isRecord(cells)) records++;
  }
  closeStridesAbove(area.bottom + STRIDE_ROWS);
  return counts;
}

/** The rest of `area` from the last stride that starts within `offset` items, and how many items that passes over. */
export function skipStrides(before: readonly number[], area: Area, offset: number): { area: Area; skipped: number } {
  const stride = before.findLastIndex((count) => count <= offset);
  return { area: { ...area, top: area.top + stride * STRIDE_ROWS }, skipped: before[stride] };
}
