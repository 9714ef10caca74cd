import type { NodeId } from "../../model/tree.ts";
import { ELEMENT, TEXT } from "../markup/layout.ts";
import type { Nodes } from "../markup/nodes.ts";

export const UNSEEN = new Set("script style noscript noembed noframes iframe template title desc".split(" "));
export const BLOCKS = new Set(
  (
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tr ul"
  ).split(" "),
);

/** Stands for the white space of a `pre` while other space is collapsed. The parser lets no null into text. */
const KEPT_SPACE = "\0";

function gather(nodes: Nodes, node: NodeId, inPre: boolean): string {
  const { kind, written } = nodes.name(node);
  if (kind === TEXT) {
    const text = nodes.text(node);
    return inPre ? text.replaceAll(" ", KEPT_SPACE) : text.replace(/[\t\n\f\r]/g, " ");
  }
  if (kind !== ELEMENT || UNSEEN.has(written)) return "";
  let text = "";
  for (let at = nodes.firstChild(node), end = nodes.end(node); at < end; at = nodes.end(at)) {
    text += gather(nodes, at, inPre || written === "pre");
    if (text.length > nodes.limits.valueBytes) throw nodes.tooLarge(node, "text");
  }
  if (BLOCKS.has(written)) return `\n${text}\n`;
  return written === "td" || written === "th" ? ` ${text} ` : text;
}

/** An element's text as a browser lays it out: space collapsed, a line for each block or `br`, and no scripts. */
export function visibleText(nodes: Nodes, element: NodeId): string {
  return gather(nodes, element, false)
    .split("\n")
    .map((line) => line.trim().replace(/ {2,}/g, " "))
    .filter((line) => line !== "")
    .join("\n")
    .replaceAll(KEPT_SPACE, " ");
}
