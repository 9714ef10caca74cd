import { realpathSync } from "node:fs";
import { Kysely, type SqliteDatabase, SqliteDialect } from "#kysely";
import { syncToDisk } from "../../model/disk-sync.ts";
import { LocusError } from "../../model/errors.ts";
import { Sqlite } from "../../model/sqlite.ts";
import { batched } from "./batched.ts";
import type { Connection } from "./database.ts";
import type { Tables } from "./schema.ts";

const BUSY_MS = 10_000;

/** Text is read back only as far as a NUL. */
const storable = (values: readonly unknown[]) =>
  values.map((value) => (typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value));

function forKysely(sqlite: Sqlite): SqliteDatabase {
  return {
    get inTransaction() {
      return sqlite.inTransaction;
    },
    prepare: (sql) => ({
      reader: sqlite.returnsRows(sql),
      all: (values) => sqlite.all(sql, storable(values)),
      iterate: (values) => sqlite.all(sql, storable(values)).values(),
      // PostgreSQL has no id of the last insert either, so nothing asks for it.
      run: (values) => ({ changes: sqlite.run(sql, storable(values)), lastInsertRowid: 0 }),
    }),
    // The connection closes it, and waits for that.
    close() {},
  };
}

export function sqliteConnection(path: string): Connection {
  const main = new Sqlite(path, { timeout: BUSY_MS });
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: forKysely(main) }) });
  // SQLite keeps its log beside the file that a symbolic link leads to.
  const log = `${realpathSync(path)}-wal`;
  // On a connection of its own, the revision is never that of a transaction which may yet roll back.
  let watcher: Sqlite | undefined;
  let isClosed = false;
  // A write may act on what it reads, as by removing a blob, so it waits until that is on the disk.
  let lastWrite: Promise<unknown> = Promise.resolve();
  let lastSync: Promise<void> | undefined;
  return {
    db,
    async format() {
      if (!main.value("select 1 from sqlite_master where name = 'state'")) return 0;
      return Number(main.value("select format from state"));
    },
    async prepare() {
      // With FULL, every request would wait while a commit is synced. `transaction` syncs the log on another thread.
      main.exec("pragma journal_mode = WAL; pragma synchronous = NORMAL");
      if ((await this.format()) > 0) return;
      const create = `create table if not exists state (format integer not null, revision integer not null);
        insert into state select 0, 0 where not exists (select 1 from state)`;
      main.transaction(() => main.exec(create));
    },
    revision: batched(() => {
      if (isClosed) throw new LocusError("busy", "the server is stopping; try again shortly");
      watcher ??= new Sqlite(path, { readonly: true, timeout: BUSY_MS });
      return Number(watcher.value("select revision from state"));
    }),
    snapshot: (work) => db.transaction().execute(work),
    transaction(work, { unsynced }) {
      const written = lastWrite.then(async () => {
        const result = await db.transaction().execute(work);
        if (unsynced) return result;
        lastSync = syncToDisk(log);
        await lastSync.finally(() => (lastSync = undefined));
        return result;
      });
      lastWrite = written.catch(() => {});
      return written;
    },
    synced: () => lastSync,
    damage() {
      const verdict = String(main.value("select cast(integrity_check as blob) from pragma_integrity_check(1)"));
      return verdict === "ok" ? undefined : verdict;
    },
    async close() {
      isClosed = true;
      await lastWrite;
      // The last to close empties the log into the file, which a connection that only reads cannot do.
      await watcher?.close();
      await db.destroy();
      await main.close();
    },
  };
}
