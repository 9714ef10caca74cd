// xlsx against exceljs and python-calamine. BENCH_PYTHON names a Python that has the latter, if python3 does not.
import { fileURLToPath } from "node:url";
import { median, peer, RUNS, race, report, run, skip, timed, unseen, withLocus } from "../harness.mjs";
import { ordersXlsx } from "../inputs/xlsx.mjs";
import { order } from "../orders.mjs";

const ROWS = 200_000;
const READS = 100;
const PYTHON = process.env.BENCH_PYTHON ?? "python3";
const CALAMINE = fileURLToPath(new URL("../peers/calamine-load.py", import.meta.url));

/** Ten orders from `id` on, below the header. */
const tenFrom = (id) => `tables/Sheet1/A${id + 1}:H${id + 10}`;

async function raceCalamine(file, ours) {
  const work = "unseen file to its last ten rows, against python-calamine";
  const installed = await run(PYTHON, ["-c", "import python_calamine"]).catch(() => false);
  if (!installed) return skip(work, `${PYTHON} has no python-calamine; install it, or set BENCH_PYTHON`);
  await race(work, { ours, theirs: async () => JSON.parse((await run(PYTHON, [CALAMINE, file])).stdout), atLeast: 2 });
}

async function compareEnds(locus, file) {
  await locus.register("input", file);
  async function read(id) {
    const { ms, result } = await timed(() => locus.values(`/input/${tenFrom(id)}`));
    if (result[1] !== order(id).name) throw new Error(`order ${id} is wrong`);
    return ms;
  }
  await read(ROWS / 2);
  const runs = [];
  for (let i = 0; i < RUNS; i++) {
    const [first, last] = [[], []];
    // Each read starts a row further from its end, so that no answer is cached.
    for (let shift = i * READS; shift < (i + 1) * READS; shift++) {
      first.push(await read(1 + shift));
      last.push(await read(ROWS - 9 - shift));
    }
    runs.push({ first: median(first), last: median(last) });
  }
  const ms = (end) => median(runs.map((times) => times[end])).toFixed(2);
  report("indexed and uncached, the time of the last ten rows to that of the first ten", {
    samples: runs.map(({ first, last }) => last / first),
    detail: `${ms("last")} ms against ${ms("first")} ms`,
    atMost: 2,
  });
}

export default async function xlsx() {
  const file = await ordersXlsx(ROWS);
  const ours = () => unseen(file, tenFrom(ROWS - 9));
  await race("unseen file to its last ten rows, against exceljs's full load", {
    ours,
    theirs: () => peer("exceljs-load.mjs", file),
    atLeast: 8,
  });
  await raceCalamine(file, ours);
  await withLocus((locus) => compareEnds(locus, file));
}
