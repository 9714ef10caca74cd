// The list of resources, as each caller may see it.
import { sql } from "#kysely";
import { giveWay } from "../model/pace.ts";
import type { Grant, Resource } from "../model/resource.ts";
import type { Database, Queries } from "./database/database.ts";
import { folded } from "./database/filter-words.ts";
import { withVersions } from "./database/rows.ts";

const MOST_WORDS = 20;
const PAGE_RESOURCES = 100;

export interface ListFilter {
  /** Beside the public resources, those that this covers. */
  readonly grant?: Grant;
  /** Without the public resources that the grant does not cover. */
  readonly ownOnly?: boolean;
  /** Words that the id, name, folder, title or `meta` must all contain. */
  readonly words?: string;
  /** Only those in this folder, or below it. The top one is the empty text. */
  readonly folder?: string;
  /** Without those below the folder. */
  readonly isShallow?: boolean;
  readonly faulty?: boolean;
  /** Those that are faulty, or wait for a password. */
  readonly failing?: boolean;
}

export interface ListQuery extends ListFilter {
  readonly limit: number;
  readonly offset: number;
}

function filtered(db: Queries, { grant, ownOnly, words = "", folder, isShallow, faulty, failing }: ListFilter) {
  let query = db.selectFrom("resources");
  // PostgreSQL takes no empty list, and no resource has an empty id.
  const covered = grant?.resources?.length === 0 ? [""] : grant?.resources;
  if (!grant) query = query.where("access", "=", "public");
  else if (covered && ownOnly) query = query.where("id", "in", covered);
  else if (covered) query = query.where((row) => row.or([row("access", "=", "public"), row("id", "in", covered)]));
  if (faulty) query = query.where("fault", "is not", null);
  if (failing) query = query.where((row) => row.or([row("fault", "is not", null), row("locked", "is not", null)]));
  if (isShallow) query = folder ? query.where("folder", "=", folder) : query.where("folder", "is", null);
  else if (folder) {
    // In byte order, 0 comes straight after the slash. LIKE would ignore letter case in SQLite.
    query = query.where((row) =>
      row.or([row("folder", "=", folder), row("folder", ">", `${folder}/`).and("folder", "<", `${folder}0`)]),
    );
  }
  for (const word of folded(words).match(/\S+/g)?.slice(0, MOST_WORDS) ?? [])
    query = query.where(sql<boolean>`words like ${`%${word.replace(/[!%_]/g, "!$&")}%`} escape '!'`);
  return query;
}

export async function listResources({ read: db }: Database, { limit, offset, ...filter }: ListQuery) {
  const query = filtered(db, filter);
  const { total } = await query.select((row) => row.fn.countAll().as("total")).executeTakeFirstOrThrow();
  const rows = await query.selectAll().orderBy("id").limit(limit).offset(offset).execute();
  return { total: Number(total), resources: await withVersions(db, rows) };
}

/** All that pass the filter, by id. Other requests get their turn between pages. */
export async function allResources({ read: db }: Database, filter: ListFilter): Promise<Resource[]> {
  const query = filtered(db, filter).selectAll().orderBy("id").limit(PAGE_RESOURCES);
  const all: Resource[] = [];
  for (;;) {
    const rows = await query.where("id", ">", all.at(-1)?.id ?? "").execute();
    all.push(...(await withVersions(db, rows)));
    if (rows.length < PAGE_RESOURCES) return all;
    await giveWay();
  }
}

/** The folders directly inside one, each with the number of resources in and below it that pass the filter. */
export async function listFolders({ read: db }: Database, filter: ListFilter) {
  const rows = await filtered(db, { ...filter, isShallow: false })
    .select((row) => ["folder", row.fn.countAll().as("total")])
    .groupBy("folder")
    .execute();
  const prefix = filter.folder ? `${filter.folder}/` : "";
  const totals = new Map<string, number>();
  for (const { folder, total } of rows) {
    const [name] = (folder ?? "").slice(prefix.length).split("/");
    if (name) totals.set(name, (totals.get(name) ?? 0) + Number(total));
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...totals].sort(([a], [b]) => compare(a, b)).map(([name, total]) => ({ name, folder: prefix + name, total }));
}
