import { createHash } from "node:crypto";

/** A short, stable name for some bytes. It is safe in a URL and as a file's name. */
export function digestOf(...contents: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const content of contents) hash.update(content);
  return hash.digest("hex").slice(0, 32);
}
