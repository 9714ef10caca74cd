import { LocusError } from "../../model/errors.ts";
import type { NodeId } from "../../model/tree.ts";
import { ELEMENT, type Name } from "../markup/layout.ts";
import { ANY_DEPTH, type NodeTests } from "../markup/node-tests.ts";
import { type Nodes, ROOT } from "../markup/nodes.ts";
import { findText, needleOf } from "../markup/search.ts";
import { asBoolean, asNodes, asNumber, asString, numberOf, ordered, type XValue } from "./values.ts";

export interface Scope {
  readonly nodes: Nodes;
  readonly tests: NodeTests;
}

interface Definition {
  readonly least: number;
  readonly most: number;
  /** It gives a number, so as a predicate it names a position. */
  readonly numeric?: boolean;
  /** With no argument, it takes the context node. */
  readonly ofContext?: boolean;
  run(scope: Scope, values: XValue[], node: NodeId, position: number, size: number): XValue;
}

const takes = (least: number, most: number, run: Definition["run"]): Definition => ({ least, most, run });
const numeric = (definition: Definition): Definition => ({ ...definition, numeric: true });
const ofContext = (definition: Definition): Definition => ({ ...definition, least: 0, ofContext: true });

const onStrings = (count: number, run: (...texts: string[]) => XValue) =>
  takes(count, count, ({ nodes }, values) => run(...values.map((value) => asString(nodes, value))));

const onNumber = (run: (number: number) => number) =>
  numeric(takes(1, 1, ({ nodes }, [value]) => run(asNumber(nodes, value))));

const onName = (user: string, part: Exclude<keyof Name, "kind">) =>
  ofContext(
    takes(1, 1, ({ nodes }, [value]) => {
      const set = asNodes(value, user);
      return set.length > 0 ? nodes.name(set[0])[part] : "";
    }),
  );

const words = (text: string) => text.split(/[ \t\r\n]+/).filter((word) => word !== "");

/** XPath counts characters, not the UTF-16 units of a JavaScript string. */
const characters = (text: string): string | string[] => (/[\ud800-\udbff]/.test(text) ? [...text] : text);

function substring({ nodes }: Scope, values: XValue[]): string {
  const text = characters(asString(nodes, values[0]));
  const first = Math.round(asNumber(nodes, values[1]));
  const end = values.length > 2 ? first + Math.round(asNumber(nodes, values[2])) : Infinity;
  if (!(first < end && end > 1)) return "";
  const part = text.slice(Math.max(first, 1) - 1, end - 1);
  return typeof part === "string" ? part : part.join("");
}

function translate(text: string, from: string, to: string): string {
  const [sources, targets] = [[...from], [...to]];
  let translated = "";
  for (const character of text) {
    const at = sources.indexOf(character);
    translated += at < 0 ? character : (targets[at] ?? "");
  }
  return translated;
}

function elementsById({ nodes, tests }: Scope, [value]: XValue[]): NodeId[] {
  const { html, ids } = nodes.directory;
  const texts = typeof value === "object" ? value.map((node) => nodes.text(node)) : [asString(nodes, value)];
  const mask = tests.get("*", "attribute").mask(ANY_DEPTH);
  const isId = (attribute: NodeId) => {
    const { written } = nodes.name(attribute);
    if (written === (html ? "id" : "xml:id")) return true;
    const owner = nodes.name(nodes.parent(attribute)).written;
    return ids.some(([element, name]) => element === owner && name === written);
  };
  const found = [...new Set(texts.flatMap(words))].flatMap(
    (id) => findText(nodes, mask, ROOT, needleOf(id)).find(isId) ?? [],
  );
  return ordered(found.map((attribute) => nodes.parent(attribute)));
}

function isInLanguage({ nodes }: Scope, [value]: XValue[], node: NodeId): boolean {
  const wanted = asString(nodes, value).toLowerCase();
  for (let at = node; at > ROOT; at = nodes.parent(at)) {
    if (nodes.kind(at) !== ELEMENT) continue;
    const language =
      nodes.attribute(at, "xml:lang") ?? (nodes.directory.html ? nodes.attribute(at, "lang") : undefined);
    if (language !== undefined) return `${language.toLowerCase()}-`.startsWith(`${wanted}-`);
  }
  return false;
}

function concat({ nodes }: Scope, values: XValue[]): string {
  const texts = values.map((value) => asString(nodes, value));
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  if (length > nodes.limits.valueBytes) throw nodes.tooLarge(ROOT, "joined text");
  return texts.join("");
}

const sum = ({ nodes }: Scope, [value]: XValue[]) =>
  asNodes(value, "sum()").reduce((total, node) => total + numberOf(nodes, node), 0);

/** The core function library, section 4. */
const FUNCTIONS = new Map<string, Definition>(
  Object.entries({
    last: numeric(takes(0, 0, (_scope, _values, _node, _position, size) => size)),
    position: numeric(takes(0, 0, (_scope, _values, _node, position) => position)),
    count: numeric(takes(1, 1, (_, [value]) => asNodes(value, "count()").length)),
    id: takes(1, 1, elementsById),
    "local-name": onName("local-name()", "local"),
    "namespace-uri": onName("namespace-uri()", "uri"),
    name: onName("name()", "written"),
    string: ofContext(onStrings(1, (text) => text)),
    concat: takes(2, Infinity, concat),
    "starts-with": onStrings(2, (text, start) => text.startsWith(start)),
    contains: onStrings(2, (text, part) => text.includes(part)),
    "substring-before": onStrings(2, (text, mark) => text.slice(0, Math.max(0, text.indexOf(mark)))),
    "substring-after": onStrings(2, (text, mark) =>
      text.includes(mark) ? text.slice(text.indexOf(mark) + mark.length) : "",
    ),
    substring: takes(2, 3, substring),
    "string-length": numeric(ofContext(onStrings(1, (text) => characters(text).length))),
    "normalize-space": ofContext(onStrings(1, (text) => words(text).join(" "))),
    translate: onStrings(3, translate),
    boolean: takes(1, 1, (_, [value]) => asBoolean(value)),
    not: takes(1, 1, (_, [value]) => !asBoolean(value)),
    true: takes(0, 0, () => true),
    false: takes(0, 0, () => false),
    lang: takes(1, 1, isInLanguage),
    number: ofContext(onNumber((number) => number)),
    sum: numeric(takes(1, 1, sum)),
    floor: onNumber(Math.floor),
    ceiling: onNumber(Math.ceil),
    round: onNumber(Math.round),
  }),
);

export function functionNamed(name: string, given: number): Definition {
  const definition = FUNCTIONS.get(name);
  if (!definition) {
    const known = [...FUNCTIONS.keys()].join(", ");
    throw new LocusError("bad-address", `XPath 1.0 has no function ${name}(); its functions are ${known}`);
  }
  const { least, most } = definition;
  if (given >= least && given <= most) return definition;
  const range = least === most ? least : `${least} or ${most === Infinity ? "more" : most}`;
  throw new LocusError("bad-address", `${name}() takes ${range} argument${range === 1 ? "" : "s"}, not ${given}`);
}
