import type { Datum } from "../model/value.ts";

/** One line of a diff. `from` and `to` are paths in the earlier and the later version. */
export interface Change {
  readonly change: "added" | "removed" | "moved" | "changed";
  readonly from?: string;
  readonly to?: string;
  /** A move has neither: it may be of a whole block, and what changed within the block is listed as well. */
  readonly before?: Datum;
  readonly after?: Datum;
}
