import { createHash, hash } from "node:crypto";

const LENGTH = 32;

/** A short, stable name for some bytes. It is safe in a URL and as a file's name. */
export function digestOf(...contents: (string | Uint8Array)[]): string {
  // Making a hash object takes longer than hashing a name.
  if (contents.length === 1) return hash("sha256", contents[0]).slice(0, LENGTH);
  const whole = createHash("sha256");
  for (const content of contents) whole.update(content);
  return whole.digest("hex").slice(0, LENGTH);
}
