import { randomBytes } from "node:crypto";
import type { Resource, Version } from "../../model/resource.ts";
import { compiled } from "./compiled.ts";
import type { Queries } from "./database.ts";
import { filterWords } from "./filter-words.ts";
import type { ResourceRow, VersionRow } from "./schema.ts";

const NAME_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const NAME_LENGTH = 16;
const INSERT_ROWS = 500;

export const RANDOM_NAME = new RegExp(`^[${NAME_ALPHABET}]{${NAME_LENGTH}}$`);

/** Eighty random bits, in letters that are not mistaken for one another. */
export const randomName = (): string =>
  Array.from(randomBytes(NAME_LENGTH), (byte) => NAME_ALPHABET[byte % NAME_ALPHABET.length]).join("");

/** JSON with sorted keys, so that equal settings are equal text. */
export const canonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_, inner) =>
    inner?.constructor === Object
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );

export const versionFrom = (row: VersionRow): Version => ({
  resource: row.resource,
  id: row.id,
  sha256: row.sha256,
  size: row.size,
  filename: row.filename,
  format: row.format,
  settings: JSON.parse(row.settings),
  charset: row.charset || undefined,
  createdAt: row.created_at,
  servedAt: row.served_at,
  sharesSecond: row.shares_second === 1,
  kept: row.kept === 1,
  expendable: row.expendable === 1,
});

const resourceFrom = (row: ResourceRow, current: Version | undefined): Resource => ({
  id: row.id,
  source: JSON.parse(row.source),
  name: row.name ?? undefined,
  folder: row.folder ?? undefined,
  title: row.title ?? undefined,
  locked: row.locked ?? undefined,
  format: row.format ?? undefined,
  settings: JSON.parse(row.settings),
  meta: JSON.parse(row.meta),
  access: row.access as Resource["access"],
  history: row.history as Resource["history"],
  maxAge: row.max_age ?? undefined,
  createdAt: row.created_at,
  mark: row.mark ?? undefined,
  fault: row.fault === null ? undefined : JSON.parse(row.fault),
  held: row.held === null ? undefined : JSON.parse(row.held),
  current,
});

export const resourceRow = (resource: Resource): ResourceRow => ({
  id: resource.id,
  source: canonicalJson(resource.source),
  name: resource.name ?? null,
  folder: resource.folder ?? null,
  title: resource.title ?? null,
  locked: resource.locked ?? null,
  format: resource.format ?? null,
  settings: canonicalJson(resource.settings),
  meta: JSON.stringify(resource.meta),
  words: filterWords(resource),
  access: resource.access,
  history: resource.history,
  max_age: resource.maxAge ?? null,
  created_at: resource.createdAt,
  mark: resource.mark ?? null,
  fault: resource.fault ? JSON.stringify(resource.fault) : null,
  current_version: resource.current?.id ?? null,
  held: resource.held ? JSON.stringify(resource.held) : null,
  held_blob: resource.held?.sha256 ?? null,
});

export async function withVersions(db: Queries, rows: readonly ResourceRow[]): Promise<Resource[]> {
  const served = rows.filter((row) => row.current_version !== null);
  const query = db
    .selectFrom("versions")
    .selectAll()
    .where(
      "resource",
      "in",
      served.map((row) => row.id),
    )
    .where(
      "id",
      "in",
      served.map((row) => row.current_version),
    );
  const versions = new Map((served.length > 0 ? await query.execute() : []).map((row) => [row.id, versionFrom(row)]));
  return rows.map((row) => resourceFrom(row, versions.get(row.current_version ?? "")));
}

export async function loadResources(db: Queries, ids: readonly string[]): Promise<Map<string, Resource>> {
  const rows = await db.selectFrom("resources").selectAll().where("id", "in", ids).execute();
  return new Map((await withVersions(db, rows)).map((resource) => [resource.id, resource]));
}

const resourceRows = compiled((db, { id }: { id: string }) =>
  db.selectFrom("resources").selectAll().where("id", "=", id),
);

export const versionRows = compiled((db, key: Pick<VersionRow, "resource" | "id">) =>
  db
    .selectFrom("versions")
    .selectAll()
    .where((row) => row.and(key)),
);

export async function loadResource(db: Queries, id: string): Promise<Resource | undefined> {
  const [row] = await resourceRows(db, { id });
  const [current] = row?.current_version ? await versionRows(db, { resource: id, id: row.current_version }) : [];
  return row && resourceFrom(row, current && versionFrom(current));
}

/** A statement takes only so many values. */
export async function insertAll<Row>(rows: readonly Row[], insert: (some: Row[]) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < rows.length; at += INSERT_ROWS) await insert(rows.slice(at, at + INSERT_ROWS));
}

const putResourceRow = compiled((db, row: ResourceRow) =>
  db
    .insertInto("resources")
    .values(row)
    .onConflict((conflict) => conflict.column("id").doUpdateSet(row)),
);

export async function saveResource(db: Queries, resource: Resource): Promise<void> {
  await putResourceRow(db, resourceRow(resource));
}
