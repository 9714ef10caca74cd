const SLOTS = 1024;
const FOREIGN = "?";

interface Name {
  /** As the file spells it. */
  readonly raw: string;
  /** With the reader's prefix. The default namespace applies to elements only. */
  readonly element: string;
  readonly attribute: string;
  /** Which bindings it was resolved under. */
  readonly epoch: number;
}

/** V8 keeps one copy of a property key, and compares such strings by identity: a `switch` on names then costs little. */
const interned = (text: string): string => Object.keys({ [text]: 0 })[0];

/** The namespaces in scope, and a cache of resolved names that is searched without making a string. */
export class Names {
  /** From the file's prefix to the reader's. */
  private readonly bound = new Map<string, string | undefined>([["xml", "xml"]]);
  private readonly shadowed: { depth: number; prefix: string; was: string | undefined }[] = [];
  private readonly cache = new Array<Name | undefined>(SLOTS).fill(undefined);
  private readonly prefixes: ReadonlyMap<string, string>;
  private epoch = 0;

  constructor(prefixes: Readonly<Record<string, string>>) {
    this.prefixes = new Map([["", ""], ...Object.entries(prefixes)]);
  }

  /** Takes note of an attribute if it declares a namespace. */
  declare(attribute: string, namespace: string, depth: number): void {
    if (attribute !== "xmlns" && !attribute.startsWith("xmlns:")) return;
    const prefix = attribute.slice("xmlns:".length);
    const [was, now] = [this.bound.get(prefix), this.prefixes.get(namespace) ?? FOREIGN];
    if (was === now) return;
    this.shadowed.push({ depth, prefix, was });
    this.bound.set(prefix, now);
    this.epoch++;
  }

  /** Drops what the element at `depth` declared. */
  leave(depth: number): void {
    const { shadowed } = this;
    while (shadowed.length > 0 && shadowed[shadowed.length - 1].depth === depth) {
      const [{ prefix, was }] = shadowed.splice(-1);
      this.bound.set(prefix, was);
      this.epoch++;
    }
  }

  find(xml: string, start: number, end: number): Name {
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + xml.charCodeAt(at)) | 0;
    const slot = hash & (SLOTS - 1);
    const known = this.cache[slot];
    if (known?.epoch === this.epoch && known.raw.length === end - start && xml.startsWith(known.raw, start))
      return known;
    const name = this.resolve(interned(xml.slice(start, end)));
    this.cache[slot] = name;
    return name;
  }

  /** A prefix that was never declared is taken at its word. */
  private resolve(raw: string): Name {
    const colon = raw.indexOf(":");
    const written = raw.slice(0, Math.max(colon, 0));
    const prefix = this.bound.get(written) ?? written;
    const element = interned((prefix && `${prefix}:`) + raw.slice(colon + 1));
    return { raw, element, attribute: colon < 0 ? raw : element, epoch: this.epoch };
  }
}
