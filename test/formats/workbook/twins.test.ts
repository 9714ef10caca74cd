import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import ExcelJS from "exceljs";
import { unzipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { COLUMNS, order } from "../../../bench/orders.mjs";
import { reader as ods } from "../../../src/formats/ods/reader.ts";
import { reader as xls } from "../../../src/formats/xls/reader.ts";
import { reader as xlsx } from "../../../src/formats/xlsx/reader.ts";
import { openDocument, results, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { findProgram, need } from "../../support/programs.ts";
import { expectTableContract } from "../../support/table-contract.ts";
import { contentOf, fixture, readEverything, sample } from "./reading.ts";

const READERS = { xlsx, xls, ods };

/** Column A of the first sheet: each value, and how it is displayed. */
const FORMATTED = [
  [0.256, "25.6%"],
  [-1234.5, "(1,234.50)"],
  [1234.5, "€ 1,234.50"],
  ["2024-03-01", "2024-03-01"],
  ["2024-03-01T00:00:00", "2024-03-01 00:00"],
  ["2024-03-01T13:12:30", "01/03/2024 13:12:30"],
  ["13:05:00", "13:05"],
  ["PT36H0M0S", "36:00:00"],
  ["PT6H0M0S", "6:00"],
  ["00:01:01.71", "01:01.71"],
  [7, "007"],
  [1e21, "1.00E+21"],
  [-536870913, "-536870913"],
  ["  two  spaces\nand a line ", "  two  spaces\nand a line "],
  ["007", "007"],
  ["東京 😀 <&>", "東京 😀 <&>"],
  [true, "TRUE"],
];

/** Column A of the second sheet: each formula and its result. */
const FORMULAS = [
  ["=SUM(Values!B1:F1)", 12],
  ["=-(B1+$B$2)*2^3%", expect.closeTo(-3.063036377, 8)],
  ['=IF(B1>=2,"a;b","say ""no""")', 'say "no"'],
  ["=ROUND(PI(),2)", 3.14],
  ["=SUM(B:B)", 21],
  ["=SUM(Values!$1:$1)", 12.256],
  ["=SUM({1,2;3,4})", 10],
  ["=CHOOSE(2,1,B$2,3)", 2],
  ["=SUM(Counts)*Rate", expect.closeTo(2.4, 12)],
  ["=1/0", "#DIV/0!"],
  ['=Скрытый!A1&"x"', "5x"],
  ["=IFERROR(1/0,7)", 7],
  ["=EDATE(45352,1)", 45383],
  ["=SUM(B1:B3 B2:B4)", 5],
  ["=IF(B1,,1)", 0],
  ["=B1 + B2", 3],
  ["=VLOOKUP(2,B1:C6,2,0)", 4],
  ["=SUM(B1:INDEX(B1:B6,2))", 3],
];

const column = (rows, i) => rows.map((row) => row[i]);

describe.each(Object.entries(READERS))("one workbook saved as %s", (format, reader) => {
  const file = fixture(`twin.${format}`);
  const open = (options) => openDocument(reader, file, options);

  test("lists its sheets in tab order, and answers for a hidden one", async () => {
    const document = await open();
    const sheets = (await document.tables()).map(({ name, hidden }) => [name, hidden]);
    expect(sheets).toEqual([
      ["Values", undefined],
      ["Bob's sums", undefined],
      ["Скрытый", true],
    ]);
    expect(await values(document, "tables/Скрытый/A1")).toEqual([5]);
  });

  test("types values by their formats, and displays them", async () => {
    const document = await open();
    expect(await values(document, "A*")).toEqual(column(FORMATTED, 0));
    expect(await values(document, "A*", { render: "text" })).toEqual(column(FORMATTED, 1));
  });

  test("reads long and rich text whole, without comments", async () => {
    expect(await values(await open(), "C6:C7")).toEqual(["é".repeat(5000) + "ж".repeat(5000), "plain bold"]);
  });

  test("gives formulas in one notation, and their results", async () => {
    const document = await open();
    expect(await values(document, "tables/2/A*", { render: "formula" })).toEqual(column(FORMULAS, 0));
    expect(await values(document, "tables/2/A*")).toEqual(column(FORMULAS, 1));
    expect(await values(document, "tables/2/C1:D2", { render: "formula" })).toEqual([
      "=B1*$B$2",
      "=B1:B2*3",
      "=B2*$B$2",
      6,
    ]);
    expect((await results(document, "tables/2/A10"))[0].value.type).toBe("error");
  });

  test("keeps a merged value in its top-left cell", async () => {
    expect(await results(await open(), "C3:D4")).toMatchObject([
      { path: "tables/Values/C3", value: "merged", extra: { rowSpan: 2, colSpan: 2 } },
    ]);
  });

  test("resolves names", async () => {
    const document = await open();
    expect(await values(document, "names/Counts")).toEqual([1, 2, 3, 3, 3]);
    expect(await values(document, "names/Values!Local")).toEqual([1, 2]);
    await expect(values(document, "names/Rate")).rejects.toThrow("stands for 0.2");
  });

  test("gives each placed picture, and neither chart nor text box", async () => {
    const pictures = await (await open()).pictures();
    const places = pictures.map(({ mediaType, extra }) => `${mediaType} ${extra.sheet} ${extra.cell}`);
    // LibreOffice anchors the last one a column further left in ods.
    expect(places).toEqual([
      "image/png Values F5",
      "image/png Values B20",
      expect.stringMatching(/^image.png Скрытый [BC]2$/),
    ]);
    const stored = unzipSync(fixture("twin.xlsx"));
    const expected = [1, 2, 2].map((n) => Buffer.from(stored[`xl/media/image${n}.png`]));
    expect(await Promise.all(pictures.map(contentOf))).toEqual(expected);
  });

  test("keeps the table contract", async () => {
    for (const entry of await (await open()).tables()) expectTableContract(await entry.open());
  });

  test.each([{ columns: 3 }, { valueBytes: 9000 }])("refuses what is past the limit %o", async (limits) => {
    const reading = open({ limits }).then(readEverything);
    await expect(reading).rejects.toMatchObject({ code: "limit-exceeded", members: { limit: Object.keys(limits)[0] } });
  });

  test.each([0, 100, 20_000])("calls its first %i bytes damaged", async (length) => {
    const reading = openDocument(reader, file.subarray(0, length)).then(readEverything);
    await expect(reading).rejects.toMatchObject({ code: "damaged-file" });
  });

  test("survives mutations", () =>
    expectToSurviveMutations(file, (mutated) => openDocument(reader, mutated).then(readEverything), 100));
});

test.each([
  ["sales.xlsx", "tables/Sheet1/A1:A2", ["day", "2024-03-01"], "Total", 3381],
  ["inventory.xls", "A2:F2", ["0041", "Oak shelf, 80 cm", "2024-01-08", 36, 14.2, 511.2], "Quantities", 36],
  ["budget.ods", "A3:E3", ["Compost", "2024-03-15", 320, 352, 1.1], "Planned", 180],
])("the sample %s", async (file, path, expected, name, first) => {
  const document = await openDocument(READERS[file.split(".")[1]], sample(file));
  expect(await values(document, path)).toEqual(expected);
  expect((await values(document, `names/${name}`))[0]).toBe(first);
});

test("the readers agree on a long workbook that LibreOffice converts", { timeout: 120_000 }, async (context) => {
  const soffice = need(context, findProgram("soffice", "libreoffice"), "LibreOffice");
  const folder = mkdtempSync(join(tmpdir(), "locus-twins-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet("Orders");
  sheet.columns = COLUMNS.map((key) => ({ header: key, key }));
  const orders = Array.from({ length: 3000 }, (_, i) => order(i + 1));
  sheet.addRows(orders.map((record) => ({ ...record, day: new Date(record.day) })));
  sheet.fillFormula("I2:I3001", "A2*2", (row) => (row - 1) * 2);
  await workbook.xlsx.writeFile(join(folder, "orders.xlsx"));
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  for (const [format, reader] of Object.entries(READERS)) {
    const options = { cwd: folder, stdio: "ignore" };
    if (format !== "xlsx")
      execFileSync(soffice, [profile, "--headless", "--convert-to", format, "orders.xlsx"], options);
    const document = await openDocument(reader, readFileSync(join(folder, `orders.${format}`)));
    expect(await values(document, "A2:H"), format).toEqual(orders.flatMap(Object.values));
    expect(await values(document, "I*", { render: "formula" })).toEqual(orders.map(({ id }) => `=A${id + 1}*2`));
  }
});
