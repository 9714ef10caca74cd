import type { NodeId } from "../../model/tree.ts";
import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, INSTRUCTION, NAMESPACE, type Name } from "./layout.ts";
import type { Nodes } from "./nodes.ts";

export const XHTML_NAMESPACE = "http://www.w3.org/1999/xhtml";

/** HTML, section 13.3, "Serializing HTML fragments". */
const VOID = new Set(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr".split(" "),
);
const RAW_TEXT = new Set("style script xmp iframe noembed noframes noscript plaintext".split(" "));

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const reference = (mark: string) => ESCAPES[mark] ?? `&#${mark.charCodeAt(0)};`;
const escapeText = (text: string) => (/[&<>\r]/.test(text) ? text.replace(/[&<>\r]/g, reference) : text);
const quote = (text: string) => `"${text.replace(/[&<>"\t\n\r]/g, reference)}"`;
const declaration = (prefix: string, uri: string) => ` xmlns${prefix && ":"}${prefix}=${quote(uri)}`;

/** Writes one element, or the document, as markup that stands alone. */
class Serializer {
  /** The prefixes declared between the top element and the current one. */
  private readonly declared: string[] = [];
  /** The namespaces that were declared outside and are used inside. */
  private inherited: Map<string, string> | undefined;
  private length = 0;

  constructor(
    private readonly nodes: Nodes,
    private readonly top: NodeId,
  ) {}

  write(node: NodeId, raw = false): string {
    const name = this.nodes.name(node);
    if (name.kind === ELEMENT) return this.element(node, name);
    if (name.kind === DOCUMENT) return this.children(node + 2, this.nodes.end(node), false);
    const text = this.nodes.text(node);
    if (name.kind === COMMENT) return this.counted(`<!--${text}-->`);
    if (name.kind === INSTRUCTION) return this.counted(`<?${name.written}${text && " "}${text}?>`);
    return this.counted(raw ? text : escapeText(text));
  }

  private counted(markup: string, more = 0): string {
    this.length += markup.length + more;
    if (this.length > this.nodes.limits.valueBytes) throw this.nodes.tooLarge(this.top, "markup");
    return markup;
  }

  private children(first: NodeId, end: NodeId, raw: boolean): string {
    let markup = "";
    for (let at = first; at < end; at = this.nodes.end(at)) markup += this.write(at, raw);
    return markup;
  }

  private use({ written, local, uri }: Name): void {
    if (uri === "" || this.nodes.directory.html) return;
    const prefix = written === local ? "" : written.slice(0, -local.length - 1);
    if (prefix === "xml" || this.declared.includes(prefix)) return;
    this.inherited ??= new Map();
    this.inherited.set(prefix, uri);
  }

  private element(node: NodeId, name: Name): string {
    const { nodes, declared } = this;
    const outer = declared.length;
    const first = nodes.firstChild(node);
    let attributes = "";
    for (let at = node + 2; at < first; at += 2) {
      const attribute = nodes.name(at);
      if (attribute.kind === NAMESPACE) {
        declared.push(attribute.written);
        attributes += declaration(attribute.written, nodes.text(at));
      } else if (attribute.kind === ATTRIBUTE) {
        this.use(attribute);
        attributes += ` ${attribute.written}=${quote(nodes.text(at))}`;
      }
    }
    this.use(name);
    this.counted(attributes, name.written.length + "</>".length);
    const isHtml = nodes.directory.html && name.uri === XHTML_NAMESPACE;
    const content = this.children(first, nodes.end(node), isHtml && RAW_TEXT.has(name.written));
    if (declared.length > outer) declared.length = outer;
    let start = `<${name.written}`;
    if (node === this.top) for (const [prefix, uri] of this.inherited ?? []) start += declaration(prefix, uri);
    if (isHtml && VOID.has(name.written)) return `${start}${attributes}>`;
    if (content === "" && !isHtml) return `${start}${attributes}/>`;
    return `${start}${attributes}>${content}${this.counted(`</${name.written}>`, -1)}`;
  }
}

export const markupOf = (nodes: Nodes, node: NodeId): string => new Serializer(nodes, node).write(node);
