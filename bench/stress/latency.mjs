// Cached reads, at a steady pace, while large files are indexed and costly queries are cut off.
import { setTimeout as sleep } from "node:timers/promises";
import { report, withLocus } from "../harness.mjs";
import { ordersCsv } from "../inputs/csv.mjs";
import { ordersXlsx } from "../inputs/xlsx.mjs";
import { ordersXml } from "../inputs/xml.mjs";
import { asAdmin, ask, COSTLY_QUERY, together } from "./traffic.mjs";

const READ_EVERY_MS = 5;

export default async function latency(short) {
  const [seconds, querySeconds, scale] = short ? [5, 1, 0.1] : [60, 10, 1];
  const large = [
    await ordersCsv(1_000_000 * scale),
    await ordersXlsx(200_000 * scale),
    await ordersXml(300_000 * scale),
  ];
  const [hot, tree] = [await ordersCsv(200), await ordersXml(5000)];
  const totals = { indexed: 0, cutOff: 0 };
  const times = [];

  async function work(locus) {
    await locus.register("hot", hot);
    await locus.register("tree", tree);
    await locus.values("/hot/B2");
    const end = Date.now() + seconds * 1000;
    const indexing = together(large.length, async (at) => {
      do {
        await locus.register(`large${at}`, large[at]);
        // Asking of an XML file would wait behind the costly queries; registering it has indexed it.
        if (!large[at].endsWith(".xml")) await locus.values(`/large${at}/B2`);
        await ask(locus, `/-/resources/large${at}`, { method: "DELETE", headers: asAdmin(locus) });
        totals.indexed++;
      } while (Date.now() < end);
    });
    const querying = together(2, async () => {
      do {
        const reply = await ask(locus, `/tree/${COSTLY_QUERY}`);
        if (reply.json().code !== "query-too-costly") throw new Error(`a costly query got ${reply.status}`);
        totals.cutOff++;
      } while (Date.now() < end);
    });
    // Reads start on the clock, not when the last one ends, so that a stall counts for every read that it holds up.
    const reads = [];
    for (let due = performance.now(); Date.now() < end; due += READ_EVERY_MS) {
      if (due > performance.now()) await sleep(due - performance.now());
      const start = Math.min(due, performance.now());
      reads.push(locus.values("/hot/B2").then(() => times.push(performance.now() - start)));
    }
    await Promise.all([indexing, querying, ...reads]);
  }
  await withLocus(work, { args: ["--limit", `querySeconds=${querySeconds}`] });

  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor((times.length - 1) * share)];
  report("p99 of cached reads", {
    samples: [at(0.99)],
    unit: " ms",
    atMost: short ? undefined : 50,
    detail: `median ${at(0.5).toFixed(1)} ms of ${times.length}, with ${totals.indexed} files indexed and ${totals.cutOff} queries cut off`,
  });
}
