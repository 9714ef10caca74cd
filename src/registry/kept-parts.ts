// The inferred structure that versions keep. `document` is the key of a version's indexes, since a command may read a
// version with other settings than its own.
import { ENCODING_PART, type KeptPart, type Rules } from "../model/kept-part.ts";
import type { Version } from "../model/resource.ts";
import { compiled } from "./database/compiled.ts";
import type { Queries } from "./database/database.ts";

export type VersionKey = Pick<Version, "resource" | "id">;

const INSERT_ROWS = 200;
const KEY = ["resource", "version", "document", "place", "format", "part"] as const;

const rowsOf = (db: Queries, { resource, id }: VersionKey, document: string) =>
  db.selectFrom("kept_parts").where((row) => row.and({ resource, version: id, document }));

const ruleRows = compiled((db, { document, ...version }: VersionKey & { document: string }) =>
  rowsOf(db, version, document)
    .select(["format", "revision", "derivation", "derivation_revision as derivationRevision"])
    .distinct(),
);

/** The rules that made a version's parts, each once. */
export const keptRules = (db: Queries, { resource, id }: VersionKey, document: string): Promise<Rules[]> =>
  ruleRows(db, { resource, id, document });

export function keptNames(db: Queries, version: VersionKey, document: string) {
  return rowsOf(db, version, document).select(["place", "format", "part"]).execute();
}

export async function keptParts(db: Queries, version: VersionKey, document: string): Promise<KeptPart[]> {
  const rows = await rowsOf(db, version, document)
    .select(["place", "format", "part", "layout", "value", "sha256"])
    .select(["revision", "derivation", "derivation_revision as derivationRevision"])
    .orderBy("place")
    .orderBy("format")
    .orderBy("part")
    .execute();
  return rows.map((row) => ({ ...row, value: row.value ?? undefined, sha256: row.sha256 ?? undefined }));
}

/** What a version has already stays, unless it is to be replaced. A version that has gone gets nothing. */
export async function addKeptParts(
  db: Queries,
  { resource, id }: VersionKey,
  document: string,
  parts: readonly KeptPart[],
  { replace = false } = {},
): Promise<void> {
  const version = db.selectFrom("versions").select("id");
  if (!(await version.where((row) => row.and({ resource, id })).executeTakeFirst())) return;
  const rows = parts.map((kept) => ({
    resource,
    version: id,
    document,
    place: kept.place,
    format: kept.format,
    part: kept.part,
    revision: kept.revision,
    derivation: kept.derivation,
    derivation_revision: kept.derivationRevision,
    layout: kept.layout,
    value: kept.value ?? null,
    sha256: kept.sha256 ?? null,
  }));
  for (const row of replace ? rows : []) {
    await db
      .deleteFrom("kept_parts")
      .where((where) => where.and(KEY.map((column) => where(column, "=", row[column]))))
      .execute();
  }
  for (let at = 0; at < rows.length; at += INSERT_ROWS) {
    await db
      .insertInto("kept_parts")
      .values(rows.slice(at, at + INSERT_ROWS))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** A new version of the same bytes goes on being decoded as they were. */
export async function inheritEncodings(db: Queries, from: VersionKey, id: string): Promise<void> {
  const rows = await db
    .selectFrom("kept_parts")
    .selectAll()
    .where((row) => row.and({ resource: from.resource, version: from.id, part: ENCODING_PART }))
    .execute();
  for (const row of rows) {
    await db
      .insertInto("kept_parts")
      .values({ ...row, version: id })
      .execute();
  }
}

/** Those of one version, or of all that a resource has. Returns their blobs. */
export async function deleteKeptParts(db: Queries, owner: { resource: string; version?: string }): Promise<string[]> {
  const rows = await db
    .selectFrom("kept_parts")
    .select("sha256")
    .distinct()
    .where((row) => row.and(owner))
    .execute();
  await db
    .deleteFrom("kept_parts")
    .where((row) => row.and(owner))
    .execute();
  return rows.flatMap(({ sha256 }) => sha256 ?? []);
}
