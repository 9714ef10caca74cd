import { compoundFile } from "../../support/compound-files.ts";

/** Fields end to end: a number is two bytes, an array is single bytes, and a string is Latin-1. */
export const pack = (...fields) =>
  Buffer.concat(
    fields.map((field) => Buffer.from(typeof field === "number" ? [field & 255, (field >> 8) & 255] : field, "latin1")),
  );

export const record = (type, ...fields) => pack(type, pack(...fields).length, ...fields);
export const double = (value) => Buffer.from(Float64Array.of(value).buffer);
export const zeros = (count) => Buffer.alloc(count);
export const bof = (biff, kind) => record(0x809, biff === 8 ? 0x600 : 0x500, kind, 0, 0);
export const EOF = record(0x0a);

/** Rows and columns count from 0. */
export const formula = (row, column, result, ...tokens) =>
  record(0x06, row, column, 0, result, zeros(6), pack(...tokens).length, ...tokens);

/** The stream of a workbook with one sheet. */
export function streamOf({ biff = 8, name = "Data", globals = [], cells = [] }) {
  const sheetName = pack([name.length], biff === 8 ? [0] : [], name);
  const head = (offset) => pack(bof(biff, 5), ...globals, record(0x85, offset, 0, 0, sheetName), EOF);
  return pack(head(head(0).length), bof(biff, 0x10), ...cells, EOF);
}

export const workbookOf = (contents, streams = {}) =>
  compoundFile({ [contents.biff === 5 ? "Book" : "Workbook"]: streamOf(contents), ...streams });
