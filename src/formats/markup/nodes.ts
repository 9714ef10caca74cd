import type { ByteSource } from "../../model/bytes.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import type { NodeId } from "../../model/tree.ts";
import {
  ATTRIBUTE,
  BLOCK_ROWS,
  BLOCK_SHIFT,
  COLUMN_OFFSETS,
  type Directory,
  ELEMENT,
  FOLDED,
  NAMESPACE,
  type Name,
  ROW_IN_BLOCK,
  TEXT,
  XML_NAMESPACE,
} from "./layout.ts";
import { Pages, TEXT_CACHE_BYTES, TextPages } from "./pages.ts";

export const ROOT = 0;

const TEXT_NAME: Name = { kind: TEXT, written: "", local: "", uri: "" };
const NAMESPACE_STEP = 2 ** -20;

/** Searches read labels and hashes from end to end, so more of those are kept. */
const SEARCHED_BLOCKS = 256;
const OTHER_BLOCKS = 32;
const COLUMN_CACHE_BYTES = BLOCK_ROWS * (SEARCHED_BLOCKS * 4 + OTHER_BLOCKS * 10);

export const isNamespaceNode = (node: NodeId): boolean => node !== Math.floor(node);

/**
 * The nodes of an indexed document. Their ids are in document order: twice the row, and one more for the text of
 * a folded element. A namespace node is its element and a fraction.
 */
export class Nodes {
  readonly labels: Pages<Uint16Array | Int32Array>;
  readonly hashes: Pages<Uint16Array>;
  private readonly parents: Pages<Uint16Array>;
  private readonly starts: Pages<Int32Array>;
  private readonly extents: Pages<Int32Array>;
  private readonly file: TextPages;
  private readonly heap: TextPages;
  private readonly lateEnds: Map<number, number>;
  /** By pair of labels. */
  private readonly names: readonly Name[];
  private readonly kinds: Uint8Array;
  /** The most memory that the caches take. */
  readonly cacheBytes: number;

  constructor(
    readonly directory: Directory,
    index: ByteSource,
    file: ByteSource,
    readonly limits: Limits,
  ) {
    const { blocks } = directory;
    const column = <View>(
      offset: number,
      capacity: number,
      width: (block: number) => number,
      view: (memory: ArrayBufferLike, rows: number, block: number) => View,
    ) =>
      new Pages(
        index,
        blocks.length,
        capacity,
        (block) => [
          blocks[block].at + offset * blocks[block].rows,
          blocks[block].at + (offset + width(block)) * blocks[block].rows,
        ],
        (memory, _, block) => view(memory, blocks[block].rows, block),
      );
    const shorts = (memory: ArrayBufferLike, rows: number) => new Uint16Array(memory, 0, rows);
    const ints = (memory: ArrayBufferLike, rows: number) => new Int32Array(memory, 0, rows);
    this.starts = column(COLUMN_OFFSETS.start, OTHER_BLOCKS, () => 4, ints);
    this.extents = column(COLUMN_OFFSETS.extent, OTHER_BLOCKS, () => 4, ints);
    this.parents = column(COLUMN_OFFSETS.parent, OTHER_BLOCKS, () => 2, shorts);
    this.hashes = column(COLUMN_OFFSETS.hash, SEARCHED_BLOCKS, () => 2, shorts);
    this.labels = column(
      COLUMN_OFFSETS.label,
      SEARCHED_BLOCKS,
      (block) => (blocks[block].wide ? 4 : 2),
      (memory, rows, block) => (blocks[block].wide ? ints : shorts)(memory, rows),
    );
    this.file = new TextPages(file);
    this.heap = new TextPages(index);
    this.lateEnds = new Map(directory.lateEnds);
    this.names = directory.labelNames.map((name) => directory.names[name]);
    this.kinds = Uint8Array.from(this.names, ({ kind }) => kind);
    this.cacheBytes = Math.min(2 * index.size + file.size, COLUMN_CACHE_BYTES + 2 * TEXT_CACHE_BYTES);
  }

  /** The label of the node's row. */
  label(node: NodeId): number {
    const row = node >> 1;
    return this.labels.get(row >> BLOCK_SHIFT)[row & ROW_IN_BLOCK];
  }

  kind(node: NodeId): number {
    if (isNamespaceNode(node)) return NAMESPACE;
    return node & 1 ? TEXT : this.kinds[this.label(node) >> 1];
  }

  name(node: NodeId): Name {
    if (!isNamespaceNode(node)) return node & 1 ? TEXT_NAME : this.names[this.label(node) >> 1];
    const [prefix] = this.binding(node);
    return { kind: NAMESPACE, written: prefix, local: prefix, uri: "" };
  }

  depth(node: NodeId): number {
    return this.directory.labelDepths[this.label(node) >> 1] + (node & 1);
  }

  isFolded(node: NodeId): boolean {
    return (this.label(node) & FOLDED) !== 0;
  }

  /** Whether a row with this label points at its own string value. */
  holdsValue(label: number): boolean {
    return (label & FOLDED) !== 0 || this.kinds[label >> 1] > ELEMENT;
  }

  /** -1 for the document. */
  parent(node: NodeId): NodeId {
    if (isNamespaceNode(node)) return Math.floor(node);
    if (node & 1 || node === ROOT) return node - 1;
    const row = node >> 1;
    const back = this.parents.get(row >> BLOCK_SHIFT)[row & ROW_IN_BLOCK];
    return 2 * (back > 0 ? row - back : this.directory.blocks[row >> BLOCK_SHIFT].open[this.depth(node) - 1]);
  }

  /** The id that follows the node and all that is in it. */
  end(node: NodeId): NodeId {
    if (node & 1 || isNamespaceNode(node)) return Math.floor(node) + 1;
    if (this.hasOwnValue(node)) return node + 2;
    const rows = this.extent(node);
    return rows > 0 ? node + 2 * rows : 2 * (this.lateEnds.get(node >> 1) ?? this.directory.rows);
  }

  /** The first child of an element or the document, past its attributes; its end if it has none. */
  firstChild(node: NodeId): NodeId {
    if (this.isFolded(node)) return node + 1;
    const end = this.end(node);
    let child = node + 2;
    while (child < end && this.kinds[this.label(child) >> 1] >= ATTRIBUTE) child += 2;
    return child;
  }

  /** Declarations, attributes and children. */
  *contents(node: NodeId): Generator<NodeId> {
    if (this.kind(node) > ELEMENT) return;
    const end = this.end(node);
    for (let at = node + (this.isFolded(node) ? 1 : 2); at < end; at = this.end(at)) yield at;
  }

  attribute(element: NodeId, written: string): string | undefined {
    for (let at = element + 2, end = this.firstChild(element); at < end; at += 2) {
      if (this.name(at).written === written && this.kind(at) === ATTRIBUTE) return this.ownValue(at);
    }
    return undefined;
  }

  namespaceNodes(element: NodeId): NodeId[] {
    return this.bindings(element).map((_, i) => element + (i + 1) * NAMESPACE_STEP);
  }

  /** XPath's string value. */
  text(node: NodeId): string {
    if (isNamespaceNode(node)) return this.binding(node)[1];
    if (this.hasOwnValue(node)) return this.ownValue(node);
    let text = "";
    let bytes = 0;
    for (let at = node + 2, end = this.end(node); at < end; at += 2) {
      const label = this.label(at);
      if (!(label & FOLDED) && this.kinds[label >> 1] !== TEXT) continue;
      bytes += this.extent(at);
      if (bytes > this.limits.valueBytes) throw this.tooLarge(node, "text");
      text += this.ownValue(at);
    }
    return text;
  }

  /** The string value as a number, where that is quickly had. */
  plainNumber(node: NodeId): number | undefined {
    if (isNamespaceNode(node) || !this.hasOwnValue(node)) return undefined;
    const start = this.start(node);
    return start < 0 ? undefined : this.file.plainNumber(start + this.blockOf(node).file, this.extent(node));
  }

  /** Whether the string value is `wanted`, found without decoding it where that can be done. */
  hasText(node: NodeId, wanted: Buffer): boolean {
    if (this.hasOwnValue(node)) {
      if (this.extent(node) !== wanted.length) return false;
      const start = this.start(node);
      return start < 0
        ? this.heap.holds(~start + this.blockOf(node).heap, wanted)
        : this.file.holds(start + this.blockOf(node).file, wanted);
    }
    let matched = 0;
    for (let at = node + 2, end = this.end(node); at < end; at += 2) {
      if (!this.isFolded(at) && this.kind(at) !== TEXT) continue;
      const from = matched;
      matched += this.extent(at);
      if (matched > wanted.length || !this.hasText(at, wanted.subarray(from, matched))) return false;
    }
    return matched === wanted.length;
  }

  tooLarge(node: NodeId, what: string): Error {
    const { written } = this.name(node);
    const owner = node === ROOT ? "the whole document" : written ? `'${written}'` : "a node";
    return limitExceeded(this.limits, "valueBytes", `select smaller parts: the ${what} of ${owner}`);
  }

  private hasOwnValue(node: NodeId): boolean {
    return this.holdsValue(this.label(node));
  }

  private blockOf(node: NodeId) {
    return this.directory.blocks[node >> (BLOCK_SHIFT + 1)];
  }

  private start(node: NodeId): number {
    return this.starts.get(node >> (BLOCK_SHIFT + 1))[(node >> 1) & ROW_IN_BLOCK];
  }

  private extent(node: NodeId): number {
    return this.extents.get(node >> (BLOCK_SHIFT + 1))[(node >> 1) & ROW_IN_BLOCK];
  }

  private ownValue(node: NodeId): string {
    const length = this.extent(node);
    if (length > this.limits.valueBytes) throw this.tooLarge(node, "text");
    const start = this.start(node);
    const block = this.blockOf(node);
    return start < 0 ? this.heap.text(~start + block.heap, length) : this.file.text(start + block.file, length);
  }

  /** The namespaces in scope on an element. */
  private bindings(element: NodeId): [prefix: string, uri: string][] {
    const found = new Map([["xml", XML_NAMESPACE]]);
    for (let owner = element; owner > ROOT; owner = this.parent(owner)) {
      for (let at = owner + 2, end = this.end(owner); at < end && this.kind(at) === NAMESPACE; at += 2) {
        if (!found.has(this.name(at).written)) found.set(this.name(at).written, this.ownValue(at));
      }
    }
    return [...found].filter(([, uri]) => uri !== "");
  }

  private binding(node: NodeId): [prefix: string, uri: string] {
    const element = Math.floor(node);
    return this.bindings(element)[(node - element) / NAMESPACE_STEP - 1];
  }
}
