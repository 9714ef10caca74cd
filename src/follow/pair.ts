import type { Document } from "../model/document.ts";
import type { Index } from "../model/reader.ts";
import type { Locate, Part, PlacedTable } from "../model/selection.ts";
import type { TableSettings } from "../model/settings.ts";

/** One version of a file, opened, with the settings that it is read by. */
export interface Edition {
  readonly document: Document;
  settingsOf(table: PlacedTable): TableSettings;
  readonly locate: Locate;
  /** What names the columns of a web page's records. */
  readonly vocabulary?: string;
  /** Set where those records are compared in place of its tables. */
  readonly ofRecords?: boolean;
}

/** Two versions, and what is known of how they correspond. */
export interface Pair {
  readonly before: Edition;
  readonly after: Edition;
  /** A part of the alignment, built by `buildAlignment` on first use and then kept. */
  index<Summary>(part: string): Promise<Index<Summary>>;
}

export const RECORDS_PART = "records";

/** Two web pages with their records in place of their tables, so that every rule for tables holds for those. */
export const recordsOf = ({ before, after, index }: Pair): Pair => ({
  before: { ...before, ofRecords: true },
  after: { ...after, ofRecords: true },
  index: (part) => index(`${RECORDS_PART}/${part}`),
});

/** Where one part of a selection went. With no places, what is `found` is gone. */
export interface Whereabouts {
  readonly kind: "found" | "ambiguous";
  readonly places: readonly Place[];
}

/** A part of the later version, and the path that selects it. */
export interface Place {
  readonly part: Part;
  readonly path: string;
}

export const NOWHERE: Whereabouts = { kind: "found", places: [] };
export const UNKNOWN: Whereabouts = { kind: "ambiguous", places: [] };
