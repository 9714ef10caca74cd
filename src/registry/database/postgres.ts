import pg from "pg";
import { Kysely, PostgresDialect, type PostgresPool } from "#kysely";
import { LocusError, messageOf } from "../../model/errors.ts";
import { batched } from "./batched.ts";
import type { Connection } from "./database.ts";
import type { Tables } from "./schema.ts";

const MOST_CONNECTIONS = 8;
const CONNECT_MS = 5000;
const REVISION_MS = 5000;
const STATEMENT_MS = 60_000;
/** A replica whose machine vanishes in the middle of a write holds up the others for no longer than this. */
const SILENT_WRITER_MS = 45_000;
/** Any number will do, so long as every replica takes the same. */
const PREPARE_LOCK = 0x6c6f6375;

/** SQLSTATE classes: connection, rollback, resources, lock not available, and operator intervention. */
const PASSING = /^(08|40|53|55P03|57|25P03|25006)/;
const DISK_FULL = "53100";
/** No right to create in the schema, or no schema that the user may use. */
const CANNOT_CREATE = ["42501", "3F000"];

/** The driver's own words name the host, so they are kept for the operator alone. */
function unavailable(cause: unknown): LocusError {
  return Object.assign(new LocusError("busy", "the database is not available; try again shortly"), { cause });
}

function explained(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return unavailable(error);
  if (error.code === DISK_FULL)
    return new LocusError("storage-full", "the database's disk is full; nothing was changed");
  return PASSING.test(error.code ?? "") ? unavailable(error) : error;
}

/** PostgreSQL's text cannot hold a NUL. */
const storable = (value: unknown) => (typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value);

/**
 * PgBouncer refuses a setting that is sent on connecting, and would pass one for the session on to other clients.
 * So it is made for each transaction, in the same round trip as its start.
 */
const timed = (text: string) =>
  /^(begin|start transaction)\b/.test(text)
    ? `${text}; set local idle_in_transaction_session_timeout = ${SILENT_WRITER_MS}`
    : text;

function poolOf(url: string, max: number, timeoutMs: number): PostgresPool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "locus",
    max,
    types,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: timeoutMs,
  });
  // A broken connection fails its next query, and the pool then makes another.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect().catch((error) => Promise.reject(unavailable(error)));
      let broken: unknown;
      const query = async (text: string, values: readonly unknown[]) => {
        if (broken) throw broken;
        return client.query(timed(text), values.map(storable)).catch((error) => {
          if (!(error instanceof pg.DatabaseError)) broken = explained(error);
          throw explained(error);
        });
      };
      return { query: query as never, release: () => client.release(broken !== undefined) };
    },
  };
}

async function ask(pool: PostgresPool, text: string): Promise<Record<string, unknown> | undefined> {
  const client = await pool.connect();
  const { rows } = await client.query<Record<string, unknown>>(text, []).finally(() => client.release());
  return rows?.[0];
}

export function postgresConnection(url: string): Connection {
  const pool = poolOf(url, MOST_CONNECTIONS, STATEMENT_MS);
  // On a connection of its own, the revision never waits behind writers.
  const watcher = poolOf(url, 1, REVISION_MS);
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    db,
    async format() {
      try {
        if (!(await ask(pool, "select to_regclass('state') as found"))?.found) return 0;
        return Number((await ask(pool, "select format from state"))?.format);
      } catch (error) {
        const cause = messageOf(Object(error).cause ?? error) || Object(error).cause?.code;
        throw new LocusError("busy", `the database of --database-url cannot be used: ${cause}`);
      }
    },
    async prepare() {
      if ((await this.format()) > 0) return;
      // Statements that are sent together make one transaction.
      await ask(
        pool,
        `select pg_advisory_xact_lock(${PREPARE_LOCK});
        create table if not exists state (format integer not null, revision bigint not null);
        insert into state select 0, 0 where not exists (select 1 from state)`,
      ).catch((error) => {
        if (!CANNOT_CREATE.includes(error.code)) throw error;
        const remedy = "grant its user CREATE on a schema, such as public";
        throw new LocusError("bad-setting", `no tables can be made in --database-url (${error.message}); ${remedy}`);
      });
    },
    revision: batched(async () => Number((await ask(watcher, "select revision from state"))?.revision)),
    transaction: (work) => db.transaction().execute(work),
    snapshot: (work) => db.transaction().setIsolationLevel("repeatable read").execute(work),
    async close() {
      await Promise.all([watcher.end(), pool.end()]);
    },
  };
}
