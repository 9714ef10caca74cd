// A long report, marked up as Word marks it up: several runs a paragraph, revision ids, headings and tables.
import { writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { input } from "../harness.mjs";
import { order } from "../orders.mjs";

const SCHEMAS = "http://schemas.openxmlformats.org";
const PARAGRAPHS_A_CHAPTER = 100;
const ROWS_A_TABLE = 10;

const escaped = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export const run = (text, properties = "") =>
  `<w:r w:rsidRPr="00B41F2C"><w:rPr>${properties}<w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">${escaped(text)}</w:t></w:r>`;

export const paragraph = (runs, style = "BodyText") =>
  `<w:p w:rsidR="00A77B3E" w:rsidRDefault="00A77B3E"><w:pPr><w:pStyle w:val="${style}"/></w:pPr>${runs}</w:p>`;

function table(first) {
  const cell = (value) => `<w:tc><w:tcPr><w:tcW w:w="1800" w:type="dxa"/></w:tcPr>${paragraph(run(value))}</w:tc>`;
  const row = (_, i) =>
    `<w:tr>${Object.values(order(first + i))
      .map(cell)
      .join("")}</w:tr>`;
  return `<w:tbl>${Array.from({ length: ROWS_A_TABLE }, row).join("")}</w:tbl>`;
}

function block(number) {
  if (number % PARAGRAPHS_A_CHAPTER === 1) return paragraph(run(`Orders from ${number}`), "Heading1") + table(number);
  const rest = ", was checked against the delivery note and entered in the ledger on the day that it arrived.";
  return paragraph(run(`Order ${number}, `) + run(order(number).name, "<w:b/>") + run(rest));
}

export function docxOf(body) {
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
    "_rels/.rels": `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
    "word/document.xml": `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)]);
  return zipSync(Object.fromEntries(files));
}

export const reportDocx = (paragraphs) =>
  input(`report-${paragraphs}.docx`, (path) =>
    writeFileSync(path, docxOf(Array.from({ length: paragraphs }, (_, i) => block(i + 1)).join(""))),
  );
