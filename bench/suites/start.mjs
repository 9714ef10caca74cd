// From starting the process to a first answer.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { COMMAND, median, RUNS, report, run, startLocus, timed, unseen, withLocus } from "../harness.mjs";
import { ordersCsv } from "../inputs/csv.mjs";
import { ordersXlsx } from "../inputs/xlsx.mjs";
import { tenFrom } from "../reads.mjs";

const msOf = async (work) => (await timed(work)).ms;

async function compareTimes(work, ours, base, atMost) {
  const pairs = [];
  for (let i = 0; i < RUNS * 2 + 1; i++) pairs.push([await ours(), await base()]);
  const [a, b] = [0, 1].map((side) => Math.round(median(pairs.map((pair) => pair[side]))));
  report(work, { samples: pairs.map(([x, y]) => x / y), detail: `${a} ms against ${b} ms`, atMost });
}

async function startAndAsk(file) {
  const { ms, result: locus } = await timed(async () => {
    const started = await startLocus({ args: [file], settleMs: 0 });
    await started.values("/orders-100/A1:C10");
    return started;
  });
  await locus.stop();
  return ms;
}

async function compareRestart(name, file, rows) {
  const state = mkdtempSync(join(tmpdir(), "locus-bench-"));
  const path = tenFrom(rows - 9);
  const ask = (locus) => locus.values(`/input/${path}`);
  await withLocus((locus) => locus.register("input", file).then(() => ask(locus)), { state });
  await compareTimes(
    `the first answer from an indexed ${name} after a restart, to indexing it again`,
    () => withLocus((locus) => msOf(() => ask(locus)), { state, settleMs: 0 }),
    async () => (await unseen(file, path)).ms,
    0.1,
  );
  rmSync(state, { recursive: true });
}

export default async function start() {
  const small = await ordersCsv(100);
  const emptyNode = () => msOf(() => run(process.execPath, ["-e", ""]));
  await compareTimes("locus serve on a small file, to an empty node", () => startAndAsk(small), emptyNode, 5);
  const get = () => msOf(() => run(process.execPath, [COMMAND, "get", small, "A1:C10"]));
  await compareTimes("locus get on a small file, to an empty node", get, emptyNode, 5);
  await compareRestart("CSV", await ordersCsv(1_000_000), 1_000_000);
  await compareRestart("xlsx", await ordersXlsx(200_000), 200_000);
}
