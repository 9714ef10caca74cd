import { type ByteSource, bufferSource, sliceOf } from "../../model/bytes.ts";
import {
  ART,
  type ArtRecord,
  artRecordAt,
  artRecords,
  type Blip,
  blipOf,
  blipStore,
  findArtRecords,
  PROPERTY,
  shapeProperties,
} from "../containers/office-art.ts";
import type { Fib } from "./fib.ts";

const ANCHOR_BYTES = 26;
/** PICF, the header of a picture in the line ([MS-DOC] 2.9.190). */
const PICTURE = { headerBytes: 4, format: 6, fieldsBytes: 8 };
const SHAPE_FORMAT = 0x64;
const NAMED_SHAPE_FORMAT = 0x66;
const METAFILE_FORMAT = 8;
/** A text id is the number of a story, and the place of the box in a chain of linked boxes. */
const BOXES_IN_A_CHAIN = 0x10000;

export interface Shape {
  /** The key of its picture. */
  readonly picture?: string;
  readonly description?: string;
  /** The number of its story among the text boxes, from 1. */
  readonly textbox?: number;
  readonly object?: number;
}

/** The pictures and shapes of a document. A picture's key is `inline:{offset}` or `store:{position}`. */
export class Drawings {
  private readonly blips: readonly (Blip | undefined)[];
  /** Each shape or group that can be anchored, by id. */
  private readonly shapes = new Map<number, ArtRecord>();
  /** From a character position to the id of the shape there. */
  private readonly anchors = new Map<number, number>();

  constructor(private readonly fib: Fib) {
    const art = bufferSource(fib.structure("drawings"));
    this.blips = blipStore(art, fib.main);
    // After the drawing group, a byte stands before each drawing (2.9.172).
    for (let record = artRecordAt(art, 0); record; record = artRecordAt(art, record.end + 1)) {
      if (record.type === ART.drawing) this.listShapes(record.body);
    }
    for (const story of ["body", "margin"] as const) {
      const { positions, items } = fib.plc(`${story}Shapes`, ANCHOR_BYTES);
      const { start } = fib.subdocument(story);
      for (const [i, anchor] of items.entries()) this.anchors.set(start + positions[i], anchor.readUInt32LE(0));
    }
  }

  private listShapes(drawing: ByteSource): void {
    for (const all of findArtRecords(drawing, ART.shapeGroup)) {
      for (const shape of artRecords(all.body)) {
        const [id] = findArtRecords(shape.body, ART.shapeId);
        if (id) this.shapes.set(id.body.read(0, 4).readUInt32LE(0), shape);
      }
    }
  }

  /** The shape anchored at a position, or those of the group there. */
  floatingAt(position: number): Shape[] {
    const anchored = this.shapes.get(this.anchors.get(position) ?? -1);
    if (!anchored) return [];
    const shapes = anchored.type === ART.shape ? [anchored] : [...findArtRecords(anchored.body, ART.shape)];
    return shapes.map(shapeProperties).map(({ number, text }) => {
      const [blip = 0, story = 0] = [number(PROPERTY.blip), number(PROPERTY.textId)];
      return {
        picture: this.blips[blip - 1] && `store:${blip - 1}`,
        description: text(PROPERTY.description),
        textbox: story % BOXES_IN_A_CHAIN === 0 ? story / BOXES_IN_A_CHAIN : undefined,
        object: number(PROPERTY.objectId),
      };
    });
  }

  inlineAt(offset: number): Shape {
    const { blip, description } = this.inline(offset);
    return { picture: blip && `inline:${offset}`, description };
  }

  blip(key: string): Blip | undefined {
    const [home, place] = key.split(":");
    return home === "store" ? this.blips[Number(place)] : this.inline(Number(place)).blip;
  }

  private inline(offset: number): { blip?: Blip; description?: string } {
    const { data } = this.fib;
    const header = data.read(offset, offset + PICTURE.fieldsBytes);
    if (header.length < PICTURE.fieldsBytes) return {};
    const format = header.readUInt16LE(PICTURE.format);
    const body = sliceOf(data, offset + header.readUInt16LE(PICTURE.headerBytes), offset + header.readUInt32LE(0));
    if (body.size === 0) return {};
    if (format === METAFILE_FORMAT) return { blip: { mediaType: "image/wmf", bytes: () => body.read(0, body.size) } };
    if (format !== SHAPE_FORMAT && format !== NAMED_SHAPE_FORMAT) return {};
    const [shape, entry] = artRecords(format === SHAPE_FORMAT ? body : sliceOf(body, 1 + body.read(0, 1)[0]));
    return entry ? { blip: blipOf(entry), description: shapeProperties(shape).text(PROPERTY.description) } : {};
  }
}
