// JSONPath (RFC 9535): json-p3's syntax tree, compiled to functions over the index.
import type { JSONPathQuery, jsonpath } from "json-p3";
import { numberFrom } from "../../model/decimal.ts";
import type { NodeId } from "../../model/tree.ts";
import { equal, less, type Operand, operandAt, Structure } from "./comparison.ts";
import { badJsonPath, jsonP3, parseJsonPath, patternTester, stringOf } from "./jsonpath-syntax.ts";
import { Key, type Nodes } from "./nodes.ts";
import { type Step, take } from "./steps.ts";
import { NULL } from "./text.ts";

type Expression = jsonpath.expressions.FilterExpression;
type Call = jsonpath.expressions.FunctionExtension;
type Select = Step["select"];

/** An expression, as a function of the current node `@`. */
type Compiled<Result> = (current: NodeId) => Result;

function lengthOf(nodes: Nodes, operand: Operand): number | undefined {
  if (operand instanceof Structure) return nodes.count(operand.node);
  if (typeof operand !== "string") return undefined;
  let length = 0;
  for (const _ of operand) length++;
  return length;
}

/** Section 2.3.4.2.2. */
function slice(nodes: Nodes, { start, stop, step = 1 }: jsonpath.selectors.SliceSelector): Select {
  return (node, found) => {
    if (step === 0 || nodes.kind(node) !== "array") return;
    const { count, at } = nodes.list(node);
    const [lowest, highest] = step > 0 ? [0, count] : [-1, count - 1];
    const bound = (index: number) => Math.min(Math.max(index < 0 ? count + index : index, lowest), highest);
    const [first, last] = step > 0 ? [lowest, highest] : [highest, lowest];
    const end = stop === undefined ? last : bound(stop);
    for (let i = start === undefined ? first : bound(start); step > 0 ? i < end : i > end; i += step) found.push(at(i));
  };
}

/** Applies `select` to a node and to each container below it, in document order. */
function descend(nodes: Nodes, select: Select): Select {
  return (node, found) => {
    select(node, found);
    const way = [{ children: nodes.list(node), next: 0 }];
    while (way.length > 0) {
      const level = way[way.length - 1];
      if (level.next === level.children.count) {
        way.pop();
        continue;
      }
      const child = level.children.at(level.next++);
      if (nodes.kind(child) === "scalar") continue;
      select(child, found);
      way.push({ children: nodes.list(child), next: 0 });
    }
  };
}

class Compiler {
  private readonly selectors = jsonP3().jsonpath.selectors;
  private readonly expressions = jsonP3().jsonpath.expressions;

  constructor(private readonly nodes: Nodes) {}

  steps(query: JSONPathQuery): Step[] {
    return query.segments.map((segment) => {
      const selects = segment.selectors.map((selector) => this.selector(selector));
      const select: Select = (node, found) => {
        for (const each of selects) each(node, found);
      };
      const isDescendant = segment.token.kind === jsonP3().TokenKind.DDOT;
      return { text: stringOf(segment.toString()), select: isDescendant ? descend(this.nodes, select) : select };
    });
  }

  /** A name or an index, which selects at most one node. */
  private singular(selector: jsonpath.JSONPathSelector): Compiled<NodeId | undefined> {
    const { nodes, selectors } = this;
    if (selector instanceof selectors.IndexSelector) return (node) => nodes.item(node, selector.index);
    if (!(selector instanceof selectors.NameSelector)) throw badJsonPath(`unknown selector '${selector}'`);
    const key = new Key(stringOf(selector.name));
    return (node) => nodes.member(node, key);
  }

  private selector(selector: jsonpath.JSONPathSelector): Select {
    const { nodes, selectors } = this;
    if (selector instanceof selectors.WildcardSelector) return (node, found) => found.append(nodes.children(node));
    if (selector instanceof selectors.SliceSelector) return slice(nodes, selector);
    if (selector instanceof selectors.FilterSelector) {
      const passes = this.test(selector.expression.expression);
      return (node, found) => {
        const children = nodes.children(node);
        for (let i = 0; i < children.length; i++) if (passes(children[i])) found.push(children[i]);
      };
    }
    const childOf = this.singular(selector);
    return (node, found) => {
      const child = childOf(node);
      if (child !== undefined) found.push(child);
    };
  }

  /** A query from `$` gives the same for every current node, so it runs once. */
  private anchored<Result>(query: Expression, run: Compiled<Result>): Compiled<Result> {
    if (!(query instanceof this.expressions.RootQuery)) return run;
    let once: { result: Result } | undefined;
    return () => {
      once ??= { result: run(this.nodes.root) };
      return once.result;
    };
  }

  private nodeList(query: Expression): Compiled<Uint32Array> {
    if (!(query instanceof this.expressions.FilterQuery)) throw badJsonPath(`'${query}' is not a query`);
    const steps = this.steps(query.path);
    return this.anchored(query, (node) =>
      steps.reduce<Uint32Array>((from, step) => take(step, from), Uint32Array.of(node)),
    );
  }

  private singularQuery({ segments }: JSONPathQuery): Compiled<NodeId | undefined> {
    const steps = segments.map(({ selectors }) => this.singular(selectors[0]));
    return (current) => {
      let node: NodeId | undefined = current;
      for (let i = 0; i < steps.length && node !== undefined; i++) node = steps[i](node);
      return node;
    };
  }

  private test(expression: Expression): Compiled<boolean> {
    const { expressions } = this;
    if (expression instanceof expressions.InfixExpression) return this.infix(expression);
    if (expression instanceof expressions.PrefixExpression) {
      const passes = this.test(expression.right);
      return (node) => !passes(node);
    }
    if (expression instanceof expressions.FunctionExtension) return this.patternTest(expression);
    if (expression instanceof expressions.RelativeQuery && expression.path.singularQuery()) {
      const find = this.singularQuery(expression.path);
      return (node) => find(node) !== undefined;
    }
    const list = this.nodeList(expression);
    return (node) => list(node).length > 0;
  }

  private infix({ left, operator, right }: jsonpath.expressions.InfixExpression): Compiled<boolean> {
    if (operator === "&&" || operator === "||") {
      const [first, second] = [this.test(left), this.test(right)];
      return operator === "&&" ? (node) => first(node) && second(node) : (node) => first(node) || second(node);
    }
    const { nodes } = this;
    const [a, b] = (operator.startsWith(">") ? [right, left] : [left, right]).map((side) => this.operand(side));
    if (operator === "==") return (node) => equal(nodes, a(node), b(node));
    if (operator === "!=") return (node) => !equal(nodes, a(node), b(node));
    if (!operator.endsWith("=")) return (node) => less(a(node), b(node));
    return (node) => {
      const [x, y] = [a(node), b(node)];
      return less(x, y) || equal(nodes, x, y);
    };
  }

  private patternTest({ name, args }: Call): Compiled<boolean> {
    if (name !== "match" && name !== "search") throw badJsonPath(`the result of ${name}() must be compared`);
    const matches = patternTester(name);
    const [subject, pattern] = args.map((argument) => this.operand(argument));
    return (node) => {
      const [text, source] = [subject(node), pattern(node)];
      return typeof text === "string" && typeof source === "string" && matches(text, source);
    };
  }

  private operand(expression: Expression): Compiled<Operand> {
    const { nodes, expressions } = this;
    if (expression instanceof expressions.FunctionExtension) return this.call(expression);
    if (expression instanceof expressions.FilterQuery && expression.path.singularQuery()) {
      const find = this.singularQuery(expression.path);
      return this.anchored(expression, (current) => {
        const node = find(current);
        return node === undefined ? undefined : operandAt(nodes, node);
      });
    }
    const literal = this.literal(expression);
    return () => literal;
  }

  private literal(expression: Expression): Operand {
    const { NullLiteral, NumberLiteral, StringLiteral, BooleanLiteral } = this.expressions;
    const { token } = expression;
    if (expression instanceof NumberLiteral) return numberFrom(token.value);
    if (expression instanceof StringLiteral) return stringOf(expression.value);
    if (expression instanceof BooleanLiteral) return expression.value;
    if (expression instanceof NullLiteral) return NULL;
    throw badJsonPath(`'${expression}' is not a single value, so it cannot be compared`);
  }

  private call({ name, args: [argument] }: Call): Compiled<Operand> {
    const { nodes } = this;
    if (name === "length") {
      const operand = this.operand(argument);
      return (node) => lengthOf(nodes, operand(node));
    }
    if (name !== "count" && name !== "value") throw badJsonPath(`the result of ${name}() cannot be compared`);
    const list = this.nodeList(argument);
    if (name === "count") return (node) => list(node).length;
    return (node) => {
      const found = list(node);
      return found.length === 1 ? operandAt(nodes, found[0]) : undefined;
    };
  }
}

export const jsonPathSteps = (nodes: Nodes, query: string): Step[] => new Compiler(nodes).steps(parseJsonPath(query));
