import { type Area, columnLetters } from "./area.ts";
import type { ColumnarCopy } from "./columnar-copy.ts";
import type { TableSettings } from "./settings.ts";
import type { Notation, RowSpan, Total } from "./structure.ts";
import type { Cell, TextRows } from "./table.ts";

/** One row of a relation. It may be shorter than the relation is wide. */
export type Tuple = readonly Cell[];

export interface Column {
  /** No two columns of a relation have the same. Those of a grid are called by their letters. */
  readonly name: string;
  /** The headings over it, top down, which its name joins. */
  readonly headings?: readonly string[];
  /** Its number in the sheet, from 1, by whose letter it may also be called. */
  readonly sheetColumn?: number;
  /** Other names by which it may be called. */
  readonly aliases?: readonly string[];
  /** A JSON object leaves it out where it is empty. */
  readonly isOptional?: boolean;
}

/** A way to read trimmed text: as a number with that decimal mark, a truth value, or a date in that order. */
export type Reading = "." | "," | "boolean" | "dmy" | "mdy";

/** What a column's cells have in common. */
export interface ColumnType {
  /** `string`, `number`, `boolean`, `date`, `datetime`, `time`, `mixed` or `empty`. */
  readonly type: string;
  /** How its text is converted, if it is. */
  readonly reading?: Reading;
  /** Why it stays text, or what was assumed. */
  readonly note?: string;
}

/** What the inference of types goes by, besides the cells. */
export interface Inference extends Pick<TableSettings, "decimal" | "dates"> {
  /** The marks for no value. */
  readonly nulls: readonly string[];
  /** The file's delimiter, which hints at its decimal mark. */
  readonly delimiter?: string;
}

/** A column's type, with all else that a query needs to read its text. */
export interface QueryType extends ColumnType, Inference {
  /** Set where the column holds figures, which may have marks. */
  readonly figures?: Notation & {
    /** Texts with a raised mark, each with the figure that is left without it. */
    readonly raised?: ReadonlyMap<string, string>;
    /** A mark for no value counts as none, and is not text. */
    readonly isClean: boolean;
  };
}

/** The totals among a relation's rows. */
export interface Totals {
  readonly list: readonly Total[];
  /** Where tables stand side by side, the one that a total belongs to. */
  readonly columnsOf?: (total: Total) => Area | undefined;
  /** Why an aggregate may be wrong all the same. */
  readonly warnings: readonly string[];
  /** The relation's rows that lie in a span, each with its row's number as a last cell. */
  numbered(span: RowSpan): AsyncIterable<readonly Tuple[]>;
}

/** What an answer should say beside its body. */
export interface Remarks {
  /** How many totals an aggregate has left out. */
  totalsLeftOut?: number;
  warnings?: readonly string[];
}

/** One table's worth of rows. Selections become relations, queries turn one into another, and writers take them. */
export interface Relation<Own extends Column = Column> {
  /** The sheet's name or the table's title. */
  readonly name?: string;
  readonly columns: readonly Own[];
  /** Records are written with their columns' names, and a grid without. */
  readonly shape: "grid" | "records";
  /** The rows from an offset on. Each call starts again. */
  batches(offset?: number): AsyncIterable<readonly Tuple[]>;
  /** All the rows, if they cost less in another order. */
  readonly unordered?: () => AsyncIterable<readonly Tuple[]>;
  /** All the rows, where a file has them as text that a writer can copy. */
  readonly textRows?: () => AsyncIterable<TextRows>;
  /** All the rows, where they are kept column by column. If `numbered`, a last column has the numbers that `totals` go by. */
  readonly copy?: (which?: { readonly numbered?: boolean }) => Promise<ColumnarCopy>;
  /** An upper bound, where one is known without a pass. */
  readonly mostRows?: number;
  /** Its last column is `@uri`, the address of each record. */
  readonly addressed?: boolean;
  /** The type of each column. They are apart from the columns because finding them takes a pass over the table. */
  readonly types?: () => Promise<readonly QueryType[]>;
  readonly totals?: () => Promise<Totals>;
}

export const gridColumns = (width: number): Column[] =>
  Array.from({ length: Math.max(0, width) }, (_, i) => ({ name: columnLetters(i + 1) }));

export const namedColumns = (names: readonly string[]): Column[] => names.map((name) => ({ name }));

export const columnNames = ({ columns }: Pick<Relation, "columns">): string[] => columns.map(({ name }) => name);

/** The row that a writer puts first. A grid has none. */
export const headerOf = (relation: Relation): string[] | undefined =>
  relation.shape === "records" ? columnNames(relation) : undefined;

export const asGrid = (relation: Relation): Relation => ({
  ...relation,
  shape: "grid",
  columns: gridColumns(relation.columns.length),
});
