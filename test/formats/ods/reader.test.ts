import { expect, test } from "vitest";
import { reader } from "../../../src/formats/ods/reader.ts";
import { memoryInput, openDocument, values } from "../../support/documents.ts";
import { expectTableContract } from "../../support/table-contract.ts";
import { cellsAt, expectToSurviveDamagedParts, fixture, readEverything, zipped } from "../workbook/reading.ts";

const NAMESPACES = ["office", "table", "text"].map(
  (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
);

const spreadsheet = (body, parts = {}) =>
  zipped({
    "content.xml": `<office:document-content ${NAMESPACES.join(" ")}><office:body><office:spreadsheet>${body}</office:spreadsheet></office:body></office:document-content>`,
    ...parts,
  });
const open = (...contents) => openDocument(reader, spreadsheet(...contents));
const table = (rows, name = "Data") => `<table:table table:name="${name}">${rows}</table:table>`;
const row = (cells, repeat = 1) => `<table:table-row table:number-rows-repeated="${repeat}">${cells}</table:table-row>`;
const cell = (attributes, content = "") => `<table:table-cell ${attributes}>${content}</table:table-cell>`;
const across = (count) => `table:number-columns-repeated="${count}"`;
const p = (text) => `<text:p>${text}</text:p>`;
const number = (value, more = "") => cell(`office:value-type="float" office:value="${value}" ${more}`);
const firstTable = async (document) => (await document.tables())[0].open();

test("what is repeated costs nothing", async () => {
  const input = memoryInput(reader, spreadsheet(table(row(number(7, across(16_384)), 1_048_576))));
  expect(await values(await reader.open(input), "XFC1048575:XFD1048576")).toEqual([7, 7, 7, 7]);
  expect((await input.index("book")).bytes.size).toBeLessThan(200);
});

test("repeated empty cells keep their places, and do not stretch the table", async () => {
  const rows =
    row(cell(""), 2) + row(cell(across(2)) + number(1) + cell(across(20_000)), 2) + row(cell(across(1024)), 1e6);
  const document = await open(table(rows));
  expect(await cellsAt(document, "*")).toEqual({ C3: 1, C4: 1 });
  expectTableContract(await firstTable(document));
});

test("a merge repeated without end is not followed to it", async () => {
  const merges = row(cell(across("1e400")) + cell('table:number-columns-spanned="2"'), 99_999_999_999);
  expect(await cellsAt(await open(table(row(number(1)) + merges)), "*")).toEqual({ A1: 1 });
});

test("a repeated row repeats its merge, and covered cells are empty", async () => {
  const covered = `<table:covered-table-cell>${p("under")}</table:covered-table-cell>`;
  const document = await open(table(row(number(1, 'table:number-columns-spanned="2"') + covered + number(2), 2)));
  expect(await cellsAt(document, "*")).toEqual({ A1: 1, C1: 2, A2: 1, C2: 2 });
  expect((await firstTable(document)).merges).toEqual([1, 2].map((top) => ({ top, bottom: top, left: 1, right: 2 })));
});

test.each([
  [
    "",
    `${p('<text:s text:c="2"/>a<text:tab/><text:a>b</text:a>')}<text:p/>${p("c<text:line-break/>d")}`,
    "  a\tb\n\nc\nd",
  ],
  ["", `<office:annotation>${p("note")}</office:annotation><draw:rect>${p("shape")}</draw:rect>${p("text")}`, "text"],
  ['office:value-type="string" office:string-value="raw"', p("No. raw"), "raw"],
  ['office:value-type="currency" office:value="1E3"', p("1.000 €"), 1000],
  ['office:value-type="float" office:value="n/a"', "", "n/a"],
  ['office:value-type="boolean" office:boolean-value="false"', p("FALSCH"), false],
  ['office:value-type="float" office:value="0" table:formula="of:=1&gt;2"', p("FALSE"), false],
  ['office:value-type="float" office:value="0" table:formula="of:=1/0"', p("#DIV/0!"), "#DIV/0!"],
  ['office:value-type="date" office:date-value="1850-06-01T09:30:00"', "", "1850-06-01T09:30:00"],
  ['office:value-type="time" office:time-value="PT13H04M59.999999S"', "", "13:05:00"],
  ['office:value-type="time" office:time-value="-PT01H30M00S"', "", "-PT1H30M0S"],
])("the value of <%s>%s", async (attributes, content, expected) => {
  expect(await values(await open(table(row(cell(attributes, content)))), "A1")).toEqual([expected]);
});

test.each([
  ["of:=SUM([$'It''s.1'.A1:.B2];[$Jan.A1:$Mar.A1])", "=SUM('It''s.1'!A1:B2,Jan:Mar!A1)"],
  ["of:=COM.MICROSOFT.CONCAT(&quot;[.A1];&quot;;#DIV/0!;[.#REF!])", '=CONCAT("[.A1];",#DIV/0!,#REF!)'],
  ["of:=['file:///home/private/rates.ods'#$Euro.B2]", "='[rates.ods]Euro'!B2"],
  ["msoxl:=SUM(Data!A1,{1;2})", "=SUM(Data!A1,{1;2})"],
])("the formula %s", async (formula, expected) => {
  const document = await open(table(row(number(1, `table:formula="${formula}"`))));
  expect(await values(document, "A1", { render: "formula" })).toEqual([expected]);
});

test("grouped rows count, while deleted cells and copies of other workbooks do not", async () => {
  const changes = `<table:tracked-changes><table:change-track-table-cell>${p("old")}</table:change-track-table-cell></table:tracked-changes>`;
  const rows = `<table:table-header-rows>${row(number(1))}</table:table-header-rows><table:table-row-group>${row(number(2))}</table:table-row-group>`;
  const document = await open(changes + table(rows) + table(row(number(3)), "'file:///rates.ods'#Euro"));
  expect(await cellsAt(document, "tables")).toEqual({ A1: 1, A2: 2 });
});

test("a database range is a name", async () => {
  const range = '<table:database-range table:name="Costs" table:target-range-address="Data.B1:Data.C1"/>';
  expect(await values(await open(table(row(number(1) + number(2) + number(3))) + range), "names/Costs")).toEqual([
    2, 3,
  ]);
});

test("pictures go from back to front, with their descriptions", async () => {
  const frame = (layer, href, more = "") =>
    `<draw:frame draw:z-index="${layer}"><draw:image xlink:href="${href}"/>${more}</draw:frame>`;
  const shapes = `<table:shapes><draw:a>${frame(1, "./Pictures/a%20b.gif")}</draw:a>${frame(2, "../linked.gif")}</table:shapes>`;
  const rows = row(cell("") + cell("", frame(0, "Pictures/a b.gif", "<svg:desc>logo</svg:desc>")));
  const pictures = await (await open(table(shapes + rows), { "Pictures/a b.gif": "GIF89a" })).pictures();
  expect(pictures.map(({ extra }) => extra)).toEqual([
    { sheet: "Data", cell: "B1", description: "logo" },
    { sheet: "Data" },
  ]);
});

test.each([
  ["password-required", table(""), { "META-INF/manifest.xml": "<manifest:encryption-data/>" }],
  ["damaged-file", "", {}],
  ["damaged-file", table(""), { "content.xml": undefined }],
  ["limit-exceeded", table(row(number(1, across(1e9)))), {}],
  ["limit-exceeded", table(row(cell("", p('<text:s text:c="9999999999"/>')))), {}],
])("gives %s for %s", async (code, body, parts) => {
  await expect(open(body, parts)).rejects.toMatchObject({ code });
});

test.each(["content.xml", "styles.xml"])("survives mutations of %s", (part) =>
  expectToSurviveDamagedParts(fixture("twin.ods"), part, (file) => openDocument(reader, file).then(readEverything)),
);
