import { setTimeout as sleep } from "node:timers/promises";
import { LocusError } from "../model/errors.ts";
import type { Registry } from "../registry/registry.ts";

/** Network drives send no notice of a change, so every source is polled. A URL is asked only once it is stale. */
const POLL_MS = 500;

/** Wakes those who watch a resource whenever it may have changed. Each source is polled once, however many watch it. */
export class Watches {
  private readonly watchers = new Map<string, Set<() => void>>();
  private readonly closing = new AbortController();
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
    return () => {
      if (watchers.delete(wake)) this.count--;
      if (watchers.size === 0 && this.watchers.get(id) === watchers) this.watchers.delete(id);
    };
  }

  close(): void {
    this.closing.abort();
    for (const watchers of this.watchers.values()) for (const wake of watchers) wake();
  }

  private async poll(id: string, watchers: Set<() => void>): Promise<void> {
    const { registry } = this;
    let seen: number | undefined;
    while (watchers.size > 0 && !this.closed) {
      let revision: number | undefined;
      try {
        const resource = await registry.find(id);
        if (resource) await registry.serve(resource);
        // It rises with a new version, a moved tag or a revoked token, in this process or another.
        revision = await registry.database.revision();
      } catch {
        // Each watcher meets the same failure when it looks, and reports it.
      }
      if (revision === undefined || revision !== seen) for (const wake of watchers) wake();
      seen = revision;
      await sleep(POLL_MS, undefined, { ref: false });
    }
  }
}
