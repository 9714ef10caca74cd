import { createRequire } from "node:module";
import { LocusError, messageOf } from "../../model/errors.ts";

/** In the order of the `xpath` package's numbers. */
const AXES = [
  "ancestor",
  "ancestor-or-self",
  "attribute",
  "child",
  "descendant",
  "descendant-or-self",
  "following",
  "following-sibling",
  "namespace",
  "parent",
  "preceding",
  "preceding-sibling",
  "self",
] as const;

export type Axis = (typeof AXES)[number];

const OPERATORS = {
  OrOperation: "or",
  AndOperation: "and",
  EqualsOperation: "=",
  NotEqualOperation: "!=",
  LessThanOperation: "<",
  GreaterThanOperation: ">",
  LessThanOrEqualOperation: "<=",
  GreaterThanOrEqualOperation: ">=",
  PlusOperation: "+",
  MinusOperation: "-",
  MultiplyOperation: "*",
  DivOperation: "div",
  ModOperation: "mod",
  BarOperation: "|",
} as const;

export type Operator = (typeof OPERATORS)[keyof typeof OPERATORS];

export interface Step {
  readonly axis: Axis;
  readonly test: string;
  readonly predicates: readonly Expression[];
  /** Set by a rewrite that goes on to the parents, for which one child of each is enough. */
  readonly forParents?: boolean;
}

export interface Path {
  readonly is: "path";
  readonly from: "root" | "context" | Expression;
  readonly steps: readonly Step[];
}

export type Expression =
  | Path
  | { readonly is: "constant"; readonly value: string | number }
  | { readonly is: "operation"; readonly operator: Operator; readonly left: Expression; readonly right: Expression }
  | { readonly is: "call"; readonly name: string; readonly parameters: readonly Expression[] }
  | { readonly is: "filter"; readonly nodes: Expression; readonly predicates: readonly Expression[] };

/** A node of the package's syntax tree. Its class tells which members it has. */
interface Parsed {
  readonly lhs: Parsed;
  readonly rhs: Parsed;
  readonly str: string;
  readonly num: number;
  readonly functionName: string;
  readonly arguments: Parsed[];
  readonly filter?: Parsed;
  readonly filterPredicates?: Parsed[];
  readonly locationPath?: { readonly absolute: boolean; readonly steps: ParsedStep[] };
}

interface ParsedStep {
  readonly axis: number;
  readonly nodeTest: { readonly type: number; readonly name?: string; toString(): string };
  readonly predicates: Parsed[];
}

// The package's own types leave out its parser, and would bring in those of the DOM.
const library: {
  XPathParser: new () => { parse(source: string): { expression: Parsed } };
  NodeTest: { PI: number };
} = createRequire(import.meta.url)("xpath");

const parser = new library.XPathParser();

const MOST_NESTING = 200;

/**
 * The package's tokenizer departs from section 3.7: it knows only the letters of Unicode 2, allows no space before
 * `(` or around `::`, and takes `*` or `div` after a comma for an operator. These spellings get past it.
 */
function respell(source: string): string {
  return source.replace(/("[^"]*"|'[^']*')|[^"']+/g, (run, literal) => {
    if (literal) return run;
    return run
      .replace(/[^\p{ASCII}\xa0]/gu, (letter) => `À${letter.codePointAt(0)}À`)
      .replace(/[ \t\r\n]+/g, " ")
      .replace(/ (?=[()]|::)/g, "")
      .replace(/, ?(?=\*|(?:and|or|div|mod)(?![\w.À-]))/g, ",child::");
  });
}

const restore = (name: string) => name.replace(/À(\d+)À/g, (_, code) => String.fromCodePoint(Number(code)));

function stepOf({ axis, nodeTest, predicates }: ParsedStep, depth: number): Step {
  if (!AXES[axis]) throw new Error(`it has an unknown axis; the axes are ${AXES.join(", ")}`);
  const hasTarget = nodeTest.type === library.NodeTest.PI && nodeTest.name !== undefined;
  const test = hasTarget ? `processing-instruction(${nodeTest.name || " "})` : restore(nodeTest.toString());
  return { axis: AXES[axis], test, predicates: predicates.map((predicate) => convert(predicate, depth)) };
}

function pathOf({ filter, filterPredicates = [], locationPath }: Parsed, depth: number): Expression {
  const steps = locationPath?.steps.map((step) => stepOf(step, depth)) ?? [];
  if (!filter) return { is: "path", from: locationPath?.absolute ? "root" : "context", steps };
  const nodes = convert(filter, depth);
  const predicates = filterPredicates.map((predicate) => convert(predicate, depth));
  const from: Expression = predicates.length > 0 ? { is: "filter", nodes, predicates } : nodes;
  return locationPath ? { is: "path", from, steps } : from;
}

function convert(parsed: Parsed, depth: number): Expression {
  if (depth > MOST_NESTING * 2) throw new Error(`it has more than ${MOST_NESTING} levels of operators and brackets`);
  const inner = (part: Parsed) => convert(part, depth + 1);
  const { name } = parsed.constructor;
  switch (name) {
    case "PathExpr":
      return pathOf(parsed, depth + 1);
    case "XString":
      return { is: "constant", value: parsed.str };
    case "XNumber":
      return { is: "constant", value: parsed.num };
    case "FunctionCall":
      return { is: "call", name: restore(parsed.functionName), parameters: parsed.arguments.map(inner) };
    case "UnaryMinusOperation":
      return { is: "operation", operator: "*", left: { is: "constant", value: -1 }, right: inner(parsed.rhs) };
    case "VariableReference":
      throw new Error("it uses a variable, and none is bound; write the value in its place");
    default:
      return {
        is: "operation",
        operator: OPERATORS[name as keyof typeof OPERATORS],
        left: inner(parsed.lhs),
        right: inner(parsed.rhs),
      };
  }
}

/** The parser says only that it failed, so this names the commonest slips. */
function likelyFault(source: string): string {
  const bare = source.replace(/"[^"]*"|'[^']*'/g, "");
  const count = (mark: string) => bare.split(mark).length;
  if (bare.trim() === "") return "it is empty";
  if (count("[") !== count("]")) return "its square brackets do not pair up";
  if (count("(") !== count(")")) return "its parentheses do not pair up";
  if (bare.includes("==")) return "equality is written =";
  if (/(^|\/)\d/.test(bare)) return "a position is written in brackets, as in a[2]";
  return "a step or an operator is missing or out of place";
}

/** `hint` ends the message of a syntax error. */
export function parseXPath(source: string, hint = ""): Expression {
  try {
    if (source.includes("\0")) throw new Error("it holds a null character");
    return convert(parser.parse(respell(source)).expression, 0);
  } catch (error) {
    const fault = messageOf(error).startsWith("XPath ") ? likelyFault(source) : messageOf(error);
    throw new LocusError("bad-address", `'${source}' is not XPath 1.0: ${fault}${hint}`);
  }
}

export function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.is) {
    case "operation":
      return [expression.left, expression.right];
    case "call":
      return expression.parameters;
    case "filter":
      return [expression.nodes];
    case "path":
      return typeof expression.from === "object" ? [expression.from] : [];
    default:
      return [];
  }
}
