import { type ByteSource, chunksOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import { LESS_THAN, LINE_FEED, RETURN } from "./characters.ts";

const SENTINEL = Buffer.from("<\0");

/**
 * The part of a document that is in memory. It is cut at a `<`, which no tag or text can hold. So the loops over
 * those need no test for the end of the buffer, and only comments and their like can be cut in two.
 */
export class Window {
  bytes: Buffer = SENTINEL;
  view: DataView = new DataView(SENTINEL.buffer);
  /** Where the closing `<` stands. At least one byte follows it. */
  limit = 0;
  /** Where `bytes` starts in the source. */
  offset = 0;
  isLast = false;
  private scratch: Buffer | undefined;

  constructor(
    readonly source: ByteSource,
    private readonly size: number,
  ) {
    this.fill(size);
  }

  /** Moves on so that `at` is the first byte. If it is that already, the window grows. */
  advance(at: number): void {
    this.offset += at;
    this.fill(at === 0 ? this.bytes.length * 2 : this.size);
  }

  private fill(least: number): void {
    for (let size = least; ; size *= 2) {
      this.isLast = this.offset + size >= this.source.size;
      if (this.isLast) {
        this.bytes = Buffer.concat([this.source.read(this.offset, this.source.size), SENTINEL]);
        this.limit = this.bytes.length - SENTINEL.length;
        break;
      }
      if (!this.scratch || this.scratch.length < size) this.scratch = Buffer.allocUnsafeSlow(size);
      this.bytes = this.source.read(this.offset, this.offset + size, this.scratch);
      this.limit = this.bytes.lastIndexOf(LESS_THAN, size - 2);
      if (this.limit > 0) break;
    }
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }
}

/** A breach of well-formedness, thrown where its place in the file is not known. */
export class Malformed extends Error {
  constructor(
    message: string,
    /** How many bytes past the start of the construct it lies. */
    readonly past = 0,
  ) {
    super(message);
  }
}

/** Lines are counted only when something is wrong, by reading up to it again. */
export function placeOf(source: ByteSource, offset: number): { line: number; column: number } {
  let line = 1;
  let column = 1;
  let previous = 0;
  let left = offset;
  for (const chunk of chunksOf(source)) {
    for (let at = 0, end = Math.min(left, chunk.length); at < end; at++) {
      const byte = chunk[at];
      if (byte === RETURN || byte === LINE_FEED) {
        if (byte === RETURN || previous !== RETURN) line++;
        column = 1;
      } else if ((byte & 0xc0) !== 0x80) {
        column++;
      }
      previous = byte;
    }
    left -= chunk.length;
    if (left <= 0) break;
  }
  return { line, column };
}

export function illFormed(source: ByteSource, offset: number, fault: string): LocusError {
  const { line, column } = placeOf(source, offset);
  const detail = `the XML is not well-formed at line ${line}, column ${column}: ${fault}`;
  return new LocusError("damaged-file", detail, { line, column });
}
