import type { Area } from "../model/area.ts";
import { type Cell, eachRow, type Table } from "../model/table.ts";
import { textOf } from "../model/value.ts";

export interface HeaderRows {
  readonly first: number;
  readonly last: number;
}

const SAMPLE_ROWS = 120;
/** How far down to look for them, past blank rows. */
const SAMPLE_DEPTH = 5000;
const MOST_HEADER_ROWS = 3;

type Kind = "blank" | "label" | "figure" | "year" | "date";

const NO_VALUE = /^(?:[-–—.:*?x]+|n\/?a|n\.a\.|null|nan|none|#.+[!?a])$/i;
const FIGURE = /^[-+−(<>~]?\p{Sc}? ?[-−]?[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)? ?[%\p{Sc}]?[)*-]?$/iu;
const DATE = /^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[- ]\p{L}{3,9}[- ]\d{2,4}|\d\d?:\d\d)(?:$|[T :])/u;

function kindOf(cell: Cell): Kind {
  if (typeof cell === "object" && cell.type !== "number") return cell.type === "error" ? "blank" : "date";
  const text = textOf(cell).trim();
  if (text === "") return "blank";
  if (/^(?:1[89]|2[01])\d\d$/.test(text)) return "year";
  if (DATE.test(text)) return "date";
  return typeof cell !== "string" || FIGURE.test(text) || /^(?:true|false)$/i.test(text) ? "figure" : "label";
}

interface Line {
  readonly number: number;
  readonly texts: string[];
  readonly kinds: Kind[];
  /** The positions of the cells that hold something. */
  readonly filled: number[];
}

function sampleLines(table: Table, area: Area): Line[] {
  const lines: Line[] = [];
  for (const { number, cells } of eachRow(table, { ...area, bottom: Math.min(area.bottom, area.top + SAMPLE_DEPTH) })) {
    const texts = Array.from(cells, (cell) => textOf(cell).trim());
    const filled = texts.flatMap((text, i) => (text === "" ? [] : [i]));
    if (filled.length > 0) lines.push({ number, texts, kinds: Array.from(cells, kindOf), filled });
    if (lines.length === SAMPLE_ROWS) break;
  }
  return lines;
}

/** How many cells a row of the table proper fills. The lower rows decide, since notes stand above. */
function bodyWidth(lines: readonly Line[]): number {
  const widths = lines.map(({ filled }) => filled.length);
  const several = widths.filter((width) => width > 1);
  if (several.length === 0 || (several.length * 5 < widths.length && widths.at(-1) === 1 && several.length < 3))
    return 1;
  const lower = several.slice(Math.floor(several.length / 2)).sort((a, b) => a - b);
  return lower[Math.floor(lower.length / 2)];
}

const isData = (kind: Kind | undefined) => kind === "figure" || kind === "year" || kind === "date";

/** The columns in which the lines hold figures or dates. */
function dataColumns(lines: readonly Line[]): number[] {
  const balance: number[] = [];
  for (const { filled, kinds, texts } of lines) {
    for (const i of filled) balance[i] = (balance[i] ?? 0) + (isData(kinds[i]) ? 1 : NO_VALUE.test(texts[i]) ? 0 : -2);
  }
  return balance.flatMap((sum, i) => (sum > 0 ? [i] : []));
}

/** Years, dates or a count from column to column, which head columns although they are not words. */
function isSeries(line: Line, columns: readonly number[], below: readonly Line[]): boolean {
  const unlike = (kind: Kind) =>
    columns.every(
      (i) => line.kinds[i] === kind && below.filter((other) => other.kinds[i] === kind).length * 2 < below.length,
    );
  if (unlike("year") || unlike("date")) return true;
  const step = (other: Line, n: number) => Number(other.texts[columns[n]]) - Number(other.texts[columns[n - 1]]);
  const counts = (other: Line) => columns.every((_, n) => n === 0 || step(other, n) === 1);
  return columns.length >= 3 && line.kinds[0] !== "figure" && counts(line) && !below.some(counts);
}

/** Whether a line names the columns below it: undefined where they hold only text, and so nothing tells. */
function heads(line: Line, below: readonly Line[]): boolean | undefined {
  const columns = dataColumns(below).filter((i) => line.filled.includes(i));
  const alike = columns.filter((i) => isData(line.kinds[i]));
  const worded = columns.filter((i) => line.kinds[i] === "label" && !NO_VALUE.test(line.texts[i]));
  if (alike.length === 0) return worded.length > 0 ? true : undefined;
  return worded.length >= alike.length || isSeries(line, alike, below);
}

const isRemark = ({ texts, filled }: Line) => /^(?:#+ ?\p{L}.* |\/\/)|[:：]$/u.test(texts[filled[0]]);

/** Passes over titles, notes and lists of properties to the first line of the table proper. */
function firstTableLine(lines: readonly Line[], width: number): number {
  const wide = ({ filled }: Line) => filled.length >= Math.min(width, Math.max(2, width / 2));
  const isFullHeader = (line: Line, at: number) =>
    line.filled.length >= width &&
    line.filled.every((i) => line.kinds[i] !== "figure") &&
    heads(line, lines.slice(at + 1)) !== false;
  let start = lines.findIndex(
    (line) => wide(line) && !(isRemark(line) && line.filled.length <= Math.max(2, width - 1)),
  );
  if (start < 0) return 0;
  // A block of properties, such as "Period, 2024", stands narrower than the table or apart from it.
  for (let at = start + 1; at < lines.length - 1; at++) {
    const above = lines.slice(start, at);
    const narrow = above.every(({ filled }) => filled.length < width);
    const apart = lines[at].number > lines[at - 1].number + 1;
    if (!narrow && (width > 2 || at - start > 8)) break;
    const sure = heads(lines[at], lines.slice(at + 1)) === true;
    const headed = above.length > 1 && heads(above[0], above.slice(1)) === true;
    if (isFullHeader(lines[at], at) && (narrow ? sure || apart : sure && apart && !headed)) {
      start = at;
      break;
    }
  }
  return start;
}

/** Whether a line groups the columns of the line below it, as years group quarters. */
function groups(upper: Line, lower: Line, table: Table, area: Area): boolean {
  if (upper.number !== lower.number - 1 || isRemark(upper) || upper.filled.some((i) => upper.kinds[i] === "figure"))
    return false;
  const [leftmost, rightmost] = [lower.filled[0], lower.filled.at(-1) ?? 0];
  const merges = table.merges.filter(({ top }) => top === upper.number);
  const isBanner = ({ left, right }: Area) => left - area.left <= leftmost && right - area.left >= rightmost;
  if (merges.some(({ bottom }) => bottom >= lower.number)) return true;
  if (merges.length > 0) return !merges.some((merge) => isBanner(merge) && merge.left === area.left);
  const lowerNames = lower.filled.map((i) => lower.texts[i]);
  const repeats = new Set(lowerNames).size < lowerNames.length;
  if (upper.filled.length === 1)
    return upper.filled[0] > leftmost && upper.filled[0] < rightmost && upper.texts[upper.filled[0]].length <= 40;
  if (upper.filled[0] > 0 || leftmost > 0 || repeats) return upper.filled.every((i) => i <= rightmost);
  // Two neighbours at the left edge are a property and its value.
  return upper.filled.length > 2 && upper.filled.length < lower.filled.length;
}

/** Whether a line under a header belongs to it: the lower of two rows, or a row of units. */
function continues(upper: Line, lower: Line, below: readonly Line[], table: Table): boolean {
  if (lower.number !== upper.number + 1 || below.length === 0) return false;
  const verdict = heads(lower, below);
  const merges = table.merges.filter(({ top }) => top === upper.number);
  if (merges.some(({ bottom }) => bottom >= lower.number)) return true;
  const names = upper.filled.map((i) => upper.texts[i]);
  const gaps = lower.filled.filter((i) => i > upper.filled[0] && !upper.filled.includes(i));
  const grouped = gaps.length > 0 || new Set(names).size < names.length;
  const stub = upper.filled[0] < lower.filled[0];
  if (verdict === undefined)
    return gaps.length > 0 && (stub || merges.length > 0) && lower.filled.every((i) => lower.kinds[i] === "label");
  if (!verdict) return false;
  const columns = dataColumns(below);
  const units = columns.every((i) => lower.kinds[i] === "label" && lower.texts[i].length <= 12) && columns.length > 1;
  return grouped || (stub && lower.filled.length > 1) || units;
}

/** The rows that name the columns of an area, and where its records start. */
export function detectHeader(table: Table, area: Area): { header?: HeaderRows; top: number } {
  const lines = sampleLines(table, area);
  if (lines.length === 0) return { top: area.top };
  const width = bodyWidth(lines);
  let first = firstTableLine(lines, width);
  // In a single column, a title is told from the heading only by the gap below it.
  if (width === 1) {
    const gap = lines.slice(0, 4).findLastIndex((line, at) => at > 0 && line.number > lines[at - 1].number + 1);
    if (gap > 0 && heads(lines[gap], lines.slice(gap + 1))) first = gap;
  }
  let last = first;
  const room = () => last - first + 1 < MOST_HEADER_ROWS;
  while (room() && last + 1 < lines.length && continues(lines[last], lines[last + 1], lines.slice(last + 2), table))
    last++;
  const alone = lines.length === first + 1 && lines[first].filled.some((i) => lines[first].kinds[i] === "figure");
  if (alone || (last === first && heads(lines[first], lines.slice(first + 1)) === false))
    return { top: lines[first].number };
  while (room() && first > 0 && groups(lines[first - 1], lines[first], table, area)) first--;
  return { header: { first: lines[first].number, last: lines[last].number }, top: lines[last].number + 1 };
}

/** Whether an area begins with a header of its own, as a second table lower on a sheet does. */
export function startsOwnTable(table: Table, area: Area): boolean {
  const [first, ...rest] = sampleLines(table, { ...area, top: area.top - 1 });
  const apart = first?.number !== area.top - 1 || first.filled.length === 1;
  const lines = first?.number === area.top - 1 ? rest : first ? [first, ...rest] : [];
  const start = lines.findIndex(({ filled }) => filled.length > 1);
  return apart && start >= 0 && heads(lines[start], lines.slice(start + 1)) === true;
}
