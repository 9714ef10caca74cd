import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { reader } from "../../../src/formats/csv/reader.ts";
import { indexRows } from "../../../src/formats/csv/row-index.ts";
import { bufferSource } from "../../../src/model/bytes.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { eachRow } from "../../../src/model/table.ts";
import { openDocument } from "../../support/documents.ts";
import { expectTableContract } from "../../support/table-contract.ts";

const PIECES = ["a", "bc", "12.5", " ", ",", ";", "\t", '"', "\n", "\r", "\r\n", "é", "東", "😀", "x".repeat(70)];
const field = fc.record({
  text: fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join("")),
  quoted: fc.boolean(),
});
const line = fc.record({ fields: fc.array(field, { maxLength: 5 }), end: fc.constantFrom("\n", "\r\n", "\r") });

/** Ragged rows with mixed line endings, quoted where they must be and at random where they need not. */
const files = fc
  .tuple(fc.array(line, { maxLength: 110, size: "max" }), fc.constantFrom(",", ";", "\t"), fc.boolean())
  .map(([lines, delimiter, ended]) => {
    const written = ({ text, quoted }) =>
      quoted || text.includes(delimiter) || /^"|[\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    const text = lines.map(({ fields, end }) => fields.map(written).join(delimiter) + end).join("");
    return { text: ended ? text : `${text}last`, delimiter };
  });

const dialectOf = (delimiter) => ({ delimiter, quote: '"', escape: '"', skipSpaces: false });

function expectedCells({ text, delimiter }) {
  const options = { delimiter, record_delimiter: ["\r\n", "\n", "\r"], relax_quotes: true, relax_column_count: true };
  return parse(text, options).flatMap((row, r) => row.flatMap((value, c) => (value ? [[r + 1, c + 1, value]] : [])));
}

it("reads the cells that csv-parse reads, wherever a block of rows ends", async () => {
  const property = fc.asyncProperty(files, async (file) => {
    const settings = { ...dialectOf(file.delimiter), encoding: "utf-8" };
    const [entry] = await (await openDocument(reader, file.text, { settings })).tables();
    const table = await entry.open();
    const rows = [...eachRow(table, { top: 1, left: 1, bottom: table.rowCount, right: table.columnCount })];
    const cells = rows.flatMap(({ number, cells }) => cells.flatMap((v, c) => (v ? [[number, c + 1, v]] : [])));
    expect(cells).toEqual(expectedCells(file));
    if (cells.length > 0 && table.rowCount % 7 === 0) expectTableContract(table);
  });
  await fc.assert(property, { seed: 2, numRuns: 120 });
});

it("builds the same index wherever a chunk of bytes ends", () => {
  const property = fc.property(files, fc.integer({ min: 1, max: 200 }), ({ text, delimiter }, chunkBytes) => {
    const index = (options) =>
      indexRows(bufferSource(Buffer.from(text)), dialectOf(delimiter), { limits: DEFAULT_LIMITS, ...options });
    expect(index({ chunkBytes })).toEqual(index({}));
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

it("hashes rows alike only if their bytes are alike, whatever follows them", async () => {
  const lines = Array.from({ length: 21 }, (_, length) => "a".repeat(length + 1)).flatMap((line) => [
    line,
    ...Array.from(line, (_, at) => `${line.slice(0, at)}b${line.slice(at + 1)}`),
  ]);
  const hashesOf = async (text) => [
    ...(await (await (await openDocument(reader, text)).tables())[0].open()).hashStoredRows(),
  ];
  const hashes = await hashesOf(lines.join("\n"));
  expect(new Set(hashes).size).toBe(lines.length);
  expect(await hashesOf(lines.toReversed().join("\r\n"))).toEqual(hashes.toReversed());
});
