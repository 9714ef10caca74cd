import { around, type Box, middleY, sharedWidth, touches, widthOf } from "../box.ts";
import { countOf, median, shareOf } from "../tallies.ts";
import type { ChunkedLine, Sheet } from "./sheet.ts";
import { isAmount, isCaption, isFigure, isMarker, startsInMidSentence } from "./wording.ts";

// Distances are in font sizes.
const COLUMN_GAP = 0.95;
const WIDEST_ROW_GAP = 3.2;
/** A blank up to this high never parts two tables. */
const TABLE_GAP = 1.5;
const HEADER_GAP = 1.1;
const WRAP_GAP = 0.45;
/** Headings and wrapped text may stand between two rows, but not without end. */
const MOST_LINES_BETWEEN = 8;
const SENTENCE_WORDS = 8;

const gapBetween = (above: ChunkedLine, below: ChunkedLine) =>
  (below.top - above.bottom) / Math.max(above.size, below.size);

const wordingOf = ({ chunks }: ChunkedLine) => chunks.map(({ text }) => text).join(" ");
const startsCaption = (line: ChunkedLine) => isCaption(wordingOf(line));

/** The blanks in a line that are wide enough to part columns. The one after an item's bullet or number is not. */
function blanksOf({ chunks, size, top, bottom }: ChunkedLine): Box[] {
  return chunks.slice(1).flatMap((chunk, i) => {
    const before = chunks[i];
    const gap = (chunk.left - before.right) / size;
    const isItem = i === 0 && chunks.length === 2 && isMarker(before.text) && gap < 4 && !isFigure(chunk.text);
    const parts = gap >= COLUMN_GAP || (isFigure(before.text) && isFigure(chunk.text));
    return parts && !isItem ? [{ left: before.right, right: chunk.left, top, bottom }] : [];
  });
}

const isRow = (line: ChunkedLine) => blanksOf(line).length > 0 && !startsCaption(line);

const covers = ({ chunks }: ChunkedLine, blank: Box) =>
  chunks.some(({ left, right }) => left <= blank.left + 1 && right >= blank.right - 1);

/** Whether a line without columns of its own runs on through those of a row, as a paragraph does. */
function runsThrough(line: ChunkedLine, row: ChunkedLine): boolean {
  const blanks = blanksOf(row);
  if (line.words.length < SENTENCE_WORDS) return false;
  return widthOf(line) > 0.6 * widthOf(row) && blanks.some((blank) => covers(line, blank));
}

function sharesColumns(a: ChunkedLine, b: ChunkedLine): boolean {
  const [fewer, more] = [a, b].sort((x, y) => x.chunks.length - y.chunks.length);
  return shareOf(blanksOf(fewer), (blank) => !covers(more, blank)) >= 0.5;
}

const hasAmounts = ({ chunks }: ChunkedLine) => chunks.slice(1).some(({ text }) => isAmount(text));

/** Whether a row holds no values, which include the marks for missing ones. Years may name columns. */
const namesColumns = ({ chunks }: ChunkedLine) =>
  !chunks.slice(1).some(({ text }) => isAmount(text) || (isFigure(text) && !/\d/.test(text)));

/** The rules that run the width of a table and not much further. */
function ownRules(table: Box, { rules }: Sheet): Box[] {
  return rules.level.filter((rule) => sharedWidth(rule, table) > Math.max(0.9 * widthOf(table), 0.6 * widthOf(rule)));
}

const rulesBetween = (above: Box, below: Box, rules: readonly Box[]) =>
  rules.filter(({ top }) => top > middleY(above) && top < middleY(below));

/** Whether the blank above `line` ends the table that `run` began. A rule across it keeps the rows together. */
function isParted(run: readonly ChunkedLine[], line: ChunkedLine, sheet: Sheet): boolean {
  const above = run[run.length - 1];
  const gap = gapBetween(above, line);
  if (gap <= TABLE_GAP) return false;
  const rules = rulesBetween(above, line, ownRules(around(run), sheet));
  // The foot of one table and the head of the next.
  if (rules.length > 1) return Math.abs(rules[rules.length - 1].top - rules[0].top) > line.size;
  return gap > (rules.length + 1) * WIDEST_ROW_GAP;
}

/** Whether a row opens another table: the first row again, or names of columns well below rows of figures. */
function startsAnew(run: readonly ChunkedLine[], lastRow: ChunkedLine, row: ChunkedLine): boolean {
  const between = [...run.slice(run.indexOf(lastRow)), row];
  const gaps = between.slice(1).map((line, i) => gapBetween(between[i], line));
  const usual = median(run.slice(1).map((line, i) => gapBetween(run[i], line)));
  if (Math.max(...gaps) < usual + 0.8) return false;
  return (
    wordingOf(row) === wordingOf(run[0]) || (hasAmounts(lastRow) && namesColumns(row) && Math.max(...gaps) > TABLE_GAP)
  );
}

/** The lines from the first of these, which is a row, to the last row of its table. */
function rowsFrom(lines: readonly ChunkedLine[], sheet: Sheet): ChunkedLine[] {
  const run = [lines[0]];
  let [lastRow, fullest] = [lines[0], lines[0]];
  let labels = 0;
  for (const [i, line] of lines.entries()) {
    if (i === 0) continue;
    if (startsCaption(line) || isParted(run, line, sheet)) break;
    if (isRow(line)) {
      if (!(sharesColumns(lastRow, line) || sharesColumns(fullest, line)) || startsAnew(run, lastRow, line)) break;
      lastRow = line;
      labels = 0;
      if (line.chunks.length >= fullest.chunks.length) fullest = line;
    } else if (line.left < fullest.chunks[0].right) {
      const next = lines[i + 1];
      const headsRows = labels === 0 && next?.chunks.length > 2 && hasAmounts(next) && sharesColumns(fullest, next);
      if (++labels > MOST_LINES_BETWEEN || (runsThrough(line, fullest) && !headsRows)) break;
    }
    run.push(line);
  }
  return run.slice(0, run.indexOf(lastRow) + 1);
}

/** The lines, nearest first, between a table's outermost row and the rule that closes it on that side. */
function upToRule(
  edge: ChunkedLine,
  outside: readonly ChunkedLine[],
  rows: readonly ChunkedLine[],
  sheet: Sheet,
): ChunkedLine[] {
  const table = around(rows);
  const rules = ownRules(table, sheet);
  if (!rules.some((rule) => touches(rule, table))) return [];
  let edgeOfTaken: Box = edge;
  for (const [i, line] of outside.entries()) {
    const [above, below] = [edgeOfTaken, line].sort((a, b) => a.top - b.top);
    if (rulesBetween(above, below, rules).length > 0) return outside.slice(0, i);
    if (
      below.top - above.bottom > TABLE_GAP * line.size ||
      startsCaption(line) ||
      rows.some((row) => runsThrough(line, row))
    )
      break;
    edgeOfTaken = line;
  }
  return [];
}

/** The lines just above the first row that head some of its columns. */
function headingsAbove(earlier: readonly ChunkedLine[], rows: readonly ChunkedLine[], sheet: Sheet): ChunkedLine[] {
  const table = around(rows);
  const rules = ownRules(table, sheet);
  const stubEdge = median(rows.filter(isRow).map(({ chunks }) => chunks[0].right));
  const taken = upToRule(rows[0], earlier.toReversed(), rows, sheet).reverse();
  for (const line of earlier.toReversed().slice(taken.length)) {
    const below = taken[0] ?? rows[0];
    const ruledOff = rulesBetween(line, below, rules).some((rule) => rule.left < stubEdge - line.size);
    const isTitle =
      line.left < stubEdge || line.words.length > SENTENCE_WORDS || line.right > table.right + 2 * line.size;
    if (ruledOff || isTitle || gapBetween(line, below) > HEADER_GAP || startsCaption(line)) break;
    taken.unshift(line);
  }
  return taken;
}

/** The lines just below the last row that finish its cells. */
function endsBelow(later: readonly ChunkedLine[], rows: readonly ChunkedLine[], sheet: Sheet): ChunkedLine[] {
  const row = rows[rows.length - 1];
  const rules = ownRules(around(rows), sheet);
  const end = later.findIndex((line, i) => {
    const above = later[i - 1] ?? row;
    const isUnderOneCell = countOf(row.chunks, (chunk) => sharedWidth(chunk, line) > 0) === 1;
    const isNote = isMarker(line.words[0].text) || line.size < 0.95 * row.size || startsCaption(line);
    const isWrapped = startsInMidSentence(line.words[0].text) || line.left > row.chunks[0].right;
    return (
      gapBetween(above, line) > WRAP_GAP ||
      !isUnderOneCell ||
      isNote ||
      !isWrapped ||
      rulesBetween(above, line, rules).length > 0
    );
  });
  const ruledIn = upToRule(row, later, rows, sheet);
  return later.slice(0, Math.max(ruledIn.length, end < 0 ? later.length : end));
}

/** The runs of lines in a block whose text stands in columns. */
export function alignedLines(lines: readonly ChunkedLine[], sheet: Sheet): ChunkedLine[][] {
  const runs: ChunkedLine[][] = [];
  let free = 0;
  for (let first = 0; first < lines.length; first++) {
    const rows = isRow(lines[first]) ? rowsFrom(lines.slice(first), sheet) : [];
    if (rows.length < 2) continue;
    const ends = endsBelow(lines.slice(first + rows.length), rows, sheet);
    runs.push([...headingsAbove(lines.slice(free, first), rows, sheet), ...rows, ...ends]);
    free = first + rows.length + ends.length;
    first = free - 1;
  }
  return runs;
}
