import { createRequire } from "node:module";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import { isName } from "../markup/names.ts";
import { Malformed } from "./window.ts";

const PREDEFINED = new Map(Object.entries({ lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" }));

/** Each level takes several stack frames, and no real document comes near. */
const DEEPEST_ENTITY = 64;
const MOST_WARNINGS = 10;

export const BARE_AMPERSAND = "'&' must start a reference such as &amp; or &#38;; write a lone one as &amp;";

export const forbiddenCharacter = (code: number): string =>
  `the character U+${code.toString(16).toUpperCase().padStart(4, "0")} is not allowed in XML; remove it`;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that XML forbids
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/;

/** Checks the characters of a text from the file, and makes its line ends line feeds (sections 2.2 and 2.11). */
export function normalised(text: string): string {
  const at = text.search(FORBIDDEN);
  if (at >= 0) throw new Malformed(forbiddenCharacter(text.charCodeAt(at)), Buffer.byteLength(text.slice(0, at)));
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

let htmlEntities: typeof import("entities/decode") | undefined;

function htmlEntity(reference: string): string {
  htmlEntities ??= createRequire(import.meta.url)("entities/decode");
  return htmlEntities?.decodeHTMLStrict(reference) ?? reference;
}

/** The entities of one document. One that is declared as external has no text: nothing is ever fetched. */
export class Entities {
  readonly general = new Map<string, string | undefined>();
  readonly parameters = new Map<string, string | undefined>();
  /** Some declarations are in a DTD that was not read, so an unknown entity is no fault of the file. */
  incomplete = false;
  /** XML 1.1 allows references to control characters. */
  allowsControls = false;
  private readonly active: string[] = [];
  private readonly unread = new Set<string>();
  private expandedBytes = 0;

  constructor(
    private readonly limits: Limits,
    private readonly warnings: string[],
  ) {}

  /** The text of a reference that holds no markup, given what stands between `&` and `;`. Undefined for any other. */
  plainText(name: string): string | undefined {
    if (name.startsWith("#")) return this.character(name);
    const predefined = PREDEFINED.get(name);
    if (predefined !== undefined || this.general.get(name) !== undefined) return predefined;
    if (!isName(name)) throw new Malformed(BARE_AMPERSAND);
    const reference = `&${name};`;
    if (!this.general.has(name)) {
      if (!this.incomplete) {
        throw new Malformed(`the entity ${reference} is not declared; write the character itself, or declare it`);
      }
      // The DTDs that documents point at (XHTML, DocBook, RSS 0.91, JATS) all take these names from ISO 8879.
      const known = htmlEntity(reference);
      if (known !== reference) return known;
    }
    if (!this.unread.has(name) && this.unread.size < MOST_WARNINGS) {
      this.unread.add(name);
      this.warnings.push(`the text of ${reference} is outside the file and is never fetched; it is left as written`);
    }
    return reference;
  }

  /** Runs `read` on the replacement text of an entity, which is named with its `&` or `%`. */
  expand<Result>(entity: string, read: (text: string) => Result): Result {
    const text = (entity.startsWith("%") ? this.parameters : this.general).get(entity.slice(1)) ?? "";
    if (this.active.includes(entity)) throw new Malformed(`the entity ${entity}; refers to itself`);
    if (this.active.length >= this.limits.nesting) throw limitExceeded(this.limits, "nesting", `the entity ${entity};`);
    if (this.active.length >= DEEPEST_ENTITY) throw new Malformed(`entities nest more than ${DEEPEST_ENTITY} deep`);
    this.charge(Buffer.byteLength(text), `the expansion of ${this.active[0] ?? entity};`);
    this.active.push(entity);
    const result = read(text);
    this.active.pop();
    return result;
  }

  charge(bytes: number, what: string): void {
    this.expandedBytes += bytes;
    if (this.expandedBytes > this.limits.entityBytes) throw limitExceeded(this.limits, "entityBytes", what);
  }

  /** Section 3.3.3. The line ends of `literal` are already normalised. */
  attributeValue(literal: string): string {
    return literal.replace(/[\t\n\r<]|&([^&;\s]*);|&/g, (match, name?: string) => {
      if (match === "<") throw new Malformed("an attribute's value cannot hold '<'; write &lt;");
      if (match === "&") throw new Malformed(BARE_AMPERSAND);
      if (name === undefined) return " ";
      return this.plainText(name) ?? this.expand(`&${name}`, (text) => this.attributeValue(text));
    });
  }

  /** `name` is `#38` or `#x26`. */
  character(name: string): string {
    if (!/^#(\d+|x[\da-fA-F]+)$/.test(name)) throw new Malformed(`&${name}; is not a character reference`);
    const code = Number(`0${name.slice(1)}`);
    const isCharacter = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    const text = isCharacter ? String.fromCodePoint(code) : "";
    if (isCharacter && (!FORBIDDEN.test(text) || (this.allowsControls && code < 0x20))) return text;
    throw new Malformed(forbiddenCharacter(code));
  }
}
