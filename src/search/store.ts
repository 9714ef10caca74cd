import type { Term } from "./words.ts";

/** It is in the names of the file and the tables. Raise it when words, labels, paths or columns change: all is indexed anew. */
export const SEARCH_FORMAT = 4;

/** Their indexes are deleted, since they hold the text of files that may since have been removed. */
export const OLD_FORMATS = Array.from({ length: SEARCH_FORMAT - 1 }, (_, i) => i + 1);

/** A search counts and ranks this many matches at most, so that its cost has a bound. */
export const MOST_MATCHES = 100_000;

/** The words by which a data cell is found where its value alone does not have them all. */
export interface Meaning {
  readonly value: string;
  readonly labels: string;
  readonly title: string;
  /** How many words it takes to name the cell. */
  readonly size: number;
}

/**
 * A value, or a piece of a long one. `words` are joined by spaces. The labels of its `row` and `column` are JSON in the
 * first entry that has them, and in the others the number of entries back to that one. `shown` is a cell as its number
 * format displays it, where that has other words.
 */
export type Entry = readonly [
  path: string,
  text: string,
  words: string,
  row?: string | number,
  column?: string | number,
  meaning?: Meaning,
  shown?: string,
];

/** One version in the index. */
export interface IndexedVersion {
  readonly number: number;
  /** `{id}@{version}`, or `{id}#…` for a file that was indexed before it had one. */
  readonly name: string;
  /** For such a file, the format that it was read as and the revision of that reader. */
  readonly reader: string | null;
  readonly done: boolean;
  /** Why some of it is left out. */
  readonly gap: string | null;
  /** The limit on values at which indexing stopped, if it did. */
  readonly cutAt: number | null;
}

/** Entries that follow one another in a version, from `position` on. */
export interface Run {
  readonly version: number;
  readonly position: number;
  readonly entries: readonly Entry[];
}

export interface Match {
  readonly version: number;
  readonly path: string;
  readonly text: string;
  readonly shown: string | null;
  /** Labels as JSON. */
  readonly row: string | null;
  readonly column: string | null;
}

export interface Matches {
  readonly total: number;
  readonly matches: readonly Match[];
}

/**
 * The full-text index. It is derived, so it stands outside the registry's revisions and backups. Several processes may
 * index one version at once: they write the same entries at the same positions.
 */
export interface SearchStore {
  /** All, or those of these names. */
  versions(names?: readonly string[]): Promise<IndexedVersion[]>;
  /** Each version's number, which is never used again. */
  begin(versions: readonly Pick<IndexedVersion, "name" | "reader">[]): Promise<number[]>;
  /** The runs are of different versions. That of a version that has been removed is left out. */
  add(runs: readonly Run[]): Promise<void>;
  finish(versions: readonly number[], gap: string | null, cutAt: number | null): Promise<void>;
  remove(version: number): Promise<void>;
  /** Entries that have every term, the shortest first. */
  find(terms: readonly Term[], versions: readonly number[], limit: number, offset: number): Promise<Matches>;
  /**
   * Cells that have every term only with their labels and title, and not all in the title. Those with the most terms in
   * their labels come first, and of those the ones with the fewest words there.
   */
  findByLabels(terms: readonly Term[], versions: readonly number[], limit: number, offset: number): Promise<Matches>;
  close(): Promise<void>;
}
