import { type ByteSource, CHUNK_BYTES } from "../../model/bytes.ts";
import { type Dialect, damaged, Fields } from "./fields.ts";

/** Record types ([MS-XLS] 2.3). A digit marks the form of one version before BIFF5. */
export const RECORD = {
  integer2: 0x002,
  number2: 0x003,
  label2: 0x004,
  boolErr2: 0x005,
  formula: 0x006,
  string2: 0x007,
  bof2: 0x009,
  eof: 0x00a,
  externSheet: 0x017,
  name: 0x018,
  format2: 0x01e,
  date1904: 0x022,
  externName: 0x023,
  filePass: 0x02f,
  font: 0x031,
  continue: 0x03c,
  codePage: 0x042,
  object: 0x05d,
  imageData: 0x07f,
  boundSheet: 0x085,
  mulRk: 0x0bd,
  richString: 0x0d6,
  style: 0x0e0,
  mergeCells: 0x0e5,
  drawingGroup: 0x0eb,
  drawing: 0x0ec,
  sharedStrings: 0x0fc,
  labelSst: 0x0fd,
  supBook: 0x1ae,
  textObject: 0x1b6,
  number: 0x203,
  label: 0x204,
  boolErr: 0x205,
  formula3: 0x206,
  string: 0x207,
  bof3: 0x209,
  array: 0x221,
  style3: 0x243,
  rk: 0x27e,
  formula4: 0x406,
  bof4: 0x409,
  format: 0x41e,
  style4: 0x443,
  sharedFormula: 0x4bc,
  bof: 0x809,
} as const;

export const HEADER_BYTES = 4;

export const isBof = (type: number): boolean =>
  type === RECORD.bof || type === RECORD.bof2 || type === RECORD.bof3 || type === RECORD.bof4;

/** The stream of a workbook's records. Encryption leaves their headers as they are. */
export interface BookStream {
  readonly stored: ByteSource;
  readonly decrypted: ByteSource;
  readonly dialect: Dialect;
}

/** Serves small reads that move forward from one large one. */
function windowOn(source: ByteSource): (start: number, end: number) => Buffer {
  let window: Buffer = Buffer.alloc(0);
  let from = 0;
  return (start, end) => {
    if (end > from + window.length) {
      from = start;
      window = source.read(start, Math.max(end, start + Math.min(CHUNK_BYTES, 2 * window.length)));
    }
    return window.subarray(start - from, end - from);
  };
}

/** Walks one substream, from its BOF record to its EOF, passing over those inside it, such as charts. */
export class Records {
  type = 0;
  /** Where the current record's body lies in the stream. */
  start = 0;
  end: number;
  private readonly stored;
  private readonly decrypted;

  /** `what` names the substream in errors. */
  constructor(
    private readonly stream: BookStream,
    offset: number,
    private readonly what: string,
  ) {
    this.stored = windowOn(stream.stored);
    this.decrypted = stream.decrypted === stream.stored ? this.stored : windowOn(stream.decrypted);
    this.end = offset;
    if (!isBof(this.step())) throw damaged(`${what} does not start where the workbook says`);
  }

  /** False at the end of the substream. */
  next(): boolean {
    for (let depth = 0; ; ) {
      const type = this.step();
      if (isBof(type)) depth++;
      else if (depth === 0) return type !== RECORD.eof;
      else if (type === RECORD.eof) depth--;
    }
  }

  /** Call it once a record. The CONTINUE records that its fields run on into are not met again. */
  fields(): Fields {
    return new Fields(this.decrypted(this.start, this.end), this.stream.dialect, this);
  }

  more(): Buffer | undefined {
    const header = this.stored(this.end, this.end + HEADER_BYTES);
    if (header.length < HEADER_BYTES || header.readUInt16LE() !== RECORD.continue) return undefined;
    this.step();
    return this.decrypted(this.start, this.end);
  }

  place(): string {
    return `the record at byte ${this.start - HEADER_BYTES} of ${this.what}`;
  }

  private step(): number {
    const header = this.stored(this.end, this.end + HEADER_BYTES);
    if (header.length < HEADER_BYTES) throw damaged(`${this.what} is cut short`);
    this.type = header[0] | (header[1] << 8);
    this.start = this.end + HEADER_BYTES;
    this.end = this.start + (header[2] | (header[3] << 8));
    return this.type;
  }
}
