import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { entriesOf, markOf } from "../cache/journal.ts";
import { findDerivation } from "../engine/derivations.ts";
import { isLasting } from "../engine/documents/document-cache.ts";
import { type DocumentRef, fileRef, type OlderPart, withOlderParts } from "../engine/documents/document-ref.ts";
import type { UsedPart } from "../engine/documents/kept-parts.ts";
import { formatNamed } from "../formats/list.ts";
import { LocusError } from "../model/errors.ts";
import { ENCODING_PART, type KeptPart, nameOfPart, type Rules } from "../model/kept-part.ts";
import { KeyedMutex } from "../model/keyed-mutex.ts";
import type { Version } from "../model/resource.ts";
import { addKeptParts, keptNames, keptParts, keptRules } from "../registry/kept-parts.ts";
import type { Registry, VersionKeeper } from "../registry/registry.ts";
import { only, type Scheduler } from "../workers/scheduler.ts";
import { type FoundPart, withStored } from "./part-storage.ts";

/** Keeping waits this long, so that no answer waits for it and one write serves a burst of them. */
const GATHER_MS = 100;
/** After this long a request is answered from the version as it is, and the review goes on behind it. */
const PATIENCE_MS = 5000;
const RETRY_MS = 60_000;
/** Less than the time for which this machine's copy of a shared blob is safe from pruning. */
const PATHS_MS = 5 * 60_000;
const MOST_VERSIONS = 10_000;

const nameOf = ({ resource, id }: Version) => `${resource}@${id}`;
const documentOf = (version: Version) => fileRef(version, "").key;

/** Negative for older rules than today's, and positive for those of a later release on another replica. */
async function ageOf(rules: Rules): Promise<number> {
  const { revision } = (await formatNamed(rules.format).load()).reader;
  const derivationRevision = rules.derivation ? (await findDerivation(rules.derivation)).revision : 0;
  return rules.revision - revision || rules.derivationRevision - derivationRevision;
}

async function those<Item extends Rules>(items: readonly Item[], isWanted: (age: number) => boolean) {
  const ages = await Promise.all(items.map(ageOf));
  return items.filter((_, i) => isWanted(ages[i]));
}

/**
 * Keeps with each version the structure that was inferred for its answers. While the rules that inferred it are today's,
 * it is never read, since the indexes say the same. Once they have changed, it takes the place of the indexes' builds.
 */
export class StructureKeeper implements VersionKeeper {
  /** Making one takes a hash and a query. */
  private readonly refs = new WeakMap<Version, { ref: DocumentRef; until: number }>();
  /** Those that a review has just found to have no older parts. */
  private readonly withoutOlder = new WeakSet<Version>();
  /** How far each version's journal has been kept. */
  private readonly marks = new LRUCache<string, string>({ max: MOST_VERSIONS });
  private readonly reviews = new LRUCache<string, Promise<boolean>>({ max: MOST_VERSIONS });
  private readonly reviewed = new LRUCache<string, true>({ max: MOST_VERSIONS });
  private readonly due = new Map<string, Version>();
  private readonly turns = new KeyedMutex();
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly registry: Registry,
    private readonly scheduler: Scheduler,
    private readonly onError: (error: unknown) => void,
  ) {}

  async refOf(version: Version): Promise<DocumentRef> {
    const path = await this.registry.blobs.locate(version);
    const known = this.refs.get(version);
    if (known && known.until > Date.now()) return known.ref;
    const older = this.withoutOlder.has(version) ? [] : await this.olderParts(version);
    const ref = await this.withParts(fileRef(version, path), older);
    this.refs.set(version, { ref, until: ref.olderParts ? Date.now() + PATHS_MS : Infinity });
    return ref;
  }

  /** Soon keeps whatever has been inferred for a version so far. */
  keep(version: Version): void {
    if (this.closed) return;
    this.due.set(nameOf(version), version);
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS).unref();
  }

  /** Resolves once all that was due has been kept. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const [name, version] of this.due) {
      const ref = this.refs.get(version)?.ref;
      if (!ref || this.marks.get(name) !== this.markOf(ref))
        this.turns.run(name, () => this.keepNow(version)).catch(this.onError);
    }
    this.due.clear();
    return this.turns.idle();
  }

  review(version: Version, wait: boolean): false | Promise<boolean> {
    const name = nameOf(version);
    if (this.reviewed.has(name)) return false;
    const running = this.reviews.get(name);
    if (running) return running;
    const whole = this.reviewOnce(version);
    // Only the first requests wait, so that a long review does not slow them all.
    const review = wait ? whole : Promise.race([whole, sleep(PATIENCE_MS, false, { ref: false })]);
    this.reviews.set(name, review);
    return review;
  }

  close(): Promise<void> {
    this.closed = true;
    return this.flush();
  }

  private async reviewOnce(version: Version): Promise<boolean> {
    const name = nameOf(version);
    try {
      const outcome = await this.reviewNow(version);
      // A version that was superseded may come back into service with its content, and is then looked at again.
      if (outcome !== "superseded") this.reviewed.set(name, true);
      this.reviews.delete(name);
      return outcome !== "unchanged";
    } catch (error) {
      if (!(error instanceof LocusError) && !this.closed) this.onError(error);
      setTimeout(() => this.reviews.delete(name), RETRY_MS).unref();
      return false;
    }
  }

  /** Where today's rules see the same, their parts replace the older. Where they do not, that is a new version. */
  private async reviewNow(version: Version): Promise<"unchanged" | "replaced" | "superseded"> {
    const { registry, scheduler } = this;
    const older = await this.olderParts(version);
    if (older.length === 0) this.withoutOlder.add(version);
    // A new guess at an encoding is no better founded than the old one.
    const encodings = older.filter(({ part }) => part === ENCODING_PART);
    if (older.length === encodings.length || (await those(older, (age) => age > 0)).length > 0) return "unchanged";
    const plain = fileRef(version, await registry.blobs.locate(version));
    const before = await this.withParts(plain, older);
    const after = await this.withParts(plain, encodings);
    try {
      await scheduler.mending(() => scheduler.documents.open(after));
    } catch (error) {
      // What cannot be opened never replaces a version that can.
      if (isLasting(error)) return "unchanged";
      throw error;
    }
    const all = await keptParts(registry.database.read, version, plain.key);
    const parts = all.filter(({ part }) => part !== ENCODING_PART);
    const alike = await scheduler.mending(() => only(scheduler.run("compareReadings", { before, after, parts })));
    if (this.closed) return "unchanged";
    if (!alike) {
      await registry.renew(version);
      return "superseded";
    }
    await this.turns.run(nameOf(version), async () => {
      await withStored(registry.blobs, await this.usedParts(after), (kept) =>
        registry.database.write((db) => addKeptParts(db, version, plain.key, kept, { replace: true })),
      );
    });
    this.refs.delete(version);
    for (const { sha256 } of parts) if (sha256) await registry.blobs.release(sha256);
    return "replaced";
  }

  private async keepNow(version: Version): Promise<void> {
    const { database, blobs } = this.registry;
    // Its parts may have been replaced since the answer, and what was built on the old ones must not join the new.
    const ref = withOlderParts(fileRef(version, ""), await this.olderParts(version));
    const mark = this.markOf(ref);
    if (this.marks.get(nameOf(version)) === mark) return;
    const document = documentOf(version);
    const had = new Set((await keptNames(database.read, version, document)).map(nameOfPart));
    const found = (await this.usedParts(ref)).filter((part) => !had.has(nameOfPart(part)));
    if (found.length > 0) {
      await withStored(blobs, found, (kept) => database.writeInTurn((db) => addKeptParts(db, version, document, kept)));
    }
    this.marks.set(nameOf(version), mark);
  }

  private markOf({ key }: DocumentRef): string {
    return `${key} ${markOf(this.scheduler.documents.folder.journalOf(key))}`;
  }

  /** What today's rules have inferred for a document and the files inside it. */
  private async usedParts({ key }: DocumentRef): Promise<FoundPart[]> {
    const { folder } = this.scheduler.documents;
    const used = await those(entriesOf<UsedPart>(folder.journalOf(key)), (age) => age === 0);
    const distinct = new Map(used.map((part) => [nameOfPart(part), part]));
    return [...distinct.values()].map(({ file, ...part }) => ({
      ...part,
      path: file && join(folder.folderOf(file.key ?? key), file.name),
    }));
  }

  /** The parts that other rules than today's inferred. */
  private async olderParts(version: Version): Promise<KeptPart[]> {
    const db = this.registry.database.read;
    const document = documentOf(version);
    const isOther = (age: number) => age !== 0;
    if ((await those(await keptRules(db, version, document), isOther)).length === 0) return [];
    return those(await keptParts(db, version, document), isOther);
  }

  private async withParts(ref: DocumentRef, parts: readonly KeptPart[]): Promise<DocumentRef> {
    const located: (KeptPart & OlderPart)[] = [];
    for (const part of parts) located.push({ ...part, path: await this.pathOf(part) });
    return withOlderParts(ref, located);
  }

  /** A lost part fails only the addresses that need it. */
  private async pathOf({ sha256 }: KeptPart): Promise<string | undefined> {
    if (sha256 === undefined) return undefined;
    const { store } = this.registry.blobs;
    return store
      .localPath(sha256)
      .catch(async (error) => ((await store.has(sha256)) ? Promise.reject(error) : undefined));
  }
}
