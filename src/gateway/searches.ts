import { giveWay, pacer } from "../model/pace.ts";
import { isWithdrawn, type Resource, type Version } from "../model/resource.ts";
import { settlesWithin } from "../model/settles-within.ts";
import { restingFileOf } from "../registry/sources/resting-files.ts";
import { findMatches, type HitLabels, labelsOf } from "../search/matches.ts";
import type { IndexedVersion, SearchStore } from "../search/store.ts";
import { bestSnippet, type Term, termsOf } from "../search/words.ts";
import type { Gateway } from "./gateway.ts";
import { type IndexerOptions, SearchIndexer } from "./search-indexer.ts";
import { entriesOf, type Subject } from "./search-names.ts";

/** However short the wait for the index, the files that a page's hits are in get this long to become versions. */
const HITS_MS = 2000;
/** Looking at this many resources takes a millisecond or two. */
const COVERED_AT_ONCE = 200;

export interface SearchQuery {
  readonly words: string;
  /** Those that the caller may search. It is asked again after a wait. */
  resources(): Promise<readonly Resource[]>;
  readonly limit: number;
  readonly offset: number;
  /** How long to wait for versions that are not yet indexed. */
  readonly waitMs: number;
}

interface Hit extends HitLabels, ReturnType<typeof bestSnippet> {
  readonly version: Version;
  readonly path: string;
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
      if (isPending || (!file && (await this.gateway.registry.isDue(resource))))
        awaited.set(resource.id, this.indexer.prepare(one));
    }
    if (awaited.size > 0) {
      await settlesWithin(Promise.all(new Set(awaited.values())), waitMs);
      // What ends from now on may be too late for this search.
      for (const [id, work] of awaited) if (!this.indexer.isPreparing(id, work)) awaited.delete(id);
      all = await this.cover(await resources());
      for (const one of all) one.isPending ||= awaited.has(one.resource.id);
    }
    const hitsBy = Math.max(deadline, Date.now() + HITS_MS);
    let page: { total: number; hits: Hit[] } | undefined;
    while (!page) page = await this.page(all, terms, limit, offset, hitsBy);
    return {
      ...page,
      pending: all.filter(({ isPending }) => isPending).length,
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

  private async cover(resources: readonly Resource[]): Promise<Covered[]> {
    const hasFailed = (resource: Resource) => this.indexer.failureOf(resource) !== undefined;
    const all: Covered[] = [];
    while (all.length < resources.length) {
      if (all.length > 0) await giveWay();
      const subjects = resources
        .slice(all.length, all.length + COVERED_AT_ONCE)
        .map((resource) => ({ resource, file: hasFailed(resource) ? undefined : restingFileOf(resource) }));
      for (const [at, entry] of (await entriesOf(this.store, subjects)).entries()) {
        const { resource, file } = subjects[at];
        all.push({ resource, file, entry, isPending: !hasFailed(resource) && !this.indexer.isWhole(entry) });
      }
    }
    return all;
  }

  /**
   * A hit is pinned, so its file must become a version. One that has not by the deadline is left out, and pending.
   * Undefined if a file turned out not to be what had been indexed.
   */
  private async page(all: Covered[], terms: readonly Term[], limit: number, offset: number, deadline: number) {
    const byNumber = new Map<number, Covered>();
    for (const one of all) if (one.entry && !isWithdrawn(one.resource)) byNumber.set(one.entry.number, one);
    const { total, matches } = await findMatches(this.store, terms, [...byNumber.keys()], limit, offset);
    const hits: Hit[] = [];
    for (const match of matches) {
      const one = byNumber.get(match.version) as Covered;
      if (one.file && Date.now() < deadline) await this.takeIn(one, deadline);
      if (one.entry?.number !== match.version) return undefined;
      const version = one.resource.current;
      if (version)
        hits.push({ version, path: match.path, ...bestSnippet(match.text, match.shown, terms), ...labelsOf(match) });
      else one.isPending = true;
    }
    return { total, hits };
  }

  private async takeIn(one: Covered, deadline: number): Promise<void> {
    const { id, access, createdAt } = one.resource;
    if (!(await settlesWithin(this.indexer.takeIn(id, "hits"), deadline - Date.now()))) return;
    const resource = await this.gateway.registry.find(id);
    // The caller's right to it was checked for the resource as it was.
    const isSame = resource?.access === access && resource.createdAt === createdAt;
    Object.assign(one, isSame ? (await this.cover([resource]))[0] : { entry: undefined, isPending: true });
  }
}
