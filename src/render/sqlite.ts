import { FEW_ENTRIES, type Segment } from "../columnar/segment.ts";
import { chunksOf } from "../model/bytes.ts";
import { ScratchFile } from "../model/scratch-file.ts";
import { Sqlite } from "../model/sqlite.ts";
import { doubleOf, integerOf, isNull, type StoredType } from "../model/stored-types.ts";
import type { Cell } from "../model/table.ts";
import { textOf } from "../model/value.ts";
import type { Body, TypedRelation, Writer } from "./output.ts";
import { type Dialect, declare } from "./sql.ts";

/** A call into SQLite costs as much as the values of a row, so a statement takes many rows. */
const VALUES_AT_ONCE = 256;

const DIALECT: Dialect = {
  types: {
    integer: "INTEGER",
    double: "REAL",
    boolean: "BOOLEAN",
    date: "DATE",
    timestamp: "DATETIME",
    instant: "DATETIME",
    time: "TIME",
    text: "TEXT",
  },
  mostColumns: 2000,
  nameBytes: Infinity,
};

function binder(type: StoredType): (cell: Cell) => string | number | bigint {
  if (type === "integer") return (cell) => (typeof cell === "number" ? cell : integerOf(cell));
  return type === "double" ? doubleOf : type === "boolean" ? Number : textOf;
}

async function insertRows(db: Sqlite, table: TypedRelation, name: string): Promise<void> {
  const width = table.columns.length;
  const binders = table.columns.map(({ type }) => binder(type));
  function bound(dictionary: Segment, column: number): (entry: number) => unknown {
    const cellOf = dictionary.reader();
    const bind = binders[column];
    const boundAt = (entry: number) => {
      const cell = cellOf(entry);
      return isNull(cell) ? null : bind(cell);
    };
    if (dictionary.entryCount > FEW_ENTRIES) return boundAt;
    const kept = Array.from({ length: dictionary.entryCount }, (_, entry) => boundAt(entry));
    return (entry) => kept[entry];
  }
  const insertOf = (rows: number) => `INSERT INTO ${name} VALUES ${Array(rows).fill(`(${Array(width).fill("?")})`)}`;
  const rowsAtOnce = Math.ceil(VALUES_AT_ONCE / width);
  const insert = insertOf(rowsAtOnce);
  const values: unknown[] = [];
  for await (const { length, codes, entries } of table.runs(bound)) {
    for (let row = 0; row < length; row++) {
      for (let column = 0; column < width; column++) values.push(entries[column](codes[column][row]));
      if (values.length === rowsAtOnce * width) db.run(insert, values.splice(0));
    }
  }
  if (values.length > 0) db.run(insertOf(values.length / width), values);
}

async function fill(db: Sqlite, declared: ReturnType<typeof declare>): Promise<void> {
  db.exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN; PRAGMA user_version = 0");
  for (const { table, name, create } of declared) await insertRows(db.exec(create), table, name);
  db.exec("COMMIT");
}

/** A database is not written front to back, so it is finished on disk before its first byte is sent. */
async function* database(declared: ReturnType<typeof declare>): Body {
  let db!: Sqlite;
  const file = new ScratchFile((path) => {
    db = new Sqlite(path);
  });
  try {
    await fill(db, declared).finally(() => db.close());
    yield* chunksOf(file);
  } finally {
    file.close();
  }
}

export const sqlite: Writer = { tables: (tables) => database(declare(tables, DIALECT)) };
