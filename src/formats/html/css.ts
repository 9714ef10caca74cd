import { compile, type Options } from "css-select";
import { LocusError, messageOf } from "../../model/errors.ts";
import type { NodeId } from "../../model/tree.ts";
import { ATTRIBUTE, COMMENT, ELEMENT } from "../markup/layout.ts";
import { type Nodes, ROOT } from "../markup/nodes.ts";

/** css-select keeps nodes in weak maps and compares them by identity, so each needs one object. */
interface Handle {
  readonly node: NodeId;
  children?: Handle[];
  previousElement?: Handle;
}

type Adapter = NonNullable<Options<Handle, Handle>["adapter"]>;

function adapterFor(nodes: Nodes, handleOf: (node: NodeId) => Handle): Adapter {
  const isTag = (handle: Handle): handle is Handle => nodes.kind(handle.node) === ELEMENT;
  const getParent = ({ node }: Handle) => (node === ROOT ? null : handleOf(nodes.parent(node)));
  function getChildren(parent: Handle): Handle[] {
    if (parent.children) return parent.children;
    parent.children = [...nodes.contents(parent.node)].filter((node) => nodes.kind(node) < ATTRIBUTE).map(handleOf);
    let previous: Handle | undefined;
    for (const child of parent.children) {
      child.previousElement = previous;
      if (nodes.kind(child.node) === ELEMENT) previous = child;
    }
    return parent.children;
  }
  function getSiblings(handle: Handle): Handle[] {
    const parent = getParent(handle);
    return parent ? getChildren(parent) : [handle];
  }
  // Selectors arrive in lower case, and SVG has names such as viewBox.
  function getAttributeValue({ node }: Handle, name: string): string | undefined {
    for (let at = node + 2, end = nodes.firstChild(node); at < end; at += 2) {
      if (nodes.name(at).written.toLowerCase() === name) return nodes.text(at);
    }
    return undefined;
  }
  return {
    isTag,
    getParent,
    getChildren,
    getSiblings,
    getAttributeValue,
    hasAttrib: (handle, name) => getAttributeValue(handle, name) !== undefined,
    getName: ({ node }) => nodes.name(node).written.toLowerCase(),
    getText: ({ node }) => (nodes.kind(node) === COMMENT ? "" : nodes.text(node)),
    prevElementSibling: (handle) => getSiblings(handle) && (handle.previousElement ?? null),
    removeSubsets: (handles) =>
      [...new Set(handles)].filter(
        ({ node }) => !handles.some((outer) => outer.node < node && node < nodes.end(outer.node)),
      ),
  };
}

/** The elements that match a selector, in document order. */
export function selectCss(nodes: Nodes, selector: string): NodeId[] {
  const handles = new Map<NodeId, Handle>();
  function handleOf(node: NodeId): Handle {
    const handle = handles.get(node) ?? { node };
    handles.set(node, handle);
    return handle;
  }
  let matches: (handle: Handle) => boolean;
  try {
    if (selector.trim() === "") throw new Error("it is empty");
    const adapter = adapterFor(nodes, handleOf);
    matches = compile<Handle, Handle>(selector, {
      adapter,
      quirksMode: nodes.directory.quirks,
      relativeSelector: false,
    });
  } catch (error) {
    throw new LocusError("bad-address", `'${selector}' is not a CSS selector that can be used: ${messageOf(error)}`);
  }
  const found: NodeId[] = [];
  for (let node = ROOT, end = nodes.end(ROOT); node < end; node += 2) {
    if (nodes.kind(node) === ELEMENT && matches(handleOf(node))) found.push(node);
  }
  return found;
}
