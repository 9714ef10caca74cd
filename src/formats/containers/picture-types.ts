/** Signatures over the first bytes, read as Latin-1. */
const SIGNATURES: readonly [mediaType: string, signature: string, offset?: number][] = [
  ["image/png", "\x89PNG"],
  ["image/jpeg", "\xff\xd8\xff"],
  ["image/gif", "GIF8"],
  ["image/tiff", "II*\0"],
  ["image/tiff", "MM\0*"],
  ["image/vnd.ms-photo", "II\xbc"],
  ["image/webp", "WEBP", 8],
  ["image/avif", "ftypavif", 4],
  ["image/heic", "ftypheic", 4],
  ["image/jp2", "jP  \r\n", 4],
  ["image/emf", " EMF", 40],
  ["image/wmf", "\xd7\xcd\xc6\x9a"],
  ["image/wmf", "\x01\0\x09\0"],
  ["image/wmf", "\x02\0\x09\0"],
  ["image/x-pict", "\0\x11\x02\xff", 522],
  ["image/x-pict", "\0\x11\x02\xff", 10],
  ["image/x-svm", "VCLMTF"],
  ["image/bmp", "BM"],
  ["image/vnd.microsoft.icon", "\0\0\x01\0"],
  ["application/pdf", "%PDF-"],
  ["application/postscript", "%!PS"],
  ["application/postscript", "\xc5\xd0\xd3\xc6"],
];

const HEAD_BYTES = 2048;

/** A picture's media type by its first bytes, since names and declared types are often wrong. */
export function pictureType(bytes: Uint8Array, fallback = "application/octet-stream"): string {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString("latin1");
  const known = SIGNATURES.find(([, signature, offset]) => head.startsWith(signature, offset));
  return known?.[0] ?? (/<(\w+:)?svg[\s>]/.test(head) ? "image/svg+xml" : fallback);
}
