import type { Cell } from "../../model/table.ts";
import type { NodeId } from "../../model/tree.ts";
import { Key, type Nodes } from "./nodes.ts";
import { escapeKey } from "./pointer.ts";
import { COLON } from "./syntax.ts";
import { NULL } from "./text.ts";
import type { Trail } from "./trail.ts";

type Field = [name: string, cell: Cell];

const KEY_COLUMN = "@key";
const SCALAR_COLUMN = "value";

/** How many members, and keys of the first, are looked at to tell a collection from one record with parts. */
const SAMPLED = 16;

/**
 * Nodes as rows. A row that is a member of a collection such as `{"leeds": {…}, "porto": {…}}` would lose its
 * key, so it is named by the offset of its colon, and has the key as a column.
 */
export class Records {
  /** Whether a key in the current record could make two of its paths alike. */
  private mayClash = false;

  constructor(
    private readonly nodes: Nodes,
    private readonly trail: Trail,
    private readonly name: (node: NodeId) => string,
  ) {}

  /** The node that a row stands for. */
  nodeOf(row: NodeId): NodeId {
    const { text, root } = this.nodes;
    return row !== root && text.byte(row) === COLON ? text.valueAfter(row) : row;
  }

  rows(selected: ArrayLike<NodeId>): ArrayLike<NodeId> {
    const { nodes } = this;
    if (selected.length !== 1) return this.areMembersOfOne(selected) ? this.keyed(selected) : selected;
    const node = selected[0];
    if (nodes.kind(node) === "array") return nodes.children(node);
    return nodes.kind(node) === "object" && this.isCollection(node) ? this.keyed(nodes.children(node)) : selected;
  }

  fields(row: NodeId): Field[] {
    this.mayClash = false;
    const fields = this.fieldsOf(row, false);
    const clashes = this.mayClash && new Set(fields.map(([name]) => name)).size < fields.length;
    return clashes ? this.fieldsOf(row, true) : fields;
  }

  private keyed(members: ArrayLike<NodeId>): Uint32Array {
    return Uint32Array.from(members, (member) => this.nodes.text.colonBefore(member) ?? member);
  }

  private areMembersOfOne(selected: ArrayLike<NodeId>): boolean {
    const parent = selected.length > 0 ? this.trail.parent(selected[0]) : undefined;
    if (parent === undefined || this.nodes.kind(parent) !== "object") return false;
    for (let i = 1; i < selected.length; i++) if (this.trail.parent(selected[i]) !== parent) return false;
    return true;
  }

  /** Objects that have keys in common, arrays, or more members than a table has columns. */
  private isCollection(node: NodeId): boolean {
    const { nodes } = this;
    const { count, at } = nodes.list(node);
    if (count > nodes.limits.columns) return true;
    if (count < 2) return false;
    const kind = nodes.kind(at(0));
    if (kind === "scalar") return false;
    for (let position = 1; position < count; position++) if (nodes.kind(at(position)) !== kind) return false;
    if (kind === "array") return true;
    const sample = ({ count, at }: ReturnType<Nodes["list"]>) =>
      Array.from({ length: Math.min(count, SAMPLED) }, (_, position) => at(position));
    const [first, ...others] = sample({ count, at });
    const keys = sample(nodes.list(first)).map((member) => new Key(nodes.text.keyBefore(member)));
    return others.some((other) => keys.some((key) => nodes.member(other, key) !== undefined));
  }

  /** Keys stay as they were written (`km/h`) unless `escaped`. */
  private fieldsOf(row: NodeId, escaped: boolean): Field[] {
    const { nodes } = this;
    const node = this.nodeOf(row);
    const fields: Field[] = node === row ? [] : [[KEY_COLUMN, nodes.text.keyBefore(node) || undefined]];
    const kind = nodes.kind(node);
    if (kind === "object") this.addMembers(node, "", escaped, fields);
    else if (kind === "scalar") fields.push([SCALAR_COLUMN, this.cell(node)]);
    else for (const [i, item] of nodes.children(node).entries()) fields.push([String(i), this.cell(item)]);
    return fields;
  }

  /** A nested array stays one cell, or a list of coordinates would become thousands of columns. */
  private addMembers(node: NodeId, prefix: string, escaped: boolean, fields: Field[]): void {
    const { nodes } = this;
    const keys: string[] = [];
    const members = nodes.children(node, keys);
    for (let i = 0; i < members.length; i++) {
      const key = keys[i];
      if (key === KEY_COLUMN || key.includes("/")) this.mayClash = true;
      const name = prefix + (!escaped ? key : key === KEY_COLUMN ? `~=${key}` : escapeKey(key));
      const before = fields.length;
      if (nodes.kind(members[i]) === "object") this.addMembers(members[i], `${name}/`, escaped, fields);
      if (fields.length === before) fields.push([name, this.cell(members[i])]);
    }
  }

  private cell(node: NodeId): Cell {
    const datum = this.nodes.datum(node, this.name);
    return datum === NULL || datum === "" ? undefined : datum;
  }
}
