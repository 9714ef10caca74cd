import { setImmediate, setTimeout as sleep } from "node:timers/promises";

const SLICE_MS = 2;
/** A request that is not answered in this time is no short one. It is also the longest that a turn is put off. */
const RIGHT_OF_WAY_MS = 12;

/** Hands on the batches of a long job, giving other work its turn between them. */
export type Pace = <Batch>(batches: Iterable<Batch>) => AsyncIterable<Batch>;

let newest = { headersSent: true };
let newestAt = 0;
let isAccepting = false;
let lastTurn = Promise.resolve();

/** Has long jobs wait a little for a request that has just come. It needs several turns of the event loop. */
export function putFirst(response: { readonly headersSent: boolean }): void {
  newest = response;
  newestAt = performance.now();
}

/** Since a request was last put first. */
export const msSinceRequest = (): number => performance.now() - newestAt;

/** Has them wait for the connections behind one that has just come. Node accepts only one in each turn of the event loop. */
export function putConnectionsFirst(): void {
  isAccepting = true;
}

async function nextTurn(): Promise<void> {
  const since = performance.now();
  do {
    isAccepting = false;
    await setImmediate();
  } while (isAccepting && performance.now() - since < RIGHT_OF_WAY_MS);
  while (!newest.headersSent && performance.now() - Math.min(since, newestAt) < RIGHT_OF_WAY_MS) await sleep(1);
}

/** Lets one caller go on for each turn of the event loop. Many at once would let no request in. */
export function giveWay(): Promise<void> {
  lastTurn = lastTurn.then(nextTurn);
  return lastTurn;
}

/** `onPause` runs at each pause. It may throw, to stop the job. */
export function pacer(onPause: () => void = () => {}): Pace {
  const startedAt = performance.now();
  let since = startedAt;
  return async function* (batches) {
    for (const batch of batches) {
      yield batch;
      if (performance.now() - since < SLICE_MS) continue;
      // A young job may be that of the newest request.
      await (since - startedAt < RIGHT_OF_WAY_MS ? setImmediate() : giveWay());
      onPause();
      since = performance.now();
    }
  };
}
