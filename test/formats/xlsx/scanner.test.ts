import ExcelJS from "exceljs";
import fc from "fast-check";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { reader } from "../../../src/formats/xlsx/reader.ts";
import { CHUNK_BYTES } from "../../../src/model/bytes.ts";
import { openDocument } from "../../support/documents.ts";
import { expectTableContract } from "../../support/table-contract.ts";
import { cellsAt, zipped } from "../workbook/reading.ts";
import { open } from "./packages.ts";

const SCANNED = ["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"];
const DATE_FORMAT = "yyyy-mm-dd hh:mm:ss";

const text = fc.string({ unit: fc.constantFrom(..."ab_x1 <>&\"'\n\té東😀"), minLength: 1 });
const number = fc.oneof(
  fc.integer(),
  fc.integer().map((cents) => cents / 100),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((double) => double + 0),
);
const cell = fc.oneof(
  fc.constant(null),
  text,
  number,
  fc.boolean(),
  fc.nat(2 ** 31).map((seconds) => new Date(seconds * 1000)),
  fc.array(text, { minLength: 1, maxLength: 3 }).map((runs) => ({ richText: runs.map((run) => ({ text: run })) })),
  fc.constantFrom("#N/A", "#DIV/0!").map((error) => ({ error })),
  fc.oneof(number, text).map((result) => ({ formula: "A1&B1", result })),
);
const grid = (rows) => fc.array(fc.array(cell, { minLength: 1, maxLength: 8 }), { ...rows, size: "max" });

async function written(rows, useSharedStrings) {
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Data");
  sheet.addRows([["first"], ...rows]);
  sheet.eachRow((row) =>
    row.eachCell((target) => {
      if (target.value instanceof Date) target.numFmt = DATE_FORMAT;
    }),
  );
  return workbook.xlsx.writeBuffer({ useSharedStrings });
}

function plainValue({ value, result }) {
  if (value instanceof Date) return new Date(Math.round(value / 1000) * 1000).toISOString().slice(0, 19);
  if (value.formula) return result;
  return value.error ?? value.richText?.map((run) => run.text).join("") ?? value;
}

async function readByExcelJs(file) {
  const cells = {};
  const [sheet] = (await new ExcelJS.Workbook().xlsx.load(file)).worksheets;
  sheet.eachRow((row) => row.eachCell((found) => Object.assign(cells, { [found.address]: plainValue(found) })));
  return cells;
}

/** The same workbook, with a comment that pushes the end of the first chunk to a fraction of each part. */
function cutAt(file, fraction) {
  const parts = unzipSync(file);
  for (const name of SCANNED.filter((part) => parts[part])) {
    const xml = Buffer.from(parts[name]);
    const prolog = xml.indexOf("?>") + 2;
    const comment = `<!--${"".padEnd(CHUNK_BYTES - prolog - 7 - Math.floor((xml.length - prolog) * fraction))}-->`;
    parts[name] = Buffer.concat([xml.subarray(0, prolog), Buffer.from(comment), xml.subarray(prolog)]);
  }
  return zipped(parts);
}

test("equals exceljs wherever a chunk ends", async () => {
  const fractions = fc.array(fc.noBias(fc.nat(9999)), { minLength: 4, maxLength: 4 });
  const property = fc.asyncProperty(
    grid({ minLength: 10, maxLength: 30 }),
    fc.boolean(),
    fractions,
    async (rows, shared, cuts) => {
      const file = await written(rows, shared);
      const expected = await readByExcelJs(file);
      for (const cut of cuts)
        expect(await cellsAt(await openDocument(reader, cutAt(file, cut / 10_000)), "*")).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});

test("equals exceljs wherever a block ends", async () => {
  const property = fc.asyncProperty(grid({ minLength: 700, maxLength: 900 }), fc.boolean(), async (rows, shared) => {
    const file = await written(rows, shared);
    const document = await openDocument(reader, file);
    const expected = await readByExcelJs(file);
    const table = await (await document.tables())[0].open();
    const rowByRow = {};
    for (let row = 1; row <= table.rowCount; row++) Object.assign(rowByRow, await cellsAt(document, `*${row}`));
    expect(rowByRow).toEqual(expected);
    expectTableContract(table);
  });
  await fc.assert(property, { seed: 1, numRuns: 3, endOnFailure: true });
});

test("reads every decimal as Number does", async () => {
  const decimals = fc.sample(fc.stringMatching(/^-?[1-9]\d{0,17}(\.\d{1,17})?(E-?\d)?$/), { seed: 1, numRuns: 2000 });
  const rows = decimals.map((decimal, i) => `<row r="${i + 1}"><c r="A${i + 1}"><v>${decimal}</v></c></row>`).join("");
  expect(Object.values(await cellsAt(await open({ rows }), "*"))).toEqual(decimals.map(Number));
});
