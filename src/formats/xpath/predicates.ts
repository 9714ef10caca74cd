import { functionNamed } from "./functions.ts";
import { type Expression, partsOf, type Step } from "./syntax.ts";

const ARITHMETIC = ["+", "-", "*", "div", "mod"];

export const isCall = (expression: Expression, name: string): boolean =>
  expression.is === "call" && expression.name === name;

const calls = (expression: Expression, name: string): boolean =>
  isCall(expression, name) || partsOf(expression).some((part) => calls(part, name));

function readsNode(expression: Expression): boolean {
  if (expression.is === "path" && expression.from === "context") return true;
  if (expression.is === "call") {
    const { name, parameters } = expression;
    if (name === "lang" || (parameters.length === 0 && functionNamed(name, 0).ofContext)) return true;
  }
  return partsOf(expression).some(readsNode);
}

function isNumeric(expression: Expression): boolean {
  if (expression.is === "constant") return typeof expression.value === "number";
  if (expression.is === "operation") return ARITHMETIC.includes(expression.operator);
  return expression.is === "call" && functionNamed(expression.name, expression.parameters.length).numeric === true;
}

/** Whether a predicate's verdict on a node depends on the nodes around it. */
export const isPositional = (predicate: Expression): boolean =>
  isNumeric(predicate) || calls(predicate, "position") || calls(predicate, "last");

const isSameForAll = (expression: Expression) => !readsNode(expression) && !calls(expression, "position");

export const isContextFree = (expression: Expression): boolean =>
  isSameForAll(expression) && !calls(expression, "last");

/** A predicate that compares the position with one number: `[3]`, `[last() - 1]`, `[position() <= 10]`. */
export interface PositionBound {
  readonly operator: "=" | "<" | "<=" | ">" | ">=";
  readonly bound: Expression;
}

export function positionBoundOf(predicate: Expression): PositionBound | undefined {
  if (isNumeric(predicate)) return isSameForAll(predicate) ? { operator: "=", bound: predicate } : undefined;
  if (predicate.is !== "operation") return undefined;
  const { operator, left, right } = predicate;
  if (!isCall(left, "position") || !isNumeric(right) || !isSameForAll(right)) return undefined;
  const compares = operator === "=" || operator === "<" || operator === "<=" || operator === ">" || operator === ">=";
  return compares ? { operator, bound: right } : undefined;
}

/** A predicate that holds only if some node, a fixed number of steps down, has a given text. */
export interface TextCondition {
  readonly steps: readonly Step[];
  readonly text: string;
  /** It is the whole predicate, and not one side of an `and`. */
  readonly suffices: boolean;
}

export function textConditionOf(predicate: Expression): TextCondition | undefined {
  if (predicate.is !== "operation") return undefined;
  const { operator, left, right } = predicate;
  if (operator === "and") {
    const side = textConditionOf(left) ?? textConditionOf(right);
    return side && { ...side, suffices: false };
  }
  const [path, constant] = left.is === "path" ? [left, right] : [right, left];
  if (operator !== "=" || path.is !== "path" || path.from !== "context") return undefined;
  if (constant.is !== "constant" || typeof constant.value !== "string") return undefined;
  if (path.steps.some(({ predicates }) => predicates.length > 0)) return undefined;
  const steps = path.steps.filter(({ axis, test }) => axis !== "self" || test !== "node()");
  const goesDown = steps.every(({ axis }) => axis === "child" || axis === "attribute");
  return goesDown ? { steps, text: constant.value, suffices: true } : undefined;
}
