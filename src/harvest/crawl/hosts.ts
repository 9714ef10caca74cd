import { LRUCache } from "lru-cache";

const MOST_HOSTS = 10_000;

/** When each host may next be asked. All of a process's jobs share it, so that two on one site are no faster than one. */
export class Hosts {
  private readonly due = new LRUCache<string, number>({ max: MOST_HOSTS });
  /** Hosts that are asked one page at a time, and are being asked now. */
  private readonly busy = new Set<string>();

  isReady(host: string): boolean {
    return !this.busy.has(host) && (this.due.get(host) ?? 0) <= Date.now();
  }

  /** Keeps others from a host until the returned function is called. */
  occupy(host: string): () => void {
    this.busy.add(host);
    return () => this.busy.delete(host);
  }

  rest(host: string, ms: number): void {
    if (ms > 0) this.due.set(host, Math.max(this.due.get(host) ?? 0, Date.now() + Math.ceil(ms)));
  }
}
