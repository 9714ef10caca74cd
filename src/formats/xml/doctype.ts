import { NAME } from "../markup/names.ts";
import { BARE_AMPERSAND, type Entities } from "./entities.ts";
import { Malformed } from "./window.ts";

export interface AttributeDeclaration {
  readonly type: string;
  readonly fallback?: string;
}

/** By element, then by attribute. */
export type AttributeLists = Map<string, Map<string, AttributeDeclaration>>;

const S = "[ \\t\\r\\n]";
const LITERAL = `(?:"[^"]*"|'[^']*')`;
/** Old HTML editors leave out the system identifier. */
const EXTERNAL_ID = `(?:SYSTEM${S}+${LITERAL}|PUBLIC${S}+${LITERAL}(?:${S}*${LITERAL})?)`;
const ATTRIBUTE_TYPE = `CDATA|IDREFS?|ID|ENTITY|ENTITIES|NMTOKENS?|(?:NOTATION${S}+)?\\([^()<>]*\\)`;
const ATTRIBUTE = `${S}+(${NAME})${S}+(${ATTRIBUTE_TYPE})${S}+(?:#REQUIRED|#IMPLIED|(?:#FIXED${S}+)?(${LITERAL}))`;

const sticky = (pattern: string) => new RegExp(pattern, "uy");

const HEAD = sticky(`<!(?:DOCTYPE|doctype)${S}+${NAME}(${S}+${EXTERNAL_ID})?${S}*(?=\\[|>$)`);
const IGNORED = sticky(
  `${S}+|<!--(?:(?!--)[^])*-->|<\\?${NAME}[^]*?\\?>|<!ELEMENT${S}+${NAME}${S}+(?:EMPTY|ANY|\\([^<>]*\\)[?*+]?)${S}*>` +
    `|<!NOTATION${S}+${NAME}${S}+${EXTERNAL_ID}${S}*>`,
);
const PARAMETER_REFERENCE = sticky(`%(${NAME});`);
const ENTITY = sticky(
  `<!ENTITY${S}+(%${S}+)?(${NAME})${S}+(?:(${LITERAL})|${EXTERNAL_ID}(?:${S}+NDATA${S}+${NAME})?)${S}*>`,
);
const ATTRIBUTE_LIST = sticky(`<!ATTLIST${S}+(${NAME})((?:${ATTRIBUTE})*)${S}*>`);
const ATTRIBUTES = new RegExp(ATTRIBUTE, "gu");
const IN_ENTITY_VALUE = new RegExp(`&(#\\w*);|%(${NAME});|&(?!${NAME};)`, "gu");

const unixLines = (text: string) => text.replace(/\r\n?/g, "\n");

/** A value that is not CDATA loses its outer and repeated spaces (section 3.3.3). */
export const asTokens = (value: string): string => value.replace(/ +/g, " ").replace(/^ | $/g, "");

/** Where the document type declaration that starts at `from` ends, or -1 if `bytes` ends first. */
export function doctypeEnd(bytes: Buffer, from: number): number {
  const text = bytes.toString("latin1", from);
  const token = /<!--[\s\S]*?(?:-->|$)|<\?[\s\S]*?(?:\?>|$)|"[^"]*"?|'[^']*'?|[[\]>]/g;
  let inSubset = false;
  for (const { 0: mark, index } of text.matchAll(token)) {
    if (mark === ">" && !inSubset) return from + index + 1;
    if (mark === "[" || mark === "]") inSubset = mark === "[";
  }
  return -1;
}

/** Reads the declarations of the internal subset that change what the document says. */
export class Doctype {
  readonly attributes: AttributeLists = new Map();

  constructor(private readonly entities: Entities) {}

  read(text: string): void {
    HEAD.lastIndex = 0;
    const head = HEAD.exec(text);
    if (!head) throw new Malformed('a document type is written <!DOCTYPE name SYSTEM "file" [declarations]>');
    this.entities.incomplete = head[1] !== undefined;
    const start = head[0].length;
    if (text[start] !== "[") return;
    const end = text.lastIndexOf("]");
    if (text.slice(end + 1, -1).trim() !== "") throw new Malformed("only '>' may follow the declarations of a DOCTYPE");
    this.declarations(text.slice(0, end), start + 1, true);
  }

  private declarations(text: string, from: number, inFile: boolean): void {
    for (let at = from; at < text.length; ) {
      try {
        at += this.declaration(text, at, inFile ? unixLines : (value) => value).length;
      } catch (error) {
        throw error instanceof Malformed ? new Malformed(error.message, Buffer.byteLength(text.slice(0, at))) : error;
      }
    }
  }

  /** Reads one declaration and returns its text. */
  private declaration(text: string, at: number, lines: (literal: string) => string): string {
    const { entities } = this;
    const match = (pattern: RegExp) => {
      pattern.lastIndex = at;
      return pattern.exec(text);
    };
    const ignored = match(IGNORED);
    if (ignored) return ignored[0];
    const entity = match(ENTITY);
    if (entity) {
      const [whole, isParameter, name, literal] = entity;
      const table = isParameter ? entities.parameters : entities.general;
      if (!table.has(name)) table.set(name, literal && this.replacementText(lines(literal.slice(1, -1))));
      return whole;
    }
    const list = match(ATTRIBUTE_LIST);
    if (list) {
      this.attributeList(list[1], lines(list[2]));
      return list[0];
    }
    const reference = match(PARAMETER_REFERENCE);
    if (!reference) throw new Malformed("this is not a valid ELEMENT, ATTLIST, ENTITY or NOTATION declaration");
    if (entities.parameters.get(reference[1]) === undefined) entities.incomplete = true;
    entities.expand(`%${reference[1]}`, (inner) => this.declarations(inner, 0, false));
    return reference[0];
  }

  /** Section 4.5: character references are replaced at once, and general entities only when used. */
  private replacementText(literal: string): string {
    return literal.replace(IN_ENTITY_VALUE, (_, character?: string, parameter?: string) => {
      if (character !== undefined) return this.entities.character(character);
      if (parameter === undefined) throw new Malformed(BARE_AMPERSAND);
      throw new Malformed(`%${parameter}; cannot be used inside a declaration of the internal subset`);
    });
  }

  private attributeList(element: string, definitions: string): void {
    const list = this.attributes.get(element) ?? new Map<string, AttributeDeclaration>();
    this.attributes.set(element, list);
    for (const [, name, type, literal] of definitions.matchAll(ATTRIBUTES)) {
      const value = literal && this.entities.attributeValue(literal.slice(1, -1));
      if (!list.has(name)) list.set(name, { type, fallback: value && type !== "CDATA" ? asTokens(value) : value });
    }
  }
}
