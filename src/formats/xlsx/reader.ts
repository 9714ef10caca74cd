import type { Input, Reader } from "../../model/reader.ts";
import type { CellsSummary, Extent } from "../workbook/cell-blocks.ts";
import { workbookDocument } from "../workbook/document.ts";
import type { Definition } from "../workbook/names.ts";
import { NumberFormats } from "../workbook/number-formats.ts";
import { StoredCells, storedTable } from "../workbook/stored-table.ts";
import type { TextListSummary } from "../workbook/text-list.ts";
import type { Book } from "./book.ts";

/** A sheet holds only the numbers of its shared strings, so the two are built side by side. */
async function openCells(input: Input, position: number): Promise<StoredCells> {
  const book = (await input.index<Book>("book")).summary;
  const [sheet, strings] = await Promise.all([
    input.index<CellsSummary>(`sheet-${position}`),
    book.stringsPart ? input.index<TextListSummary>("strings") : undefined,
  ]);
  const formats = new NumberFormats(book.formats, book.date1904);
  return new StoredCells(sheet.bytes, sheet.summary, { formats, strings });
}

export const reader: Reader = {
  revision: 1,

  // The scanners load only in the process that builds.
  async build(part, input, out) {
    const [kind, position] = part.split("-");
    switch (kind) {
      case "book":
        return (await import("./book.ts")).buildBook(input, out);
      case "strings":
        return (await import("./cells.ts")).buildStrings(input, out);
      case "sheet":
        return (await import("./cells.ts")).buildSheet(input, out, Number(position));
      case "extent":
        return (await openCells(input, Number(position))).measureExtent();
      case "names":
        return (await import("./names.ts")).buildNames(input);
      case "pictures":
        return (await import("./pictures.ts")).buildPictures(input, out);
      default:
        return (await import("./pictures.ts")).buildFiles(input, out);
    }
  },

  async open(input) {
    return workbookDocument(input, {
      sheets: (await input.index<Book>("book")).summary.sheets,
      async table(position) {
        const cells = await openCells(input, position);
        if (cells.hasTrueExtent()) return storedTable(cells);
        return storedTable(cells, (await input.index<Extent>(`extent-${position}`)).summary);
      },
      definitions: async () => (await input.index<Definition[]>("names")).summary,
    });
  },
};
