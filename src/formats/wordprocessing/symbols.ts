import { codePoint } from "dingbat-to-unicode";

const SYMBOL_FONT = /^(symbol|webdings|wingdings( [23])?)$/i;
/** Word keeps the characters of a symbol font either as bytes or moved into the private use area. */
const SYMBOL_CODES = /[\x21-\xff\uf020-\uf0ff]/g;
const BYTE = 0xff;

/** The name of a font whose letters are pictures of other characters; undefined for any other font. */
export const symbolFont = (font: string | undefined): string | undefined =>
  font !== undefined && SYMBOL_FONT.test(font) ? font : undefined;

/** The Unicode characters that `text` looks like in a `symbolFont`. */
export const shownIn = (font: string | undefined, text: string): string =>
  font ? text.replace(SYMBOL_CODES, (code) => codePoint(font, code.charCodeAt(0) & BYTE)?.string ?? code) : text;

export const checkbox = (isTicked: boolean): string => (isTicked ? "☒" : "☐");
