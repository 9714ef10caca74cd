import { LocusError, quoted } from "../../model/errors.ts";
import type { NodeTests } from "../markup/node-tests.ts";
import { type Nodes, ROOT } from "../markup/nodes.ts";
import { AxisCursor } from "./axes.ts";
import { functionNamed } from "./functions.ts";
import { isContextFree, isPositional } from "./predicates.ts";
import { type Compiler, compileFilter, compileSteps, simplified } from "./steps.ts";
import type { Expression, Operator, Path, Step } from "./syntax.ts";
import { asBoolean, asNodes, asNumber, type Compiled, comparer, type NodeSet, ordered, type XValue } from "./values.ts";

const ARITHMETIC = {
  "+": (a: number, b: number) => a + b,
  "-": (a: number, b: number) => a - b,
  "*": (a: number, b: number) => a * b,
  div: (a: number, b: number) => a / b,
  mod: (a: number, b: number) => a % b,
};

const CONTEXT_NODE: Path = { is: "path", from: "context", steps: [] };

/** Axes on which no two context nodes share a node, so that their counts add up. */
const DISJOINT_AXES = ["child", "attribute", "self"];

/** Compiles XPath 1.0 into closures over one document's index. */
export class Evaluator implements Compiler {
  constructor(
    readonly nodes: Nodes,
    readonly tests: NodeTests,
  ) {}

  evaluate(expression: Expression): XValue {
    return this.compile(expression)(ROOT, 1, 1);
  }

  compile(expression: Expression): Compiled {
    const compiled = this.compileEachTime(expression);
    if (expression.is === "constant" || !isContextFree(expression)) return compiled;
    let value: XValue | undefined;
    return () => {
      value ??= compiled(ROOT, 1, 1);
      return value;
    };
  }

  private compileEachTime(expression: Expression): Compiled {
    switch (expression.is) {
      case "constant":
        return () => expression.value;
      case "path":
        return this.path(expression);
      case "call":
        return this.call(expression.name, expression.parameters);
      case "operation":
        return this.operation(expression.operator, expression.left, expression.right);
      case "filter":
        return this.filter(expression.nodes, expression.predicates);
    }
  }

  private nodeSet(expression: Expression, user: string): Compiled<NodeSet> {
    const compiled = this.compile(expression);
    return (node, position, size) => asNodes(compiled(node, position, size), user);
  }

  private path({ from, steps }: Path): Compiled<NodeSet> {
    for (const step of steps) this.checkPrefix(step);
    const move = compileSteps(this, steps);
    if (from === "context") return (node) => move([node]);
    if (from === "root") return () => move([ROOT]);
    const start = this.nodeSet(from, "a step");
    return (node, position, size) => move(start(node, position, size));
  }

  private filter(source: Expression, predicates: readonly Expression[]): Compiled<NodeSet> {
    if (source.is === "path" && typeof source.from === "string") {
      // `(//a)[7]` is `/descendant::a[7]`, which need not list the others.
      const [step, ...more] = simplified(source.steps);
      if (more.length === 0 && (step?.axis === "descendant" || step?.axis === "child")) {
        return this.path({ ...source, steps: [{ ...step, predicates: [...step.predicates, ...predicates] }] });
      }
    }
    const start = this.nodeSet(source, "a predicate");
    const keep = compileFilter(this, predicates);
    return (node, position, size) => keep(start(node, position, size));
  }

  /** How many nodes a path gives, from the counts in the index. Counting may stop once it reaches `enough`. */
  private counter(expression: Expression, enough: number): Compiled<number> | undefined {
    if (expression.is !== "path") return undefined;
    const steps = simplified(expression.steps);
    const last = steps.pop();
    if (!last || last.predicates.length > 0) return undefined;
    this.checkPrefix(last);
    const contexts = this.path({ ...expression, steps });
    const cursor = new AxisCursor(this, last.axis, last.test);
    const move = compileSteps(this, [last]);
    const addsUp = DISJOINT_AXES.includes(last.axis);
    return (node, position, size) => {
      const from = contexts(node, position, size);
      if (from.length > 1 && !addsUp) return move(from).length;
      let count = 0;
      for (let i = 0; i < from.length && count < enough; i++) count += cursor.aim(from[i]).count(enough);
      return count;
    };
  }

  private condition(expression: Expression): Compiled<boolean> {
    const compiled = (!isContextFree(expression) && this.counter(expression, 1)) || this.compile(expression);
    return (node, position, size) => asBoolean(compiled(node, position, size));
  }

  predicate(expression: Expression): Compiled {
    return isPositional(expression) ? this.compile(expression) : this.condition(expression);
  }

  private call(name: string, parameters: readonly Expression[]): Compiled {
    const { run, ofContext } = functionNamed(name, parameters.length);
    const counter = name === "count" && this.counter(parameters[0], Infinity);
    if (counter) return counter;
    const given = parameters.length === 0 && ofContext ? [CONTEXT_NODE] : parameters;
    const takesBoolean = name === "not" || name === "boolean";
    const compiled = given.map((parameter) => (takesBoolean ? this.condition(parameter) : this.compile(parameter)));
    return (node, position, size) => {
      const values = compiled.map((parameter) => parameter(node, position, size));
      return run(this, values, node, position, size);
    };
  }

  private operation(operator: Operator, leftSide: Expression, rightSide: Expression): Compiled {
    if (operator === "and" || operator === "or") {
      const [left, right] = [this.condition(leftSide), this.condition(rightSide)];
      const decisive = operator === "or";
      return (node, position, size) =>
        left(node, position, size) === decisive ? decisive : right(node, position, size);
    }
    const combine = this.combiner(operator);
    const [left, right] = [this.compile(leftSide), this.compile(rightSide)];
    return (node, position, size) => combine(left(node, position, size), right(node, position, size));
  }

  private combiner(operator: Exclude<Operator, "and" | "or">): (left: XValue, right: XValue) => XValue {
    const { nodes } = this;
    switch (operator) {
      case "|":
        return (left, right) => ordered(asNodes(left, "a union").concat(asNodes(right, "a union")));
      case "+":
      case "-":
      case "*":
      case "div":
      case "mod": {
        const calculate = ARITHMETIC[operator];
        return (left, right) => calculate(asNumber(nodes, left), asNumber(nodes, right));
      }
      default:
        return comparer(nodes, operator);
    }
  }

  /** An unknown prefix is an error, so that `count(//x:a)` cannot quietly give 0. */
  private checkPrefix({ test }: Step): void {
    const prefix = /^([^:(]+):/.exec(test)?.[1];
    const { html, names } = this.nodes.directory;
    if (prefix === undefined || html || this.tests.prefixes.has(prefix)) return;
    if (names.some(({ written }) => written.startsWith(`${prefix}:`))) return;
    const known = [...this.tests.prefixes.keys()].filter((name) => name !== "");
    throw new LocusError("bad-address", `the document has no prefix '${prefix}'; its prefixes are ${quoted(known)}`);
  }
}
