import { LRUCache } from "lru-cache";
import { asLocusError, LocusError } from "../model/errors.ts";
import { KeyedMutex } from "../model/keyed-mutex.ts";
import { limitExceeded } from "../model/limits.ts";
import type { Resource, Version } from "../model/resource.ts";
import type { IndexedVersion, SearchStore } from "../search/store.ts";
import type { Gateway } from "./gateway.ts";
import { entriesOf, fileName, readerName, type Subject, versionName } from "./search-names.ts";

/** Small files are indexed in a line of their own, so that they never wait for a large one. */
const SMALL_FILE_BYTES = 1 << 20;
const RETRY_MS = 60_000;
/** Storing a file of up to this size as a version takes longer than indexing it. */
const IN_PLACE_BYTES = 64 << 10;
const BATCH = { files: 200, bytes: 256 << 10 };
/** One worker gathers a batch while the last one is written. */
const BATCH_LINES = 2;

export interface IndexerOptions {
  readonly state: string;
  readonly onError: (error: unknown) => void;
}

interface Batch {
  readonly subjects: Required<Subject>[];
  bytes: number;
  readonly done: Promise<unknown>;
}

/** Brings the search index up to date with resources, in the background. */
export class SearchIndexer {
  /** Text has been added that no change of the registry would ever have swept. */
  hasAddedFiles = false;
  private readonly lines = new KeyedMutex();
  private readonly preparing = new Map<string, Promise<unknown>>();
  /** By version, or by id where there is none. */
  private readonly failures = new LRUCache<string, string>({ max: 10_000, ttl: RETRY_MS });
  private readonly closing = new AbortController();
  /** The batch that has not begun, and takes more files. */
  private filling?: Batch;
  private batches = 0;

  constructor(
    private readonly gateway: Gateway,
    private readonly store: SearchStore,
    private readonly options: IndexerOptions,
  ) {}

  failureOf({ id, current }: Resource): string | undefined {
    return this.failures.get(current ? versionName(current) : id);
  }

  isWhole(entry: IndexedVersion | undefined): boolean {
    return entry?.done === true && (entry.cutAt ?? Infinity) >= this.gateway.limits.searchValues;
  }

  /**
   * A small file that has no version is indexed where it lies, in a batch whose promise it shares. Any other resource is
   * taken in first. It never rejects.
   */
  prepare({ resource, file }: Subject): Promise<unknown> {
    const running =
      this.preparing.get(resource.id) ??
      (file && file.size <= IN_PLACE_BYTES ? this.inBatch({ resource, file }) : this.asVersion(resource));
    this.preparing.set(resource.id, running);
    return running;
  }

  /** Whether the work that `prepare` gave for a resource has yet to get through it. */
  isPreparing(id: string, work: Promise<unknown>): boolean {
    return this.preparing.get(id) === work;
  }

  /** Brings a resource's source and then its index up to date, behind the others of a `line`. It never rejects. */
  async takeIn(id: string, line: string): Promise<void> {
    const { registry } = this.gateway;
    let subject = id;
    try {
      const resource = await this.inLine(line, async () => registry.serve(await registry.require(id)));
      const { current } = resource;
      subject = versionName(current);
      const [entry] = await entriesOf(this.store, [{ resource }]);
      if (this.failures.has(subject) || this.isWhole(entry)) return;
      await this.inLine(current.size > SMALL_FILE_BYTES ? "large" : "small", () =>
        this.gateway.mending(() => this.index(current)),
      );
    } catch (error) {
      this.report(error);
      this.failures.set(subject, asLocusError(error).message);
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(new Set(this.preparing.values()));
    await this.lines.idle();
  }

  private report(error: unknown): void {
    if (!this.closing.signal.aborted && !(error instanceof LocusError)) this.options.onError(error);
  }

  private inLine<Result>(line: string, work: () => Promise<Result>): Promise<Result> {
    const { signal } = this.closing;
    return this.lines.run(line, () => (signal.aborted ? Promise.reject(signal.reason) : work()));
  }

  private asVersion({ id, source }: Resource): Promise<unknown> {
    return this.takeIn(id, source.kind).finally(() => this.preparing.delete(id));
  }

  private inBatch(subject: Required<Subject>): Promise<unknown> {
    const batch = this.filling ?? this.newBatch();
    batch.bytes += subject.file.size;
    const isFull = batch.subjects.push(subject) >= BATCH.files || batch.bytes >= BATCH.bytes;
    this.filling = isFull ? undefined : batch;
    return batch.done;
  }

  private newBatch(): Batch {
    const subjects: Required<Subject>[] = [];
    const indexed = new Set<string>();
    const done = this.inLine(`batch ${this.batches++ % BATCH_LINES}`, () => {
      if (this.filling?.subjects === subjects) this.filling = undefined;
      return this.indexInPlace(subjects, indexed);
    })
      .catch((error) => this.report(error))
      .then(() =>
        Promise.all(subjects.flatMap(({ resource }) => (indexed.has(resource.id) ? [] : this.asVersion(resource)))),
      );
    return { subjects, bytes: 0, done };
  }

  private async indexInPlace(subjects: readonly Required<Subject>[], indexed: Set<string>): Promise<void> {
    const files = subjects.map(({ resource: { format, settings }, file }) => ({ ...file, format, settings }));
    const given = { state: this.options.state, files };
    for await (const texts of this.gateway.stream("restingTexts", given, this.closing.signal)) {
      const numbers = await this.store.begin(
        texts.map(({ at, format, revision }) => ({
          name: fileName(subjects[at].resource, subjects[at].file.mark),
          reader: readerName(format, revision),
        })),
      );
      this.hasAddedFiles = true;
      await this.store.add(texts.map(({ entries }, i) => ({ version: numbers[i], position: 0, entries })));
      await this.store.finish(numbers, null, null);
      for (const { at } of texts) {
        indexed.add(subjects[at].resource.id);
        this.preparing.delete(subjects[at].resource.id);
      }
    }
  }

  private async index(version: Version): Promise<void> {
    const { limits } = this.gateway;
    const most = Math.floor(limits.searchValues);
    const [number] = await this.store.begin([{ name: versionName(version), reader: null }]);
    let position = 0;
    let gap: string | null = null;
    for await (const gathered of this.gateway.run(version, "entries", {}, this.closing.signal)) {
      if ("gap" in gathered) gap ??= gathered.gap;
      else {
        await this.store.add([{ version: number, position, entries: gathered.entries.slice(0, most - position) }]);
        position += gathered.entries.length;
      }
      if (position <= most) continue;
      const { message } = limitExceeded(limits, "searchValues", "the rest of the file");
      return this.store.finish([number], message, limits.searchValues);
    }
    await this.store.finish([number], gap, null);
  }
}
