// The one place that knows libsql. Several of its calls end the process where another library would throw.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { collectGarbage } from "./garbage.ts";

type Values = readonly unknown[] | Readonly<Record<string, unknown>>;
type Statement = Libsql.Statement<[Values]>;

/** How a statement gives its rows. */
type Shape = "objects" | "arrays" | "exact";

interface Prepared {
  readonly shape: Shape;
  readonly statement: Statement;
  /** libsql lists the columns anew whenever it is asked. */
  returnsRows?: boolean;
}

const KEPT_STATEMENTS = 200;
const BUSY_MS = 5000;

/** The declared type of a column whose numbers are kept as text, since SQLite would round them to doubles. */
export const EXACT_NUMBER_TYPE = "LOCUS_NUMBER_TEXT";

export const SqliteError = Libsql.SqliteError;

/** libsql keeps a file open, and locked, until each statement that was prepared on it has been collected. */
async function collectStatements(): Promise<void> {
  await setImmediate();
  collectGarbage();
  // Node runs the finalizers in a later turn.
  await setImmediate();
}

/** Binding a boolean would end the process. */
function refuseBooleans(values: Values): void {
  for (const value of Array.isArray(values) ? values : Object.values(values))
    if (typeof value === "boolean") throw new TypeError("SQLite has no booleans; bind 0 or 1");
}

/**
 * A connection to a SQLite file. Statements are prepared once and kept. An error has SQLite's name for it as `code`.
 *
 * Reading text that is not UTF-8 ends the process, and text is cut at a NUL. So the text of a file that Locus did not
 * write, its names included, must be selected `cast(... as blob)`.
 */
export class Sqlite {
  private connection?: Libsql.Database;
  private readonly statements = new LRUCache<string, Prepared>({ max: KEPT_STATEMENTS });

  /** `timeout` is how many milliseconds to wait for another connection's lock. */
  constructor(path: string, { readonly = false, timeout = BUSY_MS } = {}) {
    // libsql ignores its `readonly` option, and would take some plain names for URLs.
    const uri = `file:${encodeURIComponent(resolve(path))}?mode=${readonly ? "ro" : "rwc"}`;
    try {
      this.connection = new Libsql(uri, { timeout });
    } catch {
      throw new SqliteError(`unable to open the database file ${path}`, "SQLITE_CANTOPEN");
    }
    // libsql is built to sort in memory, however much there is.
    this.exec("pragma temp_store = file");
  }

  get inTransaction(): boolean {
    return this.connection?.inTransaction ?? false;
  }

  exec(sql: string): this {
    this.opened().exec(sql);
    return this;
  }

  /** Returns how many rows were changed. */
  run(sql: string, values: Values = []): number {
    return this.using(sql, "objects", values, (statement) => statement.run(values).changes);
  }

  /** Integers are numbers here, and blobs are ArrayBuffers. */
  all<Row>(sql: string, values: Values = []): Row[] {
    return this.using(sql, "objects", values, (statement) => statement.all(values) as Row[]);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, values: Values = []): Value | undefined {
    return this.using(sql, "arrays", values, (statement) => (statement.get(values) as [Value] | undefined)?.[0]);
  }

  /** Rows as they are read. Integers are bigints here, and blobs are Buffers. */
  rows<Row extends unknown[]>(sql: string, values: Values = []): Iterable<Row> {
    return this.using(sql, "exact", values, (statement) => statement.iterate(values) as Iterable<Row>);
  }

  /** Prepares the statement without running it. */
  returnsRows(sql: string): boolean {
    const prepared = this.prepared(sql, "objects");
    prepared.returnsRows ??= prepared.statement.reader;
    return prepared.returnsRows;
  }

  /** Takes the write lock first, so that `work` cannot fail for another writer. */
  transaction<Result>(work: () => Result): Result {
    this.exec("begin immediate");
    try {
      const result = work();
      this.exec("commit");
      return result;
    } finally {
      // After some errors, such as a full disk, SQLite has rolled back already.
      if (this.inTransaction) this.exec("rollback");
    }
  }

  /** Writes the database as it is at one moment, with what its log holds. It goes page by page, and mends nothing. */
  copyTo(path: string): void {
    const fd = openSync(path, "w", 0o600);
    try {
      for (const [page] of this.rows<[Buffer]>("select data from sqlite_dbpage")) writeFileSync(fd, page);
    } finally {
      closeSync(fd);
    }
  }

  /** Once this resolves, the file is let go of. It may be called again. */
  async close(): Promise<void> {
    if (!this.connection) return;
    const hasStatements = this.statements.size > 0;
    this.statements.clear();
    this.connection.close();
    this.connection = undefined;
    if (hasStatements) await collectStatements();
  }

  private opened(): Libsql.Database {
    if (!this.connection) throw new TypeError("the database is closed");
    return this.connection;
  }

  private prepared(sql: string, shape: Shape): Prepared {
    const kept = this.statements.get(sql);
    if (kept?.shape === shape) return kept;
    const statement = this.opened().prepare<[Values]>(sql);
    if (shape !== "objects") statement.raw().safeIntegers(shape === "exact");
    const prepared = { shape, statement };
    this.statements.set(sql, prepared);
    return prepared;
  }

  /** A statement that met a lock stays active, so that no commit would succeed, and libsql has no call to reset it. */
  private halt(statement: Statement, values: Values): void {
    // @ts-expect-error The method is missing from libsql's types.
    this.opened().interrupt();
    try {
      statement.get(values);
    } catch {
      // It fails as interrupted, which is what ends it.
    }
  }

  private using<Result>(sql: string, shape: Shape, values: Values, work: (statement: Statement) => Result): Result {
    refuseBooleans(values);
    const { statement } = this.prepared(sql, shape);
    try {
      return work(statement);
    } catch (error) {
      if (/^SQLITE_BUSY/.test(Object(error).code)) this.halt(statement, values);
      throw error;
    }
  }
}
