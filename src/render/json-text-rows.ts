import type { TextRows } from "../model/table.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const NULL = Buffer.from("null").readInt32LE();
const WORD_BYTES = 4;
const BUFFER_BYTES = 1 << 18;
/** `\u0001`. */
const LONGEST_ESCAPE = 6;

const ESCAPES = Array.from({ length: BACKSLASH + 1 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code)).slice(1, -1),
);

/** Texts as whole words of four bytes, end to end, which copy in a quarter of the steps. */
function wordsOf(texts: readonly string[]) {
  const lengths = Int32Array.from(texts, (text) => Buffer.byteLength(text));
  const words = texts.flatMap((text, i) => {
    const padded = Buffer.from(text + "\0".repeat(WORD_BYTES));
    return Array.from({ length: Math.ceil(lengths[i] / WORD_BYTES) }, (_, word) =>
      padded.readInt32LE(word * WORD_BYTES),
    );
  });
  return { lengths, words: Int32Array.from(words) };
}

/** Writes JSON straight from a file's UTF-8, with no string made on the way. */
export class JsonTextRows {
  private readonly joints: ReturnType<typeof wordsOf>;
  private out = Buffer.alloc(0);
  private view = new DataView(this.out.buffer);
  private at = 0;

  /** `joints` stand before each cell of a row, and after the last. */
  constructor(joints: readonly string[]) {
    this.joints = wordsOf(joints);
  }

  /** The bytes are the caller's to keep. */
  write(rows: TextRows): Buffer {
    const { lengths, words } = this.joints;
    const cells = rows.edges.length / 2;
    const room =
      (cells / (lengths.length - 1)) * (words.length + 1) * WORD_BYTES +
      cells * WORD_BYTES +
      rows.bytes.length * LONGEST_ESCAPE;
    if (this.at + room > this.out.length) {
      this.out = Buffer.allocUnsafeSlow(room + BUFFER_BYTES);
      this.view = new DataView(this.out.buffer);
      this.at = 0;
    }
    const start = this.at;
    this.at = this.fill(rows);
    return this.out.subarray(start, this.at);
  }

  private fill({ bytes, edges }: TextRows): number {
    const { out, view } = this;
    const { lengths, words } = this.joints;
    let { at } = this;
    for (let edge = 0; edge < edges.length; ) {
      for (let column = 0, word = 0; ; column++) {
        const after = at + lengths[column];
        for (; at < after; at += WORD_BYTES) view.setInt32(at, words[word++], true);
        at = after;
        if (column === lengths.length - 1) break;
        let from = edges[edge++];
        const end = edges[edge++];
        if (from === end) {
          view.setInt32(at, NULL, true);
          at += WORD_BYTES;
          continue;
        }
        out[at++] = QUOTE;
        for (; from < end; from++) {
          const byte = bytes[from];
          if (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH) out[at++] = byte;
          else for (let i = 0, escaped = ESCAPES[byte]; i < escaped.length; i++) out[at++] = escaped.charCodeAt(i);
        }
        out[at++] = QUOTE;
      }
    }
    return at;
  }
}
