import { type Kysely, type RawBuilder, sql } from "#kysely";
import {
  type IndexedVersion,
  type Matches,
  type Meaning,
  MOST_MATCHES,
  OLD_FORMATS,
  SEARCH_FORMAT,
  type SearchStore,
} from "./store.ts";
import type { Term } from "./words.ts";

/** Any number will do, so long as every replica takes the same. */
const CREATE_LOCK = 0x6c6f6373;
const tableName = (format: number, name: "versions" | "entries") => `search_${format}_${name}`;
const VERSIONS = sql.table(tableName(SEARCH_FORMAT, "versions"));
const ENTRIES = sql.table(tableName(SEARCH_FORMAT, "entries"));

/** Written out, a vector and a query pass by PostgreSQL's own parser, whose words depend on the database's locale. */
function vectorOf(...parts: string[]): string {
  const lexemes: string[] = [];
  let position = 0;
  for (const [i, words] of parts.entries()) {
    // Several parts are told apart by their weights, and a position is left out between them to end a phrase.
    const weight = parts.length > 1 ? "ABC"[i] : "";
    if (words !== "") for (const word of words.split(" ")) lexemes.push(`'${word}':${++position}${weight}`);
    position++;
  }
  return lexemes.join(" ");
}

const meaningVector = ({ value, labels, title }: Meaning) => vectorOf(value, labels, title);

function phraseOf({ words, prefix }: Term, weights: string): string {
  const lexemes = words.map((word, i) => {
    const flags = (prefix && i === words.length - 1 ? "*" : "") + weights;
    return `'${word}'${flags && `:${flags}`}`;
  });
  return `(${lexemes.join(" <-> ")})`;
}

const queryOf = (terms: readonly Term[], weights = "", joint = " & ") =>
  sql`${terms.map((term) => phraseOf(term, weights)).join(joint)}::tsquery`;

const labelsIn = (name: string) => sql`case when ${sql.ref(`hit.${name}`)} ~ '^[0-9]'
  then (select ${sql.ref(name)} from ${ENTRIES}
    where version = hit.version and position = hit.position - ${sql.ref(`hit.${name}`)}::bigint)
  else ${sql.ref(`hit.${name}`)} end`;

/** Rows are locked in the order in which `begin` locks them. */
const lockedOf = (versions: readonly number[]) =>
  sql`select number from ${VERSIONS} where number = any(${versions}::bigint[]) order by name collate "C"`;

/** Whether there is an index in any of these formats. */
export async function hasSearchTables<Tables>(
  db: Kysely<Tables>,
  formats = [SEARCH_FORMAT, ...OLD_FORMATS],
): Promise<boolean> {
  const names = formats.map((format) => tableName(format, "versions"));
  const found = sql`select from unnest(${names}::text[]) as name where to_regclass(name) is not null`;
  return (await found.execute(db)).rows.length > 0;
}

export async function postgresSearch<Tables>(db: Kysely<Tables>): Promise<SearchStore> {
  await db.transaction().execute(async (creating) => {
    await sql`select pg_advisory_xact_lock(${CREATE_LOCK})`.execute(creating);
    for (const format of OLD_FORMATS) {
      const tables = [tableName(format, "versions"), tableName(format, "entries")].map((name) => sql.table(name));
      await sql`drop table if exists ${sql.join(tables)}`.execute(creating);
    }
    if (await hasSearchTables(creating, [SEARCH_FORMAT])) return;
    await sql`create table ${VERSIONS} (number bigint generated always as identity primary key, name text not null unique,
        reader text, done boolean not null default false, gap text, "cutAt" bigint);
      create table ${ENTRIES} (version bigint not null, position bigint not null, path text not null, text text not null,
        words tsvector not null, row_labels text, column_labels text, meaning tsvector, size integer, shown text,
        primary key (version, position));
      create index on ${ENTRIES} using gin (words);
      create index on ${ENTRIES} using gin (meaning) where meaning is not null`.execute(creating);
  });
  async function matchesOf(
    { test, rank, size }: Record<"test" | "rank" | "size", RawBuilder<unknown>>,
    versions: readonly number[],
    limit: number,
    offset: number,
  ): Promise<Matches> {
    const { rows } = await sql<Matches>`
      with matched as materialized (
        select version, position, ${rank} as rank, ${size} as size from ${ENTRIES}
        where ${test} and version = any(${versions}::bigint[])),
      found as (select * from matched limit ${MOST_MATCHES}),
      page as (select * from found order by rank desc, size, version, position limit ${limit} offset ${offset})
      select (select count(*) from found) as total,
        (select coalesce(json_agg(json_build_object('version', version, 'path', path, 'text', text, 'shown', shown,
            'row', ${labelsIn("row_labels")}, 'column', ${labelsIn("column_labels")})
          order by rank desc, page.size, version, position), '[]')
        from page join ${ENTRIES} as hit using (version, position)) as matches`.execute(db);
    return rows[0];
  }
  return {
    async versions(names) {
      const test = names ? sql`name = any(${names}::text[])` : sql`true`;
      return (await sql<IndexedVersion>`select * from ${VERSIONS} where ${test}`.execute(db)).rows;
    },
    async begin(versions) {
      // In one order, so that two replicas never wait for each other's rows.
      const { rows } = await sql<IndexedVersion>`insert into ${VERSIONS} (name, reader)
        select * from json_to_recordset(${JSON.stringify(versions)}::json) as given (name text, reader text)
        order by name collate "C"
        on conflict (name) do update set name = excluded.name returning number, name`.execute(db);
      const numbers = new Map(rows.map(({ name, number }) => [name, number]));
      return versions.map(({ name }) => numbers.get(name) as number);
    },
    async add(runs) {
      const rows = runs.flatMap(({ version, position, entries }) =>
        entries.map(([path, text, words, row, column, meaning, shown], i) => [
          version,
          position + i,
          path,
          text,
          vectorOf(words),
          row,
          column,
          meaning && meaningVector(meaning),
          meaning?.size,
          shown,
        ]),
      );
      await sql`insert into ${ENTRIES}
        select number, (entry->>1)::bigint as position, entry->>2, entry->>3, (entry->>4)::tsvector,
          entry->>5, entry->>6, (entry->>7)::tsvector, (entry->>8)::integer, entry->>9
        from (${lockedOf(runs.map(({ version }) => version))} for key share) as version
          join jsonb_array_elements(${JSON.stringify(rows)}::jsonb) as entry on number = (entry->>0)::bigint
        order by number, position
        on conflict do nothing`.execute(db);
    },
    async finish(versions, gap, cutAt) {
      await sql`update ${VERSIONS} set done = true, gap = ${gap}, "cutAt" = ${cutAt}
        where number in (${lockedOf(versions)} for no key update)`.execute(db);
    },
    remove: (version) =>
      db.transaction().execute(async (removing) => {
        await sql`delete from ${VERSIONS} where number = ${version}`.execute(removing);
        await sql`delete from ${ENTRIES} where version = ${version}`.execute(removing);
      }),
    find: (terms, ...page) =>
      matchesOf({ test: sql`words @@ ${queryOf(terms)}`, rank: sql`0`, size: sql`length(text)` }, ...page),
    findByLabels(terms, ...page) {
      const test = sql`meaning @@ ${queryOf(terms)}
        and meaning @@ ${queryOf(terms, "AB", " | ")} and not meaning @@ ${queryOf(terms, "A")}`;
      const inLabels = terms.map((term) => sql`(meaning @@ ${queryOf([term], "B")})::integer`);
      return matchesOf({ test, rank: sql.join(inLabels, sql` + `), size: sql`size` }, ...page);
    },
    // The connections are the registry's.
    close: async () => {},
  };
}
