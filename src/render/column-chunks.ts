import { DAY_MS, fractionOf, wholeMilliseconds } from "../model/moments.ts";
import { weightOf } from "../model/stored-rows.ts";
import type { Cell } from "../model/table.ts";
import { textOf } from "../model/value.ts";
import { doesNotFit, doubleOf, integerOf, isNull, type StoredType, type SurveyedTable } from "./survey.ts";

export type ColumnValue = string | number | bigint | boolean | null;

function microseconds(cell: Cell): bigint {
  const text = textOf(cell);
  return BigInt(wholeMilliseconds(text)) * 1000n + BigInt(fractionOf(text).padEnd(6, "0"));
}

/** Parquet and Arrow agree: a date is days from 1970, and a timestamp or a time is microseconds. */
const STORED: Record<StoredType, (cell: Cell) => ColumnValue> = {
  integer: integerOf,
  double: doubleOf,
  boolean: (cell) => cell === true,
  date: (cell) => wholeMilliseconds(textOf(cell)) / DAY_MS,
  timestamp: microseconds,
  instant: microseconds,
  time: microseconds,
  text: textOf,
};

export function requireColumns(table: SurveyedTable): void {
  if (table.width === 0) throw doesNotFit(table, "is empty, and this format needs a column", "ask for csv or xlsx");
}

/** A table column by column, in chunks of rows that take about `chunkBytes` of memory. */
export async function* columnChunks(table: SurveyedTable, chunkBytes: number): AsyncGenerator<ColumnValue[][]> {
  const stores = table.columns.map(({ type }) => STORED[type]);
  let columns = stores.map((): ColumnValue[] => []);
  let bytes = 0;
  for await (const batch of table.batches()) {
    for (const row of batch) {
      for (let i = 0; i < stores.length; i++) columns[i].push(isNull(row[i]) ? null : stores[i](row[i]));
      bytes += weightOf(row) + 8 * stores.length;
      if (bytes < chunkBytes) continue;
      yield columns;
      columns = stores.map(() => []);
      bytes = 0;
    }
  }
  if (bytes > 0) yield columns;
}
