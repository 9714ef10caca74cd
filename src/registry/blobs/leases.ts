import { LRUCache } from "lru-cache";
import { compiled } from "../database/compiled.ts";
import type { Database, Queries } from "../database/database.ts";
import { randomName } from "../database/rows.ts";
import type { Tables } from "../database/schema.ts";

/** The lease of a process that was killed keeps its blob for no longer than this. */
const LEASE_MS = 60 * 60_000;

/** How long a version outlasts the page of it that was last read. Its lease is renewed only now and then. */
const PAGING_MS = 15 * 60_000;
const RENEWAL_MS = 60_000;
const MOST_PAGED = 10_000;
/** Such a lease stops only pruning: what an admin removes is gone at once. */
const PAGING = "paging";

const addLease = compiled((db, row: Tables["blob_leases"]) => db.insertInto("blob_leases").values(row));

const deleteLease = compiled((db, key: { sha256: string; id: string }) =>
  db.deleteFrom("blob_leases").where((row) => row.and(key)),
);

/** Ends a lease, as part of a transaction if it is given one. */
export type EndLease = (db?: Queries) => Promise<void>;

/** Tells the other processes that share a registry which blobs this one needs, though no version may name them. */
export class Leases {
  /** Marks the leases of this process's readers, whom it knows of without asking. */
  private readonly reader = randomName();

  private readonly renewed = new LRUCache<string, true>({ max: MOST_PAGED, ttl: RENEWAL_MS });

  constructor(private readonly database: Database) {}

  /** It takes its turn with removals: each either ended before this resolves, or sees the lease. */
  async forArrival(sha256: string): Promise<EndLease> {
    return this.database.writeInTurn((db) => this.add(db, sha256, "arrival"), { unsynced: true });
  }

  async forReading(sha256: string): Promise<EndLease> {
    return this.database.writeAside((db) => this.add(db, sha256, this.reader));
  }

  async forPaging(sha256: string): Promise<void> {
    if (this.renewed.has(sha256)) return;
    this.renewed.set(sha256, true);
    const row = { sha256, id: PAGING, holder: PAGING, expires_at: Date.now() + PAGING_MS + RENEWAL_MS };
    await this.database.writeAside((db) =>
      db
        .insertInto("blob_leases")
        .values(row)
        .onConflict((conflict) => conflict.columns(["sha256", "id"]).doUpdateSet(row))
        .execute(),
    );
  }

  /** The contents that someone is reading page by page. */
  paged(db: Queries) {
    return db.selectFrom("blob_leases").select("sha256").where("id", "=", PAGING).where("expires_at", ">", Date.now());
  }

  async isLeased(db: Queries, sha256: string): Promise<boolean> {
    const lease = await db
      .selectFrom("blob_leases")
      .select("id")
      .where("sha256", "=", sha256)
      .where("holder", "not in", [this.reader, PAGING])
      .where("expires_at", ">", Date.now())
      .executeTakeFirst();
    return lease !== undefined;
  }

  async removeExpired(): Promise<void> {
    await this.database.writeAside((db) =>
      db.deleteFrom("blob_leases").where("expires_at", "<=", Date.now()).execute(),
    );
  }

  private async add(db: Queries, sha256: string, holder: string): Promise<EndLease> {
    const key = { sha256, id: randomName() };
    await addLease(db, { ...key, holder, expires_at: Date.now() + LEASE_MS });
    const remove = (db: Queries) => deleteLease(db, key);
    return async (db) => void (await (db ? remove(db) : this.database.writeAside(remove)));
  }
}
