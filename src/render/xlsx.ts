import { once } from "node:events";
import { PassThrough } from "node:stream";
import { columnNames } from "../model/relation.ts";
import { doesNotFit, fittedNames } from "./fitting.ts";
import type { Body, TypedRelation, Writer } from "./output.ts";
import { NUMBER_FORMATS, type Styles, sheetRows } from "./sheet-rows.ts";
import { type OpenSheet, XlsxPackage } from "./xlsx-package.ts";

const MOST_ROWS = 1_048_576;
const MOST_COLUMNS = 16_384;
const MOST_CHARACTERS = 32_767;
const NAME_LENGTH = 31;

const WIDTHS = { least: 12, most: 60 };

function refuseMisfit(table: TypedRelation): void {
  const rows = table.rowCount + (table.shape === "records" ? 1 : 0);
  if (rows > MOST_ROWS)
    throw doesNotFit(
      table,
      `has ${rows} rows, and a sheet holds ${MOST_ROWS}`,
      "take it in parts with limit and offset, or ask for csv, parquet or sqlite",
    );
  if (table.columns.length > MOST_COLUMNS)
    throw doesNotFit(
      table,
      `has ${table.columns.length} columns, and a sheet holds ${MOST_COLUMNS}`,
      "ask for csv or parquet",
    );
  const at = table.columns.findIndex(({ longest }) => longest > MOST_CHARACTERS);
  if (at < 0) return;
  const problem = `has a text of ${table.columns[at].longest} characters in the column '${columnNames(table)[at]}', and a cell holds ${MOST_CHARACTERS}`;
  throw doesNotFit(table, problem, "leave it out with columns=, or ask for csv, parquet or sqlite");
}

function sheetName(name: string, suffix: string): string {
  const legal = name.replace(/[\p{Cc}*?:/\\[\]]/gu, "_").replace(/^history$/i, "$&_");
  return (legal.slice(0, NAME_LENGTH - suffix.length).toWellFormed() + suffix).replace(/^'|'$/g, "_") || "_";
}

const widthsOf = ({ columns, shape }: TypedRelation) =>
  columns.map(({ name, longest }) =>
    Math.min(WIDTHS.most, Math.max(WIDTHS.least, longest, shape === "records" ? name.length : 0) + 2),
  );

async function writeSheet(sheet: OpenSheet, table: TypedRelation, styles: Styles, signal: AbortSignal) {
  for await (const xml of sheetRows(table, styles)) {
    signal.throwIfAborted();
    if (xml.length > 0 && !sheet.rows.write(xml)) await once(sheet.rows, "drain", { signal });
  }
  sheet.finish();
}

async function* workbook(tables: readonly TypedRelation[]): Body {
  const out = new PassThrough();
  const stopper = new AbortController();
  const book = new XlsxPackage(out);
  const styles = Object.fromEntries(
    Object.entries(NUMBER_FORMATS).map(([name, numFmt]) => [name, book.addStyle(numFmt)]),
  ) as Styles;
  async function write() {
    const names = fittedNames(
      tables.map(({ name }) => name),
      sheetName,
    );
    for (const [n, table] of tables.entries())
      await writeSheet(book.addSheet(names[n], widthsOf(table)), table, styles, stopper.signal);
    if (tables.length === 0) book.addSheet("Sheet1", []).finish();
    await book.finish();
  }
  write().catch((error) => out.destroy(error));
  try {
    yield* out;
  } finally {
    stopper.abort();
    book.abort();
  }
}

export const xlsx: Writer = {
  tables(tables) {
    tables.forEach(refuseMisfit);
    return workbook(tables);
  },
};
