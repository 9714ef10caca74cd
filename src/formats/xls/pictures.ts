import { cellRef } from "../../model/area.ts";
import { type ByteSink, type ByteSource, sliceOf } from "../../model/bytes.ts";
import type { Input } from "../../model/reader.ts";
import { ART, bitmapFile, blipStore, findArtRecords, PROPERTY, shapeProperties } from "../containers/office-art.ts";
import { type Attachment, AttachmentWriter } from "../workbook/attachments.ts";
import type { Fields } from "./fields.ts";
import { globalRecords, readGlobals } from "./globals.ts";
import { type BookStream, RECORD, Records } from "./records.ts";

const SHAPE_IS_OLE_OBJECT = 0x10;
const ANCHOR = { column: 2, row: 6, bytes: 8 };
const OLD_OBJECT_ANCHOR_AT = 8;
const IMAGE_FORMAT = { metafile: 2, bitmap: 9 };
const WINDOWS = 1;
const METAFILE_PREAMBLE_BYTES = 8;

/** Pieces of a stream as one source. */
function joined(pieces: readonly ByteSource[]): ByteSource {
  let size = 0;
  const starts = pieces.map((piece) => {
    size += piece.size;
    return size - piece.size;
  });
  return {
    size,
    read(start, end) {
      const found: Buffer[] = [];
      let i = 0;
      for (let step = 1 << 24; step > 0; step >>= 1) if (starts[i + step] <= start) i += step;
      for (; starts[i] < end; i++) found.push(pieces[i].read(Math.max(0, start - starts[i]), end - starts[i]));
      return Buffer.concat(found);
    },
  };
}

const anchorCell = (anchor: Buffer) =>
  anchor.length < ANCHOR.bytes
    ? undefined
    : cellRef(anchor.readUInt16LE(ANCHOR.row) + 1, anchor.readUInt16LE(ANCHOR.column) + 1);

/** A text box keeps its characters and their runs in the CONTINUE records after it. */
function passOverText(records: Records): void {
  const fields = records.fields().skip(10);
  const [length, runBytes] = [fields.u16(), fields.u16()];
  for (let rest = length; rest > 0; ) {
    const piece = records.more();
    if (!piece) return;
    rest -= (piece.length - 1) / (piece[0] & 1 ? 2 : 1);
  }
  for (let rest = length > 0 ? runBytes : 0; rest > 0; ) rest -= records.more()?.length ?? rest;
}

/** The OfficeArt of a substream, which is cut up among records of one type and the CONTINUE records around objects. */
function drawingIn(records: Records, { decrypted }: BookStream, drawingType: number): ByteSource {
  const pieces: ByteSource[] = [];
  let inDrawing = false;
  while (records.next()) {
    const { type, start, end } = records;
    if (type === drawingType || (type === RECORD.continue && inDrawing)) pieces.push(sliceOf(decrypted, start, end));
    if (type === RECORD.textObject) passOverText(records);
    else if (type !== RECORD.continue && type !== RECORD.object) inDrawing = type === drawingType;
  }
  return joined(pieces);
}

/** The shapes that show a picture, back to front. The members of a group stand at the group's cell. */
function* placedIn(drawing: ByteSource) {
  let cell: string | undefined;
  for (const shape of findArtRecords(drawing, ART.shape)) {
    const [[anchor], [id]] = [ART.clientAnchor, ART.shapeId].map((type) => findArtRecords(shape.body, type));
    if (anchor) cell = anchorCell(anchor.body.read(0, ANCHOR.bytes));
    const properties = shapeProperties(shape);
    const blip = properties.number(PROPERTY.blip);
    if (!blip || (id?.body.read(4, 5)[0] ?? 0) & SHAPE_IS_OLE_OBJECT) continue;
    yield { blip, cell, description: properties.text(PROPERTY.description) };
  }
}

function oldImage(fields: Fields): Buffer {
  const [format, system] = [fields.u16(), fields.u16()];
  const data = fields.bytes(fields.u32());
  if (format === IMAGE_FORMAT.bitmap) return bitmapFile(data);
  return format === IMAGE_FORMAT.metafile && system === WINDOWS ? data.subarray(METAFILE_PREAMBLE_BYTES) : data;
}

/** Before BIFF8 a picture follows the object that places it. */
async function addOldPictures(writer: AttachmentWriter, records: Records, sheet: string): Promise<void> {
  let cell: string | undefined;
  while (records.next()) {
    if (records.type === RECORD.object) cell = anchorCell(records.fields().rest().subarray(OLD_OBJECT_ANCHOR_AT));
    if (records.type !== RECORD.imageData) continue;
    await writer.add(`at ${records.start}`, () => [oldImage(records.fields())], { sheet, cell });
  }
}

export async function buildPictures(input: Input, out: ByteSink): Promise<Attachment[]> {
  const { stream, sheets } = await readGlobals(input);
  const blips = blipStore(drawingIn(globalRecords(stream), stream, RECORD.drawingGroup));
  const writer = new AttachmentWriter(out);
  for (const { name: sheet, offset, kind } of sheets) {
    if (kind === "module") continue;
    const records = new Records(stream, offset, `sheet '${sheet}'`);
    if (stream.dialect.biff < 8) await addOldPictures(writer, records, sheet);
    else if (blips.length > 0) {
      for (const { blip, ...place } of placedIn(drawingIn(records, stream, RECORD.drawing))) {
        const picture = blips[blip - 1];
        if (picture) await writer.add(String(blip), () => [picture.bytes(input.limits)], { sheet, ...place });
      }
    }
  }
  return writer.list;
}
