// Descriptions of wide tables and of long Markdown: their growth, their repeats, and the serving process's share.
import { writeFile } from "node:fs/promises";
import { input, report, withLocus } from "../harness.mjs";
import { cpuOf } from "./costs.mjs";
import { smallReadsBeside } from "./small-reads.mjs";

function wideCsv(columns) {
  const line = (cell) => Array.from({ length: columns }, (_, column) => cell(column)).join(",");
  const rows = Array.from({ length: 20 }, (_, row) => line((column) => ((row + 1) * column) % 977));
  return input(`wide-${columns}.csv`, (path) =>
    writeFile(path, [line((column) => `Item ${column}`), ...rows].join("\n")),
  );
}

/** Each section has about a kilobyte, and a table. */
function longMarkdown(sections) {
  const prose = "Some *plain* words, a [link](other.md) and `code`, as notes have them.\n\n- One point\n- Another\n\n";
  const section = (i) => `## Part ${i}\n\n${prose.repeat(10)}| id | name |\n|---|---|\n| ${i} | Name ${i} |\n\n`;
  const text = () => Array.from({ length: sections }, (_, i) => section(i)).join("");
  return input(`notes-${sections}.md`, (path) => writeFile(path, text()));
}

const FILES = [
  { unit: "columns", make: wideCsv, size: 5000, countIn: ({ tables }) => tables[0].columns.length },
  { unit: "sections", make: longMarkdown, size: 48_000, countIn: ({ counts }) => counts.tables },
];

export default async function descriptions(short) {
  const goal = (atMost) => (short ? undefined : atMost);
  async function work(locus) {
    async function describe({ unit, make, countIn }, count) {
      const id = `${unit}-${count}`;
      await locus.register(id, await make(count));
      const { peakMb, result: first } = await locus.memoryOf(() => cpuOf(locus, () => locus.get(`/${id}`)));
      const again = await cpuOf(locus, () => locus.get(`/${id}`));
      if (countIn(first.result) !== count) throw new Error(`${id} is described with ${countIn(first.result)}`);
      if (JSON.stringify(again.result) !== JSON.stringify(first.result)) throw new Error(`${id} changed`);
      return { ms: first.ms, servingMs: first.servingMs, againMs: again.ms, peakMb };
    }
    for (const file of FILES) {
      const count = short ? file.size / 10 : file.size;
      const small = await describe(file, count / 10);
      const { ms, servingMs, againMs, peakMb } = await describe(file, count);
      report(`CPU time to describe ${count} ${file.unit}, against a tenth of them`, {
        samples: [ms / small.ms],
        atMost: goal(20),
        detail: `${ms} ms against ${small.ms} ms; peak ${Math.round(peakMb)} MB`,
      });
      report("the serving process's share", {
        samples: [servingMs / ms],
        atMost: goal(0.5),
        detail: `${servingMs} ms`,
      });
      report("a repeat", { samples: [againMs / ms], atMost: goal(0.25), detail: `${againMs} ms` });
    }
  }
  await withLocus(work, { settleMs: short ? 0 : undefined });
  if (short) return;
  await smallReadsBeside("those descriptions", async (locus) => {
    for (const { unit, make, size } of FILES) {
      await locus.register(unit, await make(size));
      for (let repeat = 0; repeat < 3; repeat++) await locus.get(`/${unit}`);
    }
  });
}
