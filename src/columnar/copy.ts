import { randomUUID } from "node:crypto";
import { type ByteSink, type ByteSource, bufferSource } from "../model/bytes.ts";
import type { ColumnarCopy, SegmentPlace } from "../model/columnar-copy.ts";
import type { Index } from "../model/reader.ts";
import type { Relation } from "../model/relation.ts";
import { ScratchFile } from "../model/scratch-file.ts";
import { Arena } from "./arena.ts";
import { ColumnWriter } from "./column-writer.ts";
import { MOST_SEGMENT_ROWS } from "./segment.ts";

/** While a copy is written, one segment of every column is in memory. These bound them all together. */
const HELD_CELLS = 1 << 21;
const HELD_TEXT_BYTES = 32 << 20;
const MOST_SEGMENT_TEXT_BYTES = 2 << 20;
const MEMORY_COPY_BYTES = 4 << 20;

/** This many cells are copied in less time than it takes to ask a worker, so their copy stays in memory. */
export const QUICK_CELLS = 50_000;

export interface CopySummary {
  readonly rowCount: number;
  /** The segments of each column. */
  readonly columns: readonly (readonly SegmentPlace[])[];
}

export async function writeCopy(
  relation: Relation,
  out: ByteSink,
  progress?: (fraction: number) => void,
): Promise<CopySummary> {
  const arena = new Arena();
  const width = relation.columns.length;
  const mostRows = Math.min(MOST_SEGMENT_ROWS, Math.ceil(HELD_CELLS / width), relation.mostRows || Infinity);
  const mostTextBytes = Math.min(MOST_SEGMENT_TEXT_BYTES, HELD_TEXT_BYTES / width);
  const writers = relation.columns.map(() => new ColumnWriter(arena, out, mostRows, mostTextBytes));
  let rowCount = 0;
  function count(rows: number): void {
    rowCount += rows;
    if (relation.mostRows) progress?.(rowCount / relation.mostRows);
  }
  if (relation.textRows && width > 0) {
    for await (const rows of relation.textRows()) {
      arena.holdRows(rows);
      for (let column = 0; column < width; column++) writers[column].addHeld(column, width);
      count(rows.edges.length / (2 * width));
    }
  } else {
    for await (const batch of relation.batches()) {
      for (let column = 0; column < width; column++) for (const row of batch) writers[column].add(row[column]);
      count(batch.length);
    }
  }
  const columns = writers.map((writer) => writer.end());
  arena.close();
  progress?.(1);
  return { rowCount, columns };
}

/** `key` names the copy's content. */
export function openCopy({ bytes, summary }: Index<CopySummary>, key: string): ColumnarCopy {
  const columns = summary.columns.map((segments, position) => ({ key: `${key} ${position}`, bytes, segments }));
  return { rowCount: summary.rowCount, columns };
}

/** Keeps what is written in memory while it is small, and then in a scratch file. */
export class Spool implements ByteSink {
  size = 0;
  private pieces: Buffer[] = [];
  private file?: ScratchFile;
  private whole?: ByteSource;

  write(bytes: Uint8Array): void {
    this.size += bytes.length;
    this.pieces.push(Buffer.from(bytes));
    if (this.size <= MEMORY_COPY_BYTES) return;
    this.file ??= new ScratchFile();
    for (const piece of this.pieces.splice(0)) this.file.write(piece);
  }

  /** Nothing may be written after this. */
  written(): ByteSource {
    this.whole ??= this.file ?? bufferSource(Buffer.concat(this.pieces.splice(0)));
    return this.whole;
  }

  close(): void {
    this.file?.close();
  }
}

/** Adds a copy to a spool. What this gives opens it, once the spool has all its copies. */
export async function copyIn(spool: Spool, relation: Relation): Promise<() => ColumnarCopy> {
  const summary = await writeCopy(relation, spool);
  return () => openCopy({ bytes: spool.written(), summary }, randomUUID());
}

/** A relation's own copy if it has one, and otherwise one for this use alone. The caller closes it. */
export async function copyOf(relation: Relation): Promise<ColumnarCopy> {
  if (relation.copy) return relation.copy();
  const spool = new Spool();
  try {
    const open = await copyIn(spool, relation);
    return { ...open(), close: () => spool.close() };
  } catch (error) {
    spool.close();
    throw error;
  }
}
