import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { reader } from "../../../src/formats/text/reader.ts";
import { CHUNK_BYTES } from "../../../src/model/bytes.ts";
import { openDocument, values } from "../../support/documents.ts";

const lines = async (content, path = "text", options = {}) =>
  values(await openDocument(reader, content, options), path);

test("counts lines as an editor does, whatever ends them", async () => {
  expect(await lines("a\r\n\n b\rc\n")).toEqual(["a", "", " b", "c"]);
  expect(await lines("a\n\n")).toEqual(["a", ""]);
  expect(await lines("")).toEqual([]);
  await expect(lines("a\nb", "text/3")).rejects.toThrow("no line 3; there are 2 lines");
});

test.each(["utf-8", "utf-16le", "utf-16be", "windows-1252"])("reads %s", async (encoding) => {
  const text = ["Le café est fermé à côté de l'église.", "Déjà vu, très élégant."];
  expect(await lines(iconv.encode(text.join("\r\n"), encoding, { addBOM: true }))).toEqual(text);
});

test("keeps a CRLF whole across two chunks", async () => {
  expect(await lines(`${"x".repeat(CHUNK_BYTES - 1)}\r\nnext\r\n`, "text/2:")).toEqual(["next"]);
});

test("gives any range of a long file", async () => {
  const all = Array.from({ length: 5000 }, (_, i) => `${i} é`.repeat(i % 1000 === 7 ? 9000 : i % 9));
  const document = await openDocument(reader, `${all.join("\n")}\n`);
  const position = fc.integer({ min: 1, max: all.length });
  const property = fc.asyncProperty(position, fc.nat(900), async (first, more) => {
    expect(await values(document, `text/${first}:${first + more}`)).toEqual(all.slice(first - 1, first + more));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("refuses only the line that is past the limit", async () => {
  const [content, options] = [`one\n${"x".repeat(200)}\nthree`, { limits: { valueBytes: 100 } }];
  await expect(lines(content, "text/2", options)).rejects.toThrow("line 2 is past the limit valueBytes");
  expect(await lines(content, "text/1", options)).toEqual(["one"]);
  expect(await lines(content, "text/3", options)).toEqual(["three"]);
});
