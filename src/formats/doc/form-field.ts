// FFData ([MS-DOC] 2.9.78), where a check box or a drop-down list keeps its state.
import type { ByteSource } from "../../model/bytes.ts";
import { checkbox } from "../wordprocessing/symbols.ts";

const HEADER_BYTES = 0x44;
const LONGEST_BYTES = 1 << 16;
const VERSION = 0xffffffff;
const NAME_AT = 10;
const CHECKBOX = 1;
const DROP_DOWN = 2;
const UNSET = 25;
/** A format, two help texts and two macro names stand before the list. */
const TEXTS_BEFORE_LIST = 5;
const LIST_HEADER_BYTES = 6;

/** The strings that follow each other from `at`, each after its length. */
export function* stringsIn(bytes: Buffer, at = 0): Generator<string> {
  while (at + 2 <= bytes.length) {
    const end = at + 2 + 2 * bytes.readUInt16LE(at);
    yield bytes.toString("utf16le", at + 2, end);
    at = end;
  }
}

/** What the form field whose data lies at `offset` shows. Links keep other data there, and give undefined. */
export function formChoice(data: ByteSource, offset: number): string | undefined {
  const size = data.read(offset, offset + 4);
  if (size.length < 4) return undefined;
  const field = data.read(offset + HEADER_BYTES, offset + Math.min(size.readUInt32LE(0), LONGEST_BYTES));
  if (field.length < NAME_AT || field.readUInt32LE(0) !== VERSION) return undefined;
  const [type, result] = [field[4] & 3, (field[4] >> 2) & 0x1f];
  if (type !== CHECKBOX && type !== DROP_DOWN) return undefined;
  const afterText = (at: number) => at + 2 * (field.readUInt16LE(at) + 2);
  let at = afterText(NAME_AT);
  const state = result === UNSET ? field.readUInt16LE(at) : result;
  if (type === CHECKBOX) return checkbox(state !== 0);
  at += 2;
  for (let i = 0; i < TEXTS_BEFORE_LIST; i++) at = afterText(at);
  return [...stringsIn(field, at + LIST_HEADER_BYTES)][state];
}
