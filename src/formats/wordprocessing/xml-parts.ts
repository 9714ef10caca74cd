import { LocusError } from "../../model/errors.ts";
import type { Input } from "../../model/reader.ts";
import { scanXml, type XmlHandler } from "../containers/xml-events.ts";
import type { ZipEntry } from "../containers/zip.ts";

export type ScanPart = (entry: ZipEntry | undefined, handler: XmlHandler) => Promise<void>;

const LONGEST_COUNT = 1 << 20;

/** Scans the parts of a zipped document. One that is missing or empty reports nothing. */
export function partScanner(input: Input, prefixes: Readonly<Record<string, string>>, main: ZipEntry): ScanPart {
  async function* withProgress() {
    let done = 0;
    for await (const chunk of main.stream()) {
      done += chunk.length;
      input.progress(done / main.size);
      yield chunk;
    }
  }
  return async (entry, handler) => {
    if (!entry || (entry.size === 0 && entry !== main)) return;
    const chunks = entry === main ? withProgress() : entry.stream();
    await scanXml(chunks, { part: entry.name, prefixes, limits: input.limits }, handler);
  };
}

/** An attribute that counts columns, rows or spaces, and is at least `least`. */
export function countOf(attribute: string | undefined, least = 1): number {
  const count = Math.max(least, Math.floor(Number(attribute)) || 0);
  if (count <= LONGEST_COUNT) return count;
  throw new LocusError("damaged-file", `the document repeats or spans something ${count} times; save it again`);
}
