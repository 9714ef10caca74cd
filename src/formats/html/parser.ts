import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, html, parse } from "parse5";
import type { ByteSink } from "../../model/bytes.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import { IndexWriter } from "../markup/index-writer.ts";
import { ATTRIBUTE, COMMENT, ELEMENT } from "../markup/layout.ts";

const tooDeep = (limits: Limits, element: Dom.Element) =>
  limitExceeded(limits, "nesting", `the depth of <${element.tagName}>`);

/** Stops at the limit while parsing, since each tag costs the parser a walk over the open elements. */
function parseWithin(text: string, limits: Limits): Dom.Document {
  let depth = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(element) {
      if (++depth > limits.nesting) throw tooDeep(limits, element);
    },
    onItemPop() {
      depth--;
    },
  };
  return parse(text, { treeAdapter });
}

function writeChildren(writer: IndexWriter, parent: Dom.ParentNode, limits: Limits, depth: number): void {
  for (const node of parent.childNodes) {
    if (defaultTreeAdapter.isTextNode(node)) {
      writer.appendText(node.value);
    } else if (defaultTreeAdapter.isCommentNode(node)) {
      writer.remark(writer.name(COMMENT), node.data);
    } else if (defaultTreeAdapter.isElementNode(node)) {
      if (depth > limits.nesting) throw tooDeep(limits, node);
      writer.endText();
      writer.open(writer.name(ELEMENT, node.tagName, node.tagName, node.namespaceURI));
      for (const { prefix, name, namespace, value } of node.attrs) {
        writer.attribute(writer.name(ATTRIBUTE, prefix ? `${prefix}:${name}` : name, name, namespace), value);
      }
      writeChildren(writer, node, limits, depth + 1);
      writer.close();
    }
  }
  writer.endText();
}

/** Indexes the tree that a browser builds from the text. Returns where the directory starts. */
export function indexHtml(text: string, limits: Limits, out: ByteSink): number {
  const document = parseWithin(text, limits);
  const writer = new IndexWriter(out);
  writeChildren(writer, document, limits, 1);
  return writer.finish({ html: true, quirks: document.mode === html.DOCUMENT_MODE.QUIRKS, prefixes: [], ids: [] });
}
