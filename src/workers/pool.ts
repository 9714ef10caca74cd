import type { Builder } from "../engine/documents/document-cache.ts";
import { type TaskOptions, WorkerProcess } from "./child.ts";
import type { WorkerSetup } from "./messages.ts";
import { busy, type Place, Places } from "./places.ts";
import type { Given, TaskName, Yielded } from "./tasks.ts";

/** A worker that has grown this large gives its memory back by ending. */
const RETIRE_BYTES = 320 << 20;
const IDLE_MS = 30_000;
/** A task that has waited this long stops counting against the pool. */
const STALLED_MS = 1000;
/** So does one that was not foreseen to be bulk, once it has given this much. */
const LONG_ANSWER_BYTES = 1 << 20;

/** This many short tasks in this time are traffic, for which a worker is kept at the server's priority. */
const TRAFFIC = { tasks: 5, ms: 10_000 };

/**
 * A `scan` passes over a large file for a short answer. A `bulk` task gives a long one. A `description` of a large file may
 * take a moment or many seconds. Each kind has its own queue.
 */
export type Queue = "short" | "scan" | "bulk" | "description";

/** Somewhere to run tasks. */
export interface Runner {
  run<Name extends TaskName>(name: Name, given: Given<Name>, options?: TaskOptions): AsyncGenerator<Yielded<Name>>;
}

/** Tasks that wait for an index, or for room in a spool, must not take every place. */
function pause(place: Place): () => void {
  let stoodAside = false;
  const timer = setTimeout(() => {
    stoodAside = place.standAside();
  }, STALLED_MS).unref();
  return () => {
    clearTimeout(timer);
    if (stoodAside) place.resume();
  };
}

/**
 * Up to `size` tasks of each queue at once, each in a process of its own, so that no short answer waits behind a scan or
 * an export. Only a query worker that has had nothing but short tasks keeps the server's priority.
 */
export class WorkerPool implements Runner {
  /** Workers that ended in the middle of a task. */
  killed = 0;
  private closed = false;
  private readonly all = new Set<WorkerProcess>();
  private idle: { worker: WorkerProcess; timer: NodeJS.Timeout }[] = [];
  private readonly queues: Record<Queue, Places>;
  /** Workers that are starting, with no task yet. */
  private readonly spares = new Set<WorkerProcess>();
  /** Short tasks that wait for a worker. There is a spare on its way for each. */
  private readonly wanting: ((worker: WorkerProcess) => void)[] = [];
  /** When the latest short tasks began. */
  private shortTasksAt: number[] = [];

  constructor(
    size: number,
    private readonly setup: WorkerSetup,
    private readonly builder: Builder,
  ) {
    this.queues = {
      short: new Places(size),
      scan: new Places(size),
      bulk: new Places(size),
      description: new Places(size),
    };
  }

  get running(): number {
    return Object.values(this.queues).reduce((sum, { running }) => sum + running, 0);
  }

  get waiting(): number {
    return Object.values(this.queues).reduce((sum, { waiting }) => sum + waiting, 0);
  }

  /** Whether a short task would be refused, or wait for long. */
  get isOverloaded(): boolean {
    return this.queues.short.isOverloaded;
  }

  async *run<Name extends TaskName>(
    name: Name,
    given: Given<Name>,
    { queue = "scan", ...options }: TaskOptions & { queue?: Queue } = {},
  ): AsyncGenerator<Yielded<Name>> {
    if (this.closed) throw busy();
    const place = await this.queues[queue].enter(options.signal);
    let worker: WorkerProcess | undefined;
    let bytes = 0;
    // Even a small file can be asked something that takes long.
    const overdue = queue === "short" ? setTimeout(() => worker?.demote(), STALLED_MS).unref() : undefined;
    try {
      worker = queue === "short" ? await this.takeForShort() : this.takeForLong();
      for await (const item of worker.run(name, given, options, () => pause(place))) {
        if (item instanceof Uint8Array) bytes += item.length;
        if (bytes > LONG_ANSWER_BYTES && queue !== "bulk") {
          worker.demote();
          place.standAside();
        }
        yield item;
      }
    } finally {
      clearTimeout(overdue);
      if (worker) this.giveBack(worker);
      place.leave();
    }
  }

  /** Starts a worker ahead of need, if there is none. A task may take it at once. */
  prepare(): void {
    if (this.all.size === 0 && !this.closed) this.giveBack(this.start());
  }

  close(): void {
    this.closed = true;
    for (const worker of this.all) worker.kill();
  }

  private async takeForShort(): Promise<WorkerProcess> {
    this.shortTasksAt = [...this.shortTasksAt, Date.now()].slice(-TRAFFIC.tasks);
    if (this.hasTraffic) this.keepOneAhead();
    const idle = this.takeIdle((worker) => !worker.isDemoted) ?? this.takeIdle(() => true);
    if (idle || this.queues.short.running === 1) return idle ?? this.start();
    // Another short task is likely to end long before a process has started, so whichever is free first is taken.
    if (this.spares.size <= this.wanting.length) this.addSpare();
    return new Promise((resolve) => this.wanting.push(resolve));
  }

  private addSpare(): void {
    const spare = this.start();
    this.spares.add(spare);
    spare.started().then(() => {
      this.spares.delete(spare);
      // One that failed to start goes to a task too, which then tells why.
      const hand = this.wanting.shift();
      if (hand) hand(spare);
      else this.giveBack(spare);
    });
  }

  private takeForLong(): WorkerProcess {
    const { hasTraffic } = this;
    const worker = this.takeIdle(({ isDemoted }) => isDemoted) ?? this.takeIdle(() => !hasTraffic) ?? this.start();
    worker.demote();
    // The next short task should not wait for a process to start because long ones have taken those that there were.
    if (hasTraffic || (this.idle.length === 0 && this.queues.bulk.isFull)) this.keepOneAhead();
    return worker;
  }

  private get hasTraffic(): boolean {
    return this.shortTasksAt.length === TRAFFIC.tasks && this.shortTasksAt[0] > Date.now() - TRAFFIC.ms;
  }

  /** Starts a worker at the server's priority, if there is none. */
  private keepOneAhead(): void {
    if ([...this.all].every(({ isDemoted }) => isDemoted)) this.addSpare();
  }

  /** The worker that was used last is the likeliest to have the document open. */
  private takeIdle(fits: (worker: WorkerProcess) => boolean): WorkerProcess | undefined {
    for (const { worker } of this.idle) if (!worker.alive) this.retire(worker);
    const rested = this.idle.findLast(({ worker }) => fits(worker));
    clearTimeout(rested?.timer);
    this.idle = this.idle.filter((other) => other !== rested);
    return rested?.worker;
  }

  private start(): WorkerProcess {
    if (this.closed) throw busy();
    const worker = new WorkerProcess(this.setup, this.builder);
    this.all.add(worker);
    return worker;
  }

  private retire(worker: WorkerProcess): void {
    worker.kill();
    this.all.delete(worker);
    this.idle = this.idle.filter((rested) => rested.worker !== worker);
  }

  private giveBack(worker: WorkerProcess): void {
    if (!worker.alive) this.killed++;
    if (!worker.alive || worker.rss > RETIRE_BYTES) {
      this.retire(worker);
      return;
    }
    const hand = this.wanting.shift();
    if (hand) {
      hand(worker);
      return;
    }
    // The last one stays, so that the next task need not wait for a process to start.
    const timer = setTimeout(() => this.idle.length > 1 && this.retire(worker), IDLE_MS).unref();
    this.idle.push({ worker, timer });
  }
}
