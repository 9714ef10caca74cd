import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { openPackage } from "../../../src/formats/containers/opc.ts";
import { pictureType } from "../../../src/formats/containers/picture-types.ts";
import { openZip } from "../../../src/formats/containers/zip.ts";
import { bufferSource } from "../../../src/model/bytes.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";

const zipOf = (files, options) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([k, v]) => [k, Buffer.from(v)])), options));
const open = (bytes, limits) => openZip(bufferSource(bytes), { ...DEFAULT_LIMITS, ...limits });
async function streamed(entry) {
  const pieces = [];
  for await (const piece of entry.stream()) pieces.push(piece);
  return Buffer.concat(pieces);
}
const LARGE = Array.from({ length: 400_000 }, (_, i) => i).join(",");

test("finds members whatever the slashes and case", async () => {
  const zip = await open(zipOf({ "xl\\Book.xml": "a", "/b": "b", "folder/": "" }));
  expect(zip.entries.map(({ name }) => name)).toEqual(["xl/Book.xml", "b"]);
  expect(String(await zip.find("/XL/book.xml").read())).toBe("a");
});

test.each([0, 1])("streams a large member at level %i, and checks its checksum", async (level) => {
  const bytes = zipOf({ large: LARGE }, { level });
  expect(String(await streamed((await open(bytes)).entries[0]))).toBe(LARGE);
  bytes[5000] ^= 1;
  await expect(streamed((await open(bytes)).entries[0])).rejects.toMatchObject({ code: "damaged-file" });
});

test("ignores bytes before and after the archive", async () => {
  const zip = await open(Buffer.concat([Buffer.from("\ufeff\n"), zipOf({ a: "one" }), Buffer.from("<html></html>")]));
  expect(String(await zip.find("a").read())).toBe("one");
});

test.each([
  ["shift_jis", "売上データ一覧.csv"],
  ["cp866", "отчет за январь.csv"],
  ["cp437", "Übersicht März.csv"],
  ["utf8", "données.csv"],
])("reads unflagged names in %s", async (encoding, name) => {
  const raw = iconv.encode(name, encoding);
  const stand = "x".repeat(raw.length);
  const bytes = zipOf({ [stand]: "1" });
  raw.copy(bytes, bytes.lastIndexOf(stand));
  expect((await open(bytes)).entries[0].name).toBe(name);
});

test("refuses what is cut off, encrypted or too large", async () => {
  const bytes = zipOf({ a: "0123456789" });
  await expect(open(bytes.subarray(0, 60))).rejects.toMatchObject({ code: "damaged-file" });
  const limited = await open(bytes, { inflatedBytes: 5 });
  await expect(limited.find("a").read()).rejects.toMatchObject({ code: "limit-exceeded" });
  bytes[bytes.indexOf("PK\x01\x02") + 8] |= 1;
  await expect((await open(bytes)).find("a").read()).rejects.toMatchObject({ code: "password-required" });
});

test("survives mutations", () =>
  expectToSurviveMutations(zipOf({ a: "one ".repeat(40), b: "two" }), async (bytes) => {
    for (const entry of (await open(bytes)).entries) await streamed(entry);
  }));

test("a package resolves relationships and content types", async () => {
  const links = (type, target) =>
    `<Relationships xmlns="urn:r"><Relationship Id="r1" Type="http://purl.oclc.org/${type}" Target="${target}"/></Relationships>`;
  const files = {
    "[Content_Types].xml": `<Types><Default Extension="PNG" ContentType="image/png"/></Types>`,
    "_rels/.rels": Buffer.from(`\ufeff${links("officeDocument", "/doc/main.xml")}`, "utf16le"),
    "doc/main.xml": "<a/>",
    "doc/_rels/main.xml.rels": links("image", "../media/a%20b.png"),
    "media/a b.png": Buffer.from("\xff\xd8\xff\xe0", "latin1"),
  };
  const opc = await openPackage(bufferSource(zipOf(files)), DEFAULT_LIMITS);
  const [{ type, target }] = await opc.relationships(await opc.mainPart("other.xml"));
  expect([type, await opc.contentType(target)]).toEqual(["image", "image/png"]);
  expect(pictureType(await opc.part(target).read())).toBe("image/jpeg");
});
