import { useMemo } from "preact/hooks";
import { looksNumeric } from "../wording.ts";
import type { PlacedCell } from "./grid-cells.ts";

const USUAL_WIDTH = 96;
const LEAST_WIDTH = 40;
const LEAST_FITTED_WIDTH = 80;
const MOST_FITTED_WIDTH = 340;
const PADDING = 20;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function widthOfText(text: string): number {
  ruler.font = `13px ${getComputedStyle(document.body).fontFamily}`;
  // The grid sets every digit as wide as a zero.
  return Math.ceil(ruler.measureText(text.slice(0, 200).replace(/\d/g, "0")).width * 1.03) + PADDING;
}

/** Columns' widths: fitted to the first cells that come, and then the user's to change. */
export class Widths {
  private readonly known = new Map<number, number>();

  private readonly chosen = new Set<number>();

  of = (column: number): number => this.known.get(column) ?? USUAL_WIDTH;

  set(column: number, width: number): void {
    this.chosen.add(column);
    this.known.set(column, Math.max(LEAST_WIDTH, Math.round(width)));
  }

  /** Whether any width changed. */
  fit(cells: readonly PlacedCell[]): boolean {
    const perRow = new Map<number, number>();
    for (const { top } of cells) perRow.set(top, (perRow.get(top) ?? 0) + 1);
    // A title or a note, alone in its row, runs on over its empty neighbours.
    const hasFullRows = [...perRow.values()].some((count) => count > 1);
    const longest = new Map<number, string[]>();
    for (const { top, left, right, value } of cells) {
      if (this.chosen.has(left) || right > left) continue;
      // Text may be cut short, but a figure that is cut reads as another.
      if (!looksNumeric(value) && (this.known.has(left) || (hasFullRows && perRow.get(top) === 1))) continue;
      longest.set(left, [...(longest.get(left) ?? []), value].sort((a, b) => b.length - a.length).slice(0, 3));
    }
    let hasChanged = false;
    for (const [column, texts] of longest) {
      const least = this.known.get(column) ?? LEAST_FITTED_WIDTH;
      const width = Math.min(MOST_FITTED_WIDTH, Math.max(least, ...texts.map(widthOfText)));
      hasChanged ||= width !== this.of(column);
      this.known.set(column, width);
    }
    return hasChanged;
  }
}

export const useWidths = (): Widths => useMemo(() => new Widths(), []);
