// The text of a small file for the search index, gathered in memory.
import { isGzip } from "../../formats/containers/gzip.ts";
import { detectFormat } from "../../formats/detect.ts";
import { isImage } from "../../formats/image/format.ts";
import { formatNamed } from "../../formats/list.ts";
import { bufferSource } from "../../model/bytes.ts";
import type { Limits } from "../../model/limits.ts";
import type { Pace } from "../../model/pace.ts";
import type { Resource } from "../../model/resource.ts";
import type { Entry } from "../../search/store.ts";
import { documentInMemory } from "../documents/memory-documents.ts";
import { inputInMemory } from "../documents/memory-input.ts";
import { searchEntries } from "./search-entries.ts";

const MOST_ENTRIES = 20_000;

export interface SmallFile extends Pick<Resource, "format" | "settings"> {
  readonly filename: string;
  readonly bytes: Buffer;
}

export interface WholeText {
  /** The format that it was read as, and the revision of that reader. */
  readonly format: string;
  readonly revision: number;
  readonly entries: readonly Entry[];
}

/** Pages may need recognising, which is too slow to do twice. A database is more than its file. */
const needsVersion = (format: string) => isImage(formatNamed(format)) || format === "pdf" || format === "sqlite";

/** Undefined if the file is better searched as a version: it is slow to read, holds much or holds files, or has a gap. */
export async function wholeTextOf(file: SmallFile, limits: Limits, pace: Pace): Promise<WholeText | undefined> {
  const { filename, settings } = file;
  const bytes = bufferSource(file.bytes);
  if (isGzip(bytes) || settings.password !== undefined) return undefined;
  const format = await detectFormat(bytes, filename, limits, file.format);
  if (needsVersion(format)) return undefined;
  const { reader } = await formatNamed(format).load();
  const document = await reader.open(inputInMemory(reader, { bytes, settings, limits }).input);
  if ((await document.files?.())?.length) return undefined;
  const ref = { key: "", format, settings, size: bytes.size, origin: { path: "" } };
  const entries: Entry[] = [];
  for await (const gathered of searchEntries(documentInMemory(document, limits), ref, pace)) {
    if ("gap" in gathered || entries.push(...gathered.entries) > Math.min(MOST_ENTRIES, limits.searchValues))
      return undefined;
  }
  return { format, revision: reader.revision, entries };
}
