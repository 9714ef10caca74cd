// The piece table ([MS-DOC] 2.4.1), which strings the text together from stretches of the main stream.
import iconv from "iconv-lite";
import { CHUNK_BYTES } from "../../model/bytes.ts";
import { damaged, type Fib, placeIn, plcOf, type Range } from "./fib.ts";
import {
  type CharacterProperties,
  characterProperties,
  type Modifier,
  modifiersIn,
  type ParagraphProperties,
  paragraphProperties,
  SPRM,
} from "./properties.ts";
import { PropertyPages } from "./property-pages.ts";

const MODIFIER_LIST = 1;
const PIECE_LIST = 2;
const PIECE_BYTES = 8;
const ONE_BYTE_TEXT = 0x40000000;
const WINDOWS_1252_ONLY = /[\x80-\x9f]/;

/** The modifiers that a fast save can write into the piece itself, by their numbers in Prm0 (2.9.215). */
const SHORT_MODIFIERS = new Map<number, number>([
  [0x18, SPRM.inTable],
  [0x19, SPRM.endsRow],
  [0x41, SPRM.deleted],
  [0x47, SPRM.isFormData],
  [0x4b, SPRM.isObject],
  [0x5c, SPRM.hidden],
  [0x75, SPRM.special],
  [0x78, SPRM.outlineLevel],
]);

interface Piece {
  readonly offset: number;
  readonly characterBytes: number;
  readonly modifiers: readonly Modifier[];
}

/** Characters with the same formatting. */
export interface Run {
  readonly start: number;
  readonly text: string;
  readonly properties: CharacterProperties;
}

function pieceOf(descriptor: Buffer, lists: readonly Modifier[][]): Piece {
  const [place, modifier] = [descriptor.readUInt32LE(2), descriptor.readUInt16LE(6)];
  const short = SHORT_MODIFIERS.get((modifier & 0xff) >> 1);
  const inPlace: Modifier[] = short ? [[short, descriptor.subarray(7)]] : [];
  const modifiers = modifier & 1 ? (lists[modifier >> 1] ?? []) : inPlace;
  const offset = place % ONE_BYTE_TEXT;
  return place & ONE_BYTE_TEXT
    ? { offset: offset >> 1, characterBytes: 1, modifiers }
    : { offset, characterBytes: 2, modifiers };
}

function decoded(bytes: Buffer, characterBytes: number): string {
  if (characterBytes === 2) return bytes.toString("utf16le");
  const text = bytes.toString("latin1");
  return WINDOWS_1252_ONLY.test(text) ? iconv.decode(bytes, "windows-1252") : text;
}

export class Pieces {
  private readonly starts: readonly number[];
  private readonly pieces: readonly Piece[];
  private readonly characters: PropertyPages;
  private readonly paragraphs: PropertyPages;

  constructor(private readonly fib: Fib) {
    const table = fib.structure("pieces");
    const lists: Modifier[][] = [];
    let at = 0;
    while (table[at] === MODIFIER_LIST) {
      const end = at + 3 + table.readUInt16LE(at + 1);
      lists.push(modifiersIn(table.subarray(at + 3, end), fib.data));
      at = end;
    }
    if (table[at] !== PIECE_LIST) throw damaged("it has no piece table");
    const { positions, items } = plcOf(table.subarray(at + 5, at + 5 + table.readUInt32LE(at + 1)), PIECE_BYTES);
    this.starts = positions;
    this.pieces = items.map((descriptor) => pieceOf(descriptor, lists));
    this.characters = new PropertyPages(fib, "characterPages");
    this.paragraphs = new PropertyPages(fib, "paragraphPages");
  }

  *runs({ start, end }: Range): Generator<Run> {
    while (start < end) {
      const { piece, offset, pieceEnd } = this.locate(start);
      const { characterBytes } = piece;
      const stretch = this.characters.at(offset);
      const alike = Math.max(1, Math.ceil((stretch.end - offset) / characterBytes));
      const length = Math.min(end - start, pieceEnd - start, alike, CHUNK_BYTES);
      const bytes = this.fib.main.read(offset, offset + length * characterBytes);
      if (bytes.length < length * characterBytes) throw damaged(`its text is cut short after character ${start}`);
      const properties = characterProperties(stretch.modifiers.concat(piece.modifiers));
      yield { start, text: decoded(bytes, characterBytes), properties };
      start += length;
    }
  }

  /** The properties of the paragraph whose mark stands at this position. */
  paragraphAt(position: number): ParagraphProperties {
    const { piece, offset } = this.locate(position);
    return paragraphProperties(this.paragraphs.at(offset).modifiers.concat(piece.modifiers));
  }

  private locate(position: number): { piece: Piece; offset: number; pieceEnd: number } {
    const place = placeIn(this.starts, position);
    const piece: Piece | undefined = this.pieces[place];
    if (!piece) throw damaged(`character ${position} is not in its piece table`);
    const offset = piece.offset + (position - this.starts[place]) * piece.characterBytes;
    return { piece, offset, pieceEnd: this.starts[place + 1] };
  }
}
