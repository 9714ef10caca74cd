// An edition as a file of each format. A writer gives the bytes, and the path and value of each thing by its identity.
import ExcelJS from "exceljs";
import PDFDocument from "pdfkit";
import { docxOf, paragraph, run } from "./docx.mjs";

const LINES_A_PAGE = 45;

const gridOf = ({ titles, columns, rows }) => [
  ...titles.map((title) => [title]),
  columns.map(({ label }) => label),
  ...rows.map((row) => columns.map(({ field }) => row[field])),
];

const fieldsOf = ({ columns, rows }, pathOf) =>
  new Map(
    rows.flatMap((row, r) =>
      columns.map(({ field }, c) => [`${row.identity} ${field}`, { path: pathOf(r, c), value: row[field] }]),
    ),
  );

const cellsOf = (table, prefix) => fieldsOf(table, (r, c) => `${prefix}${"ABCDEFG"[c]}${table.titles.length + r + 2}`);

const passagesOf = ({ passages }, pathOf) =>
  new Map(passages.map(({ identity, text }, at) => [identity, { path: pathOf(at), value: text }]));

export const csv = (table) => ({ name: "a.csv", bytes: gridOf(table).join("\n"), things: cellsOf(table, "") });

export async function xlsx(table, prefix = `tables/${table.name}/`) {
  const book = new ExcelJS.Workbook();
  const dated = (cell) => (/^\d{4}-\d\d-\d\d$/.test(cell) ? new Date(cell) : cell);
  book.addWorksheet(table.name).addRows(gridOf(table).map((row) => row.map(dated)));
  book.addWorksheet("About").addRows([["Orders, as kept by the harbour office"], ["Amounts are before tax"]]);
  return { name: "a.xlsx", bytes: await book.xlsx.writeBuffer(), things: cellsOf(table, prefix) };
}

export function xml(table) {
  const { columns, rows } = table;
  const element = (row) =>
    `<order>${columns.map(({ field, label }) => `<${label}>${row[field]}</${label}>`).join("")}</order>`;
  const things = fieldsOf(table, (r, c) => `orders/order%5B${r + 1}%5D/${columns[c].label}`);
  return { name: "a.xml", bytes: `<orders>${rows.map(element).join("\n")}</orders>`, things };
}

export function json(table) {
  const { columns, rows } = table;
  const records = rows.map((row) => Object.fromEntries(columns.map(({ field, label }) => [label, row[field]])));
  return {
    name: "a.json",
    bytes: JSON.stringify(records),
    things: fieldsOf(table, (r, c) => `${r}/${columns[c].label}`),
  };
}

export function wordTable(table) {
  const row = (cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join("")}</w:tr>`;
  const body = `${paragraph(run("Orders"))}<w:tbl>${gridOf(table).map(row).join("")}</w:tbl>`;
  return { name: "a.docx", bytes: docxOf(body), things: cellsOf(table, "tables/1/") };
}

export const wordText = (prose) => ({
  name: "a.docx",
  bytes: docxOf(prose.passages.map(({ text }) => paragraph(run(text))).join("")),
  things: passagesOf(prose, (at) => `text/${at + 1}`),
});

export async function pdf(prose) {
  const file = new PDFDocument({ autoFirstPage: false });
  for (const [at, { text }] of prose.passages.entries()) {
    if (at % LINES_A_PAGE === 0) file.addPage().fontSize(9);
    file.text(text, 50, 60 + (at % LINES_A_PAGE) * 14, { lineBreak: false });
  }
  file.end();
  const things = passagesOf(prose, (at) => `text/${Math.floor(at / LINES_A_PAGE) + 1}/${(at % LINES_A_PAGE) + 1}`);
  return { name: "a.pdf", bytes: Buffer.concat(await file.toArray()), things };
}
