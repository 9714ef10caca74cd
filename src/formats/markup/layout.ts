/**
 * The index of an XML or HTML document: one row a node, in document order, in blocks that are stored by column.
 *
 * A row's label stands for its kind, name and depth. The children of an element that have some name are therefore
 * the rows with certain labels in the element's range, and the directory's count of each label in each block lets
 * a search for the 250,000th pass over whole blocks unread.
 */

export const DOCUMENT = 0;
export const ELEMENT = 1;
export const TEXT = 2;
export const COMMENT = 3;
export const INSTRUCTION = 4;
export const ATTRIBUTE = 5;
/** As a row, an `xmlns` declaration, which no axis gives. As a node, one of XPath's namespace nodes. */
export const NAMESPACE = 6;

export const BLOCK_SHIFT = 14;
export const BLOCK_ROWS = 1 << BLOCK_SHIFT;
export const ROW_IN_BLOCK = BLOCK_ROWS - 1;

export const XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace";

export interface Name {
  readonly kind: number;
  /** As written, with any prefix. An instruction's is its target, and a namespace's its prefix. */
  readonly written: string;
  readonly local: string;
  readonly uri: string;
}

/**
 * Labels come in pairs. The odd one marks a folded element: one with no attributes and a single text,
 * whose row stands for both nodes. Most elements of a data file are such.
 */
export const FOLDED = 1;

/** The bytes a row of each column takes, in stored order. Labels come last, since their width varies. */
export const COLUMN_OFFSETS = {
  /** Int32: where the value lies, after the block's `file`, or as a complement after its `heap`. */
  start: 0,
  /** Int32: the bytes of the value, or the rows of an element; 0 for an element that outlasts its block. */
  extent: 4,
  /** Uint16: how many rows back the parent is; 0 if it is in an earlier block. */
  parent: 8,
  /** Uint16: a hash of the string value; 0 if it is not known. */
  hash: 10,
  /** Uint16, or Uint32 in a wide block. */
  label: 12,
} as const;

export interface Block {
  readonly at: number;
  readonly rows: number;
  readonly wide: boolean;
  readonly file: number;
  /** Values that the file does not hold byte for byte are written, decoded, just before their block. */
  readonly heap: number;
  /** The rows of the elements that are open where the block starts, by depth. */
  readonly open: readonly number[];
  /** Label, count, label, count… */
  readonly counts: readonly number[];
}

/** What the parser learned of the document as a whole. */
export interface Dialect {
  readonly html: boolean;
  readonly quirks?: boolean;
  /** Each prefix with the first namespace that it was bound to. The default namespace has the empty prefix. */
  readonly prefixes: readonly (readonly [prefix: string, uri: string])[];
  /** The attributes that the DTD declares to be IDs. */
  readonly ids: readonly (readonly [element: string, attribute: string])[];
}

/** Stored as JSON after the last block. */
export interface Directory extends Dialect {
  readonly rows: number;
  readonly names: readonly Name[];
  /** For each pair of labels, its position in `names` and its depth. */
  readonly labelNames: readonly number[];
  readonly labelDepths: readonly number[];
  readonly blocks: readonly Block[];
  /** For each element that outlasts its block, its row and the row after its last descendant. */
  readonly lateEnds: readonly (readonly [row: number, end: number])[];
}

export const mixHash = (hash: number, byte: number): number => (Math.imul(hash, 31) + byte) | 0;

export const finishHash = (hash: number): number => (hash ^ (hash >>> 16)) & 0xffff || 1;
