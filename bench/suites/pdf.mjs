// One page of a long PDF against all of its pages, each from a server that has not seen the file.
import { race, unseen } from "../harness.mjs";
import { LINES, lineOf, reportPdf } from "../inputs/pdf.mjs";

const PAGES = 500;
const WANTED = 377;

export default async function pdf() {
  const file = await reportPdf(PAGES);
  const expected = Array.from({ length: LINES }, (_, i) => lineOf(WANTED, i + 1)).join("\n");
  await race(`one page of an unseen ${PAGES}-page PDF, against all pages`, {
    ours: () => unseen(file, `text/${WANTED}`),
    theirs: () => unseen(file, "text"),
    same: (one, all) =>
      [one, all.slice((WANTED - 1) * LINES, WANTED * LINES)].every((lines) => lines.join("\n") === expected),
    atLeast: 5,
  });
}
