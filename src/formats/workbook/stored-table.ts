import { type Area, EVERY_CELL, overlap } from "../../model/area.ts";
import type { ByteSource } from "../../model/bytes.ts";
import type { LookRow } from "../../model/look.ts";
import type { Cell, Row, Table } from "../../model/table.ts";
import { extraOfRows } from "../containers/markings.ts";
import {
  type CellsSummary,
  DIRECTORY_ENTRY_BYTES,
  type Extent,
  MERGE_BYTES,
  type StringsSummary,
} from "./cell-blocks.ts";
import { CellDecoder, type Decoding } from "./cell-decoder.ts";
import { linksBetween } from "./cell-links.ts";
import { NumberFormats } from "./number-formats.ts";
import { type TextListSummary, textListReader } from "./text-list.ts";

/** Batches start small, since each of a pass's first cells may cost two pages of shared strings. */
const BATCH_CELLS = { first: 32, growth: 0.5, most: 512 };

/** What the sheets of a workbook have in common. */
export interface Shared {
  readonly formats?: NumberFormats;
  readonly strings?: { readonly bytes: ByteSource; readonly summary: StringsSummary };
  /** How much of the strings a pass over the cells may keep in memory. */
  readonly mostKeptBytes?: number;
}

const NO_STRINGS: TextListSummary = { count: 0, offsetsAt: 0, hasEmpty: false };

function overlaid(under: readonly Cell[] | undefined, over: readonly Cell[]): readonly Cell[] {
  return under ? Array.from({ length: Math.max(under.length, over.length) }, (_, i) => over[i] ?? under[i]) : over;
}

/** The cells that a `CellWriter` wrote, as they were written. */
export class StoredCells {
  constructor(
    private readonly bytes: ByteSource,
    readonly summary: CellsSummary,
    private readonly shared: Shared = {},
  ) {}

  *rows(area: Area, render: Decoding): Generator<Row> {
    const { formats = new NumberFormats([], false), strings = { bytes: this.bytes, summary: NO_STRINGS } } =
      this.shared;
    const decoder = new CellDecoder(area, render, {
      formats,
      sharedString: textListReader(strings.bytes, strings.summary, this.shared.mostKeptBytes),
      sharedFormula: render === "formula" ? textListReader(this.bytes, this.summary.sharedFormulas) : String,
    });
    // Where blocks overlap, a row waits until a block starts below it.
    const waiting = new Map<number, readonly Cell[]>();
    function* release(before: number): Generator<Row> {
      for (const [number, cells] of [...waiting].filter(([row]) => row < before).sort((a, b) => a[0] - b[0])) {
        waiting.delete(number);
        yield { number, cells };
      }
    }
    for (let i = this.firstBlockReaching(area.top); i < this.summary.blocks; i++) {
      const { first, start, end } = this.block(i);
      if (first > area.bottom) break;
      const rows = decoder.rows(this.bytes.read(start, end));
      if (this.summary.ordered) {
        yield* rows;
        continue;
      }
      yield* release(first);
      for (const { number, cells } of rows) waiting.set(number, overlaid(waiting.get(number), cells));
    }
    yield* release(Infinity);
  }

  *looks(area: Area): Generator<LookRow> {
    const raised = new Map([...this.summary.raised, ...(this.shared.strings?.summary.raised ?? [])]);
    const known = this.shared.formats?.looks ?? [];
    const values = raised.size > 0 ? this.rows(area, "value") : undefined;
    let texts: Row | undefined = values?.next().value;
    for (const { number, cells } of this.rows(area, "format")) {
      while (texts && texts.number < number) texts = values?.next().value;
      const looks = cells.map((format, i) => {
        const look = format ? known[Number(format)] : undefined;
        const text = texts?.number === number ? texts.cells[i] : undefined;
        const spans = typeof text === "string" ? raised.get(text) : undefined;
        return spans ? { ...look, raised: spans } : look;
      });
      yield { number, looks };
    }
  }

  /** Undefined unless the sheet has links, or the workbook a style that strikes through. */
  extra(): Table["extra"] {
    const { links, columnCount: right } = this.summary;
    const known = this.shared.formats?.looks ?? [];
    const strikes = known.some(({ struck }) => struck);
    if (links.count === 0 && !strikes) return undefined;
    return extraOfRows((top, bottom) => {
      const rows = strikes ? [...this.rows({ top, left: 1, bottom, right }, "format")] : [];
      const struck = rows.flatMap(({ number, cells }) =>
        cells.flatMap((format, i) =>
          known[Number(format ?? 0)]?.struck ? [[number, i + 1, { struck: true }] as const] : [],
        ),
      );
      return [...linksBetween(this.bytes, links, top, bottom), ...struck];
    });
  }

  /** Whether any cell of the area has a value or a formula. */
  isUsed(area: Area): boolean {
    return !this.rows(area, "formula").next().done;
  }

  /** Sorted by their top rows. */
  merges(): Area[] {
    const { mergesAt, merges } = this.summary;
    const bytes = this.bytes.read(mergesAt, mergesAt + merges * MERGE_BYTES);
    return Array.from({ length: merges }, (_, i) => {
      const edge = (n: number) => bytes.readUInt32LE(i * MERGE_BYTES + n * 4);
      return { top: edge(0), left: edge(1), bottom: edge(2), right: edge(3) };
    }).sort((a, b) => a.top - b.top);
  }

  /** The writer cannot tell that a shared string is empty, so it may have counted cells that are not used. */
  hasTrueExtent(): boolean {
    const { rowCount, columnCount, widestRow } = this.summary;
    if (rowCount === 0 || !this.shared.strings?.summary.hasEmpty) return true;
    return (
      this.isUsed({ top: rowCount, left: 1, bottom: rowCount, right: columnCount }) &&
      this.isUsed({ top: widestRow, left: columnCount, bottom: widestRow, right: columnCount })
    );
  }

  /** Reads every cell, so it belongs in a build. */
  measureExtent(): Extent {
    const extent = { rowCount: 0, columnCount: 0 };
    for (const { number, cells } of this.rows(EVERY_CELL, "formula")) {
      extent.rowCount = number;
      extent.columnCount = Math.max(extent.columnCount, cells.length);
    }
    return extent;
  }

  private block(position: number) {
    const at = this.summary.directoryAt + position * DIRECTORY_ENTRY_BYTES;
    const entry = this.bytes.read(at, at + DIRECTORY_ENTRY_BYTES);
    const field = (n: number) => entry.readDoubleLE(n * 8);
    return { first: field(0), reach: field(1), start: field(2), end: field(3) };
  }

  private firstBlockReaching(row: number): number {
    let low = 0;
    for (let high = this.summary.blocks; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.block(middle).reach < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Files may keep values under a merge, which no spreadsheet shows. */
function* withoutCovered(rows: Iterable<Row>, area: Area, merges: readonly Area[]): Generator<Row> {
  let next = 0;
  let open: Area[] = [];
  for (const { number, cells } of rows) {
    while (next < merges.length && merges[next].top <= number) open.push(merges[next++]);
    open = open.filter(({ bottom }) => bottom >= number);
    const shown = open.length > 0 ? [...cells] : undefined;
    for (const { top, left, right } of open) {
      const from = Math.max(0, left + (top === number ? 1 : 0) - area.left);
      shown?.fill(undefined, from, right - area.left + 1);
    }
    yield { number, cells: shown ?? cells };
  }
}

function* inBatches(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = [];
  let weight = 0;
  let most = BATCH_CELLS.first;
  for (const row of rows) {
    batch.push(row);
    weight += row.cells.length + 1;
    if (weight < most) continue;
    yield batch;
    batch = [];
    weight = 0;
    most = Math.min(BATCH_CELLS.most, most + BATCH_CELLS.growth);
  }
  if (batch.length > 0) yield batch;
}

export function storedTable(cells: StoredCells, extent: Extent = cells.summary): Table {
  const merges = cells.merges();
  const holdsValue = ({ top, left }: Area) => cells.isUsed({ top, left, bottom: top, right: left });
  const reach = (edge: "bottom" | "right", used: number) =>
    merges
      .filter((merge) => merge[edge] > used && merge.top <= extent.rowCount && merge.left <= extent.columnCount)
      .sort((a, b) => b[edge] - a[edge])
      .find(holdsValue)?.[edge] ?? used;
  return {
    rowCount: reach("bottom", extent.rowCount),
    columnCount: reach("right", extent.columnCount),
    merges,
    warnings: cells.summary.warnings,
    looks: (area) => cells.looks(area),
    extra: cells.extra(),
    rows(area, render = "value") {
      const rows = cells.rows(area, render);
      const inside = merges.filter((merge) => overlap(merge, area));
      return inBatches(inside.length > 0 ? withoutCovered(rows, area, inside) : rows);
    },
  };
}

/** The memory that an open table keeps, for `Input.retain`. */
export const retainedBy = (table: Table): number => table.merges.length * 64;
