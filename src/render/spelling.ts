// Text formats that are written from a columnar copy spell each distinct cell once, and then only copy bytes.
import type { Segment } from "../columnar/segment.ts";
import type { Cell } from "../model/table.ts";

const WORD_BYTES = 4;
const FIRST_BYTES = 1 << 10;
/** The strings of a whole dictionary would live long enough to be costly to collect. */
const TEXTS_AT_ONCE = 256;

/** Texts as UTF-8, end to end. */
export interface Spellings {
  readonly words: DataView;
  /** Where each starts, and last where they end. */
  readonly starts: Uint32Array;
}

/** No text may start or end with half of a surrogate pair. */
export function spellingsBy(count: number, textAt: (at: number) => string): Spellings {
  const starts = new Uint32Array(count + 1);
  const parts: Buffer[] = [];
  for (let first = 0; first < count; first += TEXTS_AT_ONCE) {
    const texts: string[] = [];
    for (let at = first; at < Math.min(count, first + TEXTS_AT_ONCE); at++) texts.push(textAt(at));
    const joined = texts.join("");
    const bytes = Buffer.from(joined);
    const isAscii = bytes.length === joined.length;
    for (let i = 0; i < texts.length; i++)
      starts[first + i + 1] = starts[first + i] + (isAscii ? texts[i].length : Buffer.byteLength(texts[i]));
    parts.push(bytes);
  }
  // Bytes are copied a word at a time, which may read past the last.
  const all = Buffer.concat(parts, starts[count] + WORD_BYTES);
  return { words: new DataView(all.buffer, all.byteOffset, all.length), starts };
}

export const spellingsOf = (texts: readonly string[]): Spellings => spellingsBy(texts.length, (at) => texts[at]);

export function spelt(dictionary: Segment, spell: (cell: Cell) => string): Spellings {
  const cellOf = dictionary.reader();
  return spellingsBy(dictionary.entryCount, (entry) => spell(cellOf(entry)));
}

export const isBlank = ({ starts }: Spellings, entry: number): boolean => starts[entry] === starts[entry + 1];

/** Gathers spellings into a piece of a file. */
export class Piece {
  length = 0;
  private bytes = Buffer.allocUnsafeSlow(FIRST_BYTES);
  private words = new DataView(this.bytes.buffer);

  add({ words: source, starts }: Spellings, entry: number): void {
    const start = starts[entry];
    const end = starts[entry + 1];
    const { length } = this;
    if (length + end - start + WORD_BYTES > this.bytes.length) this.grow(length + end - start + WORD_BYTES);
    const { words } = this;
    for (let from = start, to = length; from < end; from += WORD_BYTES, to += WORD_BYTES)
      words.setInt32(to, source.getInt32(from, true), true);
    this.length = length + end - start;
  }

  /** Gives what it has, and starts again. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  private grow(needed: number): void {
    const bytes = Buffer.allocUnsafeSlow(2 * needed);
    this.bytes.copy(bytes, 0, 0, this.length);
    this.bytes = bytes;
    this.words = new DataView(bytes.buffer);
  }
}
