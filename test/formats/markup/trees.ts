import { readFileSync } from "node:fs";
import { reader as html } from "../../../src/formats/html/reader.ts";
import { reader as xml } from "../../../src/formats/xml/reader.ts";
import { openDocument } from "../../support/documents.ts";

export const sample = (name) => readFileSync(new URL(`../../../data/${name}`, import.meta.url));

export const openXml = (content, options) => openDocument(xml, content, options);
export const openHtml = (content, options) => openDocument(html, content, options);
export const xmlTree = async (content, options) => (await openXml(content, options)).tree();
export const htmlTree = async (content, options) => (await openHtml(content, options)).tree();

/** A query is an XPath expression, or the members of a request. */
const run = (tree, query) => tree.select({ path: "", ...(typeof query === "string" ? { xpath: query } : query) });

export const nodesAt = (tree, query) => Array.from(run(tree, query).nodes);
export const textsAt = (tree, query) => nodesAt(tree, query).map((node) => tree.value(node).value);
export const markupAt = (tree, query) => nodesAt(tree, query).map((node) => tree.value(node).extra.xml);
export const pathsAt = (tree, query) => nodesAt(tree, query).map((node) => decodeURIComponent(tree.path(node)));
export const scalarAt = (tree, query) => run(tree, query).scalar.value;

export function errorAt(tree, query) {
  try {
    textsAt(tree, query);
  } catch (error) {
    return error;
  }
  throw new Error(`${JSON.stringify(query)} gave an answer`);
}

export const EVERY_NODE = "/ | //node() | //@*";

/** The canonical paths that do not lead back to their own node alone, once a URL parser has seen them. */
export function brokenPaths(tree, query = `${EVERY_NODE} | //namespace::*`) {
  return nodesAt(tree, query).flatMap((node) => {
    const path = new URL(`http://localhost/id/${tree.path(node)}`).pathname.slice("/id/".length);
    const found = nodesAt(tree, { path });
    return found.length === 1 && found[0] === node && /^[\w%/@:.~-]+$/.test(path) ? [] : [path];
  });
}
