// The 512-byte pages that give the formatting of each stretch of the main stream ([MS-DOC] 2.9.33 and 2.9.174).
import { damaged, type Fib, type Plc, placeIn } from "./fib.ts";
import { type Modifier, modifiersIn, SPRM } from "./properties.ts";

const PAGE_BYTES = 512;
const PAGE_NUMBER = 0x3fffff;
const PARAGRAPH_ENTRY_BYTES = 13;

interface Stretch {
  /** An offset in the main stream. */
  readonly end: number;
  readonly modifiers: readonly Modifier[];
}

export class PropertyPages {
  private readonly pages: Plc;
  private page = { place: -1, bytes: Buffer.alloc(0) as Buffer, offsets: [] as number[] };

  constructor(
    private readonly fib: Fib,
    private readonly kind: "characterPages" | "paragraphPages",
  ) {
    this.pages = fib.plc(kind, 4);
  }

  /** The stretch that holds an offset. One that no page covers has no formatting. */
  at(offset: number): Stretch {
    const { positions, items } = this.pages;
    const place = placeIn(positions, offset);
    const unformatted = { end: positions[place + 1] ?? Infinity, modifiers: [] };
    if (place < 0 || place >= items.length) return unformatted;
    if (place !== this.page.place) this.load(place);
    const { bytes, offsets } = this.page;
    const entry = placeIn(offsets, offset);
    if (entry < 0) return { end: offsets[0], modifiers: [] };
    if (entry === offsets.length - 1) return unformatted;
    const isParagraph = this.kind === "paragraphPages";
    const at = 2 * bytes.readUInt8(offsets.length * 4 + entry * (isParagraph ? PARAGRAPH_ENTRY_BYTES : 1));
    const end = offsets[entry + 1];
    if (at === 0) return { end, modifiers: [] };
    return {
      end,
      modifiers: isParagraph ? this.paragraph(at) : modifiersIn(bytes.subarray(at + 1, at + 1 + bytes[at])),
    };
  }

  private load(place: number): void {
    const start = (this.pages.items[place].readUInt32LE(0) & PAGE_NUMBER) * PAGE_BYTES;
    const bytes = this.fib.main.read(start, start + PAGE_BYTES);
    if (bytes.length < PAGE_BYTES) throw damaged("a page of its formatting is missing");
    const offsets = Array.from({ length: bytes[PAGE_BYTES - 1] + 1 }, (_, i) => bytes.readUInt32LE(i * 4));
    this.page = { place, bytes, offsets };
  }

  /** A PapxInFkp: a length in one of two forms, a style, and modifiers. */
  private paragraph(at: number): Modifier[] {
    const { bytes } = this.page;
    const list =
      bytes[at] === 0 ? bytes.subarray(at + 2, at + 2 + 2 * bytes[at + 1]) : bytes.subarray(at + 1, at + 2 * bytes[at]);
    if (list.length < 2) return [];
    return [[SPRM.paragraphStyle, list], ...modifiersIn(list.subarray(2), this.fib.data)];
  }
}
