// Watchers that all connect at once, and watchers of the whole of a large table.
import { readFileSync } from "node:fs";
import { report, timed, withLocus } from "../harness.mjs";
import { orderLine, ordersCsv } from "../inputs/csv.mjs";
import { smallReads } from "./small-reads.mjs";
import { together, upload } from "./traffic.mjs";

/** One round lasts for only some hundred small reads, which are too few for a p99. */
const ROUNDS = 8;

const headers = { accept: "text/event-stream" };

/** Leaving the loop ends the watch. */
async function firstChange(reply) {
  let text = "";
  for await (const piece of reply) {
    text += piece;
    if (text.includes("event: problem")) break;
    if (text.includes("data: ")) return;
  }
  throw new Error(`a watcher heard ${text}`);
}

export default async function watchers(short) {
  const [crowd, rows] = short ? [600, 5000] : [1000, 100_000];
  const table = readFileSync(await ordersCsv(rows), "utf8");
  const numbers = (first) => Array.from({ length: crowd }, (_, at) => `${first + at}\n`).join("");
  await withLocus(
    async (locus) => {
      await upload(locus, "large.csv", table);
      await upload(locus, "numbers.csv", numbers(0));
      const during = await smallReads(locus, short);
      async function watch(load, count, pathOf, edit) {
        const heard = [];
        await during(`${load}, who connect, hear an edit and leave`, async () => {
          while (heard.length < (short ? 1 : ROUNDS)) {
            const replies = await together(count, (at) => locus.send("GET", pathOf(at), { headers }));
            heard.push((await timed(() => Promise.all([edit(heard.length + 1), ...replies.map(firstChange)]))).ms);
          }
        });
        report(`from an edit until ${load} have heard`, { samples: heard, unit: " ms" });
      }
      await watch(
        "20 watchers of a table",
        20,
        () => "/large/A:Z",
        (round) => upload(locus, "large.csv", table + orderLine(rows + round)),
      );
      await watch(
        `${crowd} watchers of a cell each`,
        crowd,
        (at) => `/numbers/A${at + 1}`,
        (round) => upload(locus, "numbers.csv", numbers(round * crowd)),
      );
    },
    { settleMs: short ? 0 : undefined, args: ["--limit", "querySeconds=120", "--limit", `watchers=${2 * crowd}`] },
  );
}
