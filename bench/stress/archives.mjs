// A zip of many small CSV files is listed, and then read whole.
import { writeFile } from "node:fs/promises";
import { zipSync } from "fflate";
import { input, report, withLocus } from "../harness.mjs";
import { cpuOf, partsBuilt } from "./costs.mjs";
import { smallReadsBeside } from "./small-reads.mjs";

const CELLS_A_FILE = 4;
const FILES_A_PART = 50;

function archive(count) {
  const files = Array.from({ length: count }, (_, i) => [`${i}.csv`, Buffer.from(`id,name\n${i},Name ${i}\n`)]);
  return input(`small-files-${count}.zip`, (path) => writeFile(path, zipSync(Object.fromEntries(files))));
}

export default async function archives(short) {
  const count = short ? 500 : 5000;
  async function work(locus) {
    async function measured(name, path, mostParts) {
      const before = await partsBuilt(locus);
      const { ms, result } = await cpuOf(locus, () => locus.get(path));
      const samples = [(await partsBuilt(locus)) - before];
      report(`${name} ${count} files builds`, {
        samples,
        unit: " parts",
        atMost: mostParts,
        detail: `${ms} ms of CPU time`,
      });
      return result;
    }
    await locus.register("input", await archive(count));
    const { files } = await measured("listing", "/input/files/*?describe", 0);
    if (files.length !== count) throw new Error(`${files.length} files are listed`);
    const { values } = await measured("reading", `/input/files?limit=${count * CELLS_A_FILE}`, count / FILES_A_PART);
    const last = values[count * CELLS_A_FILE - 1]?.value;
    if (last !== `Name ${count - 1}`) throw new Error(`the last cell is '${last}'`);
  }
  await withLocus(work, { settleMs: short ? 0 : undefined });
  if (short) return;
  await smallReadsBeside("that zip", async (locus) => {
    await locus.register("input", await archive(count));
    for (const path of ["/input", "/input/files/*?describe", "/input/files"]) await locus.get(path);
  });
}
