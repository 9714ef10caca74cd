// What a bystander meets: small reads that no cache holds, of a table in the serving process and of a tree in a worker.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { report, withLocus } from "../harness.mjs";
import { ordersCsv } from "../inputs/csv.mjs";
import { ordersXml } from "../inputs/xml.mjs";

const ROWS = 200;

const p99 = (times) => times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * 0.99)];

/** Measures the idle server. What it returns runs a load, and reports the reads that were made during it. */
export async function smallReads(locus, short) {
  await locus.register("small-table", await ordersCsv(ROWS));
  await locus.register("small-tree", await ordersXml(ROWS));
  const given = JSON.stringify({ url: locus.url, rows: ROWS, inTurn: short });
  const bystander = fork(new URL("./bystander.mjs", import.meta.url), [given]);
  locus.ended.then(() => bystander.kill());
  const failed = once(bystander, "exit").then(() => Promise.reject(new Error("a small read failed")));
  const heard = async () => (await Promise.race([once(bystander, "message"), failed]))[0];

  async function timesDuring(work) {
    bystander.send("start");
    const result = await Promise.race([work(), failed]);
    bystander.send("stop");
    return { result, times: await heard() };
  }

  await heard();
  const idle = p99((await timesDuring(() => sleep(short ? 200 : 10_000))).times);
  return async function during(load, work) {
    const { result, times } = await timesDuring(work);
    report(`p99 of small reads with ${load}`, {
      samples: [p99(times) / idle],
      atMost: short ? undefined : 3,
      detail: `${p99(times).toFixed(1)} ms of ${times.length}, against ${idle.toFixed(1)} ms when idle; the slowest took ${Math.max(...times).toFixed(0)} ms`,
    });
    return result;
  };
}

/** The same for one load, on a server of its own, since the reads would add to the CPU time that a part counts. */
export const smallReadsBeside = (load, work, options) =>
  withLocus(async (locus) => (await smallReads(locus))(load, () => work(locus)), options);
