import { expect, test } from "vitest";
import { reader } from "../../../src/formats/odt/reader.ts";
import { openDocument, results, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { expectTableContract } from "../../support/table-contract.ts";
import { readEverything, zipOf } from "../../support/word-documents.ts";

const open = (body, parts = {}, options = {}) =>
  openDocument(reader, zipOf({ "content.xml": `<office:text>${body}</office:text>`, ...parts }), options);
const text = async (body) => values(await open(body), "text");
const p = (words) => `<text:p>${words}</text:p>`;
const cell = (words, attributes = "") => `<table:table-cell ${attributes}>${p(words)}</table:table-cell>`;
const row = (cells, attributes = "") => `<table:table-row ${attributes}>${cells}</table:table-row>`;
const table = (rows) => `<table:table table:name="Table1">${rows}</table:table>`;

const GRID = table(
  "<table:title>Fees</table:title>" +
    row(cell("wide", 'table:number-columns-spanned="2"') + cell("no covered cell")) +
    row(cell("x", 'table:number-columns-repeated="2"'), 'table:number-rows-repeated="2"') +
    row(cell("tall", 'table:number-rows-spanned="9"')),
);

test("collapses white space, across spans too", async () => {
  const body = p('\n  a \n <text:span> b</text:span> <text:s text:c="2"/>c\n') + p("typed ") + p(" \n ");
  expect(await text(body)).toEqual(["a b   c", "typed "]);
});

test("leaves out a deletion that stands in place, and joins what it parted", async () => {
  const changes =
    '<text:tracked-changes><text:changed-region text:id="c"><text:deletion/></text:changed-region></text:tracked-changes>';
  const body = p('One <text:change-start text:change-id="c"/>old') + p('er<text:change-end text:change-id="c"/>end');
  expect(await text(changes + body)).toEqual(["One end"]);
});

test("leaves out list numbers, index templates and hidden sections", async () => {
  const body = `<text:list><text:list-item><text:p><text:number>1.</text:number>Item</text:p></text:list-item></text:list>
    <text:table-of-content><text:table-of-content-source>${p("Template")}</text:table-of-content-source>
    <text:index-body>${p("Entry")}</text:index-body></text:table-of-content>
    <text:section text:display="none">${p("Hidden")}</text:section>`;
  expect(await text(body)).toEqual(["Item", "Entry"]);
});

test("lays out repeats and spans, under a title", async () => {
  const document = await open(GRID);
  const cells = await results(document, "tables/Fees");
  expect(cells.map(({ path }) => path.split("/")[2])).toEqual(["A1", "C1", "A2", "B2", "A3", "B3", "A4"]);
  expect(cells.at(-1).extra).toBeUndefined();
  expectTableContract(await (await document.tables())[0].open());
});

test("counts the first picture of a frame, inside a caption's box too", async () => {
  const images = '<draw:image xlink:href="a.gif"/><draw:image xlink:href="b.png"/><svg:desc>A flag</svg:desc>';
  const captioned = `<draw:frame><draw:text-box>${p(`<draw:frame>${images}</draw:frame>Figure 1`)}</draw:text-box></draw:frame>`;
  const chart = '<draw:frame><draw:object xlink:href="./Object 1"/><draw:image xlink:href="b.png"/></draw:frame>';
  const document = await open(p(captioned + chart), { "a.gif": "GIF89a", "b.png": "x" });
  expect(await results(document, "pictures")).toMatchObject([{ value: "image/gif", extra: { description: "A flag" } }]);
  expect(await values(document, "textboxes")).toEqual(["Figure 1"]);
  expect(await document.files()).toEqual([]);
});

test("refuses an encrypted document", () =>
  expect(open("", { "META-INF/manifest.xml": "<m><manifest:encryption-data/></m>" })).rejects.toMatchObject({
    code: "password-required",
  }));

test("holds repeated rows to the limit", () => {
  const body = table(row(cell("some words"), 'table:number-rows-repeated="1000000"'));
  return expect(open(body, {}, { limits: { inflatedBytes: 100_000 } })).rejects.toThrow("inflatedBytes");
});

test("answers or refuses mutated markup, which no checksum gives away", () =>
  expectToSurviveMutations(Buffer.from(GRID), async (body) => readEverything(await open(body))));
