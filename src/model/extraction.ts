import type { Value } from "./value.ts";

/** What tells a column of a page's records to be the field of this name. */
export interface Term {
  readonly synonyms?: readonly string[];
  /** A regular expression that its values match. */
  readonly pattern?: string;
  readonly examples?: readonly string[];
}

export type Vocabulary = Readonly<Record<string, Term>>;

/** Where a value is. With a `pattern`, it is the first group, or else the whole match. */
export interface Rule {
  readonly xpath?: string;
  readonly css?: string;
  readonly attribute?: string;
  readonly pattern?: string;
}

/** How to read the pages of one kind on one site. */
export interface Wrapper {
  /** A field's rules are tried in turn. */
  readonly fields: Readonly<Record<string, readonly Rule[]>>;
  /** XPaths that each select one node. A page is of the kind if most of them do. */
  readonly marks: readonly string[];
}

/** A named value on a page. Its `target` is the node that it came from. */
export interface Field extends Value {
  readonly name: string;
  readonly value: string;
}

/** What a request adds to a path into a web page. */
export interface Guidance {
  /** A `Vocabulary`, as JSON. */
  readonly vocabulary?: string;
  /** A wrapper's id, and what is stored under it. */
  readonly wrapper?: string;
  readonly rules?: Wrapper;
}
