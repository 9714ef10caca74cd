// When each hook next has work. Every `db` that is written to here is a transaction that takes its turn among writers.
import { compiled } from "../database/compiled.ts";
import type { Queries } from "../database/database.ts";
import type { HookRow } from "../database/schema.ts";

/** The versions that a hook has yet to look at, oldest first. */
export const changesFor = (db: Queries, hook: string) =>
  db.selectFrom("hook_changes").where("hook", "=", hook).orderBy("position");

/** The deliveries that have yet to succeed, oldest first. */
export const waitingFor = (db: Queries, hook: string) =>
  db.selectFrom("hook_deliveries").where("hook", "=", hook).where("next_at", "is not", null).orderBy("position");

/** Only the first change and the first delivery count, since each waits for the one before it. */
export async function reschedule(db: Queries, id: string): Promise<void> {
  const change = await changesFor(db, id).select("next_at").limit(1).executeTakeFirst();
  const delivery = await waitingFor(db, id).select("next_at").limit(1).executeTakeFirst();
  const due = Math.min(change?.next_at ?? Infinity, delivery?.next_at ?? Infinity);
  await db
    .updateTable("hooks")
    .set({ due_at: due < Infinity ? due : null })
    .where("id", "=", id)
    .execute();
}

/** A paused hook keeps only the newest version, so that it holds no old ones on the disk. */
export async function addChange(db: Queries, hook: Pick<HookRow, "id" | "resource" | "paused">, version: string) {
  const { id, resource, paused } = hook;
  if (paused !== null) await db.deleteFrom("hook_changes").where("hook", "=", id).execute();
  const { revision } = await db.selectFrom("state").select("revision").executeTakeFirstOrThrow();
  const last = await changesFor(db, id)
    .clearOrderBy()
    .orderBy("position", "desc")
    .select("position")
    .limit(1)
    .execute();
  // A restored state counts its revisions afresh.
  const position = Math.max(revision, (last[0]?.position ?? 0) + 1);
  const now = Date.now();
  await db
    .insertInto("hook_changes")
    .values({ hook: id, position, resource, version, created_at: now, attempts: 0, next_at: now })
    .execute();
  await reschedule(db, id);
}

const hooksOf = compiled((db, { resource }: { resource: string }) =>
  db.selectFrom("hooks").select(["id", "resource", "paused"]).where("resource", "=", resource),
);

/** Gives each of a resource's hooks a new version to look at. */
export async function tellHooks(db: Queries, resource: string, version: string): Promise<void> {
  for (const hook of await hooksOf(db, { resource })) await addChange(db, hook, version);
}
