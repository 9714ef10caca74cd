import { unescape as unescapeUrl } from "node:querystring";
import type { ByteSink } from "../../model/bytes.ts";
import type { Input } from "../../model/reader.ts";
import { type Attachment, AttachmentWriter } from "../workbook/attachments.ts";
import { type Book, contentsOf } from "./book.ts";
import { openSpreadsheet } from "./package.ts";

/** A picture that is only linked is not in the package, and is left out. */
export async function buildPictures(input: Input, out: ByteSink): Promise<Attachment[]> {
  const zip = await openSpreadsheet(input);
  const writer = new AttachmentWriter(out);
  for (const { href, ...place } of contentsOf(await input.index<Book>("book")).pictures) {
    const entry = zip.find(href) ?? zip.find(unescapeUrl(href));
    if (entry) await writer.add(entry.name, () => entry.stream(), place);
  }
  return writer.list;
}
