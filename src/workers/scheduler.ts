import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import { DerivedBudget } from "../cache/derived-budget.ts";
import { DamagedIndex } from "../cache/index-file.ts";
import { fileSource } from "../cache/open-files.ts";
import type { SharedIndexes } from "../cache/shared-indexes.ts";
import { findDerivation } from "../engine/derivations.ts";
import { DocumentCache, type DocumentCacheOptions } from "../engine/documents/document-cache.ts";
import { type DocumentRef, fileRef, keyPrefixOf } from "../engine/documents/document-ref.ts";
import { SHORT_BUILD_BYTES } from "../engine/documents/short-build.ts";
import { mayBeDoubted } from "../engine/editions/doubts.ts";
import { isGzip } from "../formats/containers/gzip.ts";
import { formatOfName, isContainer, TELLING_BYTES } from "../formats/detect.ts";
import { FORMATS, formatNamed } from "../formats/list.ts";
import { mayHaveTitle } from "../formats/titles/titles.ts";
import { pacer } from "../model/pace.ts";
import type { Inspector } from "../registry/intake.ts";
import type { TaskOptions } from "./child.ts";
import { indexEarly } from "./early-index.ts";
import { laneOf } from "./lanes.ts";
import { busy } from "./places.ts";
import { type Runner, WorkerPool } from "./pool.ts";
import { Spools } from "./spool.ts";
import type { Given, TaskName, Yielded } from "./tasks.ts";
import { runTask } from "./tasks.ts";
import { checkTerms } from "./terms.ts";

/** Each answer that is being worked out or streamed keeps up to a megabyte or so. Long ones always leave room for these. */
const SHORT_ANSWERS = 128;
const MOST_GROWN_FILES = 1000;

export interface SchedulerOptions extends DocumentCacheOptions {
  /** False runs every task in this process, with no limit on its time or memory. */
  readonly workers: boolean;
  /** How many cores this process may keep busy. */
  readonly cores?: number;
  /** The most disk space for what is derived for queries. */
  readonly diskBudget: number;
  readonly shared?: SharedIndexes;
  /** Told how far a build has come, and with 1 when it ends. */
  readonly onProgress?: (key: string, fraction: number) => void;
}

const isSmall = ({ size, origin }: DocumentRef) =>
  size <= SHORT_BUILD_BYTES && "path" in origin && !isGzip(fileSource(origin.path, size));

/** Such a file need not wait for a worker, which may be busy with another for minutes. */
const hasGrownLittle = ({ size, earlier, origin }: DocumentRef) =>
  earlier !== undefined &&
  size - earlier.size <= SHORT_BUILD_BYTES &&
  "path" in origin &&
  !isGzip(fileSource(origin.path, size));

export async function only<Item>(items: AsyncIterable<Item>): Promise<Item> {
  const all = [];
  for await (const item of items) all.push(item);
  return all[0];
}

/** Runs each task in this process if it is bounded, and otherwise in a pool. */
export class Scheduler implements Inspector {
  readonly formats = FORMATS.map(({ name }) => name);
  readonly documents: DocumentCache;
  private readonly here: Runner;
  readonly pools?: { readonly index: WorkerPool; readonly query: WorkerPool };
  /** How far each running build has come, by document and part. */
  readonly builds = new Map<
    string,
    { key: string; fraction: number; done: Promise<void>; part: string; stop: AbortController }
  >();
  readonly parts = { built: 0, fetched: 0 };
  /** How many tasks are reading the documents of each blob. */
  private readonly readers = new Map<string, number>();
  private reading = 0;
  /** Of files that grow, by their first piece. */
  private readonly grownFormats = new LRUCache<string, string>({ max: MOST_GROWN_FILES });
  private readonly backgroundPool?: WorkerPool;
  readonly spools: Spools;
  private readonly derivedBudget: DerivedBudget;

  constructor(private readonly options: SchedulerOptions) {
    const { indexes, limits, documentBytes, workers } = options;
    const builder = (ref: DocumentRef, part: string) => this.build(ref, part);
    const documents = new DocumentCache(options, findDerivation, builder);
    this.documents = documents;
    this.spools = new Spools(limits);
    this.derivedBudget = new DerivedBudget(documents.folder, options.diskBudget, (key) => documents.forget(key));
    this.here = {
      run: (name, given, { signal } = {}) =>
        runTask({ documents, pace: pacer(() => signal?.throwIfAborted()) }, name, given),
    };
    if (!workers) return;
    const size = Math.min(8, Math.max(2, Math.ceil(options.cores ?? availableParallelism())));
    const pool = (role: "index" | "query") => new WorkerPool(size, { indexes, limits, documentBytes, role }, builder);
    this.pools = { index: pool("index"), query: pool("query") };
    this.backgroundPool = pool("query");
  }

  run<Name extends TaskName>(name: Name, given: Given<Name>, options?: TaskOptions): AsyncGenerator<Yielded<Name>> {
    if (typeof given === "object" && "request" in given && "options" in given.request)
      checkTerms(given.request.options, this.options.limits);
    const lane = laneOf(name, given);
    if (lane === "here" || !this.pools || !this.backgroundPool) return this.here.run(name, given, options);
    if (lane === "index") return this.spools.through(this.pools.index.run(name, given, options));
    if (lane === "background") return this.spools.through(this.backgroundPool.run(name, given, options));
    return this.spools.through(this.pools.query.run(name, given, { ...options, queue: lane }));
  }

  /** Whether a small read would be refused, or wait for long. */
  get isOverloaded(): boolean {
    return this.isFull || this.pools?.query.isOverloaded === true;
  }

  private get isFull(): boolean {
    return this.reading >= this.options.limits.longAnswers + SHORT_ANSWERS;
  }

  mayGrow: Inspector["mayGrow"] = (filename, format) =>
    (format === undefined ? formatOfName(filename) : formatNamed(format))?.appendable === true;

  /** Where indexes are shared, another replica may have built them already. */
  begin: Inspector["begin"] = (file) => (this.pools && !this.options.shared ? indexEarly(this, file) : undefined);

  detect: Inspector["detect"] = async ({ path, size, filename, format }) => {
    const given = { path, size, filename, format };
    if (isContainer(fileSource(path, size))) return only((this.pools?.index ?? this.here).run("detect", given));
    if (typeof path === "string" || path[0].size < TELLING_BYTES) return only(this.here.run("detect", given));
    const key = JSON.stringify([path[0].path, filename, format]);
    const found = this.grownFormats.get(key) ?? (await only(this.here.run("detect", given)));
    this.grownFormats.set(key, found);
    return found;
  };

  verify: Inspector["verify"] = async (candidate) => {
    await this.mending(() => this.documents.open(fileRef(candidate, candidate.path)));
  };

  checkColumns: Inspector["checkColumns"] = async (edition, setting) => {
    await this.mending(() => only(this.run("checkColumns", { ref: fileRef(edition, edition.path), setting })));
  };

  title: Inspector["title"] = async (edition) =>
    mayHaveTitle(edition.format) ? (await only(this.run("title", edition))).title : undefined;

  doubt: Inspector["doubt"] = async (edition, expectation) => {
    if (!(await mayBeDoubted(edition, expectation, this.options.limits))) return undefined;
    return (await this.mending(() => only(this.run("doubt", { edition, expectation })))).doubt;
  };

  /** Runs `work` again if it meets a damaged index, which is then built anew. */
  async mending<Result>(work: () => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof DamagedIndex)) throw error;
        this.documents.forget("");
        // Each part of an index is found out in its turn.
        if (attempt > 20) throw error;
      }
    }
  }

  /**
   * Counts a task as reading a blob until it ends or its client leaves. What is being derived for queries stops when
   * the last client leaves; a file's own index is finished, since every later request needs it.
   */
  attend(sha256: string, signal?: AbortSignal): () => void {
    if (this.isFull) throw busy();
    const prefix = keyPrefixOf(sha256);
    this.reading++;
    this.readers.set(prefix, (this.readers.get(prefix) ?? 0) + 1);
    let present = true;
    const leave = () => {
      if (!present) return;
      present = false;
      signal?.removeEventListener("abort", leave);
      this.reading--;
      const left = (this.readers.get(prefix) ?? 1) - 1;
      if (left > 0) return void this.readers.set(prefix, left);
      this.readers.delete(prefix);
      if (signal?.aborted) this.stopBuilds(prefix, "@");
    };
    signal?.addEventListener("abort", leave);
    return leave;
  }

  /** Stops the builds whose document's key and whose part start so. */
  stopBuilds(keyPrefix: string, partPrefix = ""): void {
    for (const { key, part, stop } of this.builds.values())
      if (key.startsWith(keyPrefix) && part.startsWith(partPrefix)) stop.abort(busy());
  }

  close(): void {
    this.pools?.index.close();
    this.pools?.query.close();
    this.backgroundPool?.close();
  }

  /** Everyone who needs a part shares one build of it. */
  private build(ref: DocumentRef, part: string): Promise<void> {
    const name = `${ref.key} ${part}`;
    const running = this.builds.get(name);
    if (running) return running.done;
    const state = {
      key: ref.key,
      fraction: 0,
      done: Promise.resolve(),
      part,
      stop: new AbortController(),
    };
    const onProgress = (fraction: number) => {
      state.fraction = fraction;
      this.options.onProgress?.(ref.key, fraction);
    };
    const isLinear = formatNamed(ref.format).linear && !part.startsWith("@");
    const small = isLinear && isSmall(ref);
    if (!this.pools) this.documents.onProgress = onProgress;
    const runner = small ? this.here : (this.pools?.index ?? this.here);
    const shared = small ? undefined : this.options.shared;
    const obtain = async () => {
      const path = await this.documents.pathOf(ref, part);
      if (await shared?.fetch(path)) return void this.parts.fetched++;
      const isExtended = isLinear && !small && hasGrownLittle(ref) && (await this.documents.extend(ref, part));
      const options = { onProgress, signal: state.stop.signal };
      const derivedBytes = isExtended ? 0 : await only(runner.run("build", { ref, part }, options));
      this.parts.built++;
      shared?.publish(path);
      await this.derivedBudget.charge(derivedBytes);
    };
    state.done = obtain().finally(() => {
      this.builds.delete(name);
      onProgress(1);
    });
    this.builds.set(name, state);
    return state.done;
  }
}
