import type { Kysely } from "kysely";
import { LocusError } from "../../model/errors.ts";
import { compiled } from "./compiled.ts";
import { MIGRATIONS, type Migration } from "./migrations/list.ts";
import type { Tables } from "./schema.ts";

export type Queries = Kysely<Tables>;

/** What differs between SQLite and PostgreSQL. */
export interface Connection {
  readonly db: Queries;
  /** The stored format, or 0 where there is no state yet. It changes nothing. */
  format(): Promise<number>;
  /** Creates the table `state` with its one row, all zeros, unless it exists. Others may be doing the same. */
  prepare(): Promise<void>;
  /** The revision as of some moment after the call. It is asked on every request, so it must be quick. */
  revision(): Promise<number>;
  /** Runs `work` on the tables as they are at one moment. */
  snapshot<Result>(work: (db: Queries) => Promise<Result>): Promise<Result>;
  /** Every write goes through this. */
  transaction<Result>(work: (db: Queries) => Promise<Result>, options: WriteOptions): Promise<Result>;
  /** Where reads may see a write while it is being synced, the end of that. */
  synced?(): Promise<void> | undefined;
  /** What is wrong with the database's own files, where it can tell. */
  damage?(): string | undefined;
  close(): Promise<void>;
}

export interface WriteOptions {
  /** A power cut may undo it, until another write follows. */
  readonly unsynced?: boolean;
}

const raiseRevision = compiled((db, { by }: { by: number }) =>
  db.updateTable("state").set((row) => ({ revision: row("revision", "+", by) })),
);

function refuseNewer(format: number, known: number): void {
  if (format <= known) return;
  throw new LocusError(
    "conflict",
    `the state has format ${format} and this release reads up to ${known}; it is untouched, so run a newer Locus on it`,
  );
}

/** The metadata store, which several processes may share. */
export class Database {
  private closing?: Promise<void>;

  private constructor(private readonly connection: Connection) {}

  /** Brings the state to this release's format, in one transaction. */
  static async open(connection: Connection, migrations: readonly Migration[] = MIGRATIONS): Promise<Database> {
    const database = new Database(connection);
    try {
      const found = await connection.format();
      refuseNewer(found, migrations.length);
      await connection.prepare();
      if (found === migrations.length) return database;
      await database.write(async (db) => {
        const { format } = await db.selectFrom("state").select("format").executeTakeFirstOrThrow();
        refuseNewer(format, migrations.length);
        for (const migrate of migrations.slice(format)) await migrate(db);
        await db.updateTable("state").set({ format: migrations.length }).execute();
      });
      return database;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  get read(): Queries {
    return this.connection.db;
  }

  revision(): Promise<number> {
    return this.connection.revision();
  }

  snapshot<Result>(work: (db: Queries) => Promise<Result>): Promise<Result> {
    return this.connection.snapshot(work);
  }

  damage(): string | undefined {
    return this.connection.damage?.();
  }

  /** Raising the revision first makes writers take turns, and tells every process that what it remembers is old. */
  write<Result>(work: (db: Queries) => Promise<Result>, options?: WriteOptions): Promise<Result> {
    return this.raising(1, work, options);
  }

  /** Takes its turn among the writers, but leaves the revision alone, for a change that outdates nothing. */
  writeInTurn<Result>(work: (db: Queries) => Promise<Result>, options?: WriteOptions): Promise<Result> {
    return this.raising(0, work, options);
  }

  /** A change to tables of which nothing is remembered, such as a run's progress, leaves the revision alone. */
  writeAside<Result>(work: (db: Queries) => Promise<Result>): Promise<Result> {
    return this.connection.transaction(work, {});
  }

  /** For a promise that rests on what was read, and not on a write of its own. */
  async synced(): Promise<void> {
    await this.connection.synced?.();
  }

  close(): Promise<void> {
    this.closing ??= this.connection.close();
    return this.closing;
  }

  private raising<Result>(by: number, work: (db: Queries) => Promise<Result>, options: WriteOptions = {}) {
    return this.connection.transaction((db) => raiseRevision(db, { by }).then(() => work(db)), options);
  }
}
