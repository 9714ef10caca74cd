import { describe, expect, test } from "vitest";
import { FORMATS } from "../../../src/formats/list.ts";
import { memoryInput, openDocument, results, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { expectTableContract } from "../../support/table-contract.ts";
import { bytesIn, readEverything, reportAs } from "../../support/word-documents.ts";

const PNG_WIDTH_AT = 16;

const readerOf = async (name) =>
  (await FORMATS.find(({ extensions }) => extensions.some((e) => name.endsWith(e))).load()).reader;

describe.each(["docx", "doc", "odt"])("the report saved as %s", async (extension) => {
  const reader = await readerOf(`.${extension}`);
  const document = await openDocument(reader, reportAs(extension));

  test("has the body's paragraphs as they are shown", async () => {
    expect(await values(document, "text")).toEqual([
      "Harbour report",
      "Traffic rose in May.",
      "Two halves joined.",
      "See the tides, figure 1.",
      "港 Гавань ميناء 😀 “€5” α",
      "a\tb\nc   d non\u2011stop harbour",
      "Berths",
      "Dredge the channel",
      "Signals",
      "Paid ☒, by card",
      "The end",
    ]);
  });

  test("has one table, with merged cells and a nested table", async () => {
    const cells = (await results(document, "tables")).map(({ path, value, extra }) => [path, value, extra]);
    expect(cells.slice(3)).toEqual([
      ["tables/1/A2", "North", { rowSpan: 2, colSpan: 1 }],
      ["tables/1/B2", "1", undefined],
      ["tables/1/C2", "Deep\nLit", undefined],
      ["tables/1/B3", "2", undefined],
      ["tables/1/C3", "Before\nx\ny\nAfter", undefined],
      ["tables/1/A4", "Closed in winter", { rowSpan: 1, colSpan: 2 }],
      ["tables/1/C4", "Ice", undefined],
    ]);
    expect(await values(document, "tables/1/C2/2")).toEqual(["Lit"]);
    const table = await (await document.tables())[0].open();
    expect(table.header).toEqual({ first: 1, last: 1 });
    expectTableContract(table);
  });

  test("has an outline that points at its text", async () => {
    expect(await results(document, "outline")).toMatchObject([
      { value: "Harbour report", target: "text/1", extra: { level: 1 } },
      { value: "Berths", target: "text/7", extra: { level: 2 } },
    ]);
  });

  test("keeps notes, comments, margins and text boxes apart", async () => {
    expect(await values(document, "footnotes")).toEqual(["Counted at the gate.\nTwice.", "A typed mark."]);
    expect(await values(document, "endnotes")).toEqual(["From the almanac."]);
    expect(await results(document, "comments")).toMatchObject([{ value: "Check this.", extra: { author: "Editor" } }]);
    expect(await values(document, "headers")).toEqual(["Port office"]);
    expect(await values(document, "footers")).toEqual(["Printed on request"]);
    expect(await values(document, "textboxes")).toEqual(["In a box"]);
  });

  test("counts a picture each time it appears, and the preview of an object", async () => {
    const pictures = await document.pictures();
    const files = await Promise.all(pictures.slice(0, 3).map(bytesIn));
    expect(files.map((png) => png.readUInt32BE(PNG_WIDTH_AT))).toEqual([3, 2, 2]);
    expect(pictures).toHaveLength(4);
  });

  test("gives its embedded workbook as a file", async () => {
    const [member, ...others] = await document.files();
    expect(others).toEqual([]);
    const workbook = await openDocument(await readerOf(member.name), await bytesIn(member));
    expect(await values(workbook, "tables/Fees/A1")).toEqual([42]);
  });

  test("copies no picture or file for a paragraph", async () => {
    const input = memoryInput(reader, reportAs(extension));
    await values(await reader.open(input), "text/1");
    expect(input.built()).toEqual(["text"]);
  });

  test("is answered or refused when mutated", { timeout: 60_000 }, () =>
    expectToSurviveMutations(reportAs(extension), async (bytes) => readEverything(await openDocument(reader, bytes))),
  );
});
