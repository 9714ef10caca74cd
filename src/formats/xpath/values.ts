import { LocusError } from "../../model/errors.ts";
import type { NodeId } from "../../model/tree.ts";
import type { Nodes } from "../markup/nodes.ts";

/** In document order, with no node twice. */
export type NodeSet = readonly NodeId[];

type Scalar = string | number | boolean;

export type XValue = NodeSet | Scalar;

/** A compiled expression, given its context. */
export type Compiled<Result = XValue> = (node: NodeId, position: number, size: number) => Result;

/** Section 4.2: a number is never written with an exponent. */
function numberText(number: number): string {
  const match = /^(-?)(\d)\.?(\d*)e([+-]\d+)$/.exec(String(number));
  if (!match) return String(number);
  const [, sign, first, rest, exponent] = match;
  const shift = Number(exponent);
  return sign + (shift < 0 ? `0.${"0".repeat(-shift - 1)}${first}${rest}` : first + rest.padEnd(shift, "0"));
}

export function asString(nodes: Nodes, value: XValue): string {
  if (typeof value === "object") return value.length > 0 ? nodes.text(value[0]) : "";
  return typeof value === "number" ? numberText(value) : String(value);
}

const NUMBER = /^[ \t\r\n]*-?(?:\d+(?:\.\d*)?|\.\d+)[ \t\r\n]*$/;

export const scalarNumber = (value: Scalar): number =>
  typeof value !== "string" || NUMBER.test(value) ? Number(value) : Number.NaN;

export const numberOf = (nodes: Nodes, node: NodeId): number =>
  nodes.plainNumber(node) ?? scalarNumber(nodes.text(node));

export const asNumber = (nodes: Nodes, value: XValue): number =>
  typeof value !== "object" ? scalarNumber(value) : value.length > 0 ? numberOf(nodes, value[0]) : Number.NaN;

export const asBoolean = (value: XValue): boolean => (typeof value === "object" ? value.length > 0 : Boolean(value));

export function asNodes(value: XValue, user: string): NodeSet {
  if (typeof value === "object") return value;
  throw new LocusError("bad-address", `${user} needs nodes, but was given a ${typeof value}`);
}

/** Puts nodes in document order and drops repeats. */
export function ordered(nodes: NodeId[]): NodeId[] {
  let sorted = true;
  for (let i = 1; sorted && i < nodes.length; i++) sorted = nodes[i - 1] < nodes[i];
  if (sorted) return nodes;
  const unique: NodeId[] = [];
  for (const node of Float64Array.from(nodes).sort()) if (node !== unique.at(-1)) unique.push(node);
  return unique;
}

const NUMBER_TESTS = {
  "=": (a: number, b: number) => a === b,
  "!=": (a: number, b: number) => a !== b,
  "<": (a: number, b: number) => a < b,
  "<=": (a: number, b: number) => a <= b,
  ">": (a: number, b: number) => a > b,
  ">=": (a: number, b: number) => a >= b,
};

export type Comparison = keyof typeof NUMBER_TESTS;

export const numberTest = (operator: Comparison) => NUMBER_TESTS[operator];

function scalarTest(operator: Comparison): (a: Scalar, b: Scalar) => boolean {
  if (operator !== "=" && operator !== "!=") {
    const holds = numberTest(operator);
    return (a, b) => holds(scalarNumber(a), scalarNumber(b));
  }
  const wanted = operator === "=";
  return (a, b) => {
    if (typeof a === typeof b) return (a === b) === wanted;
    if (typeof a === "boolean" || typeof b === "boolean") return (Boolean(a) === Boolean(b)) === wanted;
    return (scalarNumber(a) === scalarNumber(b)) === wanted;
  };
}

/** Section 3.4. */
export function comparer(nodes: Nodes, operator: Comparison): (left: XValue, right: XValue) => boolean {
  const test = scalarTest(operator);
  // In a join, one side is the same set for every context node.
  const known = new WeakMap<NodeSet, Set<string>>();
  const textsOf = (set: NodeSet) => {
    const texts = known.get(set) ?? new Set(set.map((node) => nodes.text(node)));
    if (set.length > 1) known.set(set, texts);
    return texts;
  };
  /** The few texts that decide whether any of a set passes. */
  const telling = (set: NodeSet): Scalar[] => {
    const texts = [...textsOf(set)];
    if (operator === "!=") return texts.slice(0, 2);
    const numbers = texts.map(scalarNumber).filter((number) => !Number.isNaN(number));
    if (numbers.length === 0) return [];
    return [numbers.reduce((a, b) => Math.min(a, b)), numbers.reduce((a, b) => Math.max(a, b))];
  };
  function compareSets(left: NodeSet, right: NodeSet): boolean {
    if (operator !== "=") {
      const others = telling(right);
      return telling(left).some((a) => others.some((b) => test(a, b)));
    }
    const [few, many] = left.length < right.length ? [left, right] : [right, left];
    const texts = textsOf(many);
    return few.some((node) => texts.has(nodes.text(node)));
  }
  return (left, right) => {
    if (typeof left === "object") {
      if (typeof right === "object") return compareSets(left, right);
      if (typeof right === "boolean") return test(left.length > 0, right);
      return left.some((node) => test(nodes.text(node), right));
    }
    if (typeof right !== "object") return test(left, right);
    if (typeof left === "boolean") return test(left, right.length > 0);
    return right.some((node) => test(left, nodes.text(node)));
  };
}
