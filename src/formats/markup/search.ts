import type { NodeId } from "../../model/tree.ts";
import { BLOCK_ROWS, BLOCK_SHIFT, finishHash, mixHash } from "./layout.ts";
import type { Nodes } from "./nodes.ts";

/** For each label, which of its row's nodes are wanted: `OWN_NODE`, `FOLDED_TEXT` or both. */
export type Mask = Uint8Array;

export const OWN_NODE = 1;
export const FOLDED_TEXT = 2;

const FIRST_WINDOW = 64;

export const isWanted = (nodes: Nodes, mask: Mask, node: NodeId): boolean =>
  (mask[nodes.label(node)] & (node & 1 ? FOLDED_TEXT : OWN_NODE)) !== 0;

function countInBlock(counts: readonly number[], mask: Mask): number {
  let count = 0;
  for (let i = 0; i < counts.length; i += 2) count += ((mask[counts[i]] + 1) >> 1) * counts[i + 1];
  return count;
}

/**
 * Goes through the wanted nodes from id `from` up to `to`: passes over `skip` of them, adds the rest to `found`,
 * and stops when it has seen `most`. Returns how many it saw. A block with nothing to add is never read.
 */
export function scan(nodes: Nodes, mask: Mask, from: NodeId, to: NodeId, found: NodeId[], skip: number, most: number) {
  let seen = 0;
  if (from >= to) return seen;
  if (from & 1 && isWanted(nodes, mask, from) && ++seen > skip) found.push(from);
  const lastRow = to >> 1;
  for (let row = (from + 1) >> 1; row < lastRow && seen < most; ) {
    const block = row >> BLOCK_SHIFT;
    const first = block << BLOCK_SHIFT;
    const stop = Math.min(lastRow - first, BLOCK_ROWS);
    let at = row - first;
    row = first + stop;
    if (stop - at > FIRST_WINDOW) {
      const { counts, rows } = nodes.directory.blocks[block];
      const count = counts.length < stop - at ? countInBlock(counts, mask) : Infinity;
      if (count === 0) continue;
      if (stop - at === rows && count <= rows * 2 && seen + count <= skip) {
        seen += count;
        continue;
      }
    }
    for (const labels = nodes.labels.get(block); at < stop; at++) {
      const wanted = mask[labels[at]];
      if (wanted === 0) continue;
      if (wanted & OWN_NODE && ++seen > skip) found.push(2 * (first + at));
      if (wanted & FOLDED_TEXT && seen < most && ++seen > skip) found.push(2 * (first + at) + 1);
      if (seen >= most) return seen;
    }
  }
  if (to & 1 && seen < most && isWanted(nodes, mask, to - 1) && ++seen > skip) found.push(to - 1);
  return seen;
}

/** The wanted nodes a block at a time, so that a sweep of a huge file holds no list of them all. */
export function* inBatches(nodes: Nodes, mask: Mask, from: NodeId, to: NodeId): Generator<NodeId[]> {
  for (let start = from; start < to; start += 2 * BLOCK_ROWS) {
    const batch: NodeId[] = [];
    scan(nodes, mask, start, Math.min(to, start + 2 * BLOCK_ROWS), batch, 0, Infinity);
    yield batch;
  }
}

/** The first wanted child of each parent inside `ancestor`, for a mask of one depth. Later siblings are not read. */
export function firstOfEachParent(nodes: Nodes, mask: Mask, ancestor: NodeId): NodeId[] {
  const found: NodeId[] = [];
  const to = nodes.end(ancestor);
  for (let from = ancestor + 1; scan(nodes, mask, from, to, found, 0, 1) > 0; ) {
    from = nodes.end(nodes.parent(found[found.length - 1]));
  }
  return found;
}

const NOWHERE: NodeId[] = [];

/** Counting may stop once it reaches `enough`. */
export const countWanted = (nodes: Nodes, mask: Mask, from: NodeId, to: NodeId, enough = Infinity): number =>
  scan(nodes, mask, from, to, NOWHERE, enough, enough);

/** Adds the `nth` wanted node from the end, and returns how many it passed. It looks back in ever longer strides. */
export function scanBack(nodes: Nodes, mask: Mask, from: NodeId, to: NodeId, found: NodeId[], nth: number): number {
  let seen = 0;
  for (let stop = to, stride = FIRST_WINDOW; stop > from; stop -= stride, stride *= 2) {
    const start = Math.max(from, stop - stride);
    seen += countWanted(nodes, mask, start, stop);
    if (seen < nth) continue;
    scan(nodes, mask, start, stop, found, seen - nth, seen - nth + 1);
    return nth;
  }
  return seen;
}

/** A string to look for, as the index holds it. */
export interface Needle {
  readonly bytes: Buffer;
  readonly hash: number;
}

export function needleOf(text: string): Needle {
  const bytes = Buffer.from(text);
  return { bytes, hash: finishHash(bytes.reduce(mixHash, 0)) };
}

/** The wanted rows of a block, from row `from` up to `to`, whose hash is this one or is not known. */
function rowsWithHash(nodes: Nodes, mask: Mask, hash: number, block: number, from: number, to: number): NodeId[] {
  const { counts } = nodes.directory.blocks[block];
  const first = block << BLOCK_SHIFT;
  const start = Math.max(0, from - first);
  const hashes = nodes.hashes.get(block).subarray(0, to - first);
  const found: NodeId[] = [];
  function addRowsWith(wanted: number): void {
    for (let at = hashes.indexOf(wanted, start); at >= 0; at = hashes.indexOf(wanted, at + 1)) {
      if (mask[nodes.labels.get(block)[at]] !== 0) found.push(2 * (first + at));
    }
  }
  addRowsWith(hash);
  const mayLackHash = (label: number, i: number) => i % 2 === 0 && mask[label] !== 0 && !nodes.holdsValue(label);
  if (!counts.some(mayLackHash)) return found;
  addRowsWith(0);
  return found.sort((a, b) => a - b);
}

/** The wanted nodes inside `ancestor` whose string value is the needle. Only those with its hash are read. */
export function findText(nodes: Nodes, mask: Mask, ancestor: NodeId, { bytes, hash }: Needle): NodeId[] {
  const from = ancestor >> 1;
  const to = nodes.end(ancestor) >> 1;
  const found: NodeId[] = [];
  for (let block = from >> BLOCK_SHIFT; block << BLOCK_SHIFT < to; block++) {
    if (countInBlock(nodes.directory.blocks[block].counts, mask) === 0) continue;
    for (const node of rowsWithHash(nodes, mask, hash, block, from, to)) {
      if (!nodes.hasText(node, bytes)) continue;
      const wanted = mask[nodes.label(node)];
      if (wanted & OWN_NODE && node !== ancestor) found.push(node);
      if (wanted & FOLDED_TEXT) found.push(node + 1);
    }
  }
  return found;
}
