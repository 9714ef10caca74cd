/** The XML parts of an office file are UTF-8 or UTF-16, with or without a byte order mark. */
export function partEncoding(head: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((head[0] === 0xff && head[1] === 0xfe) || (head[0] !== 0 && head[1] === 0)) return "utf-16le";
  return (head[0] === 0xfe && head[1] === 0xff) || (head[0] === 0 && head[1] > 0) ? "utf-16be" : "utf-8";
}
