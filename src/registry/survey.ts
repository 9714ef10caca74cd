// Looking over the files that were given ids from their names, so that lists show their titles and their faults although
// nobody has asked for them. No version is stored.
import { accessSync, constants, statSync } from "node:fs";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Findings, SurveyedFile } from "../model/edition.ts";
import { LocusError, systemCodeOf } from "../model/errors.ts";
import { type Limits, limitExceeded } from "../model/limits.ts";
import type { Resource } from "../model/resource.ts";
import type { Database, Queries } from "./database/database.ts";
import { RevisionCache } from "./database/revision-cache.ts";
import { loadResource, loadResources, saveResource } from "./database/rows.ts";
import { faultOf } from "./freshness.ts";
import { unreadable } from "./sources/local-file.ts";
import { realPath, requireAllowed } from "./sources/roots.ts";
import { presentMark } from "./sources/steady-copy.ts";

/** Each write makes every process forget what it has cached, so findings are stored together, in a few milliseconds. */
const BATCH = { files: 100, changes: 25, ms: 1000 };

export interface SurveyOptions {
  readonly state: string;
  readonly limits: Limits;
  look(file: SurveyedFile): Promise<Findings>;
  /** Told of each file that cannot be read, once for each state that it is in. */
  onFailing(resource: Resource): void;
  /** Awaited before each file, with the share that is done. */
  pause(fraction: number): Promise<void>;
}

interface Outcome {
  readonly resource: Resource;
  /** The same with what was found. Left out if nothing was new. */
  readonly found?: Resource;
}

const failureOf = (error: unknown): Findings => ({ failure: faultOf(error) });

function withFindings(resource: Resource, { title, failure }: Findings): Resource {
  if (resource.current) return { ...resource, title: resource.title ?? title };
  const locked = failure?.code === "password-required" ? failure.detail : undefined;
  const fault = failure && !locked ? { ...failure, since: resource.fault?.since ?? Date.now() } : undefined;
  return { ...resource, title, locked, fault, mark: undefined };
}

function outcomeOf(resource: Resource, findings: Findings | undefined): Outcome {
  const found = findings && withFindings(resource, findings);
  return { resource, found: isDeepStrictEqual(found, resource) ? undefined : found };
}

/** Gives the resources as they then are. Findings are dropped if a resource has been read or changed meanwhile. */
async function store(db: Queries, outcomes: readonly Outcome[]): Promise<Resource[]> {
  const stored = await loadResources(
    db,
    outcomes.map(({ resource }) => resource.id),
  );
  if (stored.size === 0) return [];
  await db
    .insertInto("surveyed_files")
    .values([...stored.keys()].map((resource) => ({ resource })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  for (const { resource, found } of outcomes) {
    if (!found || !isDeepStrictEqual(stored.get(resource.id), resource)) continue;
    await saveResource(db, found);
    stored.set(found.id, found);
  }
  return outcomes.flatMap(({ resource }) => stored.get(resource.id) ?? []);
}

export class Survey {
  /** The mark that each file had when this process last looked at it. */
  private readonly marks = new Map<string, string>();

  private readonly due: RevisionCache<{ id: string; path: string }[]>;

  constructor(
    private readonly database: Database,
    private readonly options: SurveyOptions,
  ) {
    this.due = new RevisionCache(database);
  }

  /** Looks at the files that nobody has looked at, and again at failing ones that have changed. `ids` narrows that. */
  async run(ids?: ReadonlySet<string>): Promise<void> {
    const due = (await this.due.get("", () => this.candidates())).filter(({ id }) => ids?.has(id) ?? true);
    let outcomes: Outcome[] = [];
    let storedAt = performance.now();
    for (const [at, { id, path }] of due.entries()) {
      const mark = presentMark(path);
      if (this.marks.get(id) === mark) continue;
      await this.options.pause(at / due.length);
      this.marks.set(id, mark);
      const resource = await loadResource(this.database.read, id);
      if (resource) outcomes.push(outcomeOf(resource, await this.lookAt(resource, mark)));
      const isFull = outcomes.length >= BATCH.files || outcomes.filter(({ found }) => found).length >= BATCH.changes;
      if (!isFull && performance.now() - storedAt < BATCH.ms) continue;
      await this.storeAll(outcomes);
      outcomes = [];
      storedAt = performance.now();
    }
    await this.storeAll(outcomes);
  }

  private candidates() {
    return this.database.read
      .selectFrom("named_files")
      .innerJoin("resources", "resources.id", "named_files.id")
      .leftJoin("surveyed_files", "surveyed_files.resource", "resources.id")
      .select(["named_files.id", "named_files.path"])
      .where((row) =>
        row.or([row("resource", "is", null), row("fault", "is not", null), row("locked", "is not", null)]),
      )
      .orderBy("named_files.path")
      .execute();
  }

  private async lookAt(resource: Resource, mark: string): Promise<Findings | undefined> {
    const { source, format, settings, current, fault } = resource;
    const { state, limits, look } = this.options;
    // What came of reading this very content stands.
    const isJudged = fault !== undefined && (current !== undefined || resource.mark === mark);
    if (source.kind !== "path" || source.glob || isJudged) return undefined;
    const { path, root } = source;
    try {
      requireAllowed(realPath(path), root, state);
      accessSync(path, constants.R_OK);
      const stats = statSync(path);
      if (!stats.isFile()) return undefined;
      if (stats.size > limits.fileBytes) throw limitExceeded(limits, "fileBytes", "the file");
      // A look that runs out of time or memory says nothing of the file, since reading it is allowed more.
      return await look({ path, size: stats.size, filename: basename(path), format, settings }).catch(() => undefined);
    } catch (error) {
      if (error instanceof LocusError) return failureOf(error);
      const code = systemCodeOf(error);
      // Another replica may have the file.
      return code === "ENOENT" ? undefined : failureOf(unreadable(code));
    }
  }

  private async storeAll(outcomes: readonly Outcome[]): Promise<void> {
    if (outcomes.length === 0) return;
    const stored = await this.database.write((db) => store(db, outcomes));
    for (const resource of stored) if (resource.fault || resource.locked) this.options.onFailing(resource);
  }
}
