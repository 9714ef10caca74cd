import { type Limits, limitExceeded } from "../../model/limits.ts";
import type { Index } from "../../model/reader.ts";
import type { NodeId } from "../../model/tree.ts";
import { type Datum, Literal } from "../../model/value.ts";
import { type Container, Containers } from "./containers.ts";
import { hashKey, type Summary } from "./layout.ts";
import * as syntax from "./syntax.ts";
import type { JsonText, Page } from "./text.ts";

const { BACKSLASH, OPEN_ARRAY, OPEN_OBJECT, firstChild, nextChild, skipString, skipValue, valueAfterKey } = syntax;

export type Kind = "object" | "array" | "scalar";

/** A key, made ready to be looked up in many objects. */
export class Key {
  readonly hash: number;
  private readonly bytes: Buffer;
  private readonly isWellFormed: boolean;

  constructor(readonly name: string) {
    this.bytes = Buffer.from(name);
    this.hash = hashKey(this.bytes, 0, this.bytes.length);
    this.isWellFormed = name.isWellFormed();
  }

  /** Whether it is the string token that lies from `from` to `to`. */
  isAt(page: Page, from: number, to: number): boolean {
    const { length } = this.bytes;
    // An escape is longer than what it stands for.
    if (to - from - 2 < length) return false;
    for (let i = 0; i < length; i++) {
      const byte = page.bytes[from + 1 + i];
      if (byte === BACKSLASH) return page.string(from, to) === this.name;
      if (byte !== this.bytes[i]) return false;
    }
    return to - from - 2 === length && this.isWellFormed;
  }
}

/**
 * The values of a file: large containers through the index, small ones straight from their page.
 * Of members with one key only the last is a node, as in `JSON.parse`.
 */
export class Nodes {
  readonly root: NodeId;
  private readonly containers: Containers;
  private readonly repeatsKeys: boolean;
  /** The array of a file's lines, which has no bytes of its own. */
  private readonly lines: NodeId;

  constructor(
    readonly text: JsonText,
    index: Index<Summary>,
    readonly limits: Limits,
  ) {
    this.root = index.summary.root;
    this.containers = new Containers(index);
    this.repeatsKeys = index.summary.repeatsKeys;
    this.lines = text.source.size;
  }

  kind(node: NodeId): Kind {
    const first = node === this.lines ? OPEN_ARRAY : this.text.byte(node);
    return first === OPEN_OBJECT ? "object" : first === OPEN_ARRAY ? "array" : "scalar";
  }

  /** The offset past an array or object. */
  end(node: NodeId): number {
    const large = this.containers.at(node);
    if (large) return large.end;
    const { start, bytes } = this.text.page(node);
    return start + skipValue(bytes, node - start);
  }

  count(node: NodeId): number {
    return this.containers.at(node)?.count ?? this.children(node).length;
  }

  /** In document order; none for a scalar. Given `keys`, it adds those of an object's members to them. */
  children(node: NodeId, keys?: string[]): readonly NodeId[] | Uint32Array {
    const kind = this.kind(node);
    if (kind === "scalar") return [];
    const large = this.containers.at(node);
    if (!large) return kind === "array" ? this.smallItems(node) : this.smallMembers(node, keys);
    const children = this.containers.children(large);
    if (keys && kind === "object") for (const child of children) keys.push(this.text.keyBefore(child));
    return children;
  }

  /** The children by position, with none of a large container's read before it is asked for. */
  list(node: NodeId): { readonly count: number; at(position: number): NodeId } {
    const large = this.containers.at(node);
    if (large) return { count: large.count, at: (position) => this.containers.child(large, position) };
    const children = this.children(node);
    return { count: children.length, at: (position) => children[position] };
  }

  /** An item of an array. A negative index counts from the end. */
  item(node: NodeId, index: number): NodeId | undefined {
    if (this.kind(node) !== "array") return undefined;
    const list = this.list(node);
    const position = index < 0 ? list.count + index : index;
    return position >= 0 && position < list.count ? list.at(position) : undefined;
  }

  member(node: NodeId, key: Key): NodeId | undefined {
    if (this.kind(node) !== "object") return undefined;
    const large = this.containers.at(node);
    if (large) return this.largeMember(large, key);
    const page = this.text.page(node);
    const { start, bytes } = page;
    let found: NodeId | undefined;
    for (let at = firstChild(bytes, node - start); at >= 0; ) {
      const keyEnd = skipString(bytes, at);
      const value = valueAfterKey(bytes, keyEnd);
      if (key.isAt(page, at, keyEnd)) {
        found = start + value;
        if (!this.repeatsKeys) break;
      }
      at = nextChild(bytes, skipValue(bytes, value));
    }
    return found;
  }

  /** `name` says which node it is, should it be too large. */
  datum(node: NodeId, name: (node: NodeId) => string): Datum {
    const kind = this.kind(node);
    if (kind === "scalar") return this.text.scalar(node);
    const end = this.end(node);
    if (end - (node === this.lines ? 0 : node) > this.limits.valueBytes) {
      const what = `the ${kind} at ${name(node)}, whose parts can be asked for with /*,`;
      throw limitExceeded(this.limits, "valueBytes", what);
    }
    if (node !== this.lines) return new Literal(kind, syntax.withoutSpace(this.text.slice(node, end)));
    const items = Array.from(this.children(node), (line) => {
      const datum = this.datum(line, name);
      return datum instanceof Literal ? datum.text : JSON.stringify(datum);
    });
    return new Literal("array", `[${items.join(",")}]`);
  }

  private largeMember(large: Container, key: Key): NodeId | undefined {
    return this.containers.member(large, key.hash, (member) => this.text.keyBefore(member) === key.name);
  }

  private smallItems(node: NodeId): NodeId[] {
    const { start, bytes } = this.text.page(node);
    const items: NodeId[] = [];
    for (let at = firstChild(bytes, node - start); at >= 0; at = nextChild(bytes, skipValue(bytes, at))) {
      items.push(start + at);
    }
    return items;
  }

  private smallMembers(node: NodeId, keys: string[] | undefined): NodeId[] {
    const page = this.text.page(node);
    const { start, bytes } = page;
    const members: NodeId[] = [];
    const names = keys ?? (this.repeatsKeys ? [] : undefined);
    for (let at = firstChild(bytes, node - start); at >= 0; ) {
      const keyEnd = skipString(bytes, at);
      const value = valueAfterKey(bytes, keyEnd);
      if (names) {
        const name = page.string(at, keyEnd);
        const earlier = this.repeatsKeys ? names.indexOf(name) : -1;
        if (earlier >= 0) for (const list of [names, members]) list.splice(earlier, 1);
        names.push(name);
      }
      members.push(start + value);
      at = nextChild(bytes, skipValue(bytes, value));
    }
    return members;
  }
}
