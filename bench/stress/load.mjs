// Mixed reads and writes over many resources, with every value checked, and the memory of all processes watched.
import { readFileSync } from "node:fs";
import { median, report, residentMb, withLocus } from "../harness.mjs";
import { ordersCsv } from "../inputs/csv.mjs";
import { ordersJson } from "../inputs/json.mjs";
import { ordersXlsx } from "../inputs/xlsx.mjs";
import { ordersXml } from "../inputs/xml.mjs";
import { asAdmin, ask, chance, together, upload } from "./traffic.mjs";

const CLIENTS = 16;
const LEAST_ROWS = 200;

/** A format, its maker, the address of an order's name, and a larger selection. */
const KINDS = [
  ["csv", ordersCsv, (id) => `B${id + 1}`, (id) => `?shape=records&where=id%3E${id}&types=infer&limit=50`],
  ["xlsx", ordersXlsx, (id) => `B${id + 1}`, (id) => `A1:H${id}?format=csv`],
  ["xml", ordersXml, (id) => `/order%5B@id=${id}%5D/name`, (id) => `/order?limit=${id}`],
  ["json", ordersJson, (id) => `orders/${id - 1}/name`, (id) => `orders/*?shape=records&limit=${id}`],
];

export default async function load(short) {
  const [count, seconds] = short ? [60, 10] : [1000, 600];
  const below = chance(2);
  const kindOf = (number) => KINDS[number % KINDS.length];
  // No two resources start with the same content, which would let them share an index.
  const contentOf = async (number, more = 0) =>
    readFileSync(await kindOf(number)[1](LEAST_ROWS + (number >> 2) + more));
  const totals = { requests: 0, failed: 0, wrong: 0 };

  async function act(locus, client) {
    // Half of the requests go to a few popular resources.
    const number = below(2) === 0 ? below(20) : below(count);
    const [format, , nameAt, rangeAt] = kindOf(number);
    const id = 1 + below(LEAST_ROWS);
    const pick = below(100);
    const base = `/r${number}`;
    if (pick < 70) return [await ask(locus, `${base}/${nameAt(id)}`), `Name ${id}`];
    if (pick < 88) return [await ask(locus, `${base}/${rangeAt(id)}`, { headers: { "accept-encoding": "gzip" } })];
    if (pick < 94) return [await ask(locus, base)];
    if (pick < 96) return [await ask(locus, `/?q=r${below(100)}`)];
    if (pick < 97) return [await ask(locus, "/-/metrics")];
    if (pick < 99) return [await upload(locus, `r${number}.${format}`, await contentOf(number, below(3)))];
    const made = await upload(locus, `own${client}.csv`, `${totals.requests}\n`);
    if (made.status !== 201) return [made];
    return [await ask(locus, `/-/resources/own${client}`, { method: "DELETE", headers: asAdmin(locus) })];
  }

  const memory = await withLocus(async (locus) => {
    for (let number = 0; number < count; number++) {
      await upload(locus, `r${number}.${kindOf(number)[0]}`, await contentOf(number));
    }
    const samples = [];
    const sampler = setInterval(() => samples.push(residentMb(locus.pid)), 500);
    const end = Date.now() + seconds * 1000;
    await together(CLIENTS, async (client) => {
      while (Date.now() < end) {
        const [reply, value] = await act(locus, client);
        const wrong = reply.status >= 300 || (value !== undefined && reply.json().values[0].value !== value);
        if (wrong && totals.failed + totals.wrong < 5) console.log(`  ${reply.status} ${reply.bytes}`);
        if (wrong) totals[reply.status >= 500 ? "failed" : "wrong"]++;
        totals.requests++;
      }
    }).finally(() => clearInterval(sampler));
    return samples;
  });

  const detail = `${totals.requests} requests over ${count} resources in ${seconds} s`;
  report("5xx", { samples: [totals.failed], unit: "", atMost: 0, detail });
  report("other wrong answers", { samples: [totals.wrong], unit: "", atMost: 0 });
  // The caches are still filling in the first fifths.
  const fifths = [0, 1, 2, 3, 4].map((at) =>
    median(memory.slice((at * memory.length) / 5, ((at + 1) * memory.length) / 5)),
  );
  report("memory in the last fifth against the third", {
    samples: [fifths[4] / fifths[2]],
    atMost: short ? undefined : 1.1,
    detail: `${fifths.map(Math.round).join(", ")} MB in each fifth`,
  });
}
