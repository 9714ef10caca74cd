// Checks of single tokens against RFC 8259. Each takes bytes that end in a zero, which stops every loop, and gives
// the offset past the token, or the complement (~) of the offset of the first byte that is wrong.
import { BACKSLASH, QUOTE, SPACE } from "./syntax.ts";

const [MINUS, PLUS, POINT, ZERO, NINE, LOWER_E, UPPER_E, LETTER_U] = Buffer.from("-+.09eEu");
const ESCAPES = new Set(Buffer.from('"\\/bfnrt'));
const HEX_DIGITS = new Set(Buffer.from("0123456789abcdefABCDEF"));
const [TRUE, FALSE, NULL] = ["true", "false", "null"].map((word) => Buffer.from(word));

function checkEscape(bytes: Buffer, backslash: number): number {
  if (bytes[backslash + 1] !== LETTER_U) return ESCAPES.has(bytes[backslash + 1]) ? backslash + 2 : ~(backslash + 1);
  const end = backslash + "\\u0000".length;
  for (let at = backslash + 2; at < end; at++) if (!HEX_DIGITS.has(bytes[at])) return ~at;
  return end;
}

export function checkString(bytes: Buffer, from: number): number {
  for (let at = from + 1; ; ) {
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte < SPACE) return ~at;
    if (byte !== BACKSLASH) at++;
    else {
      at = checkEscape(bytes, at);
      if (at < 0) return at;
    }
  }
}

function checkDigits(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] >= ZERO && bytes[at] <= NINE) at++;
  return at > from ? at : ~at;
}

function checkNumber(bytes: Buffer, from: number): number {
  const first = bytes[from] === MINUS ? from + 1 : from;
  let at = checkDigits(bytes, first);
  if (at < 0) return at;
  if (bytes[first] === ZERO && at > first + 1) return ~first;
  if (bytes[at] === POINT) at = checkDigits(bytes, at + 1);
  if (at < 0 || (bytes[at] !== LOWER_E && bytes[at] !== UPPER_E)) return at;
  return checkDigits(bytes, bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
}

export function checkScalar(bytes: Buffer, from: number): number {
  const first = bytes[from];
  if (first === QUOTE) return checkString(bytes, from);
  if (first <= NINE) return checkNumber(bytes, from);
  const word = first === TRUE[0] ? TRUE : first === FALSE[0] ? FALSE : NULL;
  for (let i = 0; i < word.length; i++) if (bytes[from + i] !== word[i]) return ~(from + i);
  return from + word.length;
}
