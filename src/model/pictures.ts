import type { ByteSource } from "./bytes.ts";
import type { Value } from "./value.ts";

export interface Picture {
  /** Its address, where that is not its position in a list. */
  readonly path?: string;
  readonly mediaType: string;
  /** Further members of its result, such as `description`, `sheet`, `cell` or `box`. */
  readonly extra?: Value["extra"];
  bytes(): Promise<ByteSource>;
}
