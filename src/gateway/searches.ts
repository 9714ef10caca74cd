import { pacer } from "../model/pace.ts";
import { isWithdrawn, type Resource } from "../model/resource.ts";
import { settlesWithin } from "../model/settles-within.ts";
import { restingFileOf } from "../registry/sources/resting-files.ts";
import { findMatches, labelsOf } from "../search/matches.ts";
import type { IndexedVersion, SearchStore } from "../search/store.ts";
import { bestSnippet, type Term, termsOf } from "../search/words.ts";
import type { Gateway } from "./gateway.ts";
import { type IndexerOptions, SearchIndexer, type Subject } from "./search-indexer.ts";
import { IndexedNames } from "./search-names.ts";

/** However short the wait for the index, the files that a page's hits are in get this long to become versions. */
const HITS_MS = 2000;

export interface SearchQuery {
  readonly words: string;
  /** Those that the caller may search. It is asked again after a wait. */
  resources(): Promise<readonly Resource[]>;
  readonly limit: number;
  readonly offset: number;
  /** How long to wait for versions that are not yet indexed. */
  readonly waitMs: number;
}

/** A resource, and what the index holds of it. */
interface Covered extends Subject {
  readonly entry?: IndexedVersion;
  /** Its text is missing or may be out of date, and is still to be expected. */
  isPending: boolean;
}

/** Searches current versions. Each is indexed when a search first covers it, so that reading never pays for it. */
export class Searches {
  private readonly indexer: SearchIndexer;

  constructor(
    private readonly gateway: Gateway,
    private readonly store: SearchStore,
    options: IndexerOptions,
  ) {
    this.indexer = new SearchIndexer(gateway, store, options);
  }

  async find({ words, limit, offset, waitMs, resources }: SearchQuery) {
    const terms = termsOf(words);
    const deadline = Date.now() + waitMs;
    let all = await this.cover(await resources());
    const awaited = new Map<string, Promise<unknown>>();
    for await (const one of pacer()(all)) {
      const { resource, file, isPending } = one;
      if (!isPending && (file || !(await this.gateway.registry.isDue(resource)))) continue;
      const prepared = this.indexer.prepare(one).then(() => awaited.delete(resource.id));
      awaited.set(resource.id, prepared);
    }
    if (awaited.size > 0) {
      await settlesWithin(Promise.all(awaited.values()), waitMs);
      // What is indexed from now on may be too late to be searched.
      const late = new Set(awaited.keys());
      all = await this.cover(await resources());
      for (const one of all) one.isPending ||= late.has(one.resource.id);
    }
    const { total, hits } = await this.page(all, terms, limit, offset, Math.max(deadline, Date.now() + HITS_MS));
    return {
      total,
      pending: all.filter(({ isPending }) => isPending).length,
      hits,
      gaps: all.flatMap(({ resource, entry }) => {
        const detail = entry?.gap ?? this.indexer.failureOf(resource);
        return detail ? [{ id: resource.id, detail }] : [];
      }),
    };
  }

  /** Whether there may be something to sweep although the registry has not changed. */
  get isUnswept(): boolean {
    return this.indexer.hasAddedFiles;
  }

  /** Removes the text of versions that are no longer current, and of files that have changed. */
  async sweep(): Promise<void> {
    this.indexer.hasAddedFiles = false;
    // In this order, a version that comes into service meanwhile is not taken for an old one.
    const indexed = await this.store.versions();
    const all = await this.cover(await this.gateway.registry.listAll({ role: "admin" }));
    const wanted = new Set(all.map(({ entry }) => entry?.number));
    for (const { number } of indexed) if (!wanted.has(number)) await this.store.remove(number);
  }

  async close(): Promise<void> {
    await this.indexer.close();
    await this.store.close();
  }

  private async cover(resources: readonly Resource[], id?: string): Promise<Covered[]> {
    const indexed = new IndexedNames(await this.store.versions(id));
    const all: Covered[] = [];
    for await (const resource of pacer()(resources)) {
      const hasFailed = this.indexer.failureOf(resource) !== undefined;
      const file = hasFailed ? undefined : restingFileOf(resource);
      const entry = file ? indexed.ofFile(resource, file.mark) : await indexed.ofCurrent(resource);
      all.push({ resource, file, entry, isPending: !hasFailed && !this.indexer.isWhole(entry) });
    }
    return all;
  }

  /** A hit is pinned, so its file must have a version. `all` is brought up to date with those that this makes. */
  private async page(all: Covered[], terms: readonly Term[], limit: number, offset: number, deadline: number) {
    for (let isLate = false; ; ) {
      const places = new Map<number, number>();
      for (const [at, { resource, entry }] of all.entries())
        if (entry && !isWithdrawn(resource)) places.set(entry.number, at);
      const { total, matches } = await findMatches(this.store, terms, [...places.keys()], limit, offset);
      const found = matches.map((match) => ({ match, at: places.get(match.version) as number }));
      const unpinned = [...new Set(found.map(({ at }) => at))].filter((at) => all[at].file);
      if (unpinned.length > 0 && !isLate) {
        const taking = unpinned.map((at) => this.indexer.takeIn(all[at].resource.id, "hits"));
        isLate = !(await settlesWithin(Promise.all(taking), deadline - Date.now()));
        for (const at of unpinned) all[at] = await this.coverAgain(all[at].resource);
        isLate ||= Date.now() > deadline;
        // Where a file was not what had been indexed, the page is another.
        if (found.some(({ match, at }) => all[at].entry?.number !== match.version || (all[at].file && !isLate)))
          continue;
      }
      const hits = found.flatMap(({ match, at }) => {
        const version = all[at].resource.current;
        if (!version) all[at].isPending = true;
        const shown = version && bestSnippet(match.text, match.shown, terms);
        return version && shown ? [{ version, path: match.path, ...shown, ...labelsOf(match) }] : [];
      });
      return { total, hits };
    }
  }

  /** One that has been removed, or may no longer be read by the same callers, is left out. */
  private async coverAgain(before: Resource): Promise<Covered> {
    const resource = await this.gateway.registry.find(before.id);
    const isSame = resource?.access === before.access && resource.createdAt === before.createdAt;
    return isSame ? (await this.cover([resource], resource.id))[0] : { resource: before, isPending: false };
  }
}
