export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
export const END_OF_FILE_MARK = 0x1a;
export const SPACE = 0x20;
export const EXCLAMATION = 0x21;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const AMPERSAND = 0x26;
export const APOSTROPHE = 0x27;
export const SLASH = 0x2f;
export const SEMICOLON = 0x3b;
export const LESS_THAN = 0x3c;
export const EQUALS = 0x3d;
export const GREATER_THAN = 0x3e;
export const QUESTION = 0x3f;
export const RIGHT_BRACKET = 0x5d;
/** The first byte of U+FFFE and U+FFFF, and of the byte order mark. */
export const HIGH_LEAD = 0xef;

const byteTable = (has: (byte: number) => boolean) => Uint8Array.from({ length: 256 }, (_, byte) => Number(has(byte)));
const among = (marks: string, byte: number) => marks.includes(String.fromCharCode(byte));

export const IS_SPACE = byteTable((byte) => among(" \t\r\n", byte));
export const STOPS_TEXT = byteTable((byte) => (byte < SPACE && !among("\t\n", byte)) || among("<&]\xef", byte));
export const STOPS_VALUE = byteTable((byte) => byte < SPACE || among("<&\"'\xef", byte));

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (IS_SPACE[bytes[at]] === 1) at++;
  return at;
}

/** Bytes past ASCII are all let through here, and checked once for each new name. */
export const IS_NAME_BYTE = byteTable((byte) => byte >= 0x80 || /[\w:.-]/.test(String.fromCharCode(byte)));
