// The bytes of RFC 8259, and ways over text that is already known to be well-formed.

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const FIRST_NON_ASCII = 0x80;

/** The only bytes beyond ASCII that stand outside strings are those of a byte order mark between two lines. */
const endsWord = (byte: number): boolean =>
  byte <= SPACE || byte === COMMA || byte === CLOSE_ARRAY || byte === CLOSE_OBJECT || byte >= FIRST_NON_ASCII;

export const opensContainer = (byte: number): boolean => byte === OPEN_OBJECT || byte === OPEN_ARRAY;

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (bytes[at] <= SPACE) at++;
  return at;
}

/** Past the string that opens at `from`; at or past the end of `bytes` if they cut it. */
export function skipString(bytes: Buffer, from: number): number {
  const { length } = bytes;
  let at = from + 1;
  while (at < length) {
    const byte = bytes[at++];
    if (byte === QUOTE) break;
    if (byte === BACKSLASH) at++;
  }
  return at;
}

/** Past the value that starts at `from`; at or past the end of `bytes` if they cut it. */
export function skipValue(bytes: Buffer, from: number): number {
  const { length } = bytes;
  if (bytes[from] === QUOTE) return skipString(bytes, from);
  let at = from + 1;
  if (!opensContainer(bytes[from])) {
    while (at < length && !endsWord(bytes[at])) at++;
    return at;
  }
  for (let depth = 1; depth > 0 && at < length; ) {
    const byte = bytes[at];
    at = byte === QUOTE ? skipString(bytes, at) : at + 1;
    if (opensContainer(byte)) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) depth--;
  }
  return at;
}

/** From the end of a child to the start of the next, or -1 if it was the last. */
export function nextChild(bytes: Buffer, end: number): number {
  const at = skipSpace(bytes, end);
  return bytes[at] === COMMA ? skipSpace(bytes, at + 1) : -1;
}

/** From an opening bracket to the start of the first child, or -1 if there is none. */
export function firstChild(bytes: Buffer, open: number): number {
  const at = skipSpace(bytes, open + 1);
  return bytes[at] === CLOSE_ARRAY || bytes[at] === CLOSE_OBJECT ? -1 : at;
}

/** From the end of a key, over the colon, to its value. */
export const valueAfterKey = (bytes: Buffer, end: number): number => skipSpace(bytes, skipSpace(bytes, end) + 1);

export function withoutSpace(bytes: Buffer): string {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    if (bytes[at] === QUOTE) {
      for (const end = skipString(bytes, at); at < end; ) kept[length++] = bytes[at++];
    } else if (bytes[at++] > SPACE) {
      kept[length++] = bytes[at - 1];
    }
  }
  return kept.toString("utf8", 0, length);
}
