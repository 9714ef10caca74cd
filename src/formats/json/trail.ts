import type { NodeId } from "../../model/tree.ts";
import { lastUpTo } from "./containers.ts";
import type { Nodes } from "./nodes.ts";
import { segmentForKey } from "./pointer.ts";

/** A container on the way from the root. */
interface Ancestor {
  readonly node: NodeId;
  readonly end: number;
  /** Its path and a slash, or nothing for the root. */
  readonly prefix: string;
  readonly isObject: boolean;
  readonly children: ReturnType<Nodes["list"]>;
  /** The child that the way last led through. */
  position: number;
}

/** Finds where a node is by bisecting down from the root. It keeps the last way, which the next node mostly shares. */
export class Trail {
  private readonly ancestors: Ancestor[] = [];

  constructor(private readonly nodes: Nodes) {}

  parent(node: NodeId): NodeId | undefined {
    return node === this.nodes.root ? undefined : this.descend(node).node;
  }

  path(node: NodeId): string {
    return node === this.nodes.root ? "" : this.pathBelow(this.descend(node), node);
  }

  private pathBelow({ prefix, isObject, position }: Ancestor, child: NodeId): string {
    return prefix + (isObject ? segmentForKey(this.nodes.text.keyBefore(child), prefix === "") : position);
  }

  private enter(node: NodeId, prefix: string): Ancestor {
    const { nodes } = this;
    const isObject = nodes.kind(node) === "object";
    const ancestor = { node, end: nodes.end(node), prefix, isObject, children: nodes.list(node), position: 0 };
    this.ancestors.push(ancestor);
    return ancestor;
  }

  /** The parent of `node`, with its position set to that child. */
  private descend(node: NodeId): Ancestor {
    const { ancestors } = this;
    let ancestor = ancestors.at(-1) ?? this.enter(this.nodes.root, "");
    while (ancestors.length > 1 && (node <= ancestor.node || node >= ancestor.end)) {
      ancestors.pop();
      ancestor = ancestors[ancestors.length - 1];
    }
    for (;;) {
      const { count, at } = ancestor.children;
      const next = ancestor.position + 1;
      const isNext = next < count && at(next) <= node && (next + 1 === count || node < at(next + 1));
      ancestor.position = isNext ? next : lastUpTo(node, count, at);
      if (ancestor.position < 0) throw new RangeError(`no JSON node starts at ${node}`);
      const child = at(ancestor.position);
      if (child === node) return ancestor;
      ancestor = this.enter(child, `${this.pathBelow(ancestor, child)}/`);
    }
  }
}
