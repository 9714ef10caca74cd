import { columnLetters, columnNumber } from "../../model/area.ts";

const LAST_COLUMN = 16_384;
const LAST_ROW = 1_048_576;

/** Strings, quoted sheet names, and the brackets of table columns and other workbooks. */
const VERBATIM = String.raw`"[^"]*"|'[^']*'|\[(?:'.|[^\[\]'])*\]`;
const COLUMN = String.raw`\$?[A-Z]{1,3}`;
const ROW = String.raw`\$?\d+`;
const IN_NAME = String.raw`\p{L}\p{N}_.\\?`;
const REFERENCE = new RegExp(
  `${VERBATIM}|(?<![${IN_NAME}$])(${COLUMN}${ROW}|${COLUMN}:${COLUMN}|${ROW}:${ROW})(?![${IN_NAME}(!\\[])`,
  "giu",
);
const NEW_FUNCTION_PREFIX = new RegExp(String.raw`(${VERBATIM})|_xl(?:fn|ws|pm|udf)\.`, "g");

/** A formula as it reads when filled down and across: references move, but for their parts marked `$`. */
export function shiftFormula(formula: string, down: number, across: number): string {
  if (down === 0 && across === 0) return formula;
  return formula.replace(REFERENCE, (whole, reference: string | undefined) => {
    if (!reference) return whole;
    let isName = false;
    let lost = false;
    const moved = reference.replace(/(\$?)([A-Z]+|\d+)/gi, (part, fixed: string, text: string) => {
      const isRow = /\d/.test(text);
      const [from, by, last] = isRow ? [Number(text), down, LAST_ROW] : [columnNumber(text), across, LAST_COLUMN];
      isName ||= from > last;
      if (fixed) return part;
      lost ||= from + by < 1 || from + by > last;
      return isRow ? String(from + by) : columnLetters(from + by);
    });
    if (isName) return whole;
    return lost ? "#REF!" : moved;
  });
}

/** Files mark newer functions with prefixes such as `_xlfn.`, which no spreadsheet shows. */
export const withoutPrefixes = (formula: string): string =>
  formula.includes("_xl") ? formula.replace(NEW_FUNCTION_PREFIX, "$1") : formula;

/** A sheet, or a run of sheets, as it stands before a reference. */
export function sheetPrefix(...names: string[]): string {
  const isPlain = (name: string) => /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) && !/^[A-Z]{1,3}\d+$/i.test(name);
  const joined = [...new Set(names)].join(":");
  return names.every(isPlain) ? `${joined}!` : `'${joined.replaceAll("'", "''")}'!`;
}
