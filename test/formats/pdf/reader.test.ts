import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { reader } from "../../../src/formats/pdf/reader.ts";
import { memoryInput, openDocument, results, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { madePdf, openPdf, openRawPdf, put, putRows, rawPdf, stream } from "../../support/pdfs.ts";

const JPEG = readFileSync(new URL("../../fixtures/pdf/green.jpg", import.meta.url));
const SAMPLE = readFileSync(new URL("../../../data/bulletin.pdf", import.meta.url));

const whole = (source) => source.read(0, source.size);
const firstPicture = async (document) => whole(await (await document.pages.page(1).pictures())[0].bytes());

function threePages(pdf) {
  for (const name of ["one", "two", "three"]) put(name === "one" ? pdf : pdf.addPage(), name, 72, 72);
}

const withImage = (data, entries) => ({
  resources: "/XObject << /I 5 0 R >>",
  objects: [stream(data, `/Subtype /Image ${entries}`)],
});
const PAINT_IMAGE = "q 200 0 0 100 50 600 cm /I Do Q";

describe("pages", () => {
  it("are read only when asked for", async () => {
    const input = memoryInput(reader, await madePdf(threePages));
    const document = await reader.open(input);
    expect(await values(document, "text/2")).toEqual(["two"]);
    expect(input.built()).toEqual(["file", "text-2"]);
    expect(await values(document, "")).toEqual(["one", "two", "three"]);
  });

  it("are found in a large file without reading the rest of it", async () => {
    const input = memoryInput(reader, rawPdf("BT /F 10 Tf 9 9 Td (far) Tj ET", { objects: [stream("x".repeat(8e6))] }));
    const { size, read } = input.bytes;
    let bytesRead = 0;
    input.bytes = {
      size,
      read(start, end) {
        bytesRead += end - start;
        return read(start, end);
      },
    };
    expect(await values(await reader.open(input), "text")).toEqual(["far"]);
    expect(bytesRead).toBeLessThan(size / 2);
  });

  it("say when they are scanned, unless other pages answer", async () => {
    const document = await openPdf((pdf) =>
      put(pdf.image(JPEG, 0, 0, { width: 612 }).addPage().addPage(), "typed", 72, 72),
    );
    await expect(values(document, "text/1")).rejects.toMatchObject({
      code: "no-text-layer",
      message: expect.stringContaining("pictures/1"),
    });
    await expect(values(document, "tables/1")).rejects.toMatchObject({ code: "no-text-layer" });
    expect(await values(document, "text/2")).toEqual([]);
    expect(await values(document, "text")).toEqual(["typed"]);
  });
});

describe("pictures", () => {
  it("give a JPEG as stored, with its box", async () => {
    const document = await openPdf((pdf) => pdf.image(JPEG, 50, 60, { width: 160 }));
    expect(await results(document, "pictures")).toMatchObject([
      { path: "pictures/1/1", value: "image/jpeg", extra: { box: [50, 60, 160, 80] } },
    ]);
    expect(await firstPicture(document)).toEqual(JPEG);
  });

  it("unwrap a JPEG that is encrypted or compressed again", async () => {
    const encrypted = await openPdf((pdf) => pdf.image(JPEG), { ownerPassword: "owner", pdfVersion: "1.7" });
    expect(await firstPicture(encrypted)).toEqual(JPEG);
    const entries = "/Width 16 /Height 8 /Filter [/FlateDecode /DCTDecode]";
    const wrapped = await openRawPdf(PAINT_IMAGE, withImage(deflateSync(JPEG).toString("latin1"), entries));
    expect(await firstPicture(wrapped)).toEqual(JPEG);
  });

  it.each([
    ["colour", "\xff\0\0\0\0\xff", "/ColorSpace /DeviceRGB /BitsPerComponent 8", [8, 2], [0, 255, 0, 0, 0, 0, 255]],
    [
      "a palette",
      "\x01\0",
      "/ColorSpace [/Indexed /DeviceRGB 1 <010203040506>] /BitsPerComponent 8",
      [8, 2],
      [0, 4, 5, 6, 1, 2, 3],
    ],
    ["a stencil", "\x40", "/ImageMask true", [1, 0], [0, 0x40]],
  ])("give %s as PNG", async (_, data, entries, layout, row) => {
    const png = await firstPicture(await openRawPdf(PAINT_IMAGE, withImage(data, `/Width 2 /Height 1 ${entries}`)));
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20), png[24], png[25]]).toEqual([
      "PNG",
      2,
      1,
      ...layout,
    ]);
    expect([...inflateSync(png.subarray(png.indexOf("IDAT") + 4))]).toEqual(row);
  });

  it("refuse to decode more pixels than a worker may hold", async () => {
    const document = await openRawPdf(PAINT_IMAGE, withImage("x", "/Width 90000 /Height 90000 /ImageMask true"));
    await expect(firstPicture(document)).rejects.toMatchObject({ code: "limit-exceeded" });
  });
});

it("gives the outline with levels and the pages that it points at", async () => {
  const document = await openPdf((pdf) => {
    const chapter = pdf.outline.addItem("Été");
    pdf.addPage();
    chapter.addItem("June");
  });
  expect(await results(document, "outline")).toEqual([
    { path: "outline/1", value: "Été", target: "text/1", extra: { level: 1 } },
    { path: "outline/2", value: "June", target: "text/2", extra: { level: 2 } },
  ]);
});

it("lists the files attached to the document and to its pages", async () => {
  const document = await openPdf((pdf) => {
    pdf.file(Buffer.from("a,b\n1,2\n"), { name: "figures.csv" });
    pdf.fileAnnotation(72, 72, 20, 20, { src: Buffer.from("pinned"), name: "note.txt" });
  });
  const files = await Promise.all(
    (await document.files()).map(async (file) => [file.name, String(whole(await file.bytes()))]),
  );
  expect(files).toEqual([
    ["figures.csv", "a,b\n1,2\n"],
    ["note.txt", "pinned"],
  ]);
});

it.each(["1.3", "1.4", "1.7", "1.7ext3"])(
  "opens a protected PDF %s only with its password, and never shows it",
  async (pdfVersion) => {
    const bytes = await madePdf(threePages, { userPassword: "sésame", pdfVersion });
    await expect(openDocument(reader, bytes)).rejects.toMatchObject({ code: "password-required" });
    const refusal = await openDocument(reader, bytes, { settings: { password: "barley" } }).catch((error) => error);
    expect([refusal.code, refusal.message.includes("barley")]).toEqual(["password-required", false]);
    const document = await openDocument(reader, bytes, { settings: { password: "sésame" } });
    expect(await values(document, "text/3")).toEqual(["three"]);
    expect(JSON.stringify(document)).not.toContain("sésame");
  },
);

it("reads the sample", async () => {
  const document = await openDocument(reader, SAMPLE);
  expect(await values(document, "text/1/1")).toEqual(["Harbour Bulletin"]);
  expect(await values(document, "tables/1/1/A3:C3")).toEqual(["North Quay", "18,420", "21,075"]);
  expect(await values(document, "pictures")).toEqual(["image/png"]);
  expect(await values(document, "outline/1")).toEqual(["Passengers"]);
});

describe("damage", () => {
  it.each([[""], ["%PDF-1.7\nnothing else"]])("refuses %j", async (content) => {
    await expect(openDocument(reader, content)).rejects.toMatchObject({ code: "damaged-file" });
  });

  it("reads a file whose cross-references are wrong, as viewers do", async () => {
    const shifted = String(rawPdf("BT /F 10 Tf 9 9 Td (found) Tj ET")).replace("1 0 obj", "% an edit\n1 0 obj");
    expect(await values(await openDocument(reader, shifted), "text")).toEqual(["found"]);
  });

  it("names a page whose content breaks off, instead of giving part of it", async () => {
    const content = deflateSync(
      Array.from({ length: 40 }, (_, i) => `BT /F 10 Tf 9 ${i * 12} Td (${i}) Tj ET`).join("\n"),
    );
    const document = await openRawPdf(content.toString("latin1", 0, content.length / 2), {
      filter: "/Filter /FlateDecode",
    });
    await expect(values(document, "text/1")).rejects.toMatchObject({
      code: "damaged-file",
      message: expect.stringContaining("page 1"),
    });
  });

  it.each([true, false])(
    "gives an answer or a 4xx for any mutation (compressed: %s)",
    { timeout: 120_000 },
    async (compress) => {
      const draw = (pdf) => {
        putRows(
          pdf.image(JPEG, 400, 72),
          [
            ["Quay", "Boats"],
            ["North", "4"],
            ["South", "7"],
          ],
          [72, 200],
          100,
        );
        pdf.rect(70, 96, 200, 48).moveTo(190, 96).lineTo(190, 144).stroke();
        pdf.outline.addItem("Boats");
        pdf.file(Buffer.from("a"), { name: "a.txt", creationDate: new Date(0), modifiedDate: new Date(0) });
      };
      const readAll = async (bytes) => {
        const document = await openDocument(reader, bytes);
        for (const path of ["outline", "text", "tables", "pictures/1/1"]) await values(document, path);
        await firstPicture(document);
        await document.files();
      };
      await expectToSurviveMutations(await madePdf(draw, { compress }), readAll, 150);
    },
  );
});
