import type { ColumnarCopy } from "../model/columnar-copy.ts";
import { Segment } from "./segment.ts";

/** A writer gets through a run in a millisecond or two. */
const RUN_CELLS = 8192;
const RUN_TEXT_BYTES = 1 << 20;

/** Some rows of a copy: for each column, the rows' codes and what was made of their dictionary. */
export interface Run<Entries> {
  readonly firstRow: number;
  readonly length: number;
  readonly codes: readonly Uint16Array[];
  readonly entries: readonly Entries[];
}

/** How many of some rows hold no more than so much text, and at least one. */
function rowsWithin(codes: readonly Uint16Array[], ends: readonly Uint32Array[], most: number): number {
  let bytes = 0;
  for (let row = 0; row < most; row++) {
    for (let column = 0; column < codes.length; column++) {
      const entry = codes[column][row];
      if (entry > 0) bytes += ends[column][entry] - ends[column][entry - 1];
    }
    if (bytes > RUN_TEXT_BYTES) return row + 1;
  }
  return most;
}

/** A copy's rows in order. `work` is done once for each dictionary, however many rows share it. */
export function* runsOf<Entries>(
  { columns, rowCount }: ColumnarCopy,
  work: (dictionary: Segment, column: number) => Entries,
): Generator<Run<Entries>> {
  const next = columns.map(() => 0);
  const entries: Entries[] = [];
  const ends: Uint32Array[] = [];
  let codes = columns.map((): Uint16Array => new Uint16Array(0));
  for (let firstRow = 0; firstRow < rowCount; ) {
    let ready = Math.min(rowCount - firstRow, Math.ceil(RUN_CELLS / columns.length));
    for (const [at, column] of columns.entries()) {
      if (codes[at].length === 0) {
        const segment = new Segment(column, column.segments[next[at]]);
        codes[at] = segment.codes();
        if (segment.place.at !== column.segments[next[at] - 1]?.at)
          [entries[at], ends[at]] = [work(segment, at), segment.ends];
        next[at]++;
      }
      ready = Math.min(ready, codes[at].length);
    }
    const length = rowsWithin(codes, ends, ready);
    yield { firstRow, length, codes, entries };
    codes = codes.map((own) => own.subarray(length));
    firstRow += length;
  }
}
