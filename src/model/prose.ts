import type { Value } from "./value.ts";

/** A paragraph or a line. */
export interface Passage {
  readonly text: string;
  /** The path of the node that it was taken from. */
  readonly target?: string;
  readonly picture?: string;
  /** Further members of its result, such as a line's `box`. */
  readonly extra?: Value["extra"];
}

/** Numbered paragraphs or lines. */
export interface Prose {
  readonly unit: "paragraph" | "line" | "block";
  readonly length: number;
  /** Passages `first` to `last`, both included, counted from 1, in batches. */
  passages(first: number, last: number): Iterable<readonly Passage[]>;
}

export interface Heading {
  readonly text: string;
  /** From 1. */
  readonly level: number;
  /** The path of its text, such as `text/12`. */
  readonly target?: string;
}

export function listProse(unit: Prose["unit"], passages: readonly Passage[]): Prose {
  return { unit, length: passages.length, passages: (first, last) => [passages.slice(first - 1, last)] };
}
