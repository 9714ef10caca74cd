import type { Run } from "../columnar/runs.ts";
import { columnLetters } from "../model/area.ts";
import { DAY_MS, durationSeconds, fractionOf, hasZone, wholeMilliseconds } from "../model/moments.ts";
import { columnNames } from "../model/relation.ts";
import { exactDouble, isNull } from "../model/stored-types.ts";
import type { Cell } from "../model/table.ts";
import type { Literal } from "../model/value.ts";
import type { TypedRelation } from "./output.ts";
import { isBlank, Piece, type Spellings, spellingsBy, spellingsOf, spelt } from "./spelling.ts";

/** The number formats of the cells that need one. */
export const NUMBER_FORMATS = {
  date: "yyyy-mm-dd",
  datetime: "yyyy-mm-dd hh:mm:ss",
  time: "hh:mm:ss",
  duration: "[h]:mm:ss",
  "datetime.": "yyyy-mm-dd hh:mm:ss.000",
  "time.": "hh:mm:ss.000",
  "duration.": "[h]:mm:ss.000",
  /** `General` would show 123456789012 as 1.23457E+11. */
  integer: "0",
};

/** The position of each format among a workbook's styles. */
export type Styles = Record<keyof typeof NUMBER_FORMATS, number>;

/** The serial of 1970-01-01. */
const UNIX_EPOCH = 25_569;
/** Spreadsheet programs disagree on the serials before it. */
const FIRST_DAY = "1900-03-01";
const LONG_INTEGER = 1e11;
/** Excel shows, and on the first edit keeps, 15 digits. */
const LONGEST_INTEGER = 1e15;
const ERRORS = new Set(["#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"]);

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;" };
// biome-ignore lint/suspicious/noControlCharactersInRegex: XML 1.0 cannot hold these
const SPECIAL = /[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)/;
const EVERY_SPECIAL = new RegExp(SPECIAL, "g");

/** ECMA-376 part 1, 22.9.2.19: `_x000B_` is a character, so a text that looks like that has its underscore escaped. */
const escapeOf = (character: string) =>
  ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;

// Each of these gives what follows a cell's reference.

function textCell(text: string): string {
  const escaped = SPECIAL.test(text) ? text.replace(EVERY_SPECIAL, escapeOf) : text;
  return ` t="inlineStr"><is><t${/^\s|\n|\s$/.test(text) ? ' xml:space="preserve"' : ""}>${escaped}</t></is></c>`;
}

function numberCell(number: number, styles: Styles): string {
  const size = Math.abs(number);
  if (size < LONG_INTEGER || !Number.isSafeInteger(number)) return `><v>${number}</v></c>`;
  return size < LONGEST_INTEGER ? ` s="${styles.integer}"><v>${number}</v></c>` : textCell(String(number));
}

/** Undefined for what a serial would not keep: a zone, a part of a millisecond, an early date, a negative duration. */
function serialOf({ type, text }: Literal): number | undefined {
  if (type === "date")
    return text >= FIRST_DAY && text.length === 10 ? wholeMilliseconds(text) / DAY_MS + UNIX_EPOCH : undefined;
  const fraction = fractionOf(text);
  if (fraction.length > 3 || hasZone(text) || (type === "datetime" && text < FIRST_DAY)) return undefined;
  const ms =
    type === "duration"
      ? (durationSeconds(text) ?? -1) * 1000
      : wholeMilliseconds(text) + Number(fraction.padEnd(3, "0"));
  const serial = ms / DAY_MS + (type === "datetime" ? UNIX_EPOCH : 0);
  return serial >= 0 ? serial : undefined;
}

function literalCell(literal: Literal, styles: Styles): string {
  const { type, text } = literal;
  if (type === "number") {
    const number = /^-?\d{16,}$/.test(text) ? undefined : exactDouble(literal);
    return number === undefined ? textCell(text) : numberCell(number, styles);
  }
  if (type === "error") return ERRORS.has(text) ? ` t="e"><v>${text}</v></c>` : textCell(text);
  if (type === "object" || type === "array" || type === "null") return textCell(text);
  const serial = serialOf(literal);
  if (serial === undefined) return textCell(text);
  return ` s="${styles[type !== "date" && text.includes(".") ? (`${type}.` as const) : type]}"><v>${serial}</v></c>`;
}

/** Text is always an inline string, so that nothing in it is run or converted. An empty cell is left out. */
function cellXml(cell: Cell, styles: Styles): string {
  if (isNull(cell)) return "";
  if (typeof cell === "string") return textCell(cell);
  if (typeof cell === "number") return numberCell(cell, styles);
  return typeof cell === "object" ? literalCell(cell, styles) : ` t="b"><v>${Number(cell)}</v></c>`;
}

const ROW_TAGS = spellingsOf(['<row r="', ">", "</row>"]);
const [OPEN_ROW, END_OF_TAG, CLOSE_ROW] = [0, 1, 2];

/** A table's rows as SpreadsheetML, under the names of its columns if it has records. */
export async function* sheetRows(table: TypedRelation, styles: Styles): AsyncGenerator<Buffer> {
  const opens = spellingsOf(table.columns.map((_, i) => `<c r="${columnLetters(i + 1)}`));
  const spell = (cell: Cell) => cellXml(cell, styles);
  const piece = new Piece();
  function xmlOf({ length, codes, entries }: Omit<Run<Spellings>, "firstRow">, firstNumber: number): Buffer {
    const numbers = spellingsBy(length, (row) => `${firstNumber + row}"`);
    for (let row = 0; row < length; row++) {
      let isOpen = false;
      for (let column = 0; column < codes.length; column++) {
        const entry = codes[column][row];
        if (isBlank(entries[column], entry)) continue;
        if (!isOpen) {
          piece.add(ROW_TAGS, OPEN_ROW);
          piece.add(numbers, row);
          piece.add(ROW_TAGS, END_OF_TAG);
          isOpen = true;
        }
        piece.add(opens, column);
        piece.add(numbers, row);
        piece.add(entries[column], entry);
      }
      if (isOpen) piece.add(ROW_TAGS, CLOSE_ROW);
    }
    return piece.take();
  }
  const hasHeader = table.shape === "records";
  if (hasHeader) {
    const names = spellingsOf(columnNames(table).map(spell));
    const codes = table.columns.map((_, column) => Uint16Array.of(column));
    yield xmlOf({ length: 1, codes, entries: codes.map(() => names) }, 1);
  }
  for await (const run of table.runs((dictionary) => spelt(dictionary, spell)))
    yield xmlOf(run, run.firstRow + (hasHeader ? 2 : 1));
}
