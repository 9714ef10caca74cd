import type { Field } from "../../model/extraction.ts";
import type { NodeId } from "../../model/tree.ts";
import { ELEMENT } from "../markup/layout.ts";
import { ROOT } from "../markup/nodes.ts";
import type { Page } from "./page.ts";
import { priceIn } from "./prices.ts";

const OPEN_GRAPH = /^(?:og|product|article|book|profile|music|video):/;
const MOST_DEPTH = 32;

/** The attribute that holds a microdata property's value (HTML, section 5.2.4). */
const VALUE_ATTRIBUTES: Readonly<Record<string, string>> = {
  ...{ a: "href", area: "href", link: "href", object: "data", data: "value", meter: "value", time: "datetime" },
  ...{ audio: "src", embed: "src", iframe: "src", img: "src", source: "src", track: "src", video: "src" },
};

interface Statement {
  readonly name: string;
  readonly value: string;
  readonly node: NodeId;
  readonly source: "json-ld" | "microdata" | "opengraph";
  /** The type of the outermost thing that it describes. */
  readonly item?: string;
}

const typeName = (type: unknown) => (type ? String([type].flat()[0]).split(/[/#]/).at(-1) : undefined);

function* leavesOf(data: unknown, name: string, depth = 0): Generator<[name: string, value: string]> {
  if (data === null || data === "" || depth > MOST_DEPTH) return;
  if (typeof data !== "object") return yield [name, String(data)];
  for (const [key, inner] of Object.entries(data)) {
    const own = Array.isArray(data) || key === "@value" ? name : name ? `${name}.${key}` : key;
    if (key !== "@context") yield* leavesOf(inner, own, depth + 1);
  }
}

/** Sites wrap their JSON in comment marks, and leave line breaks in strings and commas before brackets. */
function parseLoosely(text: string): unknown {
  const bare = text
    .slice(Math.max(0, text.search(/(?<!<!|CDATA)[[{]/)))
    .replace(/(?:\/\/|\/\*)?\s?(?:\]\]>|-->).{0,8}$/s, "");
  const mended = bare.replace(/\p{Cc}/gu, " ").replace(/("(?:[^"\\]|\\.)*")|,(?= *[\]}])|; *$/g, "$1");
  for (const attempt of [text, mended]) {
    try {
      return JSON.parse(attempt);
    } catch {
      // Search engines pass over a block that is not JSON, and so do we.
    }
  }
  return [];
}

function* jsonLd(page: Page): Generator<Statement> {
  for (const node of page.elements("script")) {
    if (!/ld\+json/i.test(page.nodes.attribute(node, "type") ?? "")) continue;
    for (const top of [parseLoosely(page.nodes.text(node))].flat()) {
      for (const thing of [Object(top)["@graph"] ?? top].flat()) {
        const item = typeName(Object(thing)["@type"]);
        for (const [name, value] of leavesOf(thing, "")) if (name) yield { name, value, node, source: "json-ld", item };
      }
    }
  }
}

function* microdata(page: Page, parent: NodeId, scope?: { prefix: string; item?: string }): Generator<Statement> {
  const { nodes } = page;
  for (const element of nodes.contents(parent)) {
    if (nodes.kind(element) !== ELEMENT) continue;
    const own = nodes.attribute(element, "itemprop")?.match(/\S+/g) ?? [];
    const names = scope ? own.map((name) => scope.prefix + name) : [];
    if (nodes.attribute(element, "itemscope") !== undefined) {
      const type = typeName(nodes.attribute(element, "itemtype"));
      const inner = names.length > 0 ? { prefix: `${names[0]}.`, item: scope?.item } : { prefix: "", item: type };
      if (type)
        yield { name: `${inner.prefix}@type`, value: type, node: element, source: "microdata", item: inner.item };
      yield* microdata(page, element, inner);
      continue;
    }
    for (const name of names) {
      const attribute = VALUE_ATTRIBUTES[nodes.name(element).written];
      const node = page.attributeNode(element, "content") ?? page.attributeNode(element, attribute) ?? element;
      yield { name, value: page.textOf(node), node, source: "microdata", item: scope?.item };
    }
    yield* microdata(page, element, scope);
  }
}

function* openGraph(page: Page): Generator<Statement> {
  for (const meta of page.elements("meta")) {
    const name = page.nodes.attribute(meta, "property") ?? page.nodes.attribute(meta, "name") ?? "";
    const node = page.attributeNode(meta, "content");
    if (OPEN_GRAPH.test(name) && node !== undefined)
      yield { name, value: page.textOf(node), node, source: "opengraph" };
  }
}

/** What a page says of itself in JSON-LD, microdata and OpenGraph. */
export function metadataOf(page: Page): Field[] {
  const all = [...jsonLd(page), ...microdata(page, ROOT), ...openGraph(page)].filter(({ value }) => value !== "");
  /** Offers may be in several currencies, so a price takes the one that is stated with it. */
  function currencyAt(at: number): string | undefined {
    const stem = all[at].name.replace(/(?:low|high)?price$|amount$/i, "");
    const isCurrency = ({ name }: Statement) => name === `${stem}priceCurrency` || name === `${stem}currency`;
    const currencies = all.filter(isCurrency);
    const turn = all.slice(0, at).filter(({ name }) => name === all[at].name).length;
    return (currencies[turn] ?? currencies[0])?.value;
  }
  return all.map(({ name, value, node, source, item }, at) => {
    const isPrice = /price$|price:amount$/i.test(name);
    const price = isPrice ? priceIn(name, value, currencyAt(at)) : undefined;
    // In metadata a point is always the decimal mark.
    if (price && /^\d+\.\d+$/.test(value)) price.amount = Number(value);
    return { name, value, target: page.pathOf(node), extra: { source, ...(item && { item }), ...price } };
  });
}
