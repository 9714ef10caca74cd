import type { NodeId } from "../../model/tree.ts";
import { ATTRIBUTE, ELEMENT } from "../markup/layout.ts";
import { ANY_DEPTH, type NodeTest, type Reach } from "../markup/node-tests.ts";
import { type Nodes, ROOT } from "../markup/nodes.ts";
import { countWanted, type Mask, scan, scanBack } from "../markup/search.ts";
import type { Scope } from "./functions.ts";
import type { Axis } from "./syntax.ts";
import type { NodeSet } from "./values.ts";

export const isReverse = (axis: Axis): boolean => /^(ancestor|preceding)/.test(axis);

export const reachOf = (axis: Axis): Reach => (axis === "attribute" || axis === "namespace" ? axis : "tree");

const NONE: readonly NodeId[] = [];

function ancestorsOf(nodes: Nodes, node: NodeId): NodeId[] {
  const ancestors: NodeId[] = [];
  for (let at = nodes.parent(node); at >= ROOT; at = nodes.parent(at)) ancestors.push(at);
  return ancestors.reverse();
}

/**
 * The nodes that pass one test on one axis. `aim` sets it on a context node; it then holds a few nodes that are
 * listed outright, followed in document order by those that a mask picks from some ranges of ids.
 */
export class AxisCursor {
  private readonly nodes: Nodes;
  private readonly test: NodeTest;
  private readonly selfTest: NodeTest;
  private listed = NONE;
  /** From, to, from, to… up to `edges`. */
  private ranges = [0, 0];
  private edges = 0;
  private mask: Mask;

  constructor(
    { nodes, tests }: Scope,
    private readonly axis: Axis,
    test: string,
  ) {
    this.nodes = nodes;
    this.test = tests.get(test, reachOf(axis));
    this.selfTest = axis === "namespace" ? this.test : tests.get(test, "self");
    this.mask = this.test.mask(ANY_DEPTH);
  }

  aim(node: NodeId): this {
    const { nodes, axis } = this;
    this.listed = NONE;
    this.edges = 0;
    switch (axis) {
      case "child":
        return nodes.kind(node) > ELEMENT ? this : this.span(node + 1, nodes.end(node), nodes.depth(node) + 1);
      case "attribute":
        return nodes.kind(node) !== ELEMENT ? this : this.span(node + 2, nodes.firstChild(node), ANY_DEPTH);
      case "self":
        return this.list([node]);
      case "descendant":
      case "descendant-or-self":
        if (axis !== "descendant") this.list([node]);
        return nodes.kind(node) > ELEMENT ? this : this.span(node + 1, nodes.end(node), ANY_DEPTH);
      case "parent":
        return node === ROOT ? this : this.list([nodes.parent(node)]);
      case "ancestor":
        return this.list(ancestorsOf(nodes, node));
      case "ancestor-or-self":
        return this.list([...ancestorsOf(nodes, node), node]);
      case "following-sibling":
      case "preceding-sibling": {
        if (node === ROOT || nodes.kind(node) >= ATTRIBUTE) return this;
        const parent = nodes.parent(node);
        if (axis === "preceding-sibling") return this.span(parent + 1, node, nodes.depth(node));
        return this.span(nodes.end(node), nodes.end(parent), nodes.depth(node));
      }
      case "following":
        return this.span(nodes.end(node), nodes.end(ROOT), ANY_DEPTH);
      case "preceding": {
        const ancestors = ancestorsOf(nodes, node);
        this.ranges = ancestors.flatMap((ancestor, i) => [ancestor + 1, ancestors[i + 1] ?? Math.floor(node)]);
        this.edges = this.ranges.length;
        return this;
      }
      case "namespace":
        return nodes.kind(node) === ELEMENT ? this.list(nodes.namespaceNodes(node)) : this;
    }
  }

  count(enough = Infinity): number {
    const { nodes, mask, ranges } = this;
    let count = this.listed.length;
    for (let i = 0; i < this.edges && count < enough; i += 2) {
      count += countWanted(nodes, mask, ranges[i], ranges[i + 1], enough - count);
    }
    return count;
  }

  /** Adds the nodes after the first `skip`, up to and including the `most`th, in document order. */
  collect(found: NodeId[], skip = 0, most = Infinity): NodeId[] {
    const { nodes, mask, ranges, listed } = this;
    let seen = listed.length;
    for (let i = skip; i < seen && i < most; i++) found.push(listed[i]);
    for (let i = 0; i < this.edges && seen < most; i += 2) {
      seen += scan(nodes, mask, ranges[i], ranges[i + 1], found, skip - seen, most - seen);
    }
    return found;
  }

  /** The node at a position, counted from the start or the end of the document. */
  pick(position: number, fromEnd: boolean): NodeId[] {
    if (!Number.isInteger(position) || position < 1) return [];
    if (!fromEnd) return this.collect([], position - 1, position);
    const { nodes, mask, ranges, listed } = this;
    const found: NodeId[] = [];
    let left = position;
    for (let i = this.edges - 2; i >= 0 && left > 0; i -= 2) {
      left -= scanBack(nodes, mask, ranges[i], ranges[i + 1], found, left);
    }
    return left > 0 && left <= listed.length ? [listed[listed.length - left]] : found;
  }

  private span(from: NodeId, to: NodeId, depth: number): this {
    this.ranges[0] = from;
    this.ranges[1] = to;
    this.edges = 2;
    this.mask = this.test.mask(depth);
    return this;
  }

  private list(candidates: NodeId[]): this {
    this.listed = candidates.filter((node) => this.selfTest.accepts(this.nodes.name(node)));
    return this;
  }
}

/** Leaves out the context nodes whose axis lies within another's. Only for steps that do not count positions. */
export function coveringContexts(nodes: Nodes, axis: Axis, contexts: NodeSet): NodeSet {
  switch (axis) {
    case "descendant":
    case "descendant-or-self": {
      let covered = ROOT;
      return contexts.filter((node) => {
        if (node < covered) return nodes.kind(node) >= ATTRIBUTE;
        covered = nodes.end(node);
        return true;
      });
    }
    case "following":
      return [contexts.reduce((best, node) => (nodes.end(node) < nodes.end(best) ? node : best))];
    case "preceding":
      return contexts.slice(-1);
    case "following-sibling":
    case "preceding-sibling": {
      const children = contexts.filter((node) => nodes.kind(node) < ATTRIBUTE);
      if (axis === "following-sibling") children.reverse();
      return [...new Map(children.map((node) => [nodes.parent(node), node])).values()];
    }
    default:
      return contexts;
  }
}
