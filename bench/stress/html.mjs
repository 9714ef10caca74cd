// The memory that a large HTML page takes, and the time to refuse one that is too large.
import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { input, report, withLocus } from "../harness.mjs";
import { cpuOf } from "./costs.mjs";
import { smallReadsBeside } from "./small-reads.mjs";
import { ask, upload } from "./traffic.mjs";

const MiB = 2 ** 20;
const ROWS = 900_000;
const WORKER_MB = 768;

function* tablePage(rows) {
  const row = (id) =>
    `<tr class="r"><td>${id}</td><td><a href="/o/${id}">Name ${id}</a></td><td>€${id % 977}</td></tr>\n`;
  yield "<!doctype html><title>Orders</title><table>";
  for (let first = 1; first <= rows; first += 1000)
    yield Array.from({ length: 1000 }, (_, i) => row(first + i)).join("");
}

const pageOf = (rows) => input(`table-${rows}.html`, (path) => writeFile(path, tablePage(rows)));

const lastName = (locus, file, rows) =>
  locus.register("input", file).then(() => locus.values(`/input/html/body/table/tbody/tr[${rows}]/td[2]/a/text()`));

async function read(locus, rows, short) {
  const file = await pageOf(rows);
  const fileMb = statSync(file).size / MiB;
  const { idleMb, peakMb, result } = await locus.memoryOf(() => cpuOf(locus, () => lastName(locus, file, rows)));
  if (result.result[0] !== `Name ${rows}`) throw new Error(`the last name is '${result.result}'`);
  report(`memory to read ${fileMb.toFixed(0)} MB of HTML, against its size`, {
    samples: [(peakMb - idleMb) / fileMb],
    atMost: short ? undefined : 8,
    detail: `peak ${Math.round(peakMb)} MB, idle ${Math.round(idleMb)} MB; ${result.ms} ms of CPU time`,
  });
}

async function refuse(locus, short) {
  const page = Buffer.alloc((WORKER_MB / 16) * MiB, "<p>x");
  const { ms, result } = await cpuOf(locus, async () => {
    const uploaded = await upload(locus, "tags.html", page);
    return uploaded.status >= 400 ? uploaded : ask(locus, "/tags/");
  });
  if (result.json().limit !== "workerBytes") throw new Error(`${result.status} ${result.bytes.subarray(0, 300)}`);
  report(`CPU time to take in and refuse ${page.length / MiB} MB of tags, with workerBytes=${WORKER_MB}MB`, {
    samples: [ms / 1000],
    unit: " s",
    atMost: short ? undefined : 2,
  });
}

export default async function html(short) {
  async function work(locus) {
    await read(locus, short ? 10_000 : ROWS, short);
    await refuse(locus, short);
  }
  await withLocus(work, { args: ["--limit", `workerBytes=${WORKER_MB}MB`], settleMs: short ? 0 : undefined });
  if (short) return;
  await smallReadsBeside("that page", async (locus) => lastName(locus, await pageOf(ROWS), ROWS));
}
