import type { ByteSink } from "../../model/bytes.ts";
import type { Input } from "../../model/reader.ts";
import { isOle, openOle } from "../containers/ole.ts";
import { openZip } from "../containers/zip.ts";
import { fileInEntry, fileInStorage } from "../wordprocessing/ole-objects.ts";
import { type Attachment, AttachmentWriter } from "./attachments.ts";

/** Where xlsx and ods keep the objects of other programs. */
const OBJECT_PART = /\/embeddings\/[^/]+$|^Object ?\d+[^/]*$/i;
/** [MS-XLS] 2.1.7.5. */
const OBJECT_STORAGE = /^MBD/;

async function* embeddedFiles({ bytes, limits }: Input) {
  if (isOle(bytes)) {
    const root = openOle(bytes);
    for (const name of root.names.filter((entry) => OBJECT_STORAGE.test(entry)).sort()) {
      const storage = root.storage(name);
      yield storage && fileInStorage(storage, name, limits);
    }
    return;
  }
  for (const entry of (await openZip(bytes, limits)).entries) {
    if (OBJECT_PART.test(entry.name)) yield fileInEntry(entry, limits);
  }
}

/** The files inside a workbook that is a compound file or an archive. */
export async function buildFiles(input: Input, out: ByteSink): Promise<Attachment[]> {
  const writer = new AttachmentWriter(out);
  for await (const file of embeddedFiles(input)) {
    if (!file) continue;
    // Two objects may hold different files of one name.
    const isTaken = writer.list.some(({ name }) => name === file.name);
    await writer.add(isTaken ? `${writer.list.length + 1}-${file.name}` : file.name, file.content);
  }
  return writer.list;
}
