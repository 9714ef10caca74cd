// Events are added in the transaction that makes them true, so none is lost in a crash and none tells of what was undone.
import { compiled } from "./database/compiled.ts";
import type { Database, Queries } from "./database/database.ts";
import { tellHooks } from "./hooks/schedule.ts";

const KEPT_MS = 24 * 60 * 60_000;

/** A version came into service. */
export interface ServiceEvent {
  /** The revision of the state that the transaction made. Writers take turns, so it is the order of commits. */
  readonly revision: number;
  readonly resource: string;
  readonly version: string;
}

const dropEvents = compiled((db, { before }: { before: number }) => db.deleteFrom("events").where("at", "<", before));

const putEvent = compiled((db, event: Omit<ServiceEvent, "revision"> & { at: number }) =>
  db
    .insertInto("events")
    .values({ ...event, revision: db.selectFrom("state").select("revision") })
    .onConflict((conflict) => conflict.columns(["revision", "resource"]).doUpdateSet({ version: event.version })),
);

/** `db` must be a transaction of `Database.write`. */
export async function addEvent(db: Queries, resource: string, version: string): Promise<void> {
  await dropEvents(db, { before: Date.now() - KEPT_MS });
  await putEvent(db, { resource, version, at: Date.now() });
  await tellHooks(db, resource, version);
}

/** The events after one revision and up to another, oldest first. Those of the last day are kept. */
export function eventsBetween({ read }: Database, after: number, upTo: number): Promise<ServiceEvent[]> {
  return read
    .selectFrom("events")
    .select(["revision", "resource", "version"])
    .where("revision", ">", after)
    .where("revision", "<=", upTo)
    .orderBy("revision")
    .execute();
}
