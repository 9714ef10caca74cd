import { setTimeout as sleep } from "node:timers/promises";
import type PQueue from "p-queue";
import { LocusError } from "../model/errors.ts";
import { eventsBetween } from "../registry/outbox.ts";
import type { Registry } from "../registry/registry.ts";
import { SharedWork } from "./shared-work.ts";
import { watcherTurn } from "./watcher-turns.ts";

/** Network drives send no notice of a change, so every source is polled. A URL is asked only once it is stale. */
const POLL_MS = 500;
const TAIL_MS = 100;
/** Watchers all wake at once, and would fill the queues that other requests need. */
const MOST_LOOKS = 8;

/** Wakes those who watch a resource whenever it may have changed. Each source is polled once, however many watch it. */
export class Watches {
  private readonly watchers = new Map<string, Set<() => void>>();
  private readonly closing = new AbortController();
  private tailing = false;
  private looks?: Promise<PQueue>;
  /** The answers that are being worked out for events. */
  readonly answers = new SharedWork<string>();
  count = 0;

  constructor(
    private readonly registry: Registry,
    private readonly most: number,
  ) {}

  get closed(): boolean {
    return this.closing.signal.aborted;
  }

  /** Returns the function that ends the watch. */
  add(id: string, wake: () => void): () => void {
    if (this.closed) throw new LocusError("busy", "the server is stopping; try again shortly");
    if (this.count >= this.most) {
      const detail = `the limit watchers (${this.most}) is reached; the operator can raise it with --limit watchers=N`;
      throw new LocusError("busy", detail, { limit: "watchers" });
    }
    const known = this.watchers.get(id);
    const watchers = (known ?? new Set()).add(wake);
    this.watchers.set(id, watchers);
    this.count++;
    if (!known) void this.poll(id, watchers);
    if (!this.tailing) void this.tail();
    return () => {
      if (watchers.delete(wake)) this.count--;
      if (watchers.size === 0 && this.watchers.get(id) === watchers) this.watchers.delete(id);
    };
  }

  /** Does a watcher's work when its turn comes. The work must not wait for another turn. */
  async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    this.looks ??= import("p-queue").then(({ default: Queue }) => new Queue({ concurrency: MOST_LOOKS }));
    return (await this.looks).add(() => watcherTurn().then(work));
  }

  close(): void {
    this.closing.abort();
    this.wake(this.watchers.keys());
  }

  private wake(ids: Iterable<string>): void {
    for (const id of ids) for (const wake of this.watchers.get(id) ?? []) wake();
  }

  /** Looking at a source puts a new version in service, which the outbox then tells of. */
  private async poll(id: string, watchers: Set<() => void>): Promise<void> {
    const { registry } = this;
    while (watchers.size > 0 && !this.closed) {
      // Each watcher meets the same failure when it looks, and reports it.
      await registry
        .find(id)
        .then((resource) => resource && registry.serve(resource))
        .catch(() => this.wake([id]));
      await sleep(POLL_MS, undefined, { ref: false });
    }
  }

  /** Reads the outbox, which holds the new versions of every process. */
  private async tail(): Promise<void> {
    const { database } = this.registry;
    let seen: number | undefined;
    this.tailing = true;
    while (this.count > 0 && !this.closed) {
      try {
        const revision = await database.revision();
        if (revision !== seen) this.wake(await this.changedBetween(seen, revision));
        seen = revision;
      } catch {
        seen = undefined;
      }
      await sleep(TAIL_MS, undefined, { ref: false });
    }
    this.tailing = false;
  }

  /** A revision with no event may be a moved tag or a revoked token, which can bear on any watch. */
  private async changedBetween(seen: number | undefined, revision: number): Promise<Iterable<string>> {
    if (seen === undefined) return this.watchers.keys();
    const events = await eventsBetween(this.registry.database, seen, revision);
    const isAll = new Set(events.map((event) => event.revision)).size === revision - seen;
    return isAll ? new Set(events.map(({ resource }) => resource)) : this.watchers.keys();
  }
}
