// These functions run in the page, so each must stand alone. The types are the few parts of the DOM that they touch.
import type { RenderedNode } from "../../formats/warc/rendering.ts";

type Edges = { left: number; top: number; right: number; bottom: number };
type Sheet = { cssRules: ArrayLike<{ cssText: string }>; disabled: boolean };

export interface DomNode {
  nodeType: number;
  localName: string;
  namespaceURI: string;
  nodeValue: string;
  textContent: string;
  innerText: string;
  firstChild: DomNode | null;
  nextSibling: DomNode | null;
  attributes: ArrayLike<{ name: string; value: string }>;
  shadowRoot?: DomNode | null;
  adoptedStyleSheets?: Sheet[];
  sheet?: Sheet | null;
  currentSrc?: string;
  naturalWidth: number;
  width: number;
  height: number;
  type: string;
  value: string;
  checked: boolean;
  selected: boolean;
  clientLeft: number;
  clientTop: number;
  scrollWidth: number;
  scrollHeight: number;
  hasAttribute(name: string): boolean;
  checkVisibility(options: object): boolean;
  getBoundingClientRect(): Edges;
}

declare const document: DomNode & {
  documentElement: DomNode;
  body: DomNode | null;
  doctype: object | null;
  baseURI: string;
  querySelectorAll(selector: string): ArrayLike<DomNode>;
  fonts: { ready: Promise<unknown> };
  createRange(): { selectNodeContents(node: DomNode): void; getBoundingClientRect(): Edges };
  getAnimations(): { finish(): void; cancel(): void }[];
};
declare const window: {
  scrollX: number;
  scrollY: number;
  innerWidth: number;
  innerHeight: number;
  scrollTo(options: object): void;
  requestAnimationFrame(next: () => void): number;
  setTimeout(next: () => void, ms?: number): number;
  clearTimeout(id: number): void;
  getComputedStyle(element: DomNode): Record<string, string>;
  XMLSerializer: new () => { serializeToString(node: object): string };
  CSSStyleSheet: new () => Sheet & { replaceSync(text: string): void };
};

/** Scrolls there, lets the page react, and gives the page's size. */
export async function scrollTo(top: number): Promise<{ width: number; height: number }> {
  window.scrollTo({ top, left: 0, behavior: "instant" });
  await new Promise<void>((done) => {
    window.requestAnimationFrame(() => window.requestAnimationFrame(() => window.setTimeout(done, 20)));
    window.setTimeout(done, 500);
  });
  await Promise.race([document.fonts.ready, new Promise<void>((done) => window.setTimeout(done, 3000))]);
  const { documentElement, body } = document;
  return {
    width: Math.max(documentElement.scrollWidth, body?.scrollWidth ?? 0),
    height: Math.max(documentElement.scrollHeight, body?.scrollHeight ?? 0),
  };
}

export function showsAnything(): boolean {
  const { body } = document;
  if (!body?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text and scripts must not count
  return body.innerText.trim() !== "" || document.querySelectorAll("img, svg, canvas, video, iframe, frame").length > 0;
}

/** What a page lays out only when it is in view would be blank in a screenshot of the whole. */
export function layOutAll(): void {
  const all = document.querySelectorAll("*");
  const lazy = Array.prototype.filter.call(all, (one) => window.getComputedStyle(one).contentVisibility === "auto");
  for (const { style } of lazy) style.cssText += ";content-visibility:visible!important;contain:content";
}

/** Stops timers and animations, so that the DOM and the screenshot show one moment. */
export function freeze(): void {
  for (let id = window.setTimeout(() => {}), left = 100_000; id > 0 && left > 0; id--, left--) window.clearTimeout(id);
  window.requestAnimationFrame = () => 0;
  for (const animation of document.getAnimations()) {
    try {
      animation.finish();
    } catch {
      animation.cancel();
    }
  }
}

/** Where a document lies on the page, and the part of the page in which it can be seen. */
export interface Placing {
  readonly x: number;
  readonly y: number;
  readonly clip: Edges;
}

export interface DomReading {
  readonly nodes: RenderedNode[];
  /** For each of the frames given, the position of its element and the placing of its document. */
  readonly frames: ({ at: number; placing: Placing } | undefined)[];
}

/** One document's nodes. It stops once there are more than `most`. */
export function readDom({ placing, owners, most }: { placing: Placing; owners: unknown[]; most: number }): DomReading {
  const nodes: RenderedNode[] = [];
  const frames: DomReading["frames"] = [];
  const range = document.createRange();
  const nowhere = { left: 0, top: 0, right: 0, bottom: 0 };
  const cut = (a: Edges, b: Edges) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const placed = ({ left, top, right, bottom }: Edges) => ({
    left: left + placing.x,
    top: top + placing.y,
    right: right + placing.x,
    bottom: bottom + placing.y,
  });
  function boxIn(edges: Edges, clip: Edges): RenderedNode["box"] {
    const { left, top, right, bottom } = cut(edges, clip);
    const [x, y] = [Math.round(left), Math.round(top)];
    const [width, height] = [Math.round(right) - x, Math.round(bottom) - y];
    // Text for screen readers is hidden in a box of one pixel.
    return width > 0 && height > 0 && width + height > 2 ? [x, y, width, height] : undefined;
  }
  const rulesOf = (sheet: Sheet) => Array.prototype.map.call(sheet.cssRules, (rule) => rule.cssText).join("\n");
  const adopted = (root: DomNode) => root.adoptedStyleSheets?.map(rulesOf).join("\n") || undefined;

  function lookOf(style: Record<string, string>): RenderedNode["look"] {
    const isClear = (colour: string) => /^rgba\(.*, 0\)$/.test(colour);
    const has = (side: string) => style[`border${side}Width`] !== "0px" && !isClear(style[`border${side}Color`]);
    const sides = ["Top", "Right", "Bottom", "Left"].filter((side) => style.boxShadow !== "none" || has(side));
    const colour = isClear(style.backgroundColor) ? undefined : style.backgroundColor;
    return {
      display: style.display,
      fontSize: Number.parseFloat(style.fontSize) || 0,
      bold: Number(style.fontWeight) >= 600 || undefined,
      background: style.backgroundImage === "none" ? colour : `picture ${nodes.length}`,
      edges: sides.map((side) => side[0].toLowerCase()).join("") || undefined,
      keepsSpace: /^(pre|break-spaces)/.test(style.whiteSpace) || undefined,
    };
  }

  function stateOf(element: DomNode): RenderedNode["state"] {
    const { localName: name, type, currentSrc } = element;
    if (name === "img" && currentSrc) {
      // A picture for a denser screen is shown smaller than its file.
      const isSized =
        !element.hasAttribute("srcset") || element.hasAttribute("width") || element.hasAttribute("height");
      return isSized ? { src: currentSrc } : { src: currentSrc, width: String(element.naturalWidth) };
    }
    if (name === "option") return { selected: element.selected ? "" : null };
    if (name === "link") return element.sheet && !element.sheet.disabled ? { rel: "stylesheet" } : { rel: "none" };
    if (name !== "input" || type === "hidden" || type === "password" || type === "file") return undefined;
    if (type === "checkbox" || type === "radio") return { checked: element.checked ? "" : null };
    return element.value ? { value: element.value } : undefined;
  }

  function madeRules({ localName, sheet, textContent }: DomNode): string | undefined {
    if (localName !== "style" || !sheet) return undefined;
    if (sheet.disabled) return "";
    const written = new window.CSSStyleSheet();
    if (!textContent.includes("@import")) written.replaceSync(textContent);
    return textContent.includes("@import") || rulesOf(written) === rulesOf(sheet) ? undefined : rulesOf(sheet);
  }

  /** `clip` holds what is in the flow, and `placedClip` what is positioned absolutely. */
  function visit(node: DomNode, parent: number, seen: boolean, clip: Edges, placedClip: Edges): void {
    if (nodes.length > most) return;
    if (node.nodeType === 8) nodes.push({ parent, name: "#comment", text: node.nodeValue });
    if (node.nodeType === 3 || node.nodeType === 4) {
      const isShown = seen && node.nodeValue.trim() !== "";
      if (isShown) range.selectNodeContents(node);
      const box = isShown ? boxIn(placed(range.getBoundingClientRect()), clip) : undefined;
      nodes.push({ parent, name: "#text", text: node.nodeValue, box });
    }
    if (node.nodeType !== 1) return;
    const style = window.getComputedStyle(node);
    const { position, display, overflowX, overflowY } = style;
    const isSeen =
      display === "contents" ? seen : node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    let own = position === "fixed" ? placing.clip : position === "absolute" ? placedClip : clip;
    if (/^rect\((0|1)px, (0|1)px, (0|1)px/.test(style.clip) && position === "absolute") own = nowhere;
    const edges = placed(node.getBoundingClientRect());
    const at = nodes.length;
    nodes.push({
      parent,
      name: node.localName,
      namespace: node.namespaceURI === "http://www.w3.org/1999/xhtml" ? undefined : (node.namespaceURI ?? ""),
      attributes: Array.prototype.map.call(node.attributes, ({ name, value }) => [name, value]) as [string, string][],
      box: isSeen ? boxIn(edges, own) : undefined,
      look: isSeen ? lookOf(style) : undefined,
      state: stateOf(node),
      rules: node === document.body ? adopted(document) : madeRules(node),
    });
    const frame = owners.indexOf(node);
    if (frame >= 0) {
      const x = edges.left + node.clientLeft + Number.parseFloat(style.paddingLeft);
      const y = edges.top + node.clientTop + Number.parseFloat(style.paddingTop);
      frames[frame] = { at, placing: { x: x || 0, y: y || 0, clip: isSeen ? cut(edges, own) : nowhere } };
      return;
    }
    // The overflow of the root and of the body is the window's.
    const clips = parent >= 0 && node !== document.body && display !== "inline" && display !== "contents";
    const inner = cut(own, {
      ...own,
      ...(clips && overflowX !== "visible" && { left: edges.left, right: edges.right }),
      ...(clips && overflowY !== "visible" && { top: edges.top, bottom: edges.bottom }),
    });
    const innerPlaced = position === "static" ? placedClip : inner;
    const showsText = isSeen && (node.localName !== "details" || node.hasAttribute("open"));
    for (let child = node.firstChild; child; child = child.nextSibling) visit(child, at, showsText, inner, innerPlaced);
    if (!node.shadowRoot) return;
    const attributes: [string, string][] = [["shadowrootmode", "open"]];
    const root =
      nodes.push({ parent: at, name: "template", attributes, shadow: true, rules: adopted(node.shadowRoot) }) - 1;
    for (let child = node.shadowRoot.firstChild; child; child = child.nextSibling)
      visit(child, root, isSeen, inner, innerPlaced);
  }

  visit(document.documentElement, -1, true, placing.clip, placing.clip);
  const doctype = document.doctype ? new window.XMLSerializer().serializeToString(document.doctype) : "";
  nodes[0].document = { base: document.baseURI, doctype };
  return { nodes, frames };
}
