// Exports of workbooks whose cells refer to their shared strings in no order.
import { finished } from "node:stream/promises";
import { report, withLocus } from "../harness.mjs";
import { STRINGS_A_ROW, sharedString, shuffledId, shuffledXlsx } from "../inputs/xlsx.mjs";
import { cpuOf } from "./costs.mjs";
import { smallReadsBeside } from "./small-reads.mjs";
import { ask } from "./traffic.mjs";

async function exportMs(locus, count) {
  await locus.register(`rows-${count}`, await shuffledXlsx(count));
  await locus.values(`/rows-${count}/A1`);
  const { ms, result } = await cpuOf(locus, () => ask(locus, `/rows-${count}/tables/1?format=csv`));
  const cells = result.bytes
    .toString()
    .trim()
    .split(/,|\r?\n/);
  const wrong = cells.findIndex((text, cell) => text !== sharedString(shuffledId(cell, count)));
  if (wrong >= 0) throw new Error(`cell ${wrong} is '${cells[wrong]}'`);
  if (cells.length !== count * STRINGS_A_ROW) throw new Error(`${count} rows gave ${cells.length} cells`);
  return ms;
}

export default async function strings(short) {
  const count = short ? 4000 : 40_000;
  async function work(locus) {
    const smallMs = await exportMs(locus, count);
    const largeMs = await exportMs(locus, count * 10);
    report(`CPU time to export ${count * 10} rows, against ${count}`, {
      samples: [largeMs / smallMs],
      atMost: short ? undefined : 20,
      detail: `${largeMs} ms against ${smallMs} ms`,
    });
  }
  await withLocus(work, { settleMs: short ? 0 : undefined });
  if (short) return;
  await smallReadsBeside("that workbook", async (locus) => {
    await locus.register("input", await shuffledXlsx(count * 10));
    await finished((await locus.send("GET", "/input/tables/1?format=csv")).resume());
  });
}
