// Time and memory for files of the benchmarks' sizes, and for files ten times as large.
import { statSync } from "node:fs";
import { timed, withLocus } from "../harness.mjs";
import { ordersCsv } from "../inputs/csv.mjs";
import { reportDocx } from "../inputs/docx.mjs";
import { ordersJson } from "../inputs/json.mjs";
import { reportPdf } from "../inputs/pdf.mjs";
import { ordersXlsx } from "../inputs/xlsx.mjs";
import { ordersXml } from "../inputs/xml.mjs";

const named = (id) => `Name ${id}`;

/** A format, its maker, its size in the benchmarks and here, the address of item N, and what that must hold. */
const FILES = [
  ["CSV", ordersCsv, [1_000_000, 10_000_000], (id) => `B${id + 1}`, named],
  // A sheet has no more than 1,048,576 rows.
  ["xlsx", ordersXlsx, [200_000, 1_000_000], (id) => `B${id + 1}`, named],
  ["XML", ordersXml, [300_000, 3_000_000], (id) => `orders/order[${id}]/name`, named],
  ["JSON", ordersJson, [300_000, 3_000_000], (id) => `orders/${id - 1}/name`, named],
  ["docx", reportDocx, [20_000, 200_000], (id) => `text/${id}`, named],
  ["PDF", reportPdf, [500, 5000], (page) => `text/${page}/1`, (page) => `Page ${page} line 1`],
];

export default async function scale(short) {
  for (const [format, make, sizes, addressOf, textOf] of FILES) {
    for (const count of short ? [sizes[0] / 50] : sizes) {
      const file = await make(count);
      async function work(locus) {
        async function read(item) {
          const [value] = await locus.values(`/input/${addressOf(item)}`);
          if (!value.includes(textOf(item))) throw new Error(`${format}: item ${item} is '${value}'`);
        }
        const { idleMb, peakMb, result } = await locus.memoryOf(async () => [
          await timed(() => locus.register("input", file).then(() => read(count))),
          await timed(() => read(count / 2)),
        ]);
        const [first, next] = result.map(({ ms }) => ms);
        console.log(
          `  ${format}, ${count} items, ${(statSync(file).size / 2 ** 20).toFixed(1)} MB: first answer ${(first / 1000).toFixed(2)} s, ` +
            `next ${next.toFixed(1)} ms; peak ${Math.round(peakMb)} MB, idle ${Math.round(idleMb)} MB`,
        );
      }
      await withLocus(work, { settleMs: short ? 0 : undefined });
    }
  }
}
