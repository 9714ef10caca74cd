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

/** `*[local-name() = "a"]`, the usual way round namespaces, as a node test, which the index can count and skip by. */
export function withNameAsTest(step: Step): Step {
  const [first, ...predicates] = step.predicates;
  if (step.test !== "*" || first?.is !== "operation" || first.operator !== "=") return step;
  const { left, right } = first;
  if (left.is !== "call" || !["name", "local-name"].includes(left.name) || left.parameters.length > 0) return step;
  if (right.is !== "constant" || typeof right.value !== "string") return step;
  return { ...step, test: `${left.name}(${right.value})`, predicates };
}
