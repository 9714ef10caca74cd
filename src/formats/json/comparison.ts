// The comparisons of RFC 9535, section 2.3.5.2.2.

import { compareNumbers } from "../../model/decimal.ts";
import type { NodeId } from "../../model/tree.ts";
import { Literal } from "../../model/value.ts";
import { Key, type Nodes } from "./nodes.ts";
import type { Scalar } from "./text.ts";

/** An array or object in a filter. It is read only as far as a comparison needs. */
export class Structure {
  constructor(readonly node: NodeId) {}
}

/** Undefined is the RFC's Nothing. */
export type Operand = Scalar | Structure | undefined;

export const operandAt = (nodes: Nodes, node: NodeId): Operand =>
  nodes.kind(node) === "scalar" ? nodes.text.scalar(node) : new Structure(node);

const isNumber = (operand: Operand): operand is number | Literal =>
  typeof operand === "number" || (operand instanceof Literal && operand.type === "number");

function sameStructure(nodes: Nodes, a: NodeId, b: NodeId): boolean {
  if (a === b) return true;
  const kind = nodes.kind(a);
  if (kind !== nodes.kind(b)) return false;
  const [ours, theirs] = [nodes.list(a), nodes.list(b)];
  if (ours.count !== theirs.count) return false;
  for (let position = 0; position < ours.count; position++) {
    const child = ours.at(position);
    const other = kind === "array" ? theirs.at(position) : nodes.member(b, new Key(nodes.text.keyBefore(child)));
    if (other === undefined || !equal(nodes, operandAt(nodes, child), operandAt(nodes, other))) return false;
  }
  return true;
}

export function equal(nodes: Nodes, a: Operand, b: Operand): boolean {
  if (a === b) return true;
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b) === 0;
  return a instanceof Structure && b instanceof Structure && sameStructure(nodes, a.node, b.node);
}

/** By code point, where JavaScript's `<` goes by UTF-16 unit. */
function precedes(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) < (b.codePointAt(at) ?? -1);
}

export function less(a: Operand, b: Operand): boolean {
  if (typeof a === "string" && typeof b === "string") return precedes(a, b);
  return isNumber(a) && isNumber(b) && compareNumbers(a, b) < 0;
}
