import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Area, areaRef, cellRef, parseRef } from "../../model/area.ts";
import { type Addressed, valuesAt } from "../api.ts";
import { valueText } from "../wording.ts";

const BLOCK_ROWS = 100;
const BLOCK_COLUMNS = 26;
const MOST_BLOCKS = 120;
/** Rows that are only scrolled past are not asked for. */
const SETTLE_MS = 25;

/** A cell's text, over all the cells that it is merged with. */
export interface PlacedCell extends Area {
  readonly value: string;
}

export function placed({ uri, value, rowSpan = 1, colSpan = 1 }: Addressed): PlacedCell {
  const { top, left } = parseRef(uri.split("?")[0].split("/").at(-1) ?? "") as Area;
  return { top, left, bottom: top + rowSpan - 1, right: left + colSpan - 1, value: valueText(value) };
}

const blockAt = (row: number, column: number): Area => {
  const [top, left] = [row - ((row - 1) % BLOCK_ROWS), column - ((column - 1) % BLOCK_COLUMNS)];
  return { top, left, bottom: top + BLOCK_ROWS - 1, right: left + BLOCK_COLUMNS - 1 };
};

/** The cells of one table as they are displayed, fetched in blocks and forgotten again oldest first. */
export class GridCells {
  error?: Error;
  private readonly blocks = new Map<string, { cells: Map<string, PlacedCell>; merges: PlacedCell[] }>();
  private readonly asked = new Map<string, AbortController>();

  constructor(
    private readonly prefix: string,
    private readonly render: string,
    private readonly arrived: (cells: readonly PlacedCell[]) => void,
  ) {}

  /** Undefined for an empty cell, and null for one that has not come yet. */
  at(row: number, column: number): PlacedCell | undefined | null {
    const block = this.blocks.get(areaRef(blockAt(row, column)));
    return block ? block.cells.get(cellRef(row, column)) : null;
  }

  get merges(): PlacedCell[] {
    return [...this.blocks.values()].flatMap(({ merges }) => merges);
  }

  /** Fetches these blocks, and gives up on any others. */
  want(refs: readonly string[]): void {
    for (const [ref, stop] of this.asked) {
      if (refs.includes(ref)) continue;
      stop.abort();
      this.asked.delete(ref);
    }
    for (const ref of refs) if (!this.blocks.has(ref) && !this.asked.has(ref)) void this.fetch(ref, refs);
  }

  private async fetch(ref: string, wanted: readonly string[]): Promise<void> {
    const stop = new AbortController();
    this.asked.set(ref, stop);
    let cells: PlacedCell[] = [];
    try {
      cells = (await valuesAt(`${this.prefix}${ref}?render=${this.render}`, stop.signal)).map(placed);
      const merges = cells.filter(({ top, left, bottom, right }) => bottom > top || right > left);
      this.blocks.set(ref, { cells: new Map(cells.map((cell) => [cellRef(cell.top, cell.left), cell])), merges });
      for (const old of this.blocks.keys())
        if (this.blocks.size > MOST_BLOCKS && !wanted.includes(old)) this.blocks.delete(old);
      this.error = undefined;
    } catch (error) {
      if (stop.signal.aborted) return;
      this.error = error as Error;
    }
    this.asked.delete(ref);
    this.arrived(cells);
  }
}

/** The cells of a table, kept filled for an area of it. */
export function useGridCells(
  prefix: string,
  render: string,
  area: Area,
  arrived: (cells: readonly PlacedCell[]) => void,
): { cells: GridCells; retry: () => void } {
  const [, setCount] = useState(0);
  const cells = useMemo(() => {
    return new GridCells(prefix, render, (some) => {
      arrived(some);
      setCount((count) => count + 1);
    });
  }, [prefix, render]);
  const refs: string[] = [];
  const corner = blockAt(area.top, area.left);
  for (let row = corner.top; row <= area.bottom; row += BLOCK_ROWS)
    for (let column = corner.left; column <= area.right; column += BLOCK_COLUMNS)
      refs.push(areaRef(blockAt(row, column)));
  useLayoutEffect(() => {
    const timer = setTimeout(() => cells.want(refs), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [cells, refs.join()]);
  useLayoutEffect(() => () => cells.want([]), [cells]);
  return { cells, retry: () => cells.want(refs) };
}
