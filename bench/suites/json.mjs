// JSON and JSON Lines against JSON.parse of the whole file. BENCH_HUGE=1 adds a file of 1 GB, which no string can hold.
import { statSync } from "node:fs";
import { peer, race, report, skip, timed, unseen, withLocus } from "../harness.mjs";
import { ordersByKey, ordersJson, ordersLines } from "../inputs/json.mjs";
import { order } from "../orders.mjs";

const ROWS = 300_000;
const HUGE_ROWS = 7_500_000;
const WANTED = 250_000;

const itemPath = (id) => `orders/${id - 1}/name`;

const QUESTIONS = [
  ["item", "an item of an array", ordersJson, itemPath],
  ["key", "a key of an object", ordersByKey, (id) => `order-${id}/name`],
  ["line", "a line of JSON Lines", ordersLines, (id) => `${id - 1}/name`],
  ["filter", "a JSONPath filter", ordersJson, (id) => encodeURIComponent(`$.orders[?@.id==${id}].name`)],
];

async function raceQuestion([question, work, generate, pathOf]) {
  const file = await generate(ROWS);
  const parse = (id) => peer("json-parse.mjs", file, question, String(id));
  await race(`${work}, from an unseen file`, { ours: () => unseen(file, pathOf(WANTED)), theirs: () => parse(WANTED) });
  await withLocus(async (locus) => {
    await locus.register("input", file);
    await locus.values(`/input/${pathOf(1)}`);
    // Each run asks for another order, so that no answer is cached.
    let id = WANTED;
    await race(`${work}, later and uncached`, {
      ours: () => timed(() => locus.values(`/input/${pathOf(++id)}`)),
      theirs: () => parse(id),
    });
  });
}

async function reportMemory(rows, goal) {
  const file = await ordersJson(rows);
  const fileMb = statSync(file).size / 2 ** 20;
  await withLocus(async (locus) => {
    const { idleMb, peakMb, result } = await locus.memoryOf(() =>
      timed(async () => {
        await locus.register("input", file);
        return locus.values(`/input/${itemPath(rows)}`);
      }),
    );
    if (result.result[0] !== order(rows).name) throw new Error(`the last of ${rows} orders is wrong`);
    report(`memory above the idle server, to the size of a ${Math.round(fileMb)} MB file`, {
      samples: [(peakMb - idleMb) / fileMb],
      detail: `${Math.round(peakMb - idleMb)} MB, first answer in ${Math.round(result.ms)} ms`,
      ...goal,
    });
  });
}

export default async function json() {
  for (const question of QUESTIONS) await raceQuestion(question);
  await reportMemory(ROWS, { atMost: 2 });
  if (process.env.BENCH_HUGE) await reportMemory(HUGE_ROWS, { atMost: 2 });
  else skip("a file of 1 GB", "set BENCH_HUGE=1");
}
