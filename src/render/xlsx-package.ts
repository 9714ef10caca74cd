// exceljs writes the package. Its own rows drop control characters and are not held back by a slow client, so rows go
// straight into its sheet's stream. That takes members which it does not declare, and only this file uses them.
import type { Writable } from "node:stream";
import ExcelJS from "exceljs";

/** The same cells make the same bytes, and so keep their ETag. */
const MODIFIED = new Date(Date.UTC(2000, 0, 1));

/** An undeclared method, such as `zip.append`, bound to its owner. */
function methodOf<Method>(root: object, path: string): Method {
  const names = path.split(".");
  const owner = names.slice(0, -1).reduce((object, name) => Object(object)[name], root);
  const method = Object(owner)[names[names.length - 1]];
  if (typeof method !== "function") throw new Error(`this version of exceljs has no ${path}; use the pinned one`);
  return method.bind(owner);
}

class DatedWorkbook extends ExcelJS.stream.xlsx.WorkbookWriter {
  /** The first part is added while the workbook is constructed, so this is the one chance to date them all. */
  override addThemes(): Promise<void> {
    const append = methodOf<(source: unknown, entry: object) => unknown>(this, "zip.append");
    Reflect.get(this as object, "zip").append = (source: unknown, entry: object) =>
      append(source, { ...entry, date: MODIFIED });
    return super.addThemes();
  }
}

export interface OpenSheet {
  /** Takes the XML of the rows. */
  readonly rows: Writable;
  finish(): void;
}

/** Everything of a workbook but its rows. */
export class XlsxPackage {
  private readonly book: DatedWorkbook;

  constructor(stream: Writable) {
    const options = {
      stream,
      useStyles: true,
      zip: { zlib: { level: 2, chunkSize: 1 << 18 } },
      created: MODIFIED,
      creator: "Locus",
      lastModifiedBy: "Locus",
    };
    this.book = new DatedWorkbook(options);
  }

  /** Returns the number by which a cell names the style. */
  addStyle(numFmt: string): number {
    return methodOf<(style: object) => number>(this.book, "styles.addStyleModel")({ numFmt });
  }

  addSheet(name: string, widths: readonly number[]): OpenSheet {
    const sheet = this.book.addWorksheet(name);
    sheet.columns = widths.map((width) => ({ width }));
    // An empty row makes it write all that stands before the rows, and uncorking sends that on.
    sheet.addRow([]).commit();
    methodOf<() => void>(sheet, "stream.uncork")();
    const rows = methodOf<(index: number) => Writable>(sheet, "stream.pipes.at")(0);
    return { rows, finish: () => sheet.commit() };
  }

  finish(): Promise<void> {
    return this.book.commit();
  }

  abort(): void {
    methodOf<() => void>(this.book, "zip.abort")();
  }
}
