import { LRUCache } from "lru-cache";
import { asLocusError, type ErrorCode, LocusError } from "../model/errors.ts";
import type { Fault, Resource } from "../model/resource.ts";
import { settlesWithin } from "../model/settles-within.ts";
import type { Intake } from "./intake.ts";
import type { OlderMatches } from "./older-matches.ts";
import { Overtaken, type ResourceLocks } from "./resource-locks.ts";
import { forgetHashes } from "./sources/comparing.ts";
import type { SourceContext } from "./sources/kinds/kind.ts";
import { kindOf } from "./sources/kinds/list.ts";

const MOST_LOOKS = 100_000;

/** These say nothing of the content, so the same content is tried again. */
const PASSING: readonly ErrorCode[] = ["busy", "storage-full", "internal", "source-unreachable", "limit-exceeded"];

const OUT_OF_BOUNDS = "the source leads to a place that this server may not read";

/** What readers are told in place of words that may name a host, a path, or a value of a view's input. */
const VEILED: Partial<Record<ErrorCode, string>> = {
  "host-not-allowed": OUT_OF_BOUNDS,
  "path-not-allowed": OUT_OF_BOUNDS,
  "bad-sql": "the view's query fails on its files as they are now; an admin sees why by running it",
};

export function faultOf(error: unknown, earlier?: Fault): Fault {
  const { code, message } = asLocusError(error);
  const veil = VEILED[code];
  const fault = veil ? { code: "source-unreachable" as const, detail: veil } : { code, detail: message };
  return { ...fault, since: earlier?.since ?? Date.now() };
}

/** A time by two clocks, since the calendar can be set back and the other stands still while the machine sleeps. */
interface Moment {
  readonly calendar: number;
  readonly steady: number;
}

const now = (): Moment => ({ calendar: Date.now(), steady: performance.now() });

const msSince = ({ calendar, steady }: Moment) => Math.max(Date.now() - calendar, performance.now() - steady);

/** Looks at sources when it is due, and puts what is new in service. */
export class Freshness {
  /** The last look at each source: when, and the source's mark at the time. */
  private readonly looks = new LRUCache<string, { at: Moment; mark?: string }>({ max: MOST_LOOKS });
  /** Looks that have not begun. Only such a look can serve a request that comes now. */
  private readonly waiting = new Map<string, Promise<Resource | undefined>>();
  /** When each look that is under way began. */
  private readonly running = new Map<string, Moment>();

  constructor(
    private readonly intake: Intake,
    private readonly olderMatches: OlderMatches,
    private readonly locks: ResourceLocks,
    private readonly context: SourceContext,
    private readonly onError: (error: unknown) => void,
  ) {}

  async isDue(resource: Resource): Promise<boolean> {
    const mark = await this.markOf(resource);
    if (mark !== undefined && mark === resource.mark) return false;
    if (this.isOverdue(resource)) return true;
    const look = this.looks.get(resource.id);
    const last = look && { secondsAgo: msSince(look.at) / 1000, markChanged: mark !== look.mark };
    return kindOf(resource.source).isDue(resource, last);
  }

  noteLook(id: string, mark?: string): void {
    this.looks.set(id, { at: now(), mark });
  }

  /**
   * The resource after a look at its source, or undefined if it has been removed. A slow look goes on behind the
   * caller, who gets the resource as it was, with a fault that says so.
   */
  async refreshPromptly(known: Resource): Promise<Resource | undefined> {
    const { patienceMs } = kindOf(known.source);
    if (patienceMs === undefined || !(known.current || known.fault)) return this.refresh(known.id);
    if (!this.isOverdue(known)) {
      const look = this.refresh(known.id);
      if (await settlesWithin(look, patienceMs)) return look;
    }
    const resource = await this.context.resources.find(known.id);
    const since = this.running.get(known.id)?.calendar ?? Date.now();
    const slow: Fault = { code: "busy", detail: "the source is slow, and is still being read", since };
    return resource && { ...resource, fault: resource.fault ?? slow };
  }

  /** The same, however long the look takes. */
  refresh(id: string): Promise<Resource | undefined> {
    let look = this.waiting.get(id);
    if (!look) {
      const begin = async (signal: AbortSignal) => {
        this.waiting.delete(id);
        const resource = await this.context.resources.find(id);
        return resource && (await this.isDue(resource)) ? this.look(resource, signal) : resource;
      };
      look = this.locks.run(id, "look", begin).catch((error) => this.resume(id, error, () => this.refresh(id)));
      this.waiting.set(id, look);
    }
    return look;
  }

  /** Reads the whole content, however fresh it is and whatever the source says of it. */
  force(id: string): Promise<Resource | undefined> {
    const begin = async (signal: AbortSignal) => {
      const resource = await this.context.resources.find(id);
      forgetHashes();
      return resource && this.look(resource, signal, { whole: true });
    };
    return this.locks.run(id, "look", begin).catch((error) => this.resume(id, error, () => this.force(id)));
  }

  /** Whatever becomes of a glob's older matches, its newest is in service. */
  async takeOlder(resource: Resource, signal: AbortSignal): Promise<void> {
    await this.olderMatches.take(resource, signal).catch((error) => error instanceof Overtaken || this.onError(error));
  }

  /** A look that gave way to a change starts again behind it. */
  private resume(id: string, error: unknown, again: () => Promise<Resource | undefined>) {
    if (!(error instanceof Overtaken)) throw error;
    return this.locks.isClosed ? this.context.resources.find(id) : again();
  }

  private markOf(resource: Resource) {
    return kindOf(resource.source).mark?.(resource, this.context);
  }

  private isOverdue({ id, source, current, fault }: Resource): boolean {
    const began = this.running.get(id);
    if (!began || !(current || fault)) return false;
    return msSince(began) >= (kindOf(source).patienceMs ?? Infinity);
  }

  private async look(resource: Resource, signal: AbortSignal, { whole = false } = {}): Promise<Resource> {
    signal.throwIfAborted();
    const { id } = resource;
    const present = await this.markOf(resource);
    this.noteLook(id, present);
    this.running.set(id, now());
    let mark: string | undefined;
    try {
      const snapshot = await this.intake.snapshot(whole ? { ...resource, mark: undefined } : resource, signal);
      mark = snapshot?.mark;
      // Being unchanged, a source still has the fault of its content, if any.
      const next = snapshot ? await this.intake.admit(resource, resource, snapshot, "hold") : resource;
      this.noteLook(id, present);
      if (snapshot) await this.takeOlder(next, signal);
      return next;
    } catch (error) {
      if (error instanceof Overtaken) {
        this.looks.delete(id);
        throw error;
      }
      if (!(error instanceof LocusError)) this.onError(error);
      const fault = faultOf(error, resource.fault);
      // A file that is being written is worth another look at once.
      this.noteLook(id, fault.code === "busy" ? undefined : present);
      return await this.recordFault(resource, fault, mark);
    } finally {
      this.running.delete(id);
    }
  }

  private async recordFault(resource: Resource, fault: Fault, mark: string | undefined): Promise<Resource> {
    const faulty = { ...resource, fault, mark: PASSING.includes(fault.code) ? undefined : mark };
    if (fault.code === "busy") return faulty;
    if (fault.detail === resource.fault?.detail && faulty.mark === resource.mark) return resource;
    // The last good version is served even if the fault cannot be stored, as on a full disk.
    return this.intake.save(resource, faulty).catch(() => faulty);
  }
}
