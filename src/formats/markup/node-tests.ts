import { LRUCache } from "lru-cache";
import {
  ATTRIBUTE,
  COMMENT,
  type Directory,
  ELEMENT,
  FOLDED,
  INSTRUCTION,
  NAMESPACE,
  type Name,
  TEXT,
  XML_NAMESPACE,
} from "./layout.ts";
import { FOLDED_TEXT, type Mask, OWN_NODE } from "./search.ts";

export const ANY_DEPTH = -1;

const KEPT_TESTS = 8192;
const KEPT_MASK_BYTES = 1 << 22;

/** A node test of XPath, applied to the names of one document. */
export class NodeTest {
  private readonly masks: (Mask | undefined)[] = [];

  constructor(
    private readonly directory: Directory,
    readonly accepts: (name: Name) => boolean,
  ) {}

  /** The labels of the nodes that pass, at one depth or at any. */
  mask(depth: number): Mask {
    const mask = this.masks[depth + 1] ?? this.newMask(depth);
    this.masks[depth + 1] = mask;
    return mask;
  }

  /** The depths at which some node passes. */
  depths(): number[] {
    const { labelDepths } = this.directory;
    const found = new Set<number>();
    for (const [label, wanted] of this.mask(ANY_DEPTH).entries()) {
      if (wanted & OWN_NODE) found.add(labelDepths[label >> 1]);
      if (wanted & FOLDED_TEXT) found.add(labelDepths[label >> 1] + 1);
    }
    return [...found];
  }

  private newMask(depth: number): Mask {
    const { names, labelNames, labelDepths } = this.directory;
    const mask = new Uint8Array(labelNames.length * 2);
    const takesText = this.accepts({ kind: TEXT, written: "", local: "", uri: "" });
    for (let pair = 0; pair < labelNames.length; pair++) {
      const name = names[labelNames[pair]];
      const here = depth === ANY_DEPTH || labelDepths[pair] === depth;
      const own = here && name.kind !== NAMESPACE && this.accepts(name) ? OWN_NODE : 0;
      const text = takesText && (depth === ANY_DEPTH || labelDepths[pair] + 1 === depth) ? FOLDED_TEXT : 0;
      mask[2 * pair] = own;
      mask[2 * pair + FOLDED] = own | text;
    }
    return mask;
  }
}

const KIND_TESTS = new Map([
  ["text()", TEXT],
  ["comment()", COMMENT],
  ["processing-instruction()", INSTRUCTION],
]);

/** Which nodes an axis can give: those of the tree, only attributes, only namespaces, or whichever it starts from. */
export type Reach = "tree" | "attribute" | "namespace" | "self";

const PRINCIPAL_KINDS = { tree: ELEMENT, self: ELEMENT, attribute: ATTRIBUTE, namespace: NAMESPACE };

export class NodeTests {
  readonly prefixes: ReadonlyMap<string, string>;
  private readonly kept: LRUCache<string, NodeTest>;

  constructor(private readonly directory: Directory) {
    this.prefixes = new Map([...directory.prefixes, ["xml", XML_NAMESPACE]]);
    const max = Math.min(KEPT_TESTS, Math.ceil(KEPT_MASK_BYTES / directory.labelNames.length));
    this.kept = new LRUCache({ max: Math.min(max, 2 * directory.names.length + 64) });
  }

  /** `test` is spelled as in XPath, or is `processing-instruction(target)`, `name(a)` or `local-name(a)`, unquoted. */
  get(test: string, reach: Reach = "tree"): NodeTest {
    const key = `${reach} ${test}`;
    let found = this.kept.get(key);
    if (!found) {
      const principal = PRINCIPAL_KINDS[reach];
      const passes = this.matcher(test, principal);
      const inReach = (kind: number) => reach === "self" || (reach === "tree" ? kind < ATTRIBUTE : kind === principal);
      found = new NodeTest(this.directory, (name) => inReach(name.kind) && passes(name));
      this.kept.set(key, found);
    }
    return found;
  }

  private matcher(test: string, principal: number): (name: Name) => boolean {
    if (test === "node()") return () => true;
    const kind = test === "*" ? principal : KIND_TESTS.get(test);
    if (kind !== undefined) return (name) => name.kind === kind;
    const [, call, wanted] = /^([a-z-]+)\((.*)\)$/s.exec(test) ?? [];
    if (call !== undefined) {
      const owner = call === "processing-instruction" ? INSTRUCTION : principal;
      return (name) => name.kind === owner && (call === "local-name" ? name.local : name.written) === wanted;
    }
    const isNamed = this.nameMatcher(test, principal);
    return (name) => name.kind === principal && isNamed(name);
  }

  /**
   * A name matches as it is written in the file, and by the namespace that its prefix was first bound to.
   * So one without a prefix matches in any default namespace, and a prefix that is bound anew still works.
   */
  private nameMatcher(test: string, principal: number): (name: Name) => boolean {
    const colon = test.indexOf(":");
    const local = test.slice(colon + 1);
    const uri = colon < 0 && principal !== ELEMENT ? undefined : this.prefixes.get(test.slice(0, Math.max(colon, 0)));
    if (local === "*") return (name) => name.uri === uri || name.written.startsWith(test.slice(0, -1));
    if (!this.directory.html) return (name) => name.written === test || (name.local === local && name.uri === uri);
    const lower = test.toLowerCase();
    return (name) => name.written.toLowerCase() === lower;
  }
}
