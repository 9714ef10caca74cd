import { reader } from "../../../src/formats/xlsx/reader.ts";
import { openDocument } from "../../support/documents.ts";
import { zipped } from "../workbook/reading.ts";

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
export const NAMESPACES = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${TYPES}"`;

/** Relationships by type, which is also their id. */
export const relationships = (targets, types = TYPES) =>
  `<Relationships>${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${types}/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

/** A workbook of one sheet, 'Data'. Style N has the Nth of `formats`, each a code or a built-in id. */
export function workbookOf({ rows = "", after = "", strings = [], formats = [], book = "", parts = {} }) {
  const codes = formats.map((code, i) => (code.at ? `<numFmt numFmtId="${200 + i}" formatCode='${code}'/>` : ""));
  const styles = formats.map((code, i) => `<xf numFmtId="${code.at ? 200 + i : code}"/>`);
  return zipped({
    "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": `<workbook ${NAMESPACES}><sheets><sheet name="Data" r:id="worksheet"/></sheets>${book}</workbook>`,
    "xl/_rels/workbook.xml.rels": relationships({
      worksheet: "sheet.xml",
      styles: "styles.xml",
      sharedStrings: "strings.xml",
    }),
    "xl/sheet.xml": `<worksheet ${NAMESPACES}><sheetData>${rows}</sheetData>${after}</worksheet>`,
    "xl/strings.xml": `<sst ${NAMESPACES}>${strings.map((item) => `<si>${item}</si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs><xf/>${styles.join("")}</cellXfs></styleSheet>`,
    ...parts,
  });
}

export const open = (contents) => openDocument(reader, workbookOf(contents));
