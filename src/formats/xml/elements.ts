import { type Limits, limitExceeded } from "../../model/limits.ts";
import type { IndexWriter } from "../markup/index-writer.ts";
import { ATTRIBUTE, ELEMENT, NAMESPACE } from "../markup/layout.ts";
import { type AttributeDeclaration, type AttributeLists, asTokens } from "./doctype.ts";
import type { Entities } from "./entities.ts";
import { Namespaces, OUTERMOST, type Scope, type TagName, TagNames } from "./tag-names.ts";
import { Malformed, type Window } from "./window.ts";

/** Defaults of more than this, on one element, count as entity expansion. */
const FREE_DEFAULT_BYTES = 1024;

/** An attribute of the tag being read: where it lies in the window, or its `value` if that had to be decoded. */
interface Attribute {
  name: TagName;
  from: number;
  to: number;
  hash: number;
  value: string | undefined;
}

/** The open elements of a document, and the start tag that is being read. */
export class Elements {
  readonly names: TagNames;
  readonly attributeNames = new TagNames(ATTRIBUTE);
  readonly namespaces: Namespaces;
  depth = 0;
  hasRoot = false;
  /** By depth, from 0. */
  readonly open: TagName[] = [];
  readonly openedAt: number[] = [];
  private readonly outerScopes: Scope[] = [];
  scope = OUTERMOST;
  /** Used again for each tag. */
  private readonly attributes: Attribute[] = [];
  private attributeCount = 0;
  private tagNumber = 0;
  private declaresNamespaces = false;
  private prefixedAttributes = 0;

  constructor(
    private readonly writer: IndexWriter,
    private readonly entities: Entities,
    attributeLists: AttributeLists,
    readonly limits: Limits,
    warnings: string[],
  ) {
    this.names = new TagNames(ELEMENT, attributeLists);
    this.namespaces = new Namespaces(writer, warnings);
  }

  addAttribute(name: TagName, from: number, to: number, hash: number, value: string | undefined): void {
    if (name.seenIn === this.tagNumber) throw new Malformed(`the attribute '${name.text}' is given twice`);
    name.seenIn = this.tagNumber;
    if (name.declares !== undefined) this.declaresNamespaces = true;
    else if (name.prefix !== "") this.prefixedAttributes++;
    if (this.attributeCount === this.attributes.length) this.attributes.push({ name, from, to, hash, value });
    const attribute = this.attributes[this.attributeCount++];
    attribute.name = name;
    attribute.from = from;
    attribute.to = to;
    attribute.hash = hash;
    attribute.value = value;
  }

  /** Opens an element with the attributes added since the last. `offset` is its place in the file. */
  start(name: TagName, window: Window, offset: number): void {
    const { writer, namespaces, depth } = this;
    if (depth === 0 && this.hasRoot) {
      throw new Malformed(`<${name.text}> is a second root element; wrap them all in one`);
    }
    if (depth >= this.limits.nesting) throw limitExceeded(this.limits, "nesting", `the depth of <${name.text}>`);
    if (name.declared) this.applyDeclarations(name.declared, window);
    this.hasRoot = true;
    this.open[depth] = name;
    this.openedAt[depth] = offset;
    this.outerScopes[depth] = this.scope;
    this.depth++;
    if (this.declaresNamespaces) this.startWithNamespaces(name, window);
    else writer.open(namespaces.resolve(name, this.scope));
    for (let i = 0; i < this.attributeCount; i++) {
      const { name, from, to, hash, value } = this.attributes[i];
      if (name.declares !== undefined) continue;
      const labelled = namespaces.resolve(name, this.scope);
      if (value === undefined) writer.attributeInFile(labelled, window.offset + from, to - from, hash);
      else writer.attribute(labelled, value);
    }
    if (this.prefixedAttributes > 1 && this.namespaces.hasSynonyms) this.refuseSameAttribute();
    this.attributeCount = 0;
    this.prefixedAttributes = 0;
    this.tagNumber++;
  }

  end(): void {
    this.scope = this.outerScopes[--this.depth];
    this.writer.close();
  }

  private given(): Attribute[] {
    return this.attributes.slice(0, this.attributeCount);
  }

  private startWithNamespaces(name: TagName, { bytes }: Window): void {
    const { writer, namespaces } = this;
    const bindings = new Map<string, string>();
    for (const { name, from, to, value } of this.given()) {
      if (name.declares !== undefined) bindings.set(name.declares, value ?? bytes.toString("utf8", from, to));
    }
    this.scope = namespaces.enter(this.scope, bindings);
    this.declaresNamespaces = false;
    writer.open(namespaces.resolve(name, this.scope));
    for (const [prefix, uri] of bindings) writer.attribute(writer.name(NAMESPACE, prefix), uri);
  }

  private applyDeclarations(declared: ReadonlyMap<string, AttributeDeclaration>, { bytes }: Window): void {
    const given = this.given();
    for (const attribute of given) {
      if ((declared.get(attribute.name.text)?.type ?? "CDATA") === "CDATA") continue;
      attribute.value = asTokens(attribute.value ?? bytes.toString("utf8", attribute.from, attribute.to));
    }
    let added = 0;
    for (const [text, { fallback }] of declared) {
      if (fallback === undefined || given.some(({ name }) => name.text === text)) continue;
      this.addAttribute(this.attributeNames.named(text), 0, 0, 0, fallback);
      added += text.length + fallback.length;
    }
    if (added > FREE_DEFAULT_BYTES) this.entities.charge(added, "the text of default attributes");
  }

  private refuseSameAttribute(): void {
    const seen = new Set<string>();
    for (const { name } of this.given()) {
      if (name.uri === "" || name.declares !== undefined) continue;
      const key = `${name.local} ${name.uri}`;
      if (seen.has(key)) throw new Malformed(`the attribute '${name.text}' is given twice, under two prefixes`);
      seen.add(key);
    }
  }
}
