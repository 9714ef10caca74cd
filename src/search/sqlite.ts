import { rmSync, writeFileSync } from "node:fs";
import { Sqlite } from "../model/sqlite.ts";
import {
  type Entry,
  type IndexedVersion,
  type Match,
  type Matches,
  MOST_MATCHES,
  type Run,
  type SearchStore,
} from "./store.ts";
import type { Term } from "./words.ts";

const BUSY_MS = 30_000;
const REMOVED_AT_ONCE = 20_000;

// An entry's id is its version's number and then 32 bits of position, so that a version is one range of rows.
const TABLES = `
  create table if not exists versions (
    number integer primary key autoincrement, name text not null unique, reader text,
    done integer not null default 0, gap text, cutAt integer);
  create table if not exists entries (id integer primary key, path text not null, text text not null,
    row_labels, column_labels, size integer, shown text);
  create virtual table if not exists words using fts5(text, content='', contentless_delete=1, tokenize='ascii');
  create virtual table if not exists meanings using fts5(
    value, labels, title, content='', contentless_delete=1, tokenize='ascii')`;

const idOf = (version: number, position = 0) => (BigInt(version) << 32n) + BigInt(position);

/** Text that is not UTF-8 would end the process, and a damaged index may hold some, so text is selected as blobs. */
const textOf = (bytes: ArrayBuffer) => Buffer.from(bytes).toString();

type Stored<Row, Texts extends keyof Row> = Omit<Row, Texts> & Record<Texts, ArrayBuffer>;

type StoredVersion = Stored<IndexedVersion, "gap">;

/** What a run has that the index lacks. Every process adds entries in order, so those up to the last are there already. */
function freshIn(db: Sqlite, runs: readonly Run[]): Run[] {
  const ends = db.all<{ at: number; last: number | null }>(
    `select key as at, (select id & 0xffffffff from entries
        where id >= number << 32 and id < (number + 1) << 32 order by id desc limit 1) as last
      from json_each(?) cross join versions on number = value order by number`,
    [JSON.stringify(runs.map(({ version }) => version))],
  );
  return ends.map(({ at, last }) => {
    const { version, position, entries } = runs[at];
    const start = Math.max(position, (last ?? -1) + 1);
    return { version, position: start, entries: entries.slice(start - position) };
  });
}

/** A statement costs more than an insert, so all the runs go in as one JSON object for each table, keyed by first id. */
function addRuns(db: Sqlite, runs: readonly Run[]): void {
  const fresh = freshIn(db, runs);
  function insert(into: string, values: string, pick: (entry: Entry) => unknown): void {
    const members = fresh.map((run) => `"${idOf(run.version, run.position)}":${JSON.stringify(run.entries.map(pick))}`);
    const rows = `select cast(run.key as integer) + one.key as id, one.value as value
      from json_each(?) as run cross join json_each(run.value) as one where one.type != 'null'`;
    db.run(`insert into ${into} select id, ${values} from (${rows})`, [`{${members.join()}}`]);
  }
  insert(
    "entries",
    "value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5",
    ([path, text, , row, column, meaning, shown]) => [path, text, row, column, meaning?.size, shown],
  );
  insert("words (rowid, text)", "value", ([, , words]) => words || null);
  insert(
    "meanings (rowid, value, labels, title)",
    "value ->> 'value', value ->> 'labels', value ->> 'title'",
    ([, , , , , meaning]) => meaning,
  );
}

const phraseOf = ({ words, prefix }: Term) => `"${words.join(" ")}"${prefix ? "*" : ""}`;

const labelsIn = (column: string) => `iif(typeof(hit.${column}) = 'text', hit.${column},
  (select ${column} from entries where id = hit.id - hit.${column}))`;

interface Asked {
  readonly index: "words" | "meanings";
  /** Queries of FTS5, by the names of their parameters. */
  readonly queries: { readonly match: string } & Readonly<Record<string, string>>;
  readonly order: string;
}

const rowsMatching = (index: string, query: string) =>
  `select rowid as id from ${index} where ${index} match :${query} and rowid >= :first and rowid < :end`;

function matchesOf(db: Sqlite, asked: Asked, versions: readonly number[], limit: number, offset: number): Matches {
  const sorted = versions.toSorted((a, b) => a - b);
  const given = {
    match: asked.queries.match,
    versions: JSON.stringify(sorted),
    first: idOf(sorted[0] ?? 0),
    end: idOf((sorted.at(-1) ?? 0) + 1),
  };
  const found = `${rowsMatching(asked.index, "match")}
    and rowid >> 32 in (select value from json_each(:versions)) limit ${MOST_MATCHES}`;
  const total = db.value(`select count(*) from (${found})`, given) as number;
  if (limit === 0 || offset >= total) return { total, matches: [] };
  const page = `select id from (${found}) cross join entries using (id) order by ${asked.order}, id limit :limit offset :offset`;
  const ids = [...db.rows<[bigint]>(page, { ...given, ...asked.queries, limit, offset })];
  const hit = `select id >> 32 as version, cast(path as blob) as path, cast(text as blob) as text,
    cast(shown as blob) as shown,
    cast(${labelsIn("row_labels")} as blob) as row, cast(${labelsIn("column_labels")} as blob) as "column"
    from entries as hit where id = ?`;
  const matches = ids
    .flatMap((id) => db.all<Stored<Match, "path" | "text" | "shown" | "row" | "column">>(hit, id))
    .map(({ version, path, text, shown, row, column }) => ({
      version,
      path: textOf(path),
      text: textOf(text),
      shown: shown && textOf(shown),
      row: row && textOf(row),
      column: column && textOf(column),
    }));
  return { total, matches };
}

function byLabels(terms: readonly Term[]): Asked {
  const phrases = terms.map(phraseOf);
  const all = `(${phrases.join(" AND ")})`;
  const inLabels = phrases.map((phrase, i) => [`term${i}`, `${all} AND labels : ${phrase}`]);
  const match = `(${all} AND {value labels} : (${phrases.join(" OR ")})) NOT value : ${all}`;
  return {
    index: "meanings",
    queries: { ...Object.fromEntries(inLabels), match },
    order: `${inLabels.map(([name]) => `(id in (${rowsMatching("meanings", name)}))`).join(" + ")} desc, size`,
  };
}

async function connect(path: string): Promise<Sqlite> {
  // It holds the text of private files.
  writeFileSync(path, "", { flag: "a", mode: 0o600 });
  const db = new Sqlite(path, { timeout: BUSY_MS });
  try {
    db.exec("pragma journal_mode = WAL; pragma synchronous = NORMAL; pragma cache_size = -16000");
    db.transaction(() => db.exec(TABLES));
    return db;
  } catch (error) {
    await db.close();
    throw error;
  }
}

export function removeSqliteSearch(path: string): void {
  for (const ending of ["", "-wal", "-shm"]) rmSync(path + ending, { force: true });
}

/** A damaged index is thrown away, and filled again by the searches that follow. */
export function sqliteSearch(path: string): SearchStore {
  let open: Promise<Sqlite> | undefined;
  async function using<Result>(work: (db: Sqlite) => Result, again = true): Promise<Result> {
    open ??= connect(path);
    const opening = open;
    let db: Sqlite | undefined;
    try {
      db = await opening;
      return work(db);
    } catch (error) {
      const isDamaged = /^SQLITE_(NOTADB|CORRUPT)/.test(Object(error).code);
      if (open === opening && (isDamaged || !db)) open = isDamaged ? replace(db) : undefined;
      // A failure to replace it is met by the next caller.
      open?.catch(() => {});
      // The numbers that the caller holds mean nothing in a new file.
      if (!isDamaged || db || !again) throw error;
      return using(work, false);
    }
  }
  async function replace(damaged?: Sqlite): Promise<Sqlite> {
    await damaged?.close();
    removeSqliteSearch(path);
    return connect(path);
  }
  const writing = <Result>(work: (db: Sqlite) => Result) => using((db) => db.transaction(() => work(db)));
  return {
    versions: (names) =>
      using((db) => {
        const select = `select number, name, reader, done, cast(gap as blob) as gap, cutAt from versions`;
        const rows = names
          ? db.all<StoredVersion>(`${select} where name in (select value from json_each(?))`, [JSON.stringify(names)])
          : db.all<StoredVersion>(select);
        return rows.map((row) => ({ ...row, done: Boolean(row.done), gap: row.gap && textOf(row.gap) }));
      }),
    begin: (versions) =>
      writing((db) => {
        const given = [JSON.stringify(versions)];
        const insert = "insert or ignore into versions (name, reader) select value ->> 'name', value ->> 'reader'";
        db.run(`${insert} from json_each(?)`, given);
        const select = "select number from json_each(?) cross join versions on name = value ->> 'name' order by key";
        return db.all<{ number: number }>(select, given).map(({ number }) => number);
      }),
    add: (runs) => writing((db) => addRuns(db, runs)),
    finish: (versions, gap, cutAt) =>
      writing((db) => {
        const update =
          "update versions set done = 1, gap = ?, cutAt = ? where number in (select value from json_each(?))";
        db.run(update, [gap, cutAt, JSON.stringify(versions)]);
      }),
    async remove(version) {
      // In steps, so that other processes get their turn. Under no version's name, what is left is removed later.
      const step = (db: Sqlite) => {
        db.run("update versions set name = number where number = ?", [version]);
        const range = [idOf(version), idOf(version + 1)];
        const [[last]] = [...db.rows<[bigint | null]>("select max(id) from entries where id >= ? and id < ?", range)];
        if (last === null) return void db.run("delete from versions where number = ?", [version]);
        const first = idOf(version, Math.max(0, Number(last - idOf(version)) - REMOVED_AT_ONCE));
        db.run("delete from words where rowid between ? and ?", [first, last]);
        db.run("delete from meanings where rowid between ? and ?", [first, last]);
        return db.run("delete from entries where id between ? and ?", [first, last]);
      };
      while (await writing(step)) await new Promise(setImmediate);
    },
    find(terms, ...page) {
      const match = terms.map(phraseOf).join(" AND ");
      return using((db) =>
        matchesOf(db, { index: "words", queries: { match }, order: "length(entries.text)" }, ...page),
      );
    },
    findByLabels: (terms, ...page) => using((db) => matchesOf(db, byLabels(terms), ...page)),
    async close() {
      const db = await open?.catch(() => undefined);
      await db?.close();
    },
  };
}
