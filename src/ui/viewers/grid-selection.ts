import { type Area, areaRef, columnLetters, overlap } from "../../model/area.ts";

export interface Spot {
  readonly row: number;
  readonly column: number;
}

/** A selection as it is being made: from where it began to where it has reached. */
export interface Reach {
  readonly anchor: Spot;
  readonly focus: Spot;
  /** Set when it was made on the headers. */
  readonly whole?: "rows" | "columns" | "table";
}

export interface Extent {
  readonly rowCount: number;
  readonly columnCount: number;
}

export const areaAt = ({ row, column }: Spot): Area => ({ top: row, left: column, bottom: row, right: column });

/** The merge that a cell is part of, or the cell. */
export const mergedAt = (spot: Spot, merges: readonly Area[]): Area =>
  merges.find((merge) => overlap(merge, areaAt(spot))) ?? areaAt(spot);

export const isOneCell = ({ top, left, bottom, right }: Area): boolean => top === bottom && left === right;

export function refOf({ anchor, focus, whole }: Reach, merges: readonly Area[]): string {
  const [top, bottom] = [Math.min(anchor.row, focus.row), Math.max(anchor.row, focus.row)];
  const [left, right] = [Math.min(anchor.column, focus.column), Math.max(anchor.column, focus.column)];
  if (whole === "table") return `A:${columnLetters(right)}`;
  if (whole === "rows") return `${top}:${bottom}`;
  if (whole === "columns") return `${columnLetters(left)}:${columnLetters(right)}`;
  const merge = mergedAt(anchor, merges);
  // A merged value stands in its top-left cell.
  if (overlap(merge, areaAt(focus))) return areaRef(areaAt({ row: merge.top, column: merge.left }));
  return areaRef({ top, left, bottom, right });
}

export const reachOf = ({ top, left, bottom, right }: Area): Reach => ({
  anchor: { row: top, column: left },
  focus: { row: bottom, column: right },
});

/** Where a key leads from a cell or a merge. Undefined for a key that does not move. */
export function spotAfter(event: KeyboardEvent, from: Spot, merges: readonly Area[], extent: Extent, page: number) {
  const { top, left, bottom, right } = mergedAt(from, merges);
  const far = event.ctrlKey || event.metaKey ? Infinity : 1;
  const moves: Record<string, Partial<Spot> | undefined> = {
    ArrowUp: { row: top - far },
    ArrowDown: { row: bottom + far },
    ArrowLeft: { column: left - far },
    ArrowRight: { column: right + far },
    PageUp: { row: top - page },
    PageDown: { row: bottom + page },
    Home: { column: 1, ...(far > 1 && { row: 1 }) },
    End: { column: Infinity, ...(far > 1 && { row: Infinity }) },
  };
  if (!moves[event.key] || event.altKey) return undefined;
  const { row, column } = { ...from, ...moves[event.key] };
  return {
    row: Math.max(1, Math.min(row, extent.rowCount)),
    column: Math.max(1, Math.min(column, extent.columnCount)),
  };
}
