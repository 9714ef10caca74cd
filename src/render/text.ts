import { textOf } from "../model/value.ts";
import type { FrameRow } from "../model/view.ts";
import { lines, type Writer } from "./output.ts";

const line = (row: FrameRow) =>
  Array.from(row.slice(0, row.findLastIndex((cell) => cell !== undefined) + 1), textOf).join("\t");

/** Bare values for people and shell scripts: a line a value or a row, with nothing quoted. */
export const text: Writer = {
  values: (view) => lines(view.batches(), ({ value }) => textOf(value)),
  async *frame({ header, batches }) {
    if (header) yield `${line(header)}\n`;
    yield* lines(batches(), line);
  },
};
