// How often a pinned link is followed rightly through seeded edits, beside a plain positional link, and what it costs.
import { input, median, RUNS, report, timed, withLocus } from "../harness.mjs";
import * as write from "../inputs/edition-files.mjs";
import { proseEditions, randomFrom, tableEditions } from "../inputs/editions.mjs";
import { COLUMNS, orderTexts, writeOrders } from "../orders.mjs";

const SEED = Number(process.env.BENCH_SEED ?? 1);
const ROWS = Number(process.env.BENCH_ROWS ?? 1_000_000);
const PAIRS = 25;
const LINKS_A_PAIR = 40;
const LATER_FOLLOWS = 300;

const untitled = (random) => tableEditions(random, { titled: false, named: false });
const KINDS = {
  CSV: [(random) => tableEditions(random, { named: false }), write.csv],
  workbooks: [tableEditions, write.xlsx],
  "CSV, then a workbook": [tableEditions, write.csv, (table) => write.xlsx(table, "")],
  XML: [untitled, write.xml],
  JSON: [untitled, write.json],
  "Word tables": [untitled, write.wordTable],
  "Word paragraphs": [(random) => proseEditions(random, 24), write.wordText],
  "PDF lines": [(random) => proseEditions(random, 10), write.pdf],
};

async function upload(locus, id, { name, bytes }) {
  const headers = { authorization: `Bearer ${locus.token}` };
  await (await locus.send("PUT", `/-/resources/${id}/content?filename=${name}`, { headers, body: bytes })).toArray();
  return (await locus.get(`/${id}`)).pinned;
}

/** Right takes both the right fate and the right place. */
async function outcomeOf(locus, id, pinned, was, now) {
  const reply = await fetch(`${locus.url}${pinned}/${was.path}?follow=latest`);
  const [said, { values }] = [reply.headers.get("locus-follow"), await reply.json()];
  if (said === "ambiguous") return said;
  const fate = !now ? "gone" : now.value !== was.value ? "changed" : now.path === was.path ? "unchanged" : "moved";
  const right = said === fate && (!now || values[0].uri === (await locus.get(`/${id}/${now.path}`)).values[0].uri);
  if (!right)
    console.log(`    wrong: ${id}/${was.path} is ${fate} ${now?.path ?? ""}, not ${said} ${values?.[0].uri ?? ""}`);
  return right ? "right" : "wrong";
}

/** A positional link is right if its place holds the same thing, or is empty now that the thing is gone. */
const holds = (was, now, taken) => (now ? now.path === was.path : !taken.has(was.path));

async function rates(locus) {
  const all = [];
  for (const [number, [kind, [editions, first, second = first]]] of Object.entries(KINDS).entries()) {
    const random = randomFrom(SEED * 100 + number);
    const tally = { right: 0, ambiguous: 0, wrong: 0, positional: 0 };
    for (let pair = 0; pair < PAIRS; pair++) {
      const [id, [earlier, later]] = [`pair-${number}-${pair}`, editions(random)];
      const [before, after] = [await first(earlier), await second(later)];
      const pinned = await upload(locus, id, before);
      await upload(locus, id, after);
      const [identities, taken] = [
        [...before.things.keys()],
        new Set([...after.things.values()].map(({ path }) => path)),
      ];
      for (let link = 0; link < LINKS_A_PAIR; link++) {
        const [identity] = identities.splice(random.below(identities.length), 1);
        const [was, now] = [before.things.get(identity), after.things.get(identity)];
        tally[await outcomeOf(locus, id, pinned, was, now)]++;
        if (holds(was, now, taken)) tally.positional++;
      }
    }
    const percent = (outcome) => (100 * tally[outcome]) / (PAIRS * LINKS_A_PAIR);
    const detail = `${percent("ambiguous")}% ambiguous, ${percent("wrong")}% wrong; positional links ${percent("positional")}% right`;
    report(`${kind}, followed rightly`, { samples: [percent("right")], unit: "%", detail });
    all.push(percent("right"));
    if (tally.wrong > 0) process.exitCode = 1;
  }
  report("all kinds, followed rightly", {
    samples: [all.reduce((a, b) => a + b) / all.length],
    unit: "%",
    atLeast: 98,
  });
}

const field = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const line = (texts) => `${texts.map(field).join()}\n`;

/** Of each thousand orders one is dropped, one is new and one has another amount. */
function revisedLine(id) {
  if (id % 1000 === 1) return line(orderTexts(ROWS + id)) + line(orderTexts(id));
  return id % 1000 === 700 ? "" : line(id % 1000 === 300 ? orderTexts(id).with(3, "0.01") : orderTexts(id));
}

async function costsOn(locus, [before, after]) {
  const { ms: indexing } = await timed(async () => {
    await locus.register("orders", before);
    await locus.values(`/orders/B${ROWS}`);
  });
  const { pinned } = await locus.get("/orders");
  const headers = { authorization: `Bearer ${locus.token}` };
  await (
    await locus.send("PATCH", "/-/resources/orders", { headers, body: JSON.stringify({ path: after }) })
  ).toArray();
  await locus.values(`/orders/B${ROWS}`);
  async function read(id, query) {
    const { ms, result } = await timed(() => locus.values(`${pinned}/B${id + 1}${query}`));
    if (result[0] !== `Name ${id}`) throw new Error(`order ${id} was read as ${result}`);
    return ms;
  }
  const first = await read(ROWS - 500, "?follow=latest");
  const [plain, followed] = [[], []];
  // Each request is for a row of its own, so that no answer is cached.
  for (let turn = 0; turn < LATER_FOLLOWS; turn++) {
    const start = 1000 * Math.floor((turn * ROWS) / LATER_FOLLOWS / 1000) + (turn % 250);
    plain.push(await read(start + 702, ""));
    followed.push(await read(start + 2, "?follow=latest"));
  }
  return { indexing, first, plain: median(plain), followed: median(followed) };
}

async function costs() {
  const head = line(COLUMNS);
  const files = [
    await input(`follow-${ROWS}.csv`, (path) => writeOrders(path, ROWS, (id) => line(orderTexts(id)), head)),
    await input(`follow-${ROWS}-revised.csv`, (path) => writeOrders(path, ROWS, revisedLine, head)),
  ];
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await withLocus((locus) => costsOn(locus, files)));
  const ratio = (ours, base) => ({
    samples: runs.map((run) => run[ours] / run[base]),
    detail: [ours, base].map((name) => `${median(runs.map((run) => run[name])).toFixed(2)} ms`).join(" against "),
  });
  report(`the first follow in ${ROWS} rows, over the time to index them`, { ...ratio("first", "indexing"), atMost: 5 });
  report("a later follow, over a plain uncached read", { ...ratio("followed", "plain"), atMost: 2 });
}

export default async function follow() {
  await withLocus(rates, { settleMs: 0 });
  await costs();
}
