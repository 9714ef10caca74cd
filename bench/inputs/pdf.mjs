import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import PDFDocument from "pdfkit";
import { input } from "../harness.mjs";

export const LINES = 45;
const WORDS = "the harbour board met in spring to weigh a survey of its northern channel and outer wall".split(" ");

export function lineOf(page, line) {
  const words = Array.from({ length: 14 }, (_, i) => WORDS[(page * 7 + line * 5 + i * i) % WORDS.length]);
  return `Page ${page} line ${line} ${words.join(" ")}`;
}

function writeReport(path, pages) {
  const pdf = new PDFDocument({ autoFirstPage: false });
  for (let page = 1; page <= pages; page++) {
    pdf.addPage().fontSize(10);
    for (let line = 1; line <= LINES; line++) pdf.text(lineOf(page, line), 60, 60 + line * 14, { lineBreak: false });
  }
  pdf.end();
  return pipeline(pdf, createWriteStream(path));
}

export const reportPdf = (pages) => input(`report-${pages}.pdf`, (path) => writeReport(path, pages));
