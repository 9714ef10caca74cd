import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/** Hands on the batches of a long job, giving other work its turn between them. */
export type Pace = <Batch>(batches: Iterable<Batch>) => AsyncIterable<Batch>;

/** `onPause` runs at each pause. It may throw, to stop the job. */
export function pacer(onPause: () => void = () => {}): Pace {
  let since = performance.now();
  return async function* (batches) {
    for (const batch of batches) {
      yield batch;
      if (performance.now() - since < SLICE_MS) continue;
      await setImmediate();
      onPause();
      since = performance.now();
    }
  };
}
