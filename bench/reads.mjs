// Uncached reads of ten rows from an indexed table of orders.
import { median, RUNS, report, timed } from "./harness.mjs";
import { order } from "./orders.mjs";

const READS = 200;

/** Ten orders from `id` on, below the header. */
export const tenFrom = (id) => `tables/1/A${id + 1}:H${id + 10}`;

/**
 * Reports the time of reads at one place to that at another. A place is a resource and an order's id. Each read starts
 * a row lower than the last, so that no answer is cached.
 */
export async function comparePlaces(work, locus, places, atMost) {
  async function read([resource, first], shift) {
    const { ms, result } = await timed(() => locus.values(`/${resource}/${tenFrom(first + shift)}`));
    if (result[1] !== order(first + shift).name) throw new Error(`order ${first + shift} is wrong`);
    return ms;
  }
  const runs = [];
  // The first run indexes the file and warms the code.
  for (let run = 0; run <= RUNS; run++) {
    const times = places.map(() => []);
    for (let shift = run * READS; shift < (run + 1) * READS; shift++)
      for (const [i, place] of places.entries()) times[i].push(await read(place, shift));
    if (run > 0) runs.push(times.map(median));
  }
  const [ours, base] = [0, 1].map((side) => median(runs.map((times) => times[side])).toFixed(2));
  report(work, { samples: runs.map(([a, b]) => a / b), detail: `${ours} ms against ${base} ms`, atMost });
}

/** The lowest place from which all those reads fit in a table of `rows` orders. */
export const nearEnd = (rows) => rows - 8 - (RUNS + 1) * READS;
