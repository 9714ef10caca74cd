import { LRUCache } from "lru-cache";
import type { Started } from "../cache/answers.ts";
import { AnswerCache, type Coding, type Representation, represent } from "../cache/answers.ts";
import { DamagedIndex } from "../cache/index-file.ts";
import type { DiffRequest, Selector } from "../engine/compare/change-lists.ts";
import type { DocumentCache } from "../engine/documents/document-cache.ts";
import { type DocumentRef, keyPrefixOf } from "../engine/documents/document-ref.ts";
import type { AnswerHead, ReadRequest } from "../engine/read-request.ts";
import { DocumentView } from "../engine/select/document-view.ts";
import type { Followed } from "../follow/follow.ts";
import { digestOf } from "../model/digest.ts";
import { LocusError } from "../model/errors.ts";
import type { Limits } from "../model/limits.ts";
import type { ReadOptions } from "../model/parameters.ts";
import type { Version } from "../model/resource.ts";
import type { Registry } from "../registry/registry.ts";
import { isLearned, rulesOf } from "../registry/wrappers.ts";
import { only, type Scheduler } from "../workers/scheduler.ts";
import type { Given, TaskName, Yielded } from "../workers/tasks.ts";
import { SharedWork } from "./shared-work.ts";
import { StructureKeeper } from "./structure-keeper.ts";
import { Watches } from "./watches.ts";

export type Reply = Representation<AnswerHead>;

const FOLLOWED_BYTES = 4 << 20;
const DESCRIPTION_BYTES = 64 << 20;
const MOST_FINGERPRINTS = 5000;

export interface GatewayOptions {
  readonly answerBytes: number;
  /** The release, since another may write a long answer otherwise. */
  readonly release: string;
  readonly onError: (error: unknown) => void;
}

/** Takes apart what a task yields: an answer's head, its bytes, and perhaps its fingerprint. */
export async function started(items: AsyncGenerator<AnswerHead | Uint8Array | string>): Promise<Started<AnswerHead>> {
  const head = (await items.next()).value as AnswerHead;
  let fingerprint: string | undefined;
  const pieces: AsyncIterator<Uint8Array> = {
    async next() {
      const item = await items.next();
      if (typeof item.value !== "string") return item as IteratorResult<Uint8Array>;
      fingerprint = item.value;
      return pieces.next();
    },
    return: () => items.return(undefined) as Promise<IteratorResult<Uint8Array>>,
  };
  return { head, pieces, fingerprint: () => fingerprint };
}

const lacksRules = ({ options }: Selector) => options.wrapper !== undefined && !options.rules;

/** Resolves addresses: from a version and a request to the bytes of the answer. */
export class Gateway {
  readonly answers: AnswerCache<AnswerHead>;
  readonly keeper: StructureKeeper;
  readonly watches: Watches;
  readonly limits: Limits;
  private readonly fingerprints = new LRUCache<string, string>({ max: MOST_FINGERPRINTS });
  private readonly fingerprinting = new SharedWork<string>();
  private readonly following = new SharedWork<Followed>();
  private readonly followed = new LRUCache<string, Followed>({
    maxSize: FOLLOWED_BYTES,
    sizeCalculation: (found, key) => 2 * (key.length + JSON.stringify(found).length),
  });
  private readonly descriptions = new LRUCache<string, object>({
    maxSize: DESCRIPTION_BYTES,
    // Each also keeps the bytes that it was last sent as.
    sizeCalculation: (description, key) => 4 * (key.length + JSON.stringify(description).length),
  });

  constructor(
    readonly registry: Registry,
    private readonly scheduler: Scheduler,
    readonly options: GatewayOptions,
  ) {
    this.answers = new AnswerCache(options.answerBytes);
    this.keeper = new StructureKeeper(registry, scheduler, options.onError);
    registry.keeper = this.keeper;
    this.limits = scheduler.documents.limits;
    this.watches = new Watches(registry, this.limits.watchers);
  }

  /** How busy the workers are, for the metrics. Without workers there are no pools. */
  get load(): Pick<Scheduler, "pools" | "parts" | "isOverloaded"> {
    return this.scheduler;
  }

  refOf(version: Version): Promise<DocumentRef> {
    return this.keeper.refOf(version);
  }

  /** `signal` is asked for only if there is work to stop, since making one costs as much as a cached answer. */
  read(
    version: Version,
    request: ReadRequest,
    { coding, signal }: { coding?: Coding; signal?: () => AbortSignal } = {},
  ): Promise<Reply> {
    if (lacksRules(request))
      return this.withRules(request).then((whole) => this.read(version, whole, { coding, signal }));
    const key = `${this.options.release} ${version.id} ${JSON.stringify(request)}`;
    const start = () => started(this.run(version, "answer", { request }, signal?.()));
    return this.mending(() => this.answers.get(key, start, coding));
  }

  /** Finds what a path selects in one version again in another. The outcome's `query` selects it there. */
  async follow(from: Version, to: Version, { path, options }: Selector, signal?: () => AbortSignal): Promise<Followed> {
    const request = await this.withRules({ path, options });
    const key = `${from.id} ${to.id} ${JSON.stringify(request)}`;
    const find = (signal: AbortSignal) => {
      const run = (before: DocumentRef, after: DocumentRef) =>
        this.scheduler.run("follow", { before, after, request }, { signal });
      return this.mending(() => only(this.holdingBoth(from, to, run)));
    };
    const found = this.followed.get(key) ?? (await this.following.run(key, find, signal?.()));
    this.followed.set(key, found);
    return found;
  }

  /** What was added, removed, moved and changed between two versions, in what the request selects in the first. */
  diff(
    from: Version,
    to: Version,
    request: DiffRequest,
    { coding, signal }: { coding?: Coding; signal?: () => AbortSignal } = {},
  ): Promise<Reply> {
    if (lacksRules(request))
      return this.withRules(request).then((whole) => this.diff(from, to, whole, { coding, signal }));
    const key = `${this.options.release} diff ${from.id} ${to.id} ${JSON.stringify(request)}`;
    const run = (before: DocumentRef, after: DocumentRef) =>
      this.scheduler.run("diff", { before, after, request }, { signal: signal?.() });
    const start = () => started(this.holdingBoth(from, to, run));
    return this.mending(() => this.answers.get(key, start, coding));
  }

  /** Equal for two versions whose answers say the same, whichever version and, if `followed`, place they name. */
  async fingerprint(version: Version, asked: ReadRequest, followed: boolean, signal?: () => AbortSignal) {
    const { path, options } = await this.withRules(asked);
    const request: ReadRequest = { base: "", uri: "", path, options, outputs: ["json"], named: false };
    const key = digestOf(version.id, JSON.stringify([request, followed]));
    const take = (signal: AbortSignal) =>
      this.watches.inTurn(() =>
        this.mending(() => only(this.run(version, "fingerprint", { request, followed }, signal))),
      );
    const found = this.fingerprints.get(key) ?? (await this.fingerprinting.run(key, take, signal?.()));
    this.fingerprints.set(key, found);
    return found;
  }

  /** What a version holds. `base` is its address. */
  describe(version: Version, base: string, options: ReadOptions) {
    return this.described(version, "describe", { base, options });
  }

  /** The same of the table, or the file inside it, that a path leads to. */
  describePart(version: Version, base: string, path: string, options: ReadOptions): Promise<object> {
    return this.described(version, "describePart", { base, options, path });
  }

  /** How far the indexing of a resource's newest content has come. Undefined if none is under way here. */
  async progressOf(id: string): Promise<number | undefined> {
    const sha256 = await this.registry.newestContent(id);
    return [...this.scheduler.builds.values()].find(({ key }) => sha256 && key.startsWith(keyPrefixOf(sha256)))
      ?.fraction;
  }

  /** Puts the wrapper that a request names into it, so that an edited wrapper makes another request. */
  async withRules<Asked extends Selector>(request: Asked): Promise<Asked> {
    if (!lacksRules(request)) return request;
    const id = String(request.options.wrapper);
    const rules = rulesOf(await this.registry.wrappers.require(id));
    if (isLearned(rules)) return { ...request, options: { ...request.options, rules } };
    throw new LocusError("bad-parameter", `the examples of '${id}' name no pages, so only a task can use it`);
  }

  /** Runs a task on a version, in whichever process suits its cost. */
  run<Name extends TaskName>(version: Version, name: Name, given: Omit<Given<Name>, "ref">, signal?: AbortSignal) {
    const run = async (ref: DocumentRef) => this.scheduler.run(name, { ...given, ref } as Given<Name>, { signal });
    return this.holding(version, run, signal);
  }

  /** Runs a task that is given all that it needs, and has one result. */
  perform<Name extends TaskName>(name: Name, given: Given<Name>): Promise<Yielded<Name>> {
    return this.mending(() => only(this.scheduler.run(name, given)));
  }

  /** Runs a task that is given all that it needs. The caller keeps the blobs that it reads. */
  stream<Name extends TaskName>(name: Name, given: Given<Name>, signal?: AbortSignal): AsyncGenerator<Yielded<Name>> {
    return this.scheduler.run(name, given, { signal });
  }

  /** Runs `work` again if it meets a damaged index. */
  mending<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.scheduler.mending(work);
  }

  /** Does bounded work on a version in this process. */
  withDocuments<Result>(version: Version, use: (documents: DocumentCache, ref: DocumentRef) => Promise<Result>) {
    const letGo = this.registry.blobs.hold(version.sha256);
    return this.mending(async () => use(this.scheduler.documents, await this.refOf(version)))
      .catch((error) => this.failed(version, error))
      .finally(() => {
        this.keeper.keep(version);
        letGo();
      });
  }

  withView<Result>(version: Version, options: ReadOptions, use: (view: DocumentView) => Promise<Result>) {
    return this.withDocuments(version, async (documents, ref) =>
      use(new DocumentView(documents, ref, await documents.open(ref), options)),
    );
  }

  /** Gives a text that is already at hand its ETag and coding. */
  represent(mediaType: string, text: string | Uint8Array, coding?: Coding): Promise<Reply> {
    async function* pieces() {
      yield typeof text === "string" ? Buffer.from(text) : text;
    }
    return represent(digestOf(text), async () => ({ head: { mediaType }, pieces: pieces() }), coding);
  }

  /** Keeps a version's blob for as long as a task reads it. */
  async *holding<Item>(
    version: Version,
    run: (ref: DocumentRef) => Promise<AsyncIterable<Item>>,
    signal?: AbortSignal,
  ): AsyncGenerator<Item> {
    const leave = this.scheduler.attend(version.sha256, signal);
    const letGo = this.registry.blobs.hold(version.sha256);
    try {
      yield* await run(await this.refOf(version));
    } catch (error) {
      // Even when it is too late for this answer, the next one gets a sound index.
      if (error instanceof DamagedIndex) this.scheduler.documents.forget("");
      await this.failed(version, error);
    } finally {
      this.keeper.keep(version);
      leave();
      letGo();
    }
  }

  private async described<Name extends "describe" | "describePart">(
    version: Version,
    name: Name,
    given: Omit<Given<Name>, "ref">,
  ): Promise<Yielded<Name>> {
    const key = `${version.id} ${name} ${JSON.stringify(given)}`;
    const known = this.descriptions.get(key);
    if (known) return known as Yielded<Name>;
    const description = await this.mending(() => only(this.run(version, name, given)));
    this.descriptions.set(key, description as object);
    return description;
  }

  /** A short read takes no lease, so another process may remove its version. Then that is the answer, and no fault. */
  private async failed({ resource, id }: Version, error: unknown): Promise<never> {
    const isMissing = error instanceof DamagedIndex || ["ENOENT", "internal"].includes(Object(error).code);
    if (isMissing) await this.registry.versions.named(resource, id);
    throw error;
  }

  private holdingBoth<Item>(from: Version, to: Version, run: (...refs: DocumentRef[]) => AsyncIterable<Item>) {
    return this.holding(from, async (before) => this.holding(to, async (after) => run(before, after)));
  }
}
