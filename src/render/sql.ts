import { inQuotes } from "../model/quoting.ts";
import { columnNames } from "../model/relation.ts";
import { isNull, type StoredType } from "../model/stored-types.ts";
import type { Cell } from "../model/table.ts";
import { textOf } from "../model/value.ts";
import { doesNotFit, fittedNames } from "./fitting.ts";
import type { Body, TypedRelation, Writer } from "./output.ts";
import { Piece, spellingsOf, spelt } from "./spelling.ts";

const POSTGRES_COLUMNS = 1600;
const POSTGRES_NAME_BYTES = 63;
/** PostgreSQL gives every table these columns. */
const SYSTEM_COLUMN = /^(?:tableoid|ctid|[xc]m(?:in|ax))$/;
const STATEMENT_BYTES = 1 << 16;

const [FIRST_ROW, NEXT_ROW, END_OF_ROW, END_OF_STATEMENT] = [0, 1, 2, 3];

const TYPES: Record<StoredType, string> = {
  integer: "BIGINT",
  double: "DOUBLE PRECISION",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP",
  instant: "TIMESTAMPTZ",
  time: "TIME",
  text: "TEXT",
};

function clipped(name: string, suffix: string, mostBytes: number): string {
  const characters = [...name.replace(/\p{Cc}/gu, " ")].slice(0, mostBytes);
  while (Buffer.byteLength(characters.join("") + suffix) > mostBytes) characters.pop();
  return characters.join("") + suffix || "_";
}

export interface Dialect {
  readonly types: Record<StoredType, string>;
  readonly mostColumns: number;
  readonly nameBytes: number;
  readonly reservedColumn?: RegExp;
}

/** Each table that has columns, with its quoted name and the statement that makes it. */
export function declare(all: readonly TypedRelation[], { types, mostColumns, nameBytes, reservedColumn }: Dialect) {
  const clip = (name: string, suffix: string) => clipped(name, suffix, nameBytes);
  const tables = all.filter(({ columns }) => columns.length > 0);
  // Each database keeps a prefix for its own tables.
  const names = fittedNames(
    tables.map(({ name }) => name.replace(/^(?=sqlite_|pg_)/i, "_")),
    clip,
  );
  return tables.map((table, n) => {
    if (table.columns.length > mostColumns)
      throw doesNotFit(
        table,
        `has ${table.columns.length} columns, and this format holds ${mostColumns}`,
        "choose some with columns=, or ask for parquet",
      );
    const own = columnNames(table).map((name) => (reservedColumn?.test(name) ? `${name}_` : name));
    const columns = fittedNames(own, clip).map((name, i) => `  ${inQuotes(name)} ${types[table.columns[i].type]}`);
    const name = inQuotes(names[n]);
    return { table, name, create: `CREATE TABLE ${name} (\n${columns.join(",\n")}\n);\n` };
  });
}

/** Brackets halve the list, since SQLite limits the depth of an expression. */
function concatenated(parts: readonly string[]): string {
  const half = parts.length >> 1;
  return half === 0 ? parts[0] : `(${concatenated(parts.slice(0, half))} || ${concatenated(parts.slice(half))})`;
}

function stringLiteral(text: string): string {
  if (!/['\r]/.test(text)) return `'${text}'`;
  // The sqlite3 shell drops a carriage return at the end of a line, even inside quotes.
  return concatenated(text.split(/(?<=\r)(?=\n)/).map((part) => `'${part.replaceAll("'", "''")}'`));
}

function literalWriter(type: StoredType): (cell: Cell) => string {
  if (type === "boolean") return (cell) => (cell ? "TRUE" : "FALSE");
  return type === "integer" || type === "double" ? textOf : (cell) => stringLiteral(textOf(cell));
}

async function* inserts(table: TypedRelation, name: string): Body {
  const joints = spellingsOf([`INSERT INTO ${name} VALUES\n`, ",\n", ")", ";\n"]);
  const spellers = table.columns.map(({ type }, column) => {
    const [lead, literal] = [column > 0 ? "," : "(", literalWriter(type)];
    return (cell: Cell) => lead + (isNull(cell) ? "NULL" : literal(cell));
  });
  const statement = new Piece();
  function ended(): Buffer {
    statement.add(joints, END_OF_STATEMENT);
    return statement.take();
  }
  for await (const { length, codes, entries } of table.runs((cells, column) => spelt(cells, spellers[column]))) {
    for (let row = 0; row < length; row++) {
      statement.add(joints, statement.length === 0 ? FIRST_ROW : NEXT_ROW);
      for (let column = 0; column < codes.length; column++) statement.add(entries[column], codes[column][row]);
      statement.add(joints, END_OF_ROW);
      if (statement.length >= STATEMENT_BYTES) yield ended();
    }
  }
  if (statement.length > 0) yield ended();
}

async function* script(declared: ReturnType<typeof declare>): Body {
  yield "BEGIN;\n";
  for (const { table, name, create } of declared) {
    yield create;
    yield* inserts(table, name);
  }
  yield "COMMIT;\n";
}

/** A script that PostgreSQL and SQLite both load, in one transaction, so that a cut-off copy loads nothing. */
export const sql: Writer = {
  tables(tables) {
    for (const table of tables) {
      const at = table.columns.findIndex(({ hasNul }) => hasNul);
      if (at >= 0)
        throw doesNotFit(
          table,
          `has a NUL character in the column '${columnNames(table)[at]}', which SQL text cannot hold`,
          "ask for sqlite or parquet",
        );
    }
    const dialect = {
      types: TYPES,
      mostColumns: POSTGRES_COLUMNS,
      nameBytes: POSTGRES_NAME_BYTES,
      reservedColumn: SYSTEM_COLUMN,
    };
    return script(declare(tables, dialect));
  },
};
