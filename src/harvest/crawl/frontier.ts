import { type IRequestList, Request } from "@crawlee/basic";
import type { Entry } from "./entries.ts";
import type { Hosts } from "./hosts.ts";
import type { Journal } from "./journal.ts";

const WINDOW = 1000;

interface Waiting {
  readonly entry: Entry;
  readonly host: string;
  /** Set once it has been tried. */
  request?: Request;
  dueAt: number;
  leave?: () => void;
}

/** Gives Crawlee a journal's entries, each when its host is ready for it. */
export class Frontier implements IRequestList {
  readonly inProgress = new Set<string>();
  private waiting: Waiting[] = [];
  private readonly active = new Map<Request, Waiting>();
  private filling?: Promise<void>;
  private handled = 0;

  /** `isAlone` says whether an entry's host must be asked one page at a time. */
  constructor(
    private readonly journal: Journal,
    private readonly hosts: Hosts,
    private readonly isAlone: (entry: Entry) => boolean,
  ) {}

  entryOf(request: Request): Entry {
    return (this.active.get(request) as Waiting).entry;
  }

  postpone(request: Request, ms: number): void {
    (this.active.get(request) as Waiting).dueAt = Date.now() + ms;
  }

  async isEmpty(): Promise<boolean> {
    return (await this.nextReady()) < 0;
  }

  async isFinished(): Promise<boolean> {
    return this.waiting.length + this.active.size === 0 && !this.filling && !this.journal.hasMore;
  }

  async fetchNextRequest(): Promise<Request | null> {
    await this.nextReady();
    const at = this.firstReady();
    if (at < 0) return null;
    const [next] = this.waiting.splice(at, 1);
    next.request ??= new Request({
      url: next.entry.url,
      uniqueKey: `${next.entry.kind} ${next.entry.input} ${next.entry.url}`,
    });
    next.leave = this.isAlone(next.entry) ? this.hosts.occupy(next.host) : undefined;
    this.active.set(next.request, next);
    this.inProgress.add(next.request.uniqueKey);
    return next.request;
  }

  async markRequestHandled(request: Request): Promise<void> {
    this.leave(request);
    this.handled++;
  }

  async reclaimRequest(request: Request): Promise<void> {
    const tried = this.leave(request);
    if (tried) this.waiting.unshift(tried);
  }

  handledCount = () => this.handled;
  length = () => this.handled + this.waiting.length + this.active.size;
  persistState = () => this.journal.save();

  async *[Symbol.asyncIterator](): AsyncGenerator<Request> {
    for (let next = await this.fetchNextRequest(); next; next = await this.fetchNextRequest()) yield next;
  }

  /** Frees the hosts that it holds. */
  close(): void {
    for (const { leave } of this.active.values()) leave?.();
  }

  private leave(request: Request): Waiting | undefined {
    const own = this.active.get(request);
    own?.leave?.();
    this.active.delete(request);
    this.inProgress.delete(request.uniqueKey);
    return own;
  }

  private firstReady(): number {
    const now = Date.now();
    return this.waiting.findIndex(({ host, dueAt }) => dueAt <= now && this.hosts.isReady(host));
  }

  private async nextReady(): Promise<number> {
    const at = this.firstReady();
    if (at >= 0 || this.waiting.length >= WINDOW || !this.journal.hasMore) return at;
    this.filling ??= this.journal
      .take(WINDOW)
      .then((entries) => {
        this.waiting.push(...entries.map((entry) => ({ entry, host: new URL(entry.url).host, dueAt: 0 })));
      })
      .finally(() => {
        this.filling = undefined;
      });
    await this.filling;
    return this.firstReady();
  }
}
