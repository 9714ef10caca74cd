import type { ByteSink } from "../../model/bytes.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import type { PdfFile } from "./file.ts";

/** An attached file, and where its bytes lie in the index. */
export interface Attachment {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

interface FileSpecification {
  readonly filename: string;
  readonly content?: Uint8Array | null;
}

/** Files attached to the document, then those pinned to its pages. */
async function* specificationsOf({ pdf, engine }: PdfFile): AsyncGenerator<FileSpecification> {
  yield* Object.values<FileSpecification>((await pdf.getAttachments()) ?? {});
  const types = new Set([engine.pdfjs.AnnotationType.FILEATTACHMENT]);
  const pinned = (await pdf.getAnnotationsByType(types, new Set())) as { file?: FileSpecification }[] | null;
  for (const { file } of pinned ?? []) if (file) yield file;
}

export async function writeAttachments(file: PdfFile, limits: Limits, out: ByteSink): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for await (const { filename, content } of specificationsOf(file)) {
    if (!content) continue;
    const end = out.size + content.length;
    if (end > limits.inflatedBytes) throw limitExceeded(limits, "inflatedBytes", `the attachment '${filename}'`);
    attachments.push({ name: filename, start: out.size, end });
    out.write(content);
  }
  return attachments;
}
