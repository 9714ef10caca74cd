import type { NodeId } from "../../model/tree.ts";
import { ELEMENT } from "../markup/layout.ts";
import { firstOfEachParent } from "../markup/search.ts";
import { AxisCursor, coveringContexts, isReverse } from "./axes.ts";
import type { Scope } from "./functions.ts";
import {
  isCall,
  isContextFree,
  isPositional,
  type PositionBound,
  positionBoundOf,
  withNameAsTest,
} from "./predicates.ts";
import type { Expression, Step } from "./syntax.ts";
import { byValue, valueConditionOf } from "./value-search.ts";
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

/** Each depth takes a pass of its own, so a name that is found at more than these is simply listed. */
const FEW_DEPTHS = 4;

function oneOfEachParent({ nodes, tests }: Scope, step: Step): Selector | undefined {
  const test = tests.get(step.test);
  const depths = test.depths();
  if (depths.length > FEW_DEPTHS) return undefined;
  return (node) =>
    nodes.kind(node) > ELEMENT
      ? []
      : ordered(depths.flatMap((depth) => firstOfEachParent(nodes, test.mask(depth), node)));
}

function compileSelector(compiler: Compiler, step: Step): Selector {
  const { axis, predicates } = step;
  const reverse = isReverse(axis);
  const cursor = new AxisCursor(compiler, axis, step.test);
  if (predicates.length === 0) {
    return (step.forParents && oneOfEachParent(compiler, step)) || ((node) => cursor.aim(node).collect([]));
  }
  const [first, ...later] = predicates;
  const position = positionBoundOf(first);
  if (position) {
    const select = byPosition(compiler, cursor, position, reverse);
    const filter = compileFilter(compiler, later, reverse);
    return (node) => filter(select(node));
  }
  // Compiled even where the search makes it needless, since that is what reports a mistake in it.
  const filter = compileFilter(compiler, predicates, reverse);
  const condition = (axis === "child" || axis === "descendant") && !isPositional(first) && valueConditionOf(first);
  if (condition) {
    const select = byValue(compiler, step, condition);
    const rest = condition.suffices ? compileFilter(compiler, later) : filter;
    return (node) => (cursor.aim(node).count(1) === 0 ? [] : rest(select(node)));
  }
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
  return steps.map(withNameAsTest).flatMap((step, i): Step[] => {
    const next = steps[i + 1];
    if (isDoubleSlash(step) && next?.axis === "attribute") return [plain("descendant-or-self", "*")];
    if (isDoubleSlash(step) && next?.axis === "child") return [];
    if (step.axis !== "child" || i === 0 || !isDoubleSlash(steps[i - 1])) return [step];
    if (!step.predicates.some(isPositional)) return [{ ...step, axis: "descendant" }];
    // Positions count within each parent, and only parents of a match need be asked.
    const leading = step.predicates.slice(0, step.predicates.findIndex(isPositional));
    return [{ ...step, axis: "descendant", predicates: leading, forParents: true }, plain("parent", "node()"), step];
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
