import type { PDFDocumentProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import type { Heading } from "../../model/prose.ts";

interface Bookmark {
  readonly title: string;
  readonly dest: string | unknown[] | null;
  readonly items: readonly Bookmark[];
}

type PageReference = Parameters<PDFDocumentProxy["getPageIndex"]>[0];

/** The path of the page that a bookmark opens. It may lead out of the file, or to a page that was removed. */
async function targetOf(pdf: PDFDocumentProxy, { dest }: Bookmark): Promise<string | undefined> {
  try {
    const [page] = (typeof dest === "string" ? await pdf.getDestination(dest) : dest) ?? [];
    const index = typeof page === "number" ? page : await pdf.getPageIndex(page as PageReference);
    return index >= 0 && index < pdf.numPages ? `text/${index + 1}` : undefined;
  } catch {
    return undefined;
  }
}

export async function readOutline(pdf: PDFDocumentProxy, limits: Limits): Promise<Heading[]> {
  const headings: Heading[] = [];
  async function visit(bookmarks: readonly Bookmark[], level: number): Promise<void> {
    for (const bookmark of bookmarks) {
      if (level > limits.nesting) throw limitExceeded(limits, "nesting", "the outline");
      const text = bookmark.title.replace(/[\s\0]+/g, " ").trim();
      headings.push({ text, level, target: await targetOf(pdf, bookmark) });
      await visit(bookmark.items, level + 1);
    }
  }
  await visit((await pdf.getOutline()) ?? [], 1);
  return headings;
}
