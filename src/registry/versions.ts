import { LocusError } from "../model/errors.ts";
import { ID_PATTERN, type Resource, type Version } from "../model/resource.ts";
import type { BlobKeeper } from "./blobs/blob-keeper.ts";
import { compiled } from "./database/compiled.ts";
import type { Database, Queries } from "./database/database.ts";
import { RevisionCache } from "./database/revision-cache.ts";
import { canonicalJson, randomName, versionFrom, versionRows } from "./database/rows.ts";
import type { Tables, VersionRow } from "./database/schema.ts";
import { excessVersions, keptBytes } from "./disk-use.ts";
import { deleteKeptParts, inheritEncodings } from "./kept-parts.ts";
import { addEvent } from "./outbox.ts";

export type VersionContent = Pick<
  Version,
  "sha256" | "size" | "filename" | "format" | "settings" | "charset" | "kept" | "expendable"
>;

/** Stands for the current version wherever a version can be named. */
export const LATEST = "latest";

const secondOf = (time: number) => Math.floor(time / 1000);

const lastServings = compiled((db, { resource }: { resource: string }) =>
  db.selectFrom("servings").select("since").where("resource", "=", resource).orderBy("since", "desc").limit(1),
);

const addServing = compiled((db, row: Tables["servings"]) => db.insertInto("servings").values(row));

type Reading = Pick<VersionRow, "resource" | "sha256" | "format" | "settings"> & { charset: string };

const versionsReadAs = compiled((db, { charset, ...rest }: Reading) =>
  db
    .selectFrom("versions")
    .selectAll()
    .where((row) => row.and(rest))
    // A version from before charsets were recorded keeps its name, and so the way in which it is read.
    .where((row) => row.or([row("charset", "=", charset), row("charset", "is", null)]))
    .orderBy("created_at", "desc"),
);

const putVersionRow = compiled((db, row: VersionRow) =>
  db
    .insertInto("versions")
    .values(row)
    .onConflict((conflict) => conflict.columns(["resource", "id"]).doUpdateSet(row)),
);

/** Records a change of service at a time after every earlier one, whatever the clock has done. */
export async function recordServing(db: Queries, resource: string, version: string | null) {
  const [previous] = await lastServings(db, { resource });
  const since = Math.max(Date.now(), (previous?.since ?? 0) + 1);
  await addServing(db, { resource, since, version });
  return { served_at: since, shares_second: Number(secondOf(since) === secondOf(previous?.since ?? 0)) };
}

/**
 * Makes some content the current version. Content and settings that the resource has had keep their name, unless they
 * are to be read `anew` or are given a `name`.
 */
export async function putInService(
  db: Queries,
  resource: Resource,
  content: VersionContent,
  { anew, name }: { readonly anew?: boolean; readonly name?: string } = {},
): Promise<Version> {
  const { sha256, size, filename, format, charset = "" } = content;
  const settings = canonicalJson(content.settings);
  const [latest] = await versionsReadAs(db, { resource: resource.id, sha256, format, settings, charset });
  const known = anew || name ? undefined : latest;
  const id = known?.id ?? name ?? randomName();
  const serving = known && known.id === resource.current?.id ? known : await recordServing(db, resource.id, id);
  const { served_at, shares_second } = serving;
  const created_at = known?.created_at ?? served_at;
  const kept = Number(content.kept || known?.kept === 1);
  const row = {
    resource: resource.id,
    id,
    sha256,
    size,
    filename,
    format,
    settings,
    charset: latest ? latest.charset : charset,
    created_at,
    served_at,
    shares_second,
    kept,
    expendable: Number(content.expendable === true && known?.expendable !== 0),
  };
  await putVersionRow(db, row);
  if (!known && resource.current?.sha256 === sha256) await inheritEncodings(db, resource.current, id);
  if (id !== resource.current?.id) await addEvent(db, resource.id, id);
  return versionFrom(row);
}

/** Records some content as having been in service from a past `time`, unless the resource has had it. Gives its version. */
export async function addEarlier(db: Queries, resource: string, content: VersionContent, time: number) {
  const { sha256, size, filename, format } = content;
  const known = await db
    .selectFrom("versions")
    .select("id")
    .where((row) => row.and({ resource, sha256 }))
    .executeTakeFirst();
  if (known) return known.id;
  const id = randomName();
  const times = { created_at: time, served_at: time, shares_second: 1 };
  const settings = canonicalJson(content.settings);
  await db
    .insertInto("versions")
    .values({ resource, id, sha256, size, filename, format, settings, charset: "", kept: 0, expendable: 0, ...times })
    .execute();
  await db
    .insertInto("servings")
    .values({ resource, since: time, version: id })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return id;
}

async function loadVersion(db: Queries, resource: string, name: string): Promise<Version | LocusError> {
  const tag = await db
    .selectFrom("tags")
    .select("version")
    .where((row) => row.and({ resource, name }))
    .executeTakeFirst();
  const key = { resource, id: tag?.version ?? name };
  const [found] = await versionRows(db, key);
  if (found) return versionFrom(found);
  if (
    await db
      .selectFrom("removed_versions")
      .select("id")
      .where((row) => row.and(key))
      .executeTakeFirst()
  ) {
    return new LocusError("version-removed", `version '${name}' was removed; /${resource} has the current one`);
  }
  return unknownVersion(resource, name);
}

export const unknownVersion = (resource: string, name: string): LocusError =>
  new LocusError("unknown-version", `'${resource}' has no version '${name}'; leave out the @ for the current one`);

/** The stored versions of every resource, and their tags. */
export class Versions {
  private readonly cache: RevisionCache<Version | LocusError>;
  private readonly keptSpace: RevisionCache<number>;

  constructor(
    private readonly database: Database,
    private readonly blobs: BlobKeeper,
  ) {
    this.cache = new RevisionCache(database);
    this.keptSpace = new RevisionCache(database);
  }

  /** By its own name or by a tag. */
  async named(resource: string, name: string): Promise<Version> {
    if (!ID_PATTERN.test(name)) throw unknownVersion(resource, name);
    const found = await this.cache.get(`${resource}@${name}`, () => loadVersion(this.database.read, resource, name));
    if (found instanceof LocusError) throw found;
    return found;
  }

  /** The one that was in service during the second of `time`; for an earlier time than any, the first. */
  async at(resource: string, time: number): Promise<Version> {
    const servings = this.database.read
      .selectFrom("servings")
      .select("version")
      .where("resource", "=", resource)
      .where("version", "is not", null)
      .limit(1);
    const serving =
      (await servings
        .where("since", "<", (secondOf(time) + 1) * 1000)
        .orderBy("since", "desc")
        .executeTakeFirst()) ?? (await servings.orderBy("since").executeTakeFirst());
    return this.named(resource, serving?.version ?? LATEST);
  }

  /** In the order in which they last came into service, so the current one is last. */
  async list(resource: string): Promise<(Version & { tags: string[] })[]> {
    const db = this.database.read;
    const tags = await db.selectFrom("tags").selectAll().where("resource", "=", resource).orderBy("name").execute();
    const rows = await db
      .selectFrom("versions")
      .selectAll()
      .where("resource", "=", resource)
      .orderBy("served_at")
      .execute();
    return rows.map((row) => ({
      ...versionFrom(row),
      tags: tags.filter((tag) => tag.version === row.id).map(({ name }) => name),
    }));
  }

  /** Protects a version from pruning, since someone holds a link to it. */
  async keep(version: Version): Promise<void> {
    if (!version.kept || version.expendable) await this.database.write((db) => this.markKept(db, version));
    else await this.database.synced();
  }

  /** Protects a version from pruning for a while, since someone is reading it page by page. No answer waits for this. */
  holdForPaging(version: Version): void {
    // On a full disk, paging goes on without it.
    if (!version.kept || version.expendable) this.blobs.leases.forPaging(version.sha256).catch(() => {});
  }

  /** A tag that exists moves to this version. */
  async tag(version: Version, name: string): Promise<void> {
    const { resource } = version;
    if (!ID_PATTERN.test(name) || name === LATEST) {
      throw new LocusError(
        "bad-request",
        `'${name}' cannot be a tag; use letters, digits, '.', '_' and '-', but not '${LATEST}'`,
      );
    }
    await this.database.write(async (db) => {
      for (const table of ["versions", "removed_versions"] as const) {
        const same = await db
          .selectFrom(table)
          .select("id")
          .where("resource", "=", resource)
          .where("id", "=", name)
          .executeTakeFirst();
        if (same) throw new LocusError("conflict", `'${name}' is the name of a version; choose another tag`);
      }
      await this.markKept(db, version);
      await db
        .deleteFrom("tags")
        .where((row) => row.and({ resource, name }))
        .execute();
      await db.insertInto("tags").values({ resource, name, version: version.id }).execute();
    });
  }

  async untag(resource: string, name: string): Promise<void> {
    const { numDeletedRows } = await this.database.write((db) =>
      db
        .deleteFrom("tags")
        .where((row) => row.and({ resource, name }))
        .executeTakeFirstOrThrow(),
    );
    if (numDeletedRows === 0n) throw new LocusError("not-found", `'${resource}' has no tag '${name}'`);
  }

  async remove(version: Version): Promise<void> {
    if (await this.drop(version, "any")) return;
    throw new LocusError(
      "conflict",
      "the current version cannot be removed; replace the content first, or remove the resource",
    );
  }

  /** Removes old versions that nobody asked to keep, oldest first, until the rest of them fit in `budget` bytes. */
  async prune(budget: number): Promise<void> {
    for (const row of await excessVersions(this.database.read, budget)) {
      if (!this.blobs.isHeld(row.sha256)) await this.drop(versionFrom(row), "unwanted");
    }
  }

  /** Removes an old version that a job made, unless someone has linked to it or is reading it. */
  async expire(version: Version): Promise<void> {
    if (version.expendable && !this.blobs.isHeld(version.sha256)) await this.drop(version, "expendable");
  }

  /** The disk space that only old versions take which are never pruned. */
  keptBytes(): Promise<number> {
    return this.keptSpace.get("", () => keptBytes(this.database.read));
  }

  private async markKept(db: Queries, { resource, id }: Version): Promise<void> {
    const { numUpdatedRows } = await db
      .updateTable("versions")
      .set({ kept: 1, expendable: 0 })
      .where((row) => row.and({ resource, id }))
      .executeTakeFirstOrThrow();
    if (numUpdatedRows === 0n) throw new LocusError("version-removed", `version '${id}' was removed`);
  }

  /** False if the version is current. Its tags stay, and say that it was removed. */
  private async drop({ resource, id, sha256 }: Version, which: "any" | "unwanted" | "expendable"): Promise<boolean> {
    const freed = await this.database.write(async (db) => {
      if (
        await db
          .selectFrom("resources")
          .select("id")
          .where((row) => row.and({ id: resource, current_version: id }))
          .executeTakeFirst()
      )
        return undefined;
      const { numDeletedRows } = await db
        .deleteFrom("versions")
        .where((row) => row.and({ resource, id }))
        .$if(which !== "any", (query) =>
          query
            .where((row) => (which === "expendable" ? row("expendable", "=", 1) : row("kept", "=", 0)))
            .where("sha256", "not in", this.blobs.leases.paged(db))
            .where("id", "not in", db.selectFrom("hook_changes").select("version").where("resource", "=", resource)),
        )
        .executeTakeFirstOrThrow();
      if (numDeletedRows === 0n) return [sha256];
      await db.insertInto("removed_versions").values({ resource, id }).execute();
      return [sha256, ...(await deleteKeptParts(db, { resource, version: id }))];
    });
    for (const blob of freed ?? []) await this.blobs.release(blob);
    return freed !== undefined;
  }
}
