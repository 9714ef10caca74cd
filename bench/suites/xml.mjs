// XPath against xmllint, and against xmldom with xpath. BENCH_HUGE=1 adds a file of 1 GB.
import { statSync } from "node:fs";
import { peer, race, report, run, skip, timed, unseen, withLocus } from "../harness.mjs";
import { ordersXml } from "../inputs/xml.mjs";
import { order } from "../orders.mjs";

const ROWS = 300_000;
const HUGE_ROWS = 5_600_000;
/** The xpath package sorts siblings in quadratic time, so the kinds that list them all get a smaller file. */
const DOM_ROWS = 50_000;
const DOM_ROWS_IF_QUADRATIC = 2000;

/** `xpath(id)` asks about order `id`, so that each run can ask something that is not cached. */
const KINDS = [
  { name: "a position", xpath: (id) => `/orders/order[${id}]/name`, quadratic: true },
  { name: "last()", xpath: (id) => `/orders/order[last() - ${id % 1000}]/name`, quadratic: true },
  { name: "an attribute under //", xpath: (id) => `//order[@id="${id}"]/amount`, quadratic: true, first: 2.5 },
  { name: "a text predicate", xpath: (id) => `/orders/order[name="Name ${id}"]/code`, quadratic: true },
  { name: "count", xpath: (id) => `count(//city[.="${order(id).city}"]) + ${id % 1000}` },
];

const addressOf = (xpath) => `?xpath=${encodeURIComponent(xpath)}`;
const wantedOf = (rows) => Math.round((rows * 5) / 6);
const same = (ours, theirs) => String(ours) === String(theirs);

const xmllint = (file, xpath) =>
  timed(async () => (await run("xmllint", ["--xpath", `string(${xpath})`, file])).stdout.trimEnd());

async function raceXmllint({ name, xpath, first = 1 }) {
  const file = await ordersXml(ROWS);
  let id = wantedOf(ROWS);
  const theirs = () => xmllint(file, xpath(id));
  const ours = () => unseen(file, addressOf(xpath(id)));
  await race(`${name}, from an unseen file, against xmllint`, { ours, theirs, same, atLeast: first });
  await withLocus(async (locus) => {
    const ask = () => timed(() => locus.values(`/input/${addressOf(xpath(++id))}`));
    await locus.register("input", file);
    await ask();
    await race(`${name}, later and uncached, against xmllint`, { ours: ask, theirs, same, atLeast: 20 });
  });
}

async function raceXmldom({ name, xpath, quadratic }) {
  const rows = quadratic ? DOM_ROWS_IF_QUADRATIC : DOM_ROWS;
  const file = await ordersXml(rows);
  const query = xpath(wantedOf(rows));
  await race(`${name}, from an unseen file of ${rows} rows, against xmldom with xpath`, {
    ours: () => unseen(file, addressOf(query)),
    theirs: () => peer("xmldom-xpath.mjs", file, query),
    same,
    atLeast: 10,
  });
}

/** Over the indexing and one query of each kind. */
async function reportMemory(rows) {
  const file = await ordersXml(rows);
  const fileMb = statSync(file).size / 2 ** 20;
  await withLocus(async (locus) => {
    const { idleMb, peakMb, result } = await locus.memoryOf(async () => {
      const first = await timed(async () => {
        await locus.register("input", file);
        return locus.values(`/input/orders/order[${rows}]/name`);
      });
      for (const { xpath } of KINDS) await locus.values(`/input/${addressOf(xpath(wantedOf(rows)))}`);
      return first;
    });
    if (result.result[0] !== order(rows).name) throw new Error(`the last of ${rows} orders is wrong`);
    report(`memory above the idle server, to the size of a ${Math.round(fileMb)} MB file`, {
      samples: [(peakMb - idleMb) / fileMb],
      detail: `${Math.round(peakMb - idleMb)} MB, first answer in ${Math.round(result.ms)} ms`,
      atMost: 1.5,
    });
  });
}

export default async function xml() {
  const hasXmllint = await run("xmllint", ["--version"]).catch(() => false);
  if (hasXmllint) for (const kind of KINDS) await raceXmllint(kind);
  else skip("against xmllint", "it is not installed");
  for (const kind of KINDS) await raceXmldom(kind);
  await reportMemory(ROWS);
  if (process.env.BENCH_HUGE) await reportMemory(HUGE_ROWS);
  else skip("a file of 1 GB", "set BENCH_HUGE=1");
}
