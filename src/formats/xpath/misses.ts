import { counted, quoted } from "../../model/errors.ts";
import type { NodeId } from "../../model/tree.ts";
import { KIND_STEPS } from "../markup/canonical-paths.ts";
import { ELEMENT } from "../markup/layout.ts";
import { ROOT } from "../markup/nodes.ts";
import { AxisCursor } from "./axes.ts";
import type { Evaluator } from "./evaluator.ts";
import { compileSteps, isDoubleSlash } from "./steps.ts";
import type { Expression, Step } from "./syntax.ts";
import { asBoolean, type NodeSet } from "./values.ts";

const SAMPLED_CONTEXTS = 50;
const SAMPLED_NODES = 2000;

const TBODY: Step = { axis: "child", test: "tbody", predicates: [] };

/** The expression with `tbody` before each `tr` that is asked for as the child of a table. */
function withTbody(expression: Expression): Expression {
  switch (expression.is) {
    case "operation":
      return { ...expression, left: withTbody(expression.left), right: withTbody(expression.right) };
    case "filter":
      return { ...expression, nodes: withTbody(expression.nodes) };
    case "path": {
      const steps = expression.steps.flatMap((step, i) => {
        const before = expression.steps[i - 1];
        const isRow = step.axis === "child" && step.test.toLowerCase() === "tr";
        const mended = { ...step, predicates: step.predicates.map(withTbody) };
        return isRow && (!before || /^(table|\*)$/i.test(before.test)) ? [TBODY, mended] : [mended];
      });
      const { from } = expression;
      return { ...expression, steps, from: typeof from === "object" ? withTbody(from) : from };
    }
    default:
      return expression;
  }
}

function spelled({ axis, test }: Step): string {
  if (axis === "child") return test;
  return axis === "attribute" ? `@${test}` : `${axis}::${test}`;
}

/** The names that a step could have asked for. */
function namesOn(evaluator: Evaluator, contexts: NodeSet, axis: Step["axis"]): string[] {
  const cursor = new AxisCursor(evaluator, axis, "node()");
  const sample = contexts.slice(0, SAMPLED_CONTEXTS).flatMap((node) => cursor.aim(node).collect([], 0, SAMPLED_NODES));
  const names = [...new Set(sample.map((node) => evaluator.nodes.name(node)))];
  const elements = names.filter(({ kind }) => kind === ELEMENT);
  const listed = (elements.length > 0 ? elements : names).map(({ kind, written }) => KIND_STEPS.get(kind) ?? written);
  return [...new Set(listed)].filter((name) => name !== "");
}

function explainStep(evaluator: Evaluator, contexts: NodeSet, steps: readonly Step[], place: string): string {
  const step = steps[steps.length - 1];
  const lead = steps.slice(0, -1);
  if (step.predicates.length > 0) {
    const { length } = compileSteps(evaluator, [...lead, { ...step, predicates: [] }])(contexts);
    const found = `${counted(length, `'${spelled(step)}'`, `'${spelled(step)}'`)} in ${place}`;
    if (length > 0) return `there ${length === 1 ? "is" : "are"} ${found}, but none passes the predicate`;
  }
  const isDeep = lead.length > 0;
  const from =
    isDeep && step.axis !== "child" ? compileSteps(evaluator, [{ ...lead[0], test: "*" }])(contexts) : contexts;
  const names = namesOn(evaluator, from, isDeep && step.axis === "child" ? "descendant" : step.axis);
  const there = names.length > 0 ? `; what is there: ${quoted(names)}` : "";
  return `there is no '${spelled(step)}' ${isDeep ? "anywhere " : ""}in ${place}${there}`;
}

/** Why an expression gave no nodes: the step that failed and what is there instead. Empty if there is no one step. */
export function explainMiss(evaluator: Evaluator, expression: Expression, pathOf: (node: NodeId) => string): string {
  if (evaluator.nodes.directory.html && asBoolean(evaluator.evaluate(withTbody(expression)))) {
    return "HTML puts a table's rows in a tbody even if the file has none, so write tbody/tr for tr";
  }
  if (expression.is !== "path" || typeof expression.from === "object") return "";
  let contexts: NodeSet = [ROOT];
  const { steps } = expression;
  for (let at = 0; at < steps.length; ) {
    const next = steps.slice(at, at + (isDoubleSlash(steps[at]) ? 2 : 1));
    const found = compileSteps(evaluator, next)(contexts);
    if (found.length === 0) {
      const first = contexts[0] === ROOT ? "the document" : `/${pathOf(contexts[0])}`;
      const place = contexts.length === 1 ? first : `${first} and ${counted(contexts.length - 1, "other node")}`;
      return explainStep(evaluator, contexts, next, place);
    }
    contexts = found;
    at += next.length;
  }
  return "";
}
