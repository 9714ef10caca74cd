import PDFDocument from "pdfkit";
import { reader } from "../../src/formats/pdf/reader.ts";
import { openDocument } from "./documents.ts";

/** The bytes of what `draw` puts in a pdfkit document, which starts with a Letter page and 10 point Helvetica. */
export async function madePdf(draw, options = {}) {
  const pdf = new PDFDocument({ info: { CreationDate: new Date(0) }, ...options });
  draw(pdf.fontSize(10));
  pdf.end();
  return Buffer.concat(await pdf.toArray());
}

export const openPdf = async (draw, options?) => openDocument(reader, await madePdf(draw, options));

export const stream = (content, entries = "") =>
  `<< /Length ${content.length} ${entries} >>\nstream\n${content}\nendstream`;

/** A one-page file, for what pdfkit will not write. `objects` are numbered from 5, and /F is Helvetica. */
export function rawPdf(
  content,
  { page = "", fonts = "", resources = "", catalog = "", filter = "", objects = [] } = {},
) {
  const helvetica = "/F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
  const bodies = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R ${page}
       /Resources << /Font << ${helvetica} ${fonts} >> ${resources} >> >>`,
    stream(content, filter),
    ...objects,
  ];
  let file = "%PDF-1.7\n";
  let table = `xref\n0 ${bodies.length + 1}\n0000000000 65535 f \n`;
  for (const [i, body] of bodies.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${i + 1} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${bodies.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}

export const openRawPdf = (content, options?) => openDocument(reader, rawPdf(content, options));

export const put = (pdf, text, x, y) => pdf.text(text, x, y, { lineBreak: false });

/** Sets rows of text at the given left edges, leaving out empty cells. */
export function putRows(pdf, rows, lefts, top, pitch = 16) {
  for (const [r, row] of rows.entries()) {
    for (const [c, text] of row.entries()) if (text) put(pdf, text, lefts[c], top + r * pitch);
  }
}

export const PROSE =
  `The harbour reopened in March after a winter of repairs to the outer wall, and the first ferries ran
within the week. Passenger numbers were slow to recover, although freight returned almost at once. The board has asked
for a second survey of the channel before it commits to dredging, since the first was made in poor weather and left the
northern approach uncharted. Work on the new waiting room will begin in the autumn if the grant is confirmed.`.replaceAll(
    "\n",
    " ",
  );
