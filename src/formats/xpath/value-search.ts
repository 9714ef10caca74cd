import type { NodeId } from "../../model/tree.ts";
import { ANY_DEPTH } from "../markup/node-tests.ts";
import { findText, inBatches, isWanted, type Mask, needleOf } from "../markup/search.ts";
import { reachOf } from "./axes.ts";
import type { Scope } from "./functions.ts";
import type { Expression, Operator, Step } from "./syntax.ts";
import { type Comparison, type NodeSet, numberOf, numberTest, ordered, scalarNumber } from "./values.ts";

/** Some node that is a fixed number of steps down has a value of which `operator` and `constant` hold. */
interface ValueTest {
  readonly steps: readonly Step[];
  readonly operator: Comparison | "contains";
  readonly constant: string | number;
}

/** A predicate that holds only if one of these tests does. */
export interface ValueCondition {
  readonly tests: readonly ValueTest[];
  /** It also holds whenever one of them does. */
  readonly suffices: boolean;
}

const MIRRORED: Partial<Record<Operator, Comparison>> = { "=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

function conditionOn(path: Expression, operator: ValueTest["operator"], constant: Expression) {
  if (path.is !== "path" || path.from !== "context" || constant.is !== "constant") return undefined;
  if (path.steps.some(({ predicates }) => predicates.length > 0)) return undefined;
  const steps = path.steps.filter(({ axis, test }) => axis !== "self" || test !== "node()");
  if (!steps.every(({ axis }) => axis === "child" || axis === "attribute")) return undefined;
  // A function sees only the first of the nodes.
  return { tests: [{ steps, operator, constant: constant.value }], suffices: operator !== "contains" };
}

const isByHash = ({ operator, constant }: ValueTest) => operator === "=" && typeof constant === "string";

export function valueConditionOf(predicate: Expression): ValueCondition | undefined {
  if (predicate.is === "call" && ["contains", "starts-with"].includes(predicate.name)) {
    const [text, part] = predicate.parameters;
    const isWord = part?.is === "constant" && typeof part.value === "string" && part.value !== "";
    return isWord ? conditionOn(text, "contains", part) : undefined;
  }
  if (predicate.is !== "operation") return undefined;
  const { operator, left, right } = predicate;
  const mirrored = MIRRORED[operator];
  if (mirrored) return conditionOn(left, operator as Comparison, right) ?? conditionOn(right, mirrored, left);
  if (operator !== "and" && operator !== "or") return undefined;
  const [a, b] = [valueConditionOf(left), valueConditionOf(right)];
  if (operator === "or") return a && b && { tests: [...a.tests, ...b.tests], suffices: a.suffices && b.suffices };
  const side = b?.tests.every(isByHash) && !a?.tests.every(isByHash) ? b : (a ?? b);
  return side && { tests: side.tests, suffices: false };
}

function valueCheck({ nodes }: Scope, { operator, constant }: ValueTest): (node: NodeId) => boolean {
  if (operator === "contains") return (node) => nodes.text(node).includes(String(constant));
  const [holds, number] = [numberTest(operator), scalarNumber(constant)];
  return (node) => holds(numberOf(nodes, node), number);
}

/** Goes through the values in one sweep, or straight to those with the right hash, and climbs from each. */
function searcher(scope: Scope, step: Step, test: ValueTest): (context: NodeId, found: NodeId[]) => void {
  const { nodes, tests } = scope;
  const needle = isByHash(test) ? needleOf(String(test.constant)) : undefined;
  const passes = needle ? () => true : valueCheck(scope, test);
  const upwards = [step, ...test.steps].reverse().map(({ axis, test }) => tests.get(test, reachOf(axis)));
  function ownerOf(value: NodeId, masks: Mask[], context: NodeId): NodeId | undefined {
    let node = value;
    for (let up = 1; up < masks.length; up++) {
      node = nodes.parent(node);
      if (node <= context || !isWanted(nodes, masks[up], node)) return undefined;
    }
    return node;
  }
  return (context, found) => {
    const depth = nodes.depth(context) + upwards.length;
    const masks = upwards.map((test, up) => test.mask(step.axis === "child" ? depth - up : ANY_DEPTH));
    const take = (values: NodeSet) => {
      for (const value of values) {
        const owner = ownerOf(value, masks, context);
        if (owner !== undefined && passes(value)) found.push(owner);
      }
    };
    if (needle) return take(findText(nodes, masks[0], context, needle));
    for (const batch of inBatches(nodes, masks[0], context + 1, nodes.end(context))) take(batch);
  };
}

/** The nodes of a child or descendant step that may meet the condition. */
export function byValue(scope: Scope, step: Step, { tests }: ValueCondition): (context: NodeId) => NodeSet {
  const searches = tests.map((test) => searcher(scope, step, test));
  return (context) => {
    const found: NodeId[] = [];
    for (const search of searches) search(context, found);
    return ordered(found);
  };
}
