import { around, type Box, middleX, sharedWidth, widthOf } from "../box.ts";
import { countOf, shareOf } from "../tallies.ts";
import { type Divide, extentsOf, type Piece, type PiecedLine } from "./columns.ts";
import { passesLine } from "./sheet.ts";
import { isAmount } from "./wording.ts";

const isDrawnAt = ({ rules }: Divide, line: Box) => rules.some((rule) => passesLine(rule, line));

/** Widens a piece to the rules on either side of it, if it is alone between them. */
function widenToRules(piece: Piece, line: PiecedLine, divides: readonly Divide[]): void {
  const first = divides.findLastIndex((divide, i) => i < piece.first && isDrawnAt(divide, line)) + 1;
  const next = divides.findIndex((divide, i) => i >= piece.last && isDrawnAt(divide, line));
  const last = next < 0 ? divides.length : next;
  if (countOf(line.pieces, (other) => other.first <= last && other.last >= first) === 1)
    Object.assign(piece, { first, last });
}

/** Widens a heading to the columns over which a short rule runs beneath it. */
function widenToUnderline(
  piece: Piece,
  line: PiecedLine,
  rules: readonly Box[],
  extents: ReadonlyMap<number, Box>,
): boolean {
  const rule = rules.find(
    (under) =>
      under.top > line.baseline - 1 &&
      under.top < line.baseline + 1.2 * line.size &&
      sharedWidth(under, piece) > widthOf(piece) / 2,
  );
  if (!rule || countOf(line.pieces, (other) => sharedWidth(other, rule) > 0) > 1) return false;
  const columns = [...extents]
    .filter(([, extent]) => sharedWidth(extent, rule) > widthOf(extent) / 2)
    .map(([column]) => column);
  if (columns.length === 0 || columns.includes(0)) return false;
  Object.assign(piece, { first: Math.min(piece.first, ...columns), last: Math.max(piece.last, ...columns) });
  return true;
}

/** Widens a heading to the most free columns over which it is centred. */
function widenToCentre(piece: Piece, line: PiecedLine, extents: ReadonlyMap<number, Box>): void {
  const index = line.pieces.indexOf(piece);
  const from = (line.pieces[index - 1]?.last ?? 0) + 1;
  const to = (line.pieces[index + 1]?.first ?? Math.max(...extents.keys()) + 1) - 1;
  const { first: leftmost, last: rightmost } = piece;
  for (let first = from; first <= leftmost; first++) {
    for (let last = rightmost; last <= to; last++) {
      const [left, right] = [extents.get(first), extents.get(last)];
      const isCentred = left && right && Math.abs(middleX(around([left, right])) - middleX(piece)) < line.size;
      if (isCentred && last - first > piece.last - piece.first) Object.assign(piece, { first, last });
    }
  }
}

/** Whether rules part the columns of most lines. */
export const isRuled = (lines: readonly Box[], divides: readonly Divide[]): boolean =>
  divides.some((divide) => shareOf(lines, (line) => isDrawnAt(divide, line)) > 0.5);

/** Gives headings all the columns that they stand for, which their text seldom fills. */
export function widenSpans(lines: readonly PiecedLine[], divides: readonly Divide[], level: readonly Box[]): void {
  const extents = extentsOf(lines);
  const allDrawn = divides.every(({ rules }) => rules.length > 0) && isRuled(lines, divides);
  const body = lines.findIndex(
    ({ pieces }) => pieces[0].first === 0 && pieces.slice(1).some(({ text }) => isAmount(text)),
  );
  for (const [i, line] of lines.entries()) {
    const inHeader = i < (body < 0 ? 2 : body);
    const isDivided = divides.some((divide) => isDrawnAt(divide, line));
    for (const piece of line.pieces) {
      if (allDrawn && (isDivided || line.pieces.length === 1)) widenToRules(piece, line, divides);
      else if (inHeader && widenToUnderline(piece, line, level, extents)) continue;
      else if (
        inHeader ? piece.last > piece.first : line.pieces.length === 1 && piece.first > 0 && piece.last > piece.first
      )
        widenToCentre(piece, line, extents);
    }
  }
}
