// One page of a long PDF against all of its pages, each from a server that has not seen the file.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import PDFDocument from "pdfkit";
import { input, race, unseen } from "../harness.mjs";

const PAGES = 500;
const LINES = 45;
const WANTED = 377;
const WORDS = "the harbour board met in spring to weigh a survey of its northern channel and outer wall".split(" ");

function lineOf(page, line) {
  const words = Array.from({ length: 14 }, (_, i) => WORDS[(page * 7 + line * 5 + i * i) % WORDS.length]);
  return `Page ${page} line ${line} ${words.join(" ")}`;
}

function writeReport(path) {
  const pdf = new PDFDocument({ autoFirstPage: false });
  for (let page = 1; page <= PAGES; page++) {
    pdf.addPage().fontSize(10);
    for (let line = 1; line <= LINES; line++) pdf.text(lineOf(page, line), 60, 60 + line * 14, { lineBreak: false });
  }
  pdf.end();
  return pipeline(pdf, createWriteStream(path));
}

export default async function pdf() {
  const file = await input(`report-${PAGES}.pdf`, writeReport);
  const expected = Array.from({ length: LINES }, (_, i) => lineOf(WANTED, i + 1)).join("\n");
  await race(`one page of an unseen ${PAGES}-page PDF, against all pages`, {
    ours: () => unseen(file, `text/${WANTED}`),
    theirs: () => unseen(file, "text"),
    same: (one, all) =>
      [one, all.slice((WANTED - 1) * LINES, WANTED * LINES)].every((lines) => lines.join("\n") === expected),
    atLeast: 5,
  });
}
