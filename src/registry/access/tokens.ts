import { hash, randomBytes } from "node:crypto";
import { LocusError } from "../../model/errors.ts";
import type { Grant } from "../../model/resource.ts";
import type { Database, Queries } from "../database/database.ts";
import { RevisionCache } from "../database/revision-cache.ts";
import { randomName } from "../database/rows.ts";
import type { Tables } from "../database/schema.ts";
import { Queues } from "../segment-sets.ts";

export interface Token extends Grant {
  readonly id: string;
  readonly label: string;
  readonly createdAt: number;
  readonly expiresAt?: number;
}

export const newSecret = (): string => `locus_${randomBytes(32).toString("base64url")}`;

/** A secret is 256 random bits, so a slow hash would add nothing. */
export const hashOf = (secret: string): string => hash("sha256", secret);

const tokenFrom = (row: Tables["tokens"]): Token => ({
  id: row.id,
  role: row.role as Grant["role"],
  resources: row.resources === null ? undefined : JSON.parse(row.resources),
  queue: row.queue ?? undefined,
  label: row.label,
  createdAt: row.created_at,
  expiresAt: row.expires_at ?? undefined,
});

/** Takes an id from those of the limited tokens whose own ids `applies` to. One that is left with none covers nothing. */
export async function takeFromTokens(db: Queries, id: string, applies: (token: string) => boolean): Promise<void> {
  const likely = await db.selectFrom("tokens").selectAll().where("resources", "like", `%"${id}"%`).execute();
  for (const token of likely.map(tokenFrom)) {
    if (!applies(token.id)) continue;
    const resources = JSON.stringify(token.resources?.filter((covered) => covered !== id) ?? []);
    await db.updateTable("tokens").set({ resources }).where("id", "=", token.id).execute();
  }
}

/** The stored tokens. A secret is shown once, when it is made. */
export class Tokens {
  private readonly cache: RevisionCache<Token | undefined>;

  constructor(private readonly database: Database) {
    this.cache = new RevisionCache(database);
  }

  async create(body: unknown): Promise<Token & { secret: string; warnings: string[] }> {
    const { parsed, tokenSchema } = await import("../registration.ts");
    const { role, queue, resources, label, expiresIn } = parsed(tokenSchema, body);
    if ((role === "annotate") !== (queue !== undefined) || (queue && resources))
      throw new LocusError(
        "bad-request",
        "an annotate token takes a queue and no resources, and no other token takes a queue",
      );
    if (queue) await new Queues(this.database).require(queue);
    const secret = newSecret();
    const now = Date.now();
    const row = {
      ...{ id: randomName(), hash: hashOf(secret), role, label, created_at: now },
      queue: queue ?? null,
      resources: resources || queue ? JSON.stringify(resources ?? []) : null,
      expires_at: expiresIn ? now + expiresIn * 1000 : null,
    };
    await this.database.write(async (db) => {
      await db.insertInto("tokens").values(row).execute();
      if (queue) await db.insertInto("annotators").values({ token: row.id, queue, label, created_at: now }).execute();
    });
    return { ...tokenFrom(row), secret, warnings: resources ? await this.warningsAbout(resources) : [] };
  }

  /** A token may be made ahead of its file, but more often the id is mistyped. */
  private async warningsAbout(ids: readonly string[]): Promise<string[]> {
    const present = await this.database.read.selectFrom("resources").select("id").where("id", "in", ids).execute();
    const missing = new Set(ids);
    for (const { id } of present) missing.delete(id);
    return [...missing].map((id) => `there is no resource '${id}'; the token will cover the next one with that id`);
  }

  async list(): Promise<Token[]> {
    return (await this.database.read.selectFrom("tokens").selectAll().orderBy("created_at").execute()).map(tokenFrom);
  }

  async revoke(id: string): Promise<void> {
    const { numDeletedRows } = await this.database.write((db) =>
      db.deleteFrom("tokens").where("id", "=", id).executeTakeFirstOrThrow(),
    );
    if (numDeletedRows === 0n) throw new LocusError("not-found", `no token has the id '${id}'`);
  }

  /** Undefined for a token that is unknown, revoked or expired. */
  withHash(hash: string): Promise<Token | undefined> {
    return this.valid("hash", hash);
  }

  /** The same by its id. */
  withId(id: string): Promise<Token | undefined> {
    return this.valid("id", id);
  }

  private async valid(column: "hash" | "id", value: string): Promise<Token | undefined> {
    const token = await this.cache.get(`${column} ${value}`, async () => {
      const row = await this.database.read
        .selectFrom("tokens")
        .selectAll()
        .where(column, "=", value)
        .executeTakeFirst();
      return row && tokenFrom(row);
    });
    return token && (token.expiresAt ?? Infinity) > Date.now() ? token : undefined;
  }
}
