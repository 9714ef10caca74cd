import { around, type Box } from "./box.ts";
import { median } from "./tallies.ts";
import type { Line } from "./words.ts";

/** A blank strip down lines `first` to `last`, with text on both sides. */
export interface Gutter {
  readonly left: number;
  readonly right: number;
  readonly first: number;
  readonly last: number;
}

/** In font sizes. */
const NARROWEST_GUTTER = 0.7;
export const FEWEST_LINES = 3;
/** Bounds the work that a page of scattered text, such as a map, can cause. */
const MOST_GUTTERS = 60;

/** The rules that cut across a gutter between two lines. */
export function rulesAcross(gutter: Gutter, rules: readonly Box[], above: Line, below: Line): Box[] {
  // A strip that is still open to the margin is judged by its part beside the text.
  const left = Number.isFinite(gutter.left) ? gutter.left : gutter.right - below.size;
  const right = Number.isFinite(gutter.right) ? gutter.right : gutter.left + below.size;
  return rules.filter(
    (rule) => rule.top > above.baseline && rule.top < below.baseline && rule.left < left + 1 && rule.right > right - 1,
  );
}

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
export function guttersOf(lines: readonly Line[], rules: readonly Box[]): Gutter[] {
  const least = NARROWEST_GUTTER * median(lines.map(({ size }) => size));
  const bounds = around(lines);
  const found: Gutter[] = [];
  let open: Gutter[] = [];
  for (const [index, line] of lines.entries()) {
    const next = new Map<string, Gutter>();
    const keep = (left: number, right: number, first: number) => {
      const key = `${left} ${right}`;
      if (right - left >= least && !next.has(key)) next.set(key, { left, right, first, last: index });
    };
    const blanks = blanksOf(line, least);
    for (const gutter of open) {
      const crossed = rulesAcross(gutter, rules, lines[index - 1], line).length > 0;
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
