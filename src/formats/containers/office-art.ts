// OfficeArt ([MS-ODRAW]): the drawing records, and the pictures among them, of .doc and .xls files.
import { inflateSync } from "node:zlib";
import { type ByteSource, sliceOf } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";

/** Record types. */
export const ART = {
  drawingGroup: 0xf000,
  blipStore: 0xf001,
  drawing: 0xf002,
  shapeGroup: 0xf003,
  shape: 0xf004,
  blipEntry: 0xf007,
  shapeId: 0xf00a,
  properties: 0xf00b,
  clientAnchor: 0xf010,
  clientData: 0xf011,
} as const;

/** Shape properties. `blip` is a position in the blip store, from 1. */
export const PROPERTY = { textId: 0x80, blip: 0x104, objectId: 0x10b, name: 0x380, description: 0x381 } as const;

export interface ArtRecord {
  readonly type: number;
  readonly instance: number;
  readonly isContainer: boolean;
  readonly body: ByteSource;
  /** Where the next record starts, in the source that this one was read from. */
  readonly end: number;
}

const HEADER_BYTES = 8;
const CONTAINER_VERSION = 0xf;

/** A record that overruns its source is clipped to it. */
export function artRecordAt(source: ByteSource, at: number): ArtRecord | undefined {
  const header = source.read(at, at + HEADER_BYTES);
  if (header.length < HEADER_BYTES) return undefined;
  const end = at + HEADER_BYTES + header.readUInt32LE(4);
  return {
    type: header.readUInt16LE(2),
    instance: header.readUInt16LE(0) >> 4,
    isContainer: (header[0] & 0xf) === CONTAINER_VERSION,
    body: sliceOf(source, at + HEADER_BYTES, end),
    end,
  };
}

/** The records that follow each other in a source, such as a container's body. */
export function* artRecords(source: ByteSource): Generator<ArtRecord> {
  for (let record = artRecordAt(source, 0); record; record = artRecordAt(source, record.end)) yield record;
}

/** The records of one type at any depth, in order. It does not look inside those that it finds. */
export function* findArtRecords(source: ByteSource, type: number): Generator<ArtRecord> {
  for (let at = 0, record = artRecordAt(source, 0); record; record = artRecordAt(source, at)) {
    if (record.type === type) yield record;
    at = record.isContainer && record.type !== type ? at + HEADER_BYTES : record.end;
  }
}

export interface ShapeProperties {
  number(id: number): number | undefined;
  text(id: number): string | undefined;
}

const PROPERTY_BYTES = 6;
const PROPERTY_ID = 0x3fff;
const IS_COMPLEX = 0x8000;

/** The property table of a shape container (section 2.2.9). */
export function shapeProperties(shape: ArtRecord): ShapeProperties {
  const numbers = new Map<number, number>();
  const complex = new Map<number, Buffer>();
  for (const { body, instance: count } of findArtRecords(shape.body, ART.properties)) {
    const table = body.read(0, body.size);
    let data = count * PROPERTY_BYTES;
    for (let at = 0; at < count * PROPERTY_BYTES && at + PROPERTY_BYTES <= table.length; at += PROPERTY_BYTES) {
      const [id, value] = [table.readUInt16LE(at), table.readUInt32LE(at + 2)];
      numbers.set(id & PROPERTY_ID, value);
      if (!(id & IS_COMPLEX)) continue;
      complex.set(id & PROPERTY_ID, table.subarray(data, data + value));
      data += value;
    }
  }
  return {
    number: (id) => numbers.get(id),
    text: (id) => complex.get(id)?.toString("utf16le").split("\0")[0] || undefined,
  };
}

/** A picture. Its bytes are read, and a metafile inflated, only when asked for. */
export interface Blip {
  readonly mediaType: string;
  /** A whole picture file. */
  bytes(limits: Limits): Buffer;
}

const BLIP_TYPES = new Map([
  [0xf01a, "image/emf"],
  [0xf01b, "image/wmf"],
  [0xf01c, "image/x-pict"],
  [0xf01d, "image/jpeg"],
  [0xf01e, "image/png"],
  [0xf01f, "image/bmp"],
  [0xf029, "image/tiff"],
  [0xf02a, "image/jpeg"],
]);
const LAST_METAFILE_TYPE = 0xf01c;
const UID_BYTES = 16;
const METAFILE = { compression: 32, bytes: 34 };
const DEFLATED = 0;
const PICT_PREAMBLE_BYTES = 512;
const BLIP_ENTRY = { delayedAt: 28, nameBytes: 33, bytes: 36 };

const damagedPicture = () =>
  new LocusError("damaged-file", "the picture's data is damaged; insert it again and save the file");

function metafileOf(data: Buffer, limits: Limits): Buffer {
  const stored = data.subarray(METAFILE.bytes);
  if (data[METAFILE.compression] !== DEFLATED) return stored;
  try {
    return inflateSync(stored, { maxOutputLength: limits.valueBytes });
  } catch (error) {
    const tooLarge = error instanceof RangeError;
    throw tooLarge ? limitExceeded(limits, "valueBytes", "an inflated picture") : damagedPicture();
  }
}

const BMP_HEADER_BYTES = 14;
const CORE_HEADER_BYTES = 12;
const INFO_HEADER_BYTES = 40;
const BIT_FIELDS = 3;

/** A device-independent bitmap is a .bmp file less the header that says where the pixels start. */
export function bitmapFile(dib: Buffer): Buffer {
  if (dib.length < CORE_HEADER_BYTES) throw damagedPicture();
  const headerBytes = dib.readUInt32LE(0);
  if (headerBytes > dib.length) throw damagedPicture();
  const isCore = headerBytes < INFO_HEADER_BYTES;
  const depth = dib.readUInt16LE(isCore ? 10 : 14);
  const colours = (isCore ? 0 : dib.readUInt32LE(32)) || (depth > 0 && depth <= 8 ? 2 ** depth : 0);
  const masks = headerBytes === INFO_HEADER_BYTES && dib.readUInt32LE(16) === BIT_FIELDS ? 12 : 0;
  const header = Buffer.alloc(BMP_HEADER_BYTES);
  header.write("BM");
  header.writeUInt32LE(BMP_HEADER_BYTES + dib.length, 2);
  header.writeUInt32LE(BMP_HEADER_BYTES + Math.min(headerBytes + masks + colours * (isCore ? 3 : 4), dib.length), 10);
  return Buffer.concat([header, dib]);
}

function pictureIn(record: ArtRecord | undefined): Blip | undefined {
  const mediaType = record && BLIP_TYPES.get(record.type);
  if (!record || !mediaType) return undefined;
  return {
    mediaType,
    bytes(limits) {
      // An odd instance means that a second identifier follows the first (section 2.2.23 onwards).
      const data = record.body.read(UID_BYTES * (1 + (record.instance & 1)), record.body.size);
      if (record.type > LAST_METAFILE_TYPE) {
        return mediaType === "image/bmp" ? bitmapFile(data.subarray(1)) : data.subarray(1);
      }
      const metafile = metafileOf(data, limits);
      return mediaType === "image/x-pict" ? Buffer.concat([Buffer.alloc(PICT_PREAMBLE_BYTES), metafile]) : metafile;
    },
  };
}

/** The picture of a blip record, or of a blip store entry, which holds it or points into the `delayed` stream. */
export function blipOf(record: ArtRecord, delayed?: ByteSource): Blip | undefined {
  if (record.type !== ART.blipEntry) return pictureIn(record);
  const entry = record.body.read(0, BLIP_ENTRY.bytes);
  if (entry.length < BLIP_ENTRY.bytes) return undefined;
  const held = artRecordAt(record.body, BLIP_ENTRY.bytes + entry[BLIP_ENTRY.nameBytes]);
  return pictureIn(held ?? (delayed && artRecordAt(delayed, entry.readUInt32LE(BLIP_ENTRY.delayedAt))));
}

/** The pictures of the first blip store in `source`, by position from 0. An unused slot is undefined. */
export function blipStore(source: ByteSource, delayed?: ByteSource): (Blip | undefined)[] {
  const [store] = findArtRecords(source, ART.blipStore);
  return store ? Array.from(artRecords(store.body), (entry) => blipOf(entry, delayed)) : [];
}
