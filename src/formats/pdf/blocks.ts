import { around, type Box, middleY, widthOf } from "./box.ts";
import { isRightToLeft } from "./characters.ts";
import { countOf, median, shareOf } from "./tallies.ts";
import { type Line, lineOf, linesOf, phrasesOf, type Word } from "./words.ts";

/** A blank strip down lines `first` to `last`, with text on both sides. */
interface Gutter {
  readonly left: number;
  readonly right: number;
  readonly first: number;
  last: number;
}

// Distances are in font sizes.
const NARROWEST_GUTTER = 0.7;
const NARROWEST_COLUMN = 7;
const CELL_GAP = 1.5;
/** A line this far from the columns is a running head or foot. */
const MARGIN_GAP = 1.2;
const FEWEST_LINES = 3;
/** Bounds on the work that a page of scattered text, such as a map, can cause. */
const MOST_GUTTERS = 60;
const DEEPEST_SPLIT = 12;

function blanksOf(line: Line, least: number): [left: number, right: number][] {
  const blanks: [number, number][] = [];
  let edge = -Infinity;
  for (const { left, right } of line.words) {
    if (left - edge >= least) blanks.push([edge, left]);
    edge = Math.max(edge, right);
  }
  return [...blanks, [edge, Infinity]];
}

/** The tallest blank strips, tallest first. A level rule ends a strip that it crosses. */
function guttersOf(lines: readonly Line[], rules: readonly Box[]): Gutter[] {
  const least = NARROWEST_GUTTER * median(lines.map(({ size }) => size));
  const bounds = around(lines);
  const found: Gutter[] = [];
  let open: Gutter[] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1]?.baseline ?? line.baseline;
    const between = rules.filter((rule) => middleY(rule) > above && middleY(rule) < line.baseline);
    const next = new Map<string, Gutter>();
    const keep = (left: number, right: number, first: number) => {
      const key = `${left} ${right}`;
      if (right - left >= least && !next.has(key)) next.set(key, { left, right, first, last: index });
    };
    const blanks = blanksOf(line, least);
    for (const gutter of open) {
      const crossed = between.some((rule) => rule.left < gutter.left + 1 && rule.right > gutter.right - 1);
      const inside = crossed
        ? []
        : blanks.filter(([left, right]) => Math.min(right, gutter.right) - Math.max(left, gutter.left) >= least);
      for (const [left, right] of inside)
        keep(Math.max(left, gutter.left), Math.min(right, gutter.right), gutter.first);
      if (inside.length === 0) found.push(gutter);
    }
    for (const [left, right] of blanks) keep(left, right, index);
    open = [...next.values()];
  }
  return [...found, ...open]
    .filter(
      ({ left, right, first, last }) => left > bounds.left && right < bounds.right && last - first + 1 >= FEWEST_LINES,
    )
    .sort((a, b) => b.last - b.first - (a.last - a.first) || b.right - b.left - (a.right - a.left))
    .slice(0, MOST_GUTTERS);
}

const rawText = (line: Line) => line.words.map(({ text }) => text).join(" ");

function isWordy(line: Line): boolean {
  const text = rawText(line);
  return (text.match(/\p{L}/gu)?.length ?? 0) * 2 > text.length;
}

/** Whether lines read as running text: most fill their measure, and sentences carry over from one to the next. */
export function isProse(lines: readonly Line[]): boolean {
  const widths = lines.map(widthOf).sort((a, b) => a - b);
  const measure = widths[Math.floor(widths.length * 0.75)];
  const full = lines.filter(
    (line) => widthOf(line) > Math.max(0.7 * measure, NARROWEST_COLUMN * line.size) && isWordy(line),
  );
  if (full.length < 2 || full.length < 0.4 * lines.length) return false;
  return shareOf(full, ({ words }) => /^[\p{Ll}\p{Lo}]/u.test(words[0].text)) >= 0.3;
}

/** Whether the writer painted one side and then the other, as it would columns but not the rows of a table. */
function arePaintedApart(left: readonly Line[], right: readonly Line[]): boolean {
  const sides = [left, right]
    .flatMap((lines, side) => lines.map(({ words }) => ({ side, order: words[0].order })))
    .sort((a, b) => a.order - b.order);
  const changes = countOf(sides, ({ side }, i) => i > 0 && side !== sides[i - 1].side);
  return changes <= 1 + Math.min(left.length, right.length) / 8;
}

function areColumns(left: readonly Line[], right: readonly Line[]): boolean {
  if (left.length === 0 || right.length === 0) return false;
  const [leftCells, rightCells] = [left, right].map((lines) => lines.map((line) => phrasesOf(line, CELL_GAP)));
  const nearest = [leftCells.map((cells) => cells[cells.length - 1]), rightCells.map((cells) => cells[0])];
  const proseSides = countOf(nearest, isProse);
  if (proseSides === 2) return true;
  if ([left, right].some((lines) => widthOf(around(lines)) < NARROWEST_COLUMN * lines[0].size)) return false;
  const [fewer, more] = left.length < right.length ? [left, right] : [right, left];
  if (proseSides === 1) {
    const level = shareOf(fewer, (line) => more.some((other) => Math.abs(other.baseline - line.baseline) < 1));
    return arePaintedApart(left, right) || (fewer.length >= FEWEST_LINES && level < 0.4 && more.length > 5);
  }
  const startsWordy = (lines: readonly Line[][]) => shareOf(lines, (cells) => isWordy(cells[0])) > 0.5;
  return (
    fewer.length >= FEWEST_LINES && arePaintedApart(left, right) && startsWordy(leftCells) && startsWordy(rightCells)
  );
}

function withoutMargins(lines: readonly Line[], { first, last }: Gutter): [first: number, last: number] {
  const apart = (upper: number) => lines[upper + 1].top - lines[upper].bottom > MARGIN_GAP * lines[upper].size;
  return [
    first === 0 && apart(first) ? first + 1 : first,
    last === lines.length - 1 && apart(last - 1) ? last - 1 : last,
  ];
}

const wordsIn = (lines: readonly Line[]) => lines.flatMap(({ words }) => words);

function sideOf(lines: readonly Line[], isOnSide: (word: Word) => boolean): Line[] {
  return lines.flatMap(({ words }) => (words.some(isOnSide) ? [lineOf(words.filter(isOnSide))] : []));
}

/** Cuts a page into blocks without columns, in reading order. `rules` are its level lines. */
export function blocksOf(words: readonly Word[], rules: readonly Box[], depth = 0): Line[][] {
  if (words.length === 0) return [];
  const lines = linesOf(words);
  for (const gutter of depth < DEEPEST_SPLIT ? guttersOf(lines, rules) : []) {
    const [first, last] = withoutMargins(lines, gutter);
    const beside = lines.slice(first, last + 1);
    const left = sideOf(beside, (word) => word.left < gutter.right);
    const right = sideOf(beside, (word) => word.left >= gutter.right);
    if (!areColumns(left, right)) continue;
    const columns = isRightToLeft(beside.map(rawText).join("")) ? [right, left] : [left, right];
    const parts = [lines.slice(0, first), ...columns, lines.slice(last + 1)];
    return parts.flatMap((part) => blocksOf(wordsIn(part), rules, depth + 1));
  }
  return [lines];
}
