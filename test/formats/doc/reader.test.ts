import { expect, test } from "vitest";
import { openOle } from "../../../src/formats/containers/ole.ts";
import { reader } from "../../../src/formats/doc/reader.ts";
import { bufferSource } from "../../../src/model/bytes.ts";
import { compoundFile } from "../../support/compound-files.ts";
import { openDocument, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { readEverything, reportAs } from "../../support/word-documents.ts";

const FIB = { version: 2, flags: 10, bodyLength: 0x4c, pieceTable: 0x1a2, bytes: 0x400 };
const ONE_BYTE_TEXT = 0x40000000;
/** A Prm0 that sets sprmCFRMarkDel. */
const DELETED = 0x0182;

/** A document as a fast save leaves it: pieces stored in reverse order, and formatted only through the piece table. */
function docOf(pieces, { version = 0xc1, flags = 0 } = {}) {
  const fib = Buffer.alloc(FIB.bytes);
  const table = Buffer.alloc(5 + 4 + pieces.length * 12);
  const stored = pieces.map(({ text, encoding = "utf16le" }) => Buffer.from(text, encoding));
  table[0] = 2;
  table.writeUInt32LE(table.length - 5, 1);
  let position = 0;
  for (const [i, { text, encoding, modifier = 0 }] of pieces.entries()) {
    const offset = FIB.bytes + Buffer.concat(stored.slice(i + 1)).length;
    const descriptor = 9 + pieces.length * 4 + i * 8;
    position += text.length;
    table.writeUInt32LE(position, 9 + i * 4);
    table.writeUInt32LE(encoding ? ONE_BYTE_TEXT + offset * 2 : offset, descriptor + 2);
    table.writeUInt16LE(modifier, descriptor + 6);
  }
  fib.writeUInt16LE(version, FIB.version);
  fib.writeUInt16LE(flags, FIB.flags);
  fib.writeUInt32LE(position, FIB.bodyLength);
  fib.writeUInt32LE(table.length, FIB.pieceTable + 4);
  return compoundFile({ WordDocument: Buffer.concat([fib, ...stored.toReversed()]), "0Table": table });
}

const text = async (...pieces) => values(await openDocument(reader, docOf(pieces)), "text");

test("strings together pieces of one and two bytes a character", async () => {
  const pieces = [{ text: "\x93Caf\xe9\x94 \x80", encoding: "latin1" }, { text: "5\r港\ud83d" }, { text: "\ude00\r" }];
  expect(await text(...pieces)).toEqual(["“Café” €5", "港😀"]);
});

test("joins paragraphs whose mark was deleted", async () => {
  expect(await text({ text: "One " }, { text: "old\rer", modifier: DELETED }, { text: "end\r" })).toEqual(["One end"]);
});

test("hides a field's code, with the fields and paragraphs in it", async () => {
  const field = '\x13 IF \x13 REF a \x141\x15 = 1 "x\ry" \x14shown\x15';
  expect(await text({ text: `A ${field}.\rB\r` })).toEqual(["A shown.", "B"]);
});

test("reads on after a field that never ends", async () => {
  expect(await text({ text: "A\x13 PAGE\rB \x13 PAGE \x142\x15\rC\r" })).toEqual(["A", "B 2", "C"]);
});

test.each([
  ["password-required", docOf([{ text: "a\r" }], { flags: 0x100 })],
  ["unsupported-format", docOf([{ text: "a\r" }], { version: 104 })],
  ["damaged-file", compoundFile({ WordDocument: "short" })],
  ["damaged-file", compoundFile({ Other: "stream" })],
])("refuses with %s", (code, bytes) => expect(openDocument(reader, bytes)).rejects.toMatchObject({ code }));

test.each(["1Table", "WordDocument", "Data"])("answers or refuses a mutated %s stream", { timeout: 60_000 }, (name) => {
  const root = openOle(bufferSource(reportAs("doc")));
  const streams = Object.fromEntries(
    ["1Table", "WordDocument", "Data"].map((s) => [s, root.stream(s).read(0, Infinity)]),
  );
  return expectToSurviveMutations(streams[name], async (bytes) =>
    readEverything(await openDocument(reader, compoundFile({ ...streams, [name]: bytes }))),
  );
});
