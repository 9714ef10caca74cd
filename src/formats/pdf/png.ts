import { crc32, deflateSync } from "node:zlib";
import type { Pixels } from "./engine.ts";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const BLACK_AND_WHITE = { depth: 1, colourType: 0, bitsAPixel: 1 };
/** By pdf.js's `ImageKind`. */
const LAYOUTS: Record<number, typeof BLACK_AND_WHITE> = {
  2: { depth: 8, colourType: 2, bitsAPixel: 24 },
  3: { depth: 8, colourType: 6, bitsAPixel: 32 },
};

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.alloc(data.length + 12);
  bytes.writeUInt32BE(data.length);
  bytes.write(type, 4, "latin1");
  data.copy(bytes, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

export function encodePng({ width, height, kind = 0, data }: Pixels): Buffer {
  const { depth, colourType, bitsAPixel } = LAYOUTS[kind] ?? BLACK_AND_WHITE;
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colourType, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const rowBytes = Math.ceil((width * bitsAPixel) / 8);
  // Each row starts with its filter type, which stays 0: none.
  const rows = Buffer.alloc((rowBytes + 1) * height);
  for (let y = 0; y < height; y++) rows.set(data.subarray(y * rowBytes, (y + 1) * rowBytes), y * (rowBytes + 1) + 1);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
