import { around, type Box, middleY, sharedWidth, widthOf } from "../box.ts";
import { countOf, median, shareOf } from "../tallies.ts";
import type { ChunkedLine, Sheet } from "./sheet.ts";
import { isAmount, isCaption, isFigure, isMarker } from "./wording.ts";

// Distances are in font sizes.
const COLUMN_GAP = 0.95;
const WIDEST_ROW_GAP = 3.2;
const HEADER_GAP = 1.1;
/** Headings and wrapped text may stand between two rows, but not without end. */
const MOST_LINES_BETWEEN = 8;
const SENTENCE_WORDS = 8;

const gapBetween = (above: ChunkedLine, below: ChunkedLine) =>
  (below.top - above.bottom) / Math.max(above.size, below.size);

const startsCaption = ({ chunks }: ChunkedLine) => isCaption(chunks.map(({ text }) => text).join(" "));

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
  return shareOf(blanksOf(fewer), (blank) => !covers(more, blank)) >= 0.5 && sharedWidth(a, b) > 0;
}

/** Whether a row opens another table: names of columns, well below rows of figures. */
function startsAnew(lines: readonly ChunkedLine[], previous: number, next: number): boolean {
  const hasAmounts = ({ chunks }: ChunkedLine) => chunks.slice(1).some(({ text }) => isAmount(text));
  const widest = Math.max(...lines.slice(previous, next).map((line, i) => gapBetween(line, lines[previous + i + 1])));
  return (
    widest > 1.5 &&
    hasAmounts(lines[previous]) &&
    !lines[next].chunks.slice(1).some(({ text }) => isFigure(text) && (isAmount(text) || !/\d/.test(text)))
  );
}

function lastRowFrom(lines: readonly ChunkedLine[], first: number): number {
  let last = first;
  for (let next = first + 1; next < lines.length && next - last <= MOST_LINES_BETWEEN + 1; next++) {
    const line = lines[next];
    if (gapBetween(lines[next - 1], line) > WIDEST_ROW_GAP || startsCaption(line)) break;
    if (isRow(line)) {
      if (!sharesColumns(lines[last], line) || startsAnew(lines, last, next)) break;
      last = next;
    } else if (runsThrough(line, lines[last]) && line.left < lines[last].chunks[0].right) {
      break;
    }
  }
  return last;
}

const ruleBetween = (above: Box, below: Box, table: Box, { rules }: Sheet) =>
  rules.level.some(
    (rule) => rule.top > middleY(above) && rule.top < middleY(below) && sharedWidth(rule, table) > 0.9 * widthOf(table),
  );

/** The lines just above the first row that head some of its columns. */
function headingsAbove(earlier: readonly ChunkedLine[], rows: readonly ChunkedLine[], sheet: Sheet): ChunkedLine[] {
  const table = around(rows);
  const stubEdge = median(rows.filter(isRow).map(({ chunks }) => chunks[0].right));
  const taken: ChunkedLine[] = [];
  for (const line of earlier.toReversed()) {
    const below = taken[0] ?? rows[0];
    const ruledOff = ruleBetween(line, below, table, sheet);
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
  const end = later.findIndex((line, i) => {
    const above = later[i - 1] ?? row;
    const isUnderOneCell = countOf(row.chunks, (chunk) => sharedWidth(chunk, line) > 0) === 1;
    const isNote = isMarker(line.words[0].text) || line.size < 0.95 * row.size || startsCaption(line);
    const isWrapped = /^[\p{Ll}(]/u.test(line.words[0].text) || line.left > row.chunks[0].right;
    return (
      gapBetween(above, line) > 0.45 ||
      !isUnderOneCell ||
      isNote ||
      !isWrapped ||
      ruleBetween(above, line, around(rows), sheet)
    );
  });
  return later.slice(0, end < 0 ? later.length : end);
}

/** The runs of lines in a block whose text stands in columns. */
export function alignedLines(lines: readonly ChunkedLine[], sheet: Sheet): ChunkedLine[][] {
  const runs: ChunkedLine[][] = [];
  let free = 0;
  for (let first = 0; first < lines.length; first++) {
    if (!isRow(lines[first])) continue;
    const last = lastRowFrom(lines, first);
    if (last === first) continue;
    const rows = lines.slice(first, last + 1);
    const ends = endsBelow(lines.slice(last + 1), rows, sheet);
    runs.push([...headingsAbove(lines.slice(free, first), rows, sheet), ...rows, ...ends]);
    first = last + ends.length;
    free = first + 1;
  }
  return runs;
}
