// The first search of a folder of small files, none of which has been read yet.
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { input, report, timed, withLocus } from "../harness.mjs";
import { cpuOf } from "./costs.mjs";
import { smallReadsBeside } from "./small-reads.mjs";

/** A file that has only just been written is given time to come to rest. */
const REST_MS = 2000;

const folderOf = (count) =>
  input(`small-files-${count}`, (path) => {
    mkdirSync(path, { recursive: true });
    for (let i = 0; i < count; i++) writeFileSync(join(path, `${i}.csv`), `id,name,town\n${i},Name ${i},Leeds\n`);
  });

async function untilWhole(locus) {
  while ((await locus.get("/-/search?q=Leeds&wait=30")).pending > 0);
}

export default async function search(short) {
  const count = short ? 200 : 20_000;
  const folder = await folderOf(count);
  await sleep(Math.max(0, statSync(folder).ctimeMs + REST_MS - Date.now()));
  async function work(locus) {
    const { ms, servingMs, result } = await cpuOf(locus, () => timed(() => untilWhole(locus)));
    const last = await locus.get(`/-/search?q=Name+${count - 1}`);
    if (!last.hits.some(({ uri }) => uri === `/${count - 1}/B2`)) throw new Error("the last file is not found");
    report(`a first search of ${count} small files`, {
      samples: [count / (result.ms / 1000)],
      unit: " files a second",
      atLeast: short ? undefined : 1300,
      detail: `${(ms / count).toFixed(1)} ms of CPU time a file, ${(servingMs / count).toFixed(1)} in the serving process`,
    });
  }
  await withLocus(work, { args: [folder], settleMs: 0 });
  if (short) return;
  await smallReadsBeside("that search", untilWhole, { args: [folder] });
}
