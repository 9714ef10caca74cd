const WORD = 4;

/** How many bytes past its own end a stamp may read. */
export const STAMP_OVERHANG = WORD - 1;

/** A short run of bytes that is looked for four at a time. Tags are most of a data file, so this sets its speed. */
export class Stamp {
  readonly length: number;
  private readonly words: Int32Array;
  /** The last word is compared through a mask, since the run may end inside it. */
  private readonly lastAt: number;
  private readonly last: number;
  private readonly lastMask: number;

  constructor(text: string) {
    this.length = Buffer.byteLength(text);
    const count = Math.ceil(this.length / WORD);
    const padded = Buffer.alloc(count * WORD);
    padded.write(text);
    this.lastAt = (count - 1) * WORD;
    this.words = Int32Array.from({ length: count - 1 }, (_, i) => padded.readInt32LE(i * WORD));
    this.last = padded.readInt32LE(this.lastAt);
    this.lastMask = (-1 >>> (8 * (padded.length - this.length))) | 0;
  }

  standsAt(view: DataView, at: number): boolean {
    const { words, lastAt } = this;
    for (let i = 0; i < lastAt; i += WORD) if (view.getInt32(at + i, true) !== words[i >> 2]) return false;
    return (view.getInt32(at + lastAt, true) & this.lastMask) === this.last;
  }
}
