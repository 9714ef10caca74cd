import { type Kysely, sql } from "#kysely";
import { type IndexedVersion, type Matches, MOST_MATCHES, SEARCH_FORMAT, type SearchStore } from "./store.ts";

/** Any number will do, so long as every replica takes the same. */
const CREATE_LOCK = 0x6c6f6373;
const VERSIONS_NAME = `search_${SEARCH_FORMAT}_versions`;
const [VERSIONS, ENTRIES] = [VERSIONS_NAME, `search_${SEARCH_FORMAT}_entries`].map((name) => sql.table(name));

/** Written out, a vector and a query pass by PostgreSQL's own parser, whose words depend on the database's locale. */
const vectorOf = (words: string) =>
  words
    .split(" ")
    .map((word, at) => `'${word}':${at + 1}`)
    .join(" ");

export async function hasSearchTables<Tables>(db: Kysely<Tables>): Promise<boolean> {
  return (
    (await sql<{ found: unknown }>`select to_regclass(${VERSIONS_NAME}) as found`.execute(db)).rows[0].found !== null
  );
}

export async function postgresSearch<Tables>(db: Kysely<Tables>): Promise<SearchStore> {
  await db.transaction().execute(async (creating) => {
    await sql`select pg_advisory_xact_lock(${CREATE_LOCK})`.execute(creating);
    if (await hasSearchTables(creating)) return;
    await sql`create table ${VERSIONS} (number bigint generated always as identity primary key, name text not null unique,
        done boolean not null default false, gap text, "cutAt" bigint);
      create table ${ENTRIES} (version bigint not null, position bigint not null, path text not null, text text not null,
        words tsvector not null, primary key (version, position));
      create index on ${ENTRIES} using gin (words)`.execute(creating);
  });
  return {
    versions: async (name) =>
      (await sql<IndexedVersion>`select * from ${VERSIONS} where ${name ? sql`name = ${name}` : sql`true`}`.execute(db))
        .rows,
    async begin(name) {
      const { rows } = await sql<IndexedVersion>`insert into ${VERSIONS} (name) values (${name})
        on conflict (name) do update set name = excluded.name returning number`.execute(db);
      return rows[0].number;
    },
    async add(version, position, entries) {
      const rows = entries.map(([path, text, words]) => [path, text, vectorOf(words)]);
      await sql`insert into ${ENTRIES}
        select number, ${position}::bigint + at - 1, entry->>0, entry->>1, (entry->>2)::tsvector
        from (select number from ${VERSIONS} where number = ${version} for key share) as version,
          jsonb_array_elements(${JSON.stringify(rows)}::jsonb) with ordinality as given (entry, at)
        on conflict do nothing`.execute(db);
    },
    async finish(version, gap, cutAt) {
      await sql`update ${VERSIONS} set done = true, gap = ${gap}, "cutAt" = ${cutAt} where number = ${version}`.execute(
        db,
      );
    },
    remove: (version) =>
      db.transaction().execute(async (removing) => {
        await sql`delete from ${VERSIONS} where number = ${version}`.execute(removing);
        await sql`delete from ${ENTRIES} where version = ${version}`.execute(removing);
      }),
    async find(terms, versions, limit, offset) {
      const query = terms
        .map(({ words, prefix }) => `(${words.map((word) => `'${word}'`).join(" <-> ")}${prefix ? ":*" : ""})`)
        .join(" & ");
      const { rows } = await sql<Matches>`
        with matched as materialized (
          select version, position, length(text) as size from ${ENTRIES}
          where words @@ ${query}::tsquery and version = any(${versions}::bigint[])),
        found as (select * from matched limit ${MOST_MATCHES}),
        page as (select * from found order by size, version, position limit ${limit} offset ${offset})
        select (select count(*) from found) as total,
          (select coalesce(json_agg(json_build_object('version', version, 'path', path, 'text', text)
            order by size, version, position), '[]') from page join ${ENTRIES} using (version, position)) as matches`.execute(
        db,
      );
      return rows[0];
    },
    // The connections are the registry's.
    close: async () => {},
  };
}
