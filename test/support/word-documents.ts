import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { PROSE_KINDS } from "../../src/model/document.ts";
import { results } from "./documents.ts";

/** `report.fodt` as LibreOffice saves it: `soffice --headless --convert-to doc report.fodt`. */
export const reportAs = (extension) => readFileSync(new URL(`../fixtures/word/report.${extension}`, import.meta.url));

export const zipOf = (parts, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, content]) => [name, Buffer.from(content)])), {
    level,
    mtime: "2024-01-01",
  });

/** The bytes of a picture or a member. */
export async function bytesIn(holder) {
  const bytes = await holder.bytes();
  return bytes.read(0, bytes.size);
}

export async function readEverything(document) {
  for (const path of [...PROSE_KINDS, "tables", "outline"]) await results(document, path);
  for (const holder of [...(await document.pictures()), ...(await document.files())]) await bytesIn(holder);
}
