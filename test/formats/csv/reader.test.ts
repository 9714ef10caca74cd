import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { reader } from "../../../src/formats/csv/reader.ts";
import { openDocument, results, values } from "../../support/documents.ts";

async function grid(content, options) {
  const rows = [];
  for (const { path, value } of await results(await openDocument(reader, content, options), "*")) {
    const [, letter, number] = /([A-Z])(\d+)$/.exec(path);
    rows[number - 1] ??= [];
    rows[number - 1][letter.charCodeAt(0) - 65] = value;
  }
  return Array.from(rows, (row = []) => Array.from(row, (value = "") => value));
}

const PLAIN = [
  ["name", "town", "sum"],
  ["Ada", "Leeds", "12"],
  ["Bo", "York", "7"],
];
const joined = (rows, delimiter, end = "\n") => rows.map((row) => row.join(delimiter) + end).join("");

describe("dialects", () => {
  it.each([",", ";", "\t", "|"])("finds the delimiter %j", async (delimiter) => {
    expect(await grid(joined(PLAIN, delimiter))).toEqual(PLAIN);
  });

  it.each(["\n", "\r\n", "\r"])("ends rows at %j", async (end) => {
    expect(await grid(joined(PLAIN, ",", end))).toEqual(PLAIN);
  });

  it.each([
    ["a sep= line, which is no row", "sep=;\na,b;c\n1,2;3\n", "a,b|c/1,2|3"],
    ["decimal commas between semicolons", "x;y\n1,5;2,25\n3,5;4,75\n", "x|y/1,5|2,25/3,5|4,75"],
    ["one column of decimal commas", "price\n1,5\n2,25\n", "price/1,5/2,25"],
    ["a title that has another delimiter", "Sales, by town\n\na;b\n1;2\n3;4\n", "Sales, by town//a|b/1|2/3|4"],
    ["quoted breaks, quotes and delimiters", 'a,b\n"x\r\ny","say ""hi"", then"\n', 'a|b/x\r\ny|say "hi", then'],
    ["an inch mark", 'part,size\npipe,3" wide\nbolt,2"\n', 'part|size/pipe|3" wide/bolt|2"'],
    ["single quotes", "'a','b'\n'x, y','z'\n", "a|b/x, y|z"],
    ["apostrophes", "a,b\n'tis,O'Neil\nit's,x\n", "a|b/'tis|O'Neil/it's|x"],
    ["backslash escapes", 'a,b\n"say \\"hi\\", then",2\n', 'a|b/say "hi", then|2'],
    ["a path that ends in a backslash", 'a,b\n"C:\\",2\n', "a|b/C:\\|2"],
    ["spaces before quotes", 'a, b\n1, "x, y"\n2, "z"\n', "a|b/1|x, y/2|z"],
    ["ragged and blank rows", "a,b,c\n1\n\n2,3,4,5\n,,\n\n", "a|b|c/1//2|3|4|5"],
    ["the end-of-file mark of DOS", "a,b\r\n1,2\r\n\x1a", "a|b/1|2"],
  ])("reads %s", async (_, text, expected) => {
    expect(joined(await grid(text), "|", "/")).toBe(`${expected}/`);
  });

  it("keeps a quote that never closes from swallowing the rows below, and says so", async () => {
    const document = await openDocument(reader, 'a,b\n1,"open\n2,shut\n3,"x"\n');
    expect(await values(document, "B*")).toEqual(["b", '"open', "shut", "x"]);
    expect(document.warnings[0]).toMatch(/row 2/);
  });

  it("refuses a file cut off inside a quoted field", async () => {
    await expect(grid('a,b\n1,2\n3,"cut of')).rejects.toMatchObject({ code: "damaged-file", members: { row: 3 } });
  });

  it("obeys settings over what it would detect", async () => {
    expect(await grid('a,b;"c\n', { settings: { delimiter: ";", quote: "" } })).toEqual([["a,b", '"c']]);
  });
});

describe("encodings", () => {
  const WESTERN = ["Zoë Müller", "Besançon, près du café", "12 €"];
  it.each([
    ["utf-8", true, WESTERN],
    ["utf-16le", true, WESTERN],
    ["utf-16be", true, WESTERN],
    ["utf-16le", false, WESTERN],
    ["utf-32le", true, WESTERN],
    ["windows-1252", false, WESTERN],
    ["windows-1251", false, ["Иван Петров", "город Москва, улица Садовая", "двенадцать рублей"]],
    ["shift_jis", false, ["山田太郎", "東京都の表示ソフト", "これは価格です"]],
  ])("reads %s (marked: %s)", async (encoding, addBOM, row) => {
    const rows = [PLAIN[0], row];
    expect(await grid(iconv.encode(joined(rows, ";", "\r\n"), encoding, { addBOM }))).toEqual(rows);
  });

  it("finds a code page whose first letter comes after a megabyte of ASCII", async () => {
    const text = `name,n\n${"plain words,1\n".repeat(90_000)}Crème brûlée,2\n`;
    const document = await openDocument(reader, iconv.encode(text, "windows-1252"));
    expect(await values(document, "A90002")).toEqual(["Crème brûlée"]);
  });
});

it("refuses a row past the limit on columns, by name", async () => {
  await expect(grid("a,b,c,d\n", { limits: { columns: 3 } })).rejects.toMatchObject({ members: { limit: "columns" } });
});
