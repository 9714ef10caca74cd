import type { NodeId } from "../../model/tree.ts";
import { ANY_DEPTH } from "../markup/node-tests.ts";
import { findText, isWanted, needleOf } from "../markup/search.ts";
import { AxisCursor, coveringContexts, isReverse, reachOf } from "./axes.ts";
import type { Scope } from "./functions.ts";
import {
  isCall,
  isContextFree,
  isPositional,
  type PositionBound,
  positionBoundOf,
  type TextCondition,
  textConditionOf,
} from "./predicates.ts";
import type { Expression, Step } from "./syntax.ts";
import { asBoolean, type Compiled, type NodeSet, ordered } from "./values.ts";

export interface Compiler extends Scope {
  compile(expression: Expression): Compiled;
  predicate(expression: Expression): Compiled;
}

export type Move = (contexts: NodeSet) => NodeSet;

/** What a step gives for one context node, in document order. */
type Selector = (node: NodeId) => NodeSet;

/** Applies predicates in turn to nodes in document order. */
export function compileFilter(compiler: Compiler, predicates: readonly Expression[], reverse = false): Move {
  const tests = predicates.map((predicate) => compiler.predicate(predicate));
  return (candidates) => {
    let kept = candidates;
    for (const test of tests) {
      const size = kept.length;
      kept = kept.filter((node, i) => {
        const position = reverse ? size - i : i + 1;
        const verdict = test(node, position, size);
        return typeof verdict === "number" ? verdict === position : asBoolean(verdict);
      });
    }
    return kept;
  };
}

/** Goes straight to the positions that a predicate names, by the counts in the index. */
function byPosition(compiler: Compiler, cursor: AxisCursor, { operator, bound }: PositionBound, reverse: boolean) {
  if (operator === "=" && isCall(bound, "last")) return (node: NodeId) => cursor.aim(node).pick(1, !reverse);
  const boundFor = compiler.compile(bound);
  const needsSize = !isContextFree(bound) || (reverse && operator !== "=");
  return (node: NodeId): NodeSet => {
    cursor.aim(node);
    const size = needsSize ? cursor.count() : Infinity;
    const edge = Number(boundFor(node, 1, size));
    if (operator === "=") return cursor.pick(edge, reverse);
    const first = Math.max(1, operator === ">" ? Math.floor(edge) + 1 : operator === ">=" ? Math.ceil(edge) : 1);
    const last = Math.min(size, operator === "<" ? Math.ceil(edge) - 1 : operator === "<=" ? Math.floor(edge) : size);
    if (!(first <= last)) return [];
    return reverse ? cursor.collect([], size - last, size - first + 1) : cursor.collect([], first - 1, last);
  };
}

/** Finds the text by its hash, and climbs from there to the nodes that the step gives. */
function byText({ nodes, tests }: Scope, step: Step, condition: TextCondition): Selector {
  const needle = needleOf(condition.text);
  const upwards = [step, ...condition.steps].reverse().map(({ axis, test }) => tests.get(test, reachOf(axis)));
  return (context) => {
    const depth = nodes.depth(context) + upwards.length;
    const masks = upwards.map((test, up) => test.mask(step.axis === "child" ? depth - up : ANY_DEPTH));
    let found = findText(nodes, masks[0], context, needle);
    for (const mask of masks.slice(1)) {
      found = found.map((node) => nodes.parent(node)).filter((node) => node > context && isWanted(nodes, mask, node));
    }
    return ordered(found);
  };
}

function compileSelector(compiler: Compiler, step: Step): Selector {
  const { axis, predicates } = step;
  const reverse = isReverse(axis);
  const cursor = new AxisCursor(compiler, axis, step.test);
  if (predicates.length === 0) return (node) => cursor.aim(node).collect([]);
  const [first, ...later] = predicates;
  const position = positionBoundOf(first);
  if (position) {
    const select = byPosition(compiler, cursor, position, reverse);
    const filter = compileFilter(compiler, later, reverse);
    return (node) => filter(select(node));
  }
  const condition = (axis === "child" || axis === "descendant") && !isPositional(first) && textConditionOf(first);
  if (condition) {
    const select = byText(compiler, step, condition);
    const filter = compileFilter(compiler, condition.suffices ? later : predicates);
    return (node) => (cursor.aim(node).count(1) === 0 ? [] : filter(select(node)));
  }
  const filter = compileFilter(compiler, predicates, reverse);
  return (node) => filter(cursor.aim(node).collect([]));
}

/** Past this many nodes, repeats are dropped along the way, since overlapping axes can give each one many times. */
const FIRST_COMPACTION = 1 << 20;

function compileStep(compiler: Compiler, step: Step): Move {
  const select = compileSelector(compiler, step);
  const positional = step.predicates.some(isPositional);
  return (contexts) => {
    if (contexts.length <= 1) return contexts.length === 0 ? contexts : select(contexts[0]);
    let found: NodeId[] = [];
    let compaction = FIRST_COMPACTION;
    for (const context of positional ? contexts : coveringContexts(compiler.nodes, step.axis, contexts)) {
      for (const node of select(context)) found.push(node);
      if (found.length < compaction) continue;
      found = ordered(found);
      compaction = Math.max(compaction, found.length * 2);
    }
    return ordered(found);
  };
}

export const isDoubleSlash = ({ axis, test, predicates }: Step): boolean =>
  axis === "descendant-or-self" && test === "node()" && predicates.length === 0;

const plain = (axis: Step["axis"], test: string): Step => ({ axis, test, predicates: [] });

/** Rewrites each `//` so that it does not list every node of the document. */
export function simplified(steps: readonly Step[]): Step[] {
  return steps.flatMap((step, i): Step[] => {
    const next = steps[i + 1];
    if (isDoubleSlash(step) && next?.axis === "attribute") return [plain("descendant-or-self", "*")];
    if (isDoubleSlash(step) && next?.axis === "child") return [];
    if (step.axis !== "child" || i === 0 || !isDoubleSlash(steps[i - 1])) return [step];
    if (!step.predicates.some(isPositional)) return [{ ...step, axis: "descendant" }];
    // Positions count within each parent, and only parents of a match need be asked.
    const leading = step.predicates.slice(0, step.predicates.findIndex(isPositional));
    return [{ ...step, axis: "descendant", predicates: leading }, plain("parent", "node()"), step];
  });
}

export function compileSteps(compiler: Compiler, steps: readonly Step[]): Move {
  const moves = simplified(steps).map((step) => compileStep(compiler, step));
  return (contexts) => {
    let found = contexts;
    for (const move of moves) found = move(found);
    return found;
  };
}
