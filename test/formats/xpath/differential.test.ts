import { DOMParser } from "@xmldom/xmldom";
import fc from "fast-check";
import { XmlDocument } from "libxml2-wasm";
import { expect, it } from "vitest";
import xpath from "xpath";
import { brokenPaths, EVERY_NODE, xmlTree } from "../markup/trees.ts";
import { AXES, DECLARATIONS, DOCTYPE, documents, elements, expressions, PREFIXES } from "./generators.ts";

const SEED = Number(process.env.SEED ?? 1);

/** Answers that can be compared between engines: a scalar as text, and nodes as their places in the document. */
function engine(evaluate, identify = (node) => node) {
  const places = new Map(evaluate(EVERY_NODE).map((node, place) => [identify(node), place]));
  return (expression) => {
    const result = evaluate(expression);
    return Array.isArray(result) ? result.map((node) => places.get(identify(node))).join() : `=${result}`;
  };
}

const locus = (tree) =>
  engine((xpath) => {
    try {
      const { nodes, scalar } = tree.select({ path: "", xpath });
      return scalar ? scalar.value : Array.from(nodes);
    } catch (error) {
      if (error.status === 404) return [];
      throw error;
    }
  });

function xmldom(text) {
  const document = new DOMParser().parseFromString(text, "text/xml");
  return engine((expression) => {
    try {
      return xpath.useNamespaces(PREFIXES)(expression, document);
    } catch (error) {
      // It cannot parse some valid expressions, such as a * after a comma.
      return error.message;
    }
  });
}

/** Its `eval` starts from the root element, which makes no difference to expressions that start with a slash. */
const libxml2 = (document) =>
  engine(
    (expression) => document.eval(expression, PREFIXES),
    (node) => node._nodePtr,
  );

it("answers as xmldom with xpath does, or as libxml2 does where those depart from the spec", async () => {
  const tally = { all: 0, found: 0, xmldom: 0 };
  const queries = fc.sample(expressions(AXES, true), { seed: SEED, numRuns: 3000 });
  for (const { plain, spelled } of fc.sample(documents, { seed: SEED, numRuns: 60 })) {
    const tree = await xmlTree(DOCTYPE + spelled);
    const document = XmlDocument.fromString(plain);
    const [ours, first, second] = [locus(tree), xmldom(plain), libxml2(document)];
    for (const query of queries.splice(0, 50)) {
      const answer = ours(query);
      tally.all++;
      if (answer !== "") tally.found++;
      if (answer === first(query)) tally.xmldom++;
      else expect(answer, `${query} on ${spelled}`).toBe(second(query));
    }
    document.dispose();
    expect(brokenPaths(tree, EVERY_NODE)).toEqual([]);
  }
  expect(tally.found / tally.all).toBeGreaterThan(0.4);
  expect(tally.xmldom / tally.all).toBeGreaterThan(0.75);
});

it("answers as libxml2 does on a document of several blocks", async () => {
  const parts = fc.sample(elements, { seed: SEED, numRuns: 40 });
  const write = (way) => `<a${DECLARATIONS}>${`<b>${parts.map((part) => part[way]).join("")}</b>`.repeat(30)}</a>`;
  const tree = await xmlTree(DOCTYPE + write("spelled"));
  const document = XmlDocument.fromString(write("plain"));
  const [ours, theirs] = [locus(tree), libxml2(document)];
  const far = ["following", "preceding", "following-sibling", "preceding-sibling"].flatMap((axis) =>
    ["*[1]", "node()[last()]", "a[3000]", "text()[position() < 9]", "b[12]"].map((step) => `/a/b[15]/${axis}::${step}`),
  );
  const near = fc.sample(expressions(["child", "self"], false), { seed: SEED, numRuns: 60 });
  for (const query of [...far, ...near]) expect(ours(query) === theirs(query), query).toBe(true);
  document.dispose();
  expect(brokenPaths(tree, "(//node() | //@*)[position() mod 101 = 0]")).toEqual([]);
});
