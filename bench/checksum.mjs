import { crc32 } from "node:zlib";

/** The length and CRC-32 of a stream, which cost little beside making it. */
export async function checksumOf(pieces) {
  const sum = { bytes: 0, crc: 0 };
  for await (const piece of pieces) Object.assign(sum, { bytes: sum.bytes + piece.length, crc: crc32(piece, sum.crc) });
  return sum;
}
