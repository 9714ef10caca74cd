import { around, type Box, middleX } from "../box.ts";
import { runsOf } from "../tallies.ts";
import type { Piece } from "./columns.ts";
import type { TableRow } from "./rows.ts";
import { isAmount, startsInMidSentence } from "./wording.ts";

/** Rows and columns count from 0. */
export interface TableCell {
  top: number;
  bottom: number;
  readonly first: number;
  readonly last: number;
  readonly pieces: Piece[];
}

/** A wrapped cell's lines are joined by spaces, or by nothing after a hyphen. */
export const textOfCell = ({ pieces }: TableCell): string =>
  pieces.map(({ text }) => text).reduce((all, text) => (/[\p{L}\d][-–]$/u.test(all) ? all + text : `${all} ${text}`));

function cellsOfRow({ lines }: TableRow, row: number): TableCell[] {
  const pieces = lines.flatMap((line) => line.pieces);
  const lastOf = (run: readonly Piece[]) => Math.max(...run.map(({ last }) => last));
  const stacks = runsOf(
    pieces.toSorted((a, b) => a.first - b.first),
    (_, piece, run) => piece.first <= lastOf(run),
  );
  return stacks.map((stack) => ({
    top: row,
    bottom: row,
    first: stack[0].first,
    last: lastOf(stack),
    pieces: pieces.filter((piece) => stack.includes(piece)),
  }));
}

/** Whether nothing parts a cell from the row above `row`, although the other cells of the two rows are parted. */
function isOpen({ rulesAbove, inHeader }: TableRow, cell: TableCell, ruled: boolean): boolean {
  const x = middleX(around(cell.pieces));
  if (rulesAbove.some((rule: Box) => rule.left <= x && x <= rule.right)) return false;
  return inHeader || (ruled && rulesAbove.length > 0);
}

/** Whether cells with no rule between them are one text, and not entries in a column that is ruled less than the rest. */
function areOneText(stack: readonly TableCell[]): boolean {
  const texts = stack.map(textOfCell);
  if (texts.filter(isAmount).length > 1) return false;
  return stack.length <= 2 || texts.slice(1).some(startsInMidSentence);
}

/** The cells of these rows, each reaching over the rows that it is open to. */
export function cellsOf(rows: readonly TableRow[], ruled: boolean): TableCell[] {
  const byRow = rows.map(cellsOfRow);
  const inWay = (row: number, cell: TableCell) =>
    byRow[row].filter(({ first, last }) => first <= cell.last && cell.first <= last);
  const cells: TableCell[] = [];
  const joined = new Set<TableCell>();
  for (const cell of byRow.flat()) {
    if (joined.has(cell)) continue;
    const stack = [cell];
    let { top, bottom } = cell;
    while (top > 0 && isOpen(rows[top], cell, ruled) && inWay(top - 1, cell).length === 0) top--;
    while (bottom + 1 < rows.length && isOpen(rows[bottom + 1], cell, ruled)) {
      const below = inWay(bottom + 1, cell);
      if (below.some(({ first, last }) => first !== cell.first || last !== cell.last)) break;
      stack.push(...below);
      bottom++;
    }
    const whole = rows[bottom].inHeader || areOneText(stack);
    const made = whole ? [{ ...cell, top, bottom, pieces: stack.flatMap(({ pieces }) => pieces) }] : stack;
    for (const part of stack) joined.add(part);
    for (const one of made) {
      cells.push(one);
      for (let row = one.top; row <= one.bottom; row++) if (inWay(row, one).length === 0) byRow[row].push(one);
    }
  }
  return cells;
}
