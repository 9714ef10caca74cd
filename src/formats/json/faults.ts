import { type ByteSource, chunksOf, sliceOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import { LINE_FEED, RETURN } from "./syntax.ts";

const SHOWN_BYTES = 40;
const CONTINUATION_MASK = 0xc0;
const CONTINUATION = 0x80;

/** The line and column of an offset, from 1. A column is a character; LF, CRLF and CR each end a line. */
export function placeOf(text: ByteSource, offset: number): { line: number; column: number } {
  let line = 1;
  let column = 1;
  let previous = 0;
  for (const chunk of chunksOf(sliceOf(text, 0, offset))) {
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === RETURN || byte === LINE_FEED) {
        if (byte === RETURN || previous !== RETURN) line++;
        column = 1;
      } else if ((byte & CONTINUATION_MASK) !== CONTINUATION) column++;
      previous = byte;
    }
  }
  return { line, column };
}

export function placeName(text: ByteSource, offset: number): string {
  const { line, column } = placeOf(text, offset);
  return `line ${line}, column ${column}`;
}

function damaged(text: ByteSource, offset: number, detail: string): LocusError {
  const place = placeOf(text, offset);
  return new LocusError(
    "damaged-file",
    `not valid JSON at line ${place.line}, column ${place.column}: ${detail}`,
    place,
  );
}

/** What other languages and dialects allow, with the way out. */
const ADVICE: [found: RegExp, advice: string][] = [
  [/^(\/[/*]|#)/, "JSON has no comments, so remove them"],
  [/^[-+]?(NaN|Inf(inity)?)\b/i, "JSON has no NaN or Infinity, so write null or a string"],
  [/^(True|False|None|TRUE|FALSE|NULL|undefined)\b/, "write true, false or null"],
  [/^['‘’“”]/, 'put keys and strings in straight double quotes (")'],
  [/^[-+]?(0\d|0x|\.\d)|^\+\d/, "write the number in plain decimal form, or put it in quotes"],
  [/^</, "this looks like HTML or XML, so check that the right file was saved"],
];

function shown(rest: string): string {
  const [word] = /^[-+.\w]{1,20}|^./su.exec(rest) ?? [""];
  if (!/[\p{C}\p{Z}]/u.test(word)) return `'${word}'`;
  return `U+${word.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

export function unexpected(text: ByteSource, offset: number, expected: string, afterComma: boolean): LocusError {
  const rest = text.read(offset, offset + SHOWN_BYTES).toString();
  const advice =
    afterComma && /^[\]}]/.test(rest)
      ? "remove the comma before it"
      : (ADVICE.find(([found]) => found.test(rest))?.[1] ?? "correct the file there");
  return damaged(text, offset, `expected ${expected} but found ${shown(rest)}; ${advice}`);
}

/** `offset` is that of the first byte that cannot be part of the string. */
export function badString(text: ByteSource, offset: number): LocusError {
  const rest = text.read(offset, offset + SHOWN_BYTES).toString();
  if (/^[\r\n]/.test(rest)) {
    return damaged(text, offset, "the line ends inside a string; close the string, or write the line break as \\n");
  }
  if (rest < " ") return damaged(text, offset, `a string holds the control character ${shown(rest)}; escape it`);
  return damaged(text, offset, "a string holds an unknown escape; write a backslash as \\\\");
}

export const cutShort = (text: ByteSource, what: string, start: number): LocusError =>
  damaged(
    text,
    text.size,
    `the file ends inside the ${what} that starts at ${placeName(text, start)}; it may have been cut short`,
  );

export const emptyFile = (text: ByteSource): LocusError =>
  damaged(text, text.size, "the file is empty; it needs a value, such as {} or []");
