import { reader } from "../../../src/formats/json/reader.ts";
import { textOf } from "../../../src/model/value.ts";
import { openDocument, plain } from "../../support/documents.ts";

export const treeOf = async (content, { using = reader, ...options } = {}) =>
  (await openDocument(using, content, options)).tree();

/** A JSONPath is encoded here; a pointer must be already. */
export const nodesAt = (tree, path) =>
  Array.from(tree.select({ path: /^\$[.[]/.test(path) ? encodeURIComponent(path) : path }).nodes);

export const valuesAt = (tree, path) => nodesAt(tree, path).map((node) => plain(tree.value(node).value));
export const textsAt = (tree, path) => nodesAt(tree, path).map((node) => textOf(tree.value(node).value));
export const pathsAt = (tree, path) => nodesAt(tree, path).map((node) => tree.path(node));

export function errorAt(tree, path) {
  try {
    nodesAt(tree, path).map((node) => tree.value(node));
  } catch (error) {
    return error;
  }
  throw new Error(`${path} gave an answer`);
}
