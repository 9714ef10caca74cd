import type { IndexWriter, Labelled } from "../markup/index-writer.ts";
import { ATTRIBUTE, ELEMENT, mixHash, XML_NAMESPACE } from "../markup/layout.ts";
import { isName, isQualifiedName } from "../markup/names.ts";
import * as characters from "./characters.ts";
import type { AttributeDeclaration, AttributeLists } from "./doctype.ts";
import { Stamp } from "./stamp.ts";
import { Malformed } from "./window.ts";

// Bound here so that V8 can fold them, as in the XML scanner.
const { IS_NAME_BYTE } = characters;

const BUCKETS = 1 << 16;
const MOST_WARNINGS = 10;

/** The namespaces in force. An element that declares none shares its parent's. */
export interface Scope {
  readonly outer?: Scope;
  readonly bindings: ReadonlyMap<string, string>;
}

export const OUTERMOST: Scope = { bindings: new Map([["xml", XML_NAMESPACE]]) };

/** The name of an element or attribute as the file spells it, with all that was worked out when it was last met. */
export class TagName {
  readonly length: number;
  private readonly bytes: Uint8Array;
  readonly startTag: Stamp;
  readonly endTag: Stamp;
  readonly prefix: string;
  readonly local: string;
  /** For `xmlns` and `xmlns:a`, the prefix that it declares. */
  readonly declares: string | undefined;
  /** The name that came next last time. Data files repeat themselves, so it is tried first. */
  follower: TagName = this;
  /** The last tag that had this attribute. */
  seenIn = -1;
  scope: Scope | undefined = undefined;
  uri = "";
  labelled: Labelled | undefined = undefined;

  constructor(
    readonly text: string,
    readonly kind: number,
    readonly sameBucket: TagName | undefined,
    readonly declared: ReadonlyMap<string, AttributeDeclaration> | undefined,
  ) {
    this.bytes = new TextEncoder().encode(text);
    this.length = this.bytes.length;
    this.startTag = new Stamp(`<${text}>`);
    this.endTag = new Stamp(`</${text}>`);
    const colon = isQualifiedName(text) ? text.indexOf(":") : -1;
    this.prefix = text.slice(0, Math.max(colon, 0));
    this.local = text.slice(colon + 1);
    this.declares = text === "xmlns" ? "" : this.prefix === "xmlns" ? this.local : undefined;
  }

  standsAt(bytes: Uint8Array, at: number): boolean {
    const own = this.bytes;
    for (let i = 0; i < own.length; i++) if (bytes[at + i] !== own[i]) return false;
    return IS_NAME_BYTE[bytes[at + own.length]] === 0;
  }
}

/** The names of one kind, elements or attributes, found by their bytes with no string made. */
export class TagNames {
  private readonly buckets: (TagName | undefined)[] = new Array(BUCKETS).fill(undefined);
  previous: TagName | undefined = undefined;

  constructor(
    private readonly kind: typeof ELEMENT | typeof ATTRIBUTE,
    private readonly attributeLists?: AttributeLists,
  ) {}

  at(bytes: Buffer, at: number): TagName {
    const { previous } = this;
    let name = previous?.follower;
    if (!name?.standsAt(bytes, at)) {
      name = this.lookUp(bytes, at);
      if (previous) previous.follower = name;
    }
    this.previous = name;
    return name;
  }

  named(text: string): TagName {
    return this.lookUp(Buffer.from(`${text} `), 0);
  }

  private lookUp(bytes: Buffer, at: number): TagName {
    let hash = 0;
    let end = at;
    while (IS_NAME_BYTE[bytes[end]] === 1) hash = mixHash(hash, bytes[end++]);
    const bucket = (hash ^ (hash >>> 16)) & (BUCKETS - 1);
    for (let name = this.buckets[bucket]; name; name = name.sameBucket) if (name.standsAt(bytes, at)) return name;
    const text = bytes.toString("utf8", at, end);
    if (!isName(text)) {
      if (text !== "") throw new Malformed(`'${text.slice(0, 60)}' is not a valid name`);
      const isElement = this.kind === ELEMENT;
      throw new Malformed(
        isElement ? "'<' must start a tag; in text write &lt;" : "expected an attribute, '>' or '/>'",
      );
    }
    const name = new TagName(text, this.kind, this.buckets[bucket], this.attributeLists?.get(text));
    this.buckets[bucket] = name;
    return name;
  }
}

/** Gives names their namespaces. */
export class Namespaces {
  readonly firstBindings = new Map<string, string>();
  /** Two prefixes have stood for one namespace. */
  hasSynonyms = false;
  private readonly firstPrefixes = new Map<string, string>();
  private readonly undeclared = new Set<string>();

  constructor(
    private readonly writer: IndexWriter,
    private readonly warnings: string[],
  ) {}

  enter(outer: Scope, bindings: ReadonlyMap<string, string>): Scope {
    for (const [prefix, uri] of bindings) {
      if (prefix === "xmlns" || (prefix === "xml" && uri !== XML_NAMESPACE)) {
        throw new Malformed(`the prefix '${prefix}' is reserved and cannot be declared`);
      }
      if (uri !== "" && !this.firstBindings.has(prefix)) this.firstBindings.set(prefix, uri);
      if (prefix === "") continue;
      if (!this.firstPrefixes.has(uri)) this.firstPrefixes.set(uri, prefix);
      this.hasSynonyms ||= this.firstPrefixes.get(uri) !== prefix;
    }
    return { outer, bindings };
  }

  resolve(name: TagName, scope: Scope): Labelled {
    return name.scope === scope && name.labelled ? name.labelled : this.resolveAnew(name, scope);
  }

  private resolveAnew(name: TagName, scope: Scope): Labelled {
    const { prefix, kind, text } = name;
    let owner: Scope | undefined = prefix === "" && kind === ATTRIBUTE ? undefined : scope;
    while (owner && !owner.bindings.has(prefix)) owner = owner.outer;
    const uri = owner?.bindings.get(prefix) ?? "";
    // Feeds often forget a declaration, and nothing is in doubt without it.
    if (prefix !== "" && uri === "" && !this.undeclared.has(prefix) && this.undeclared.size < MOST_WARNINGS) {
      this.undeclared.add(prefix);
      this.warnings.push(`the prefix '${prefix}' is used but not declared; its names match as they are written`);
    }
    if (!name.labelled || name.uri !== uri) name.labelled = this.writer.name(kind, text, uri ? name.local : text, uri);
    name.uri = uri;
    name.scope = scope;
    return name.labelled;
  }
}
