import type { Cell, TextRows } from "./table.ts";
import type { Value } from "./value.ts";

export const SHAPES = ["values", "grid", "records"] as const;

export type Shape = (typeof SHAPES)[number];

/** A row may be shorter than its frame is wide. */
export type FrameRow = readonly Cell[];

/** One table's worth of an answer. */
export interface Frame {
  /** The sheet's name or the table's title. */
  readonly name?: string;
  readonly width: number;
  /** Distinct column names, in the shape `records`. */
  readonly header?: readonly string[];
  /** Each call starts again from the top. */
  batches(): AsyncIterable<readonly FrameRow[]>;
  /** The same rows, where a file has them as text that a writer can copy. */
  readonly textRows?: () => AsyncIterable<TextRows>;
}

export interface ValuesView {
  /** The address that was asked for. */
  readonly uri: string;
  /** Turns a value's path into its address. */
  uriOf(path: string): string;
  /** The same for its target, where that differs. */
  readonly targetOf?: (path: string) => string;
  /** The same in the version that answers, for an extracted value. Left out, that has no name. */
  readonly pinnedTargetOf?: (path: string) => string;
  batches(): AsyncIterable<readonly Value[]>;
}

/** Items in batches, from any offset. */
export type Sequence<Item> = (offset: number) => AsyncIterable<readonly Item[]>;
