import { readdirSync } from "node:fs";
import { getPriority, setPriority } from "node:os";

const NICER_BY = 10;
const NICEST = 19;
/** Four that work, and one that keeps time for them. */
const HELPER_THREADS = 5;

/** On Linux each thread has a priority of its own, which later threads inherit. */
const threadsOf = (pid: number): number[] =>
  process.platform === "linux" ? readdirSync(`/proc/${pid}/task`).map(Number) : [pid];

/** Only root could undo this. */
function lower(threads: () => number[]): void {
  try {
    const priority = Math.min(NICEST, getPriority() + NICER_BY);
    for (const thread of threads()) setPriority(thread, priority);
  } catch {
    // Some sandboxes forbid it, and the threads are as useful without.
  }
}

/** Makes a process give way to this one when every core is busy. */
export const lowerPriority = (pid: number): void => lower(() => threadsOf(pid));

/** The same for the threads on which V8 compiles and marks for this process. Node starts them before any other. */
export function lowerHelperPriority(): void {
  const later = () => threadsOf(process.pid).filter((thread) => thread > process.pid);
  lower(() =>
    later()
      .sort((a, b) => a - b)
      .slice(0, HELPER_THREADS),
  );
}
