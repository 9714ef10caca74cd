import { type ByteSink, bytesOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import type { Block, Dialect, Directory, Name } from "./layout.ts";
import * as layout from "./layout.ts";

// Bound here so that V8 can fold them, as in the XML scanner.
const { BLOCK_ROWS, DOCUMENT, FOLDED, finishHash, mixHash, TEXT } = layout;

const HEAP_BUFFER_BYTES = 1 << 18;
const NARROW_LABELS = 1 << 16;
const MOST_BLOCK_BYTES = 2 ** 31 - 1;

/** A name, with the labels that it has been given at each depth. */
export interface Labelled {
  readonly id: number;
  readonly labels: number[];
}

/** Takes a document's nodes in order and writes their index, holding one block at a time. */
export class IndexWriter {
  private readonly starts = new Int32Array(BLOCK_ROWS);
  private readonly extents = new Int32Array(BLOCK_ROWS);
  private readonly parents = new Uint16Array(BLOCK_ROWS);
  private readonly hashes = new Uint16Array(BLOCK_ROWS);
  private readonly labels = new Int32Array(BLOCK_ROWS);
  private readonly narrowLabels = new Uint16Array(BLOCK_ROWS);
  private tally = new Int32Array(0);
  private used = 0;
  private firstRow = 0;

  /** The rows of the open elements, the document's first. */
  private readonly openRows: number[] = [];
  private openAtStart: number[] = [];
  /** The depth of the next node. */
  private depth = 0;
  private parentRow = 0;
  /** The row of a text that is so far the only child of the open element. */
  private loneText = -1;
  private hasChildren = false;

  private fileBase = 0;
  private lastOffset = 0;
  private heapBase = 0;
  private readonly heap = Buffer.allocUnsafeSlow(HEAP_BUFFER_BYTES);
  private heapUsed = 0;
  private pendingHash = 0;
  /** The bytes of the value that `append` is gathering. */
  pendingBytes = 0;

  private readonly names: Name[] = [];
  private readonly known = new Map<string, Labelled>();
  private readonly labelNames: number[] = [];
  private readonly labelDepths: number[] = [];
  private readonly blocks: Block[] = [];
  private readonly lateEnds: [number, number][] = [];
  private readonly textName: Labelled;

  constructor(private readonly out: ByteSink) {
    this.open(this.name(DOCUMENT));
    this.textName = this.name(TEXT);
  }

  name(kind: number, written = "", local = written, uri = ""): Labelled {
    const key = `${kind} ${written} ${uri}`;
    let name = this.known.get(key);
    if (!name) {
      name = { id: this.names.push({ kind, written, local, uri }) - 1, labels: [] };
      this.known.set(key, name);
    }
    return name;
  }

  /** Starts an element. Its declarations follow, then its attributes, then its children. */
  open(name: Labelled): void {
    const row = this.firstRow + this.used;
    this.put(this.labelOf(name), 0, 0, 0);
    this.openRows[this.depth++] = row;
    this.parentRow = row;
    this.hasChildren = false;
    this.loneText = -1;
    this.next();
  }

  close(): void {
    const row = this.parentRow;
    const at = row - this.firstRow;
    const text = this.loneText - this.firstRow;
    if (at < 0) {
      this.lateEnds.push([row, this.firstRow + this.used]);
    } else {
      if (text >= 0) this.hashes[at] = this.hashes[text];
      if (text === at + 1) {
        this.labels[at] |= FOLDED;
        this.starts[at] = this.starts[text];
        this.extents[at] = this.extents[text];
        this.used = text;
      } else {
        this.extents[at] = this.used - at;
      }
    }
    this.depth--;
    this.parentRow = this.depth > 0 ? this.openRows[this.depth - 1] : 0;
    this.hasChildren = true;
    this.loneText = -1;
  }

  /** A whole element with no attributes, whose one text the file holds as it is. */
  foldedElement(name: Labelled, offset: number, length: number, hash: number): void {
    this.lastOffset = offset;
    this.put(this.labelOf(name) | FOLDED, offset - this.fileBase, length, finishHash(hash));
    this.hasChildren = true;
    this.loneText = -1;
    this.next();
  }

  /** An attribute whose value the file holds as it is. */
  attributeInFile(name: Labelled, offset: number, length: number, hash: number): void {
    this.lastOffset = offset;
    this.put(this.labelOf(name), offset - this.fileBase, length, finishHash(hash));
    this.next();
  }

  textInFile(offset: number, length: number, hash: number): void {
    this.noteText();
    this.attributeInFile(this.textName, offset, length, hash);
  }

  /** An attribute or a declaration. */
  attribute(name: Labelled, value: string): void {
    this.appendText(value);
    this.putPending(name);
  }

  /** A comment or a processing instruction. */
  remark(name: Labelled, value: string): void {
    this.endText();
    this.hasChildren = true;
    this.loneText = -1;
    this.attribute(name, value);
  }

  /** Adds to the current text, which lasts until `endText`. */
  append(bytes: Uint8Array, from: number, to: number): void {
    const { heap } = this;
    let hash = this.pendingHash;
    for (let at = from; at < to; ) {
      if (this.heapUsed === HEAP_BUFFER_BYTES) this.drainHeap();
      let used = this.heapUsed;
      for (const stop = Math.min(to, at + HEAP_BUFFER_BYTES - used); at < stop; at++) {
        hash = mixHash(hash, bytes[at]);
        heap[used++] = bytes[at];
      }
      this.heapUsed = used;
    }
    this.pendingHash = hash;
    this.pendingBytes += to - from;
  }

  appendText(text: string): void {
    const bytes = Buffer.from(text);
    this.append(bytes, 0, bytes.length);
  }

  endText(): void {
    if (this.pendingBytes === 0) return;
    this.noteText();
    this.putPending(this.textName);
  }

  /** Ends the document, and returns where its directory starts. */
  finish(dialect: Dialect): number {
    this.close();
    const rows = this.firstRow + this.used;
    if (this.used > 0) this.flush();
    const { names, labelNames, labelDepths, blocks, lateEnds } = this;
    const directory: Directory = { ...dialect, rows, names, labelNames, labelDepths, blocks, lateEnds };
    const at = this.out.size;
    this.out.write(Buffer.from(JSON.stringify(directory)));
    return at;
  }

  private noteText(): void {
    this.loneText = this.hasChildren ? -1 : this.firstRow + this.used;
    this.hasChildren = true;
  }

  private labelOf(name: Labelled): number {
    const { labels } = name;
    return this.depth < labels.length && labels[this.depth] >= 0 ? labels[this.depth] : this.newLabel(name);
  }

  private newLabel({ id, labels }: Labelled): number {
    while (labels.length <= this.depth) labels.push(-1);
    labels[this.depth] = this.labelNames.length * 2;
    this.labelNames.push(id);
    this.labelDepths.push(this.depth);
    return labels[this.depth];
  }

  private put(label: number, start: number, extent: number, hash: number): void {
    const at = this.used;
    const parent = this.parentRow - this.firstRow;
    this.labels[at] = label;
    this.starts[at] = start;
    this.extents[at] = extent;
    this.hashes[at] = hash;
    this.parents[at] = parent < 0 ? 0 : at - parent;
  }

  private putPending(name: Labelled): void {
    const start = this.out.size + this.heapUsed - this.pendingBytes - this.heapBase;
    this.put(this.labelOf(name), ~start, this.pendingBytes, finishHash(this.pendingHash));
    this.pendingBytes = 0;
    this.pendingHash = 0;
    this.next();
  }

  private next(): void {
    if (++this.used === BLOCK_ROWS) this.flush();
  }

  private drainHeap(): void {
    if (this.heapUsed > 0) this.out.write(this.heap.subarray(0, this.heapUsed));
    this.heapUsed = 0;
  }

  private countLabels(): number[] {
    const { labels, used } = this;
    if (this.tally.length < this.labelNames.length * 2) this.tally = new Int32Array(this.labelNames.length * 4);
    const { tally } = this;
    const present: number[] = [];
    for (let at = 0; at < used; at++) if (tally[labels[at]]++ === 0) present.push(labels[at]);
    const counts = present.flatMap((label) => [label, tally[label]]);
    for (const label of present) tally[label] = 0;
    return counts;
  }

  private flush(): void {
    const { out, used: rows, fileBase: file, heapBase: heap } = this;
    this.drainHeap();
    if (Math.max(this.lastOffset - file, out.size - heap) > MOST_BLOCK_BYTES) {
      throw new LocusError("limit-exceeded", `${rows} nodes in a row hold more than 2 GiB of text; split the file`);
    }
    // With whole blocks on page boundaries, a column is read straight into place and shares no page with another.
    if (rows === BLOCK_ROWS) out.write(new Uint8Array((BLOCK_ROWS - (out.size % BLOCK_ROWS)) % BLOCK_ROWS));
    const wide = this.labelNames.length * 2 > NARROW_LABELS;
    if (!wide) this.narrowLabels.set(this.labels);
    this.blocks.push({ at: out.size, rows, wide, file, heap, open: this.openAtStart, counts: this.countLabels() });
    for (const column of [this.starts, this.extents, this.parents, this.hashes, wide ? this.labels : this.narrowLabels])
      out.write(bytesOf(column.subarray(0, rows)));
    this.firstRow += rows;
    this.used = 0;
    this.fileBase = this.lastOffset;
    this.heapBase = out.size;
    this.openAtStart = this.openRows.slice(0, this.depth);
  }
}
