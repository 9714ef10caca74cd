import { rmSync, writeFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { type IndexedVersion, type Matches, MOST_MATCHES, type SearchStore } from "./store.ts";

const BUSY_MS = 30_000;
const REMOVED_AT_ONCE = 20_000;

// An entry's id is its version's number and then 32 bits of position, so that a version is one range of rows.
const TABLES = `
  create table if not exists versions (
    number integer primary key autoincrement, name text not null unique, done integer not null default 0, gap text, cutAt integer);
  create table if not exists entries (id integer primary key, path text not null, text text not null);
  create virtual table if not exists words using fts5(text, content='', contentless_delete=1, tokenize='ascii')`;

const idOf = (version: number, position = 0) => (BigInt(version) << 32n) + BigInt(position);

function connect(path: string): Sqlite.Database {
  // It holds the text of private files.
  writeFileSync(path, "", { flag: "a", mode: 0o600 });
  const db = new Sqlite(path, { timeout: BUSY_MS });
  try {
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = NORMAL");
    db.transaction(() => db.exec(TABLES)).immediate();
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A damaged index is thrown away, and filled again by the searches that follow. */
export function sqliteSearch(path: string): SearchStore {
  let open: Sqlite.Database | undefined;
  async function using<Result>(work: (db: Sqlite.Database) => Result, again = true): Promise<Result> {
    try {
      open ??= connect(path);
      return work(open);
    } catch (error) {
      if (!/^SQLITE_(NOTADB|CORRUPT)/.test(Object(error).code)) throw error;
      const wasOpen = open !== undefined;
      open?.close();
      open = undefined;
      for (const ending of ["", "-wal", "-shm"]) rmSync(path + ending, { force: true });
      // The numbers that the caller holds mean nothing in a new file.
      if (wasOpen || !again) throw error;
      return using(work, false);
    }
  }
  const writing = <Result>(work: (db: Sqlite.Database) => Result) => using((db) => db.transaction(work).immediate(db));
  return {
    versions: (name) =>
      using((db) => {
        const rows = db.prepare(`select * from versions ${name ? "where name = :name" : ""}`).all({ name });
        return (rows as IndexedVersion[]).map((row) => ({ ...row, done: Boolean(row.done) }));
      }),
    begin: (name) =>
      writing((db) => {
        db.prepare("insert or ignore into versions (name) values (?)").run(name);
        return db.prepare("select number from versions where name = ?").pluck().get(name) as number;
      }),
    add: (version, position, entries) =>
      writing((db) => {
        if (!db.prepare("select 1 from versions where number = ?").get(version)) return;
        const addEntry = db.prepare("insert or ignore into entries values (?, ?, ?)");
        const addWords = db.prepare("insert into words (rowid, text) values (?, ?)");
        let id = idOf(version, position);
        for (const [path, text, words] of entries) {
          if (addEntry.run(id, path, text).changes > 0) addWords.run(id, words);
          id++;
        }
      }),
    finish: (version, gap, cutAt) =>
      writing((db) => {
        db.prepare("update versions set done = 1, gap = ?, cutAt = ? where number = ?").run(gap, cutAt, version);
      }),
    async remove(version) {
      // In steps, so that other processes get their turn. Under no version's name, what is left is removed later.
      const step = (db: Sqlite.Database) => {
        db.prepare("update versions set name = number where number = ?").run(version);
        const last = db
          .prepare("select max(id) from entries where id >= ? and id < ?")
          .pluck()
          .safeIntegers()
          .get(idOf(version), idOf(version + 1)) as bigint | null;
        if (last === null) return void db.prepare("delete from versions where number = ?").run(version);
        const first = idOf(version, Math.max(0, Number(last - idOf(version)) - REMOVED_AT_ONCE));
        db.prepare("delete from words where rowid between ? and ?").run(first, last);
        return db.prepare("delete from entries where id between ? and ?").run(first, last);
      };
      while (await writing(step)) await new Promise(setImmediate);
    },
    find: (terms, versions, limit, offset) =>
      using((db) => {
        const sorted = versions.toSorted((a, b) => a - b);
        const given = {
          match: terms.map(({ words, prefix }) => `"${words.join(" ")}"${prefix ? "*" : ""}`).join(" AND "),
          versions: JSON.stringify(sorted),
          first: idOf(sorted[0] ?? 0),
          end: idOf((sorted.at(-1) ?? 0) + 1),
        };
        const found = `select rowid as id from words where words match :match and rowid >= :first and rowid < :end
          and rowid >> 32 in (select value from json_each(:versions)) limit ${MOST_MATCHES}`;
        const page = `select id >> 32 as version, path, text from (${found}) cross join entries using (id)
          order by length(text), id limit :limit offset :offset`;
        return {
          total: db.prepare(`select count(*) from (${found})`).pluck().get(given) as number,
          matches: db.prepare(page).all({ ...given, limit, offset }) as Matches["matches"],
        };
      }),
    async close() {
      open?.close();
    },
  };
}
