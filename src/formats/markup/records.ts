import type { Cell } from "../../model/table.ts";
import type { NodeId } from "../../model/tree.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT, TEXT } from "./layout.ts";
import { isBlank } from "./names.ts";
import { type Nodes, ROOT } from "./nodes.ts";

type Field = [name: string, cell: Cell];

/** The field that holds a record's own text. */
const SELF = ".";

/** Up to this many children, looking back for a namesake is quicker than keeping a map. */
const FEW_CHILDREN = 24;

/** Numbers the children of one element among those of the same name. */
class Namesakes {
  private readonly seen: string[] = [];
  private counts: Map<string, number> | undefined;

  next(name: string): number {
    if (!this.counts && this.seen.length < FEW_CHILDREN && !this.seen.includes(name)) {
      this.seen.push(name);
      return 1;
    }
    this.counts ??= new Map(this.seen.map((seen) => [seen, 1]));
    const position = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, position);
    return position;
  }
}

function addFields(nodes: Nodes, element: NodeId, path: string, fields: Field[]): void {
  if (nodes.isFolded(element)) {
    fields.push([path || SELF, nodes.text(element)]);
    return;
  }
  const prefix = path && `${path}/`;
  const before = fields.length;
  let namesakes: Namesakes | undefined;
  let hasText = false;
  let isMixed = false;
  let afterAttributes = before;
  for (let at = element + 2, end = nodes.end(element); at < end; at = nodes.end(at)) {
    const { kind, written } = nodes.name(at);
    if (kind === ATTRIBUTE) {
      afterAttributes = fields.push([`${prefix}@${written}`, nodes.text(at) || undefined]);
    } else if (kind === TEXT) {
      hasText = true;
      isMixed ||= !isBlank(nodes.text(at));
    } else if (kind === ELEMENT) {
      namesakes ??= new Namesakes();
      // The first has no position, so that records with one and with several share a column.
      const position = namesakes.next(written);
      addFields(nodes, at, position === 1 ? prefix + written : `${prefix}${written}[${position}]`, fields);
    }
  }
  if (isMixed) fields.splice(afterAttributes, 0, [path || SELF, nodes.text(element)]);
  else if (fields.length === before) fields.push([path || SELF, hasText ? nodes.text(element) : undefined]);
}

/** A node as one record. An element with text of its own gives its whole string value, as well as its parts. */
export function fieldsOf(nodes: Nodes, node: NodeId): Field[] {
  if (nodes.kind(node) > ELEMENT) return [[SELF, nodes.text(node) || undefined]];
  const fields: Field[] = [];
  addFields(nodes, node, "", fields);
  return fields;
}

/**
 * The records that a lone node stands for: the commonest of its children if it is a list of them, else itself.
 * From the top of the document, wrappers are passed through, and a list may have a heading of other elements.
 */
export function itemsOf(nodes: Nodes, node: NodeId, isTop = node === ROOT || nodes.parent(node) === ROOT): NodeId[] {
  if (nodes.kind(node) > ELEMENT || nodes.isFolded(node)) return [node];
  const first = nodes.firstChild(node);
  const groups = new Map<string, NodeId[]>();
  let children = 0;
  for (let at = first, end = nodes.end(node); at < end; at = nodes.end(at)) {
    const { kind, written } = nodes.name(at);
    if (kind !== ELEMENT) continue;
    children++;
    if (!groups.get(written)?.push(at)) groups.set(written, [at]);
  }
  const hasParts = (element: NodeId) => !nodes.isFolded(element) && nodes.end(element) > element + 2;
  const bySize = [...groups.values()].sort((a, b) => b.length - a.length);
  if (children === 1) {
    const [[only]] = bySize;
    const isWrapper = nodes.kind(node) === DOCUMENT || (hasParts(only) && (isTop || first === node + 2));
    return isWrapper ? itemsOf(nodes, only, isTop) : [node];
  }
  if (groups.size === 1) return bySize[0];
  const items = bySize.find((group) => group.length > 1 && hasParts(group[0]));
  return items && (isTop || items.length * 2 > children) ? items : [node];
}
