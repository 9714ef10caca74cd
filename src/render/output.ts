import type { Run } from "../columnar/runs.ts";
import type { Segment } from "../columnar/segment.ts";
import type { BlocksView } from "../model/blocks.ts";
import type { Limits } from "../model/limits.ts";
import type { Pace } from "../model/pace.ts";
import type { Picture } from "../model/pictures.ts";
import type { Column, Relation } from "../model/relation.ts";
import type { StoredType } from "../model/stored-types.ts";
import type { ValuesView } from "../model/view.ts";

/** A string goes out as UTF-8. */
export type Body = AsyncIterable<string | Uint8Array>;

/** One output format. It has a member for each kind of answer that it can hold. */
export interface Writer {
  values?(view: ValuesView): Body;
  /** A selection as it is read, where no shape is asked for. */
  blocks?(view: BlocksView): Body;
  /** One table, as a grid or as records. */
  table?(relation: Relation, options: WriteOptions): Body;
  /** Tables with typed columns. It throws at once if they do not fit. */
  tables?(tables: readonly TypedRelation[]): Body;
  /** One table, whose types the writer finds for itself. It throws at once if the table does not fit. */
  file?(relation: Relation, options: FileOptions): Body;
  pictures?(pictures: readonly NamedPicture[], pace: Pace): Promise<Body>;
}

export interface TypedColumn extends Column {
  readonly type: StoredType;
  /** The length of its longest text. */
  readonly longest: number;
  readonly hasNul: boolean;
}

export interface TypedRelation extends Pick<Relation<TypedColumn>, "columns" | "shape"> {
  readonly name: string;
  /** Less the header. */
  readonly rowCount: number;
  /** Its rows, with what `work` makes of each dictionary of their cells. */
  runs<Entries>(work: (dictionary: Segment, column: number) => Entries): AsyncIterable<Run<Entries>>;
}

export interface NamedPicture {
  /** Its file's name, less the extension. */
  readonly stem: string;
  readonly picture: Picture;
}

export interface FileOptions {
  /** The file is to say that the query which made it gave a warning. */
  readonly isWarned?: boolean;
  readonly limits: Limits;
  readonly pace: Pace;
  readonly onProgress?: (fraction: number) => void;
}

export interface WriteOptions {
  /** Whether text that a spreadsheet would run as a formula is guarded. */
  readonly guardFormulas: boolean;
  /** The address that was asked for. */
  readonly uri: string;
}

/** Writes each item on a line of its own. */
export async function* lines<Item>(
  batches: AsyncIterable<readonly Item[]>,
  write: (item: Item) => string,
  end = "\n",
): Body {
  for await (const batch of batches) {
    let text = "";
    for (const item of batch) text += write(item) + end;
    yield text;
  }
}
