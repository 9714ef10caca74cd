import type { Input } from "../../model/reader.ts";
import { attributeOf, descendantsOf, openPackage } from "../containers/opc.ts";
import { sheetPrefix } from "../workbook/formula-text.ts";
import type { Definition } from "../workbook/names.ts";
import { type Book, WorkbookScanner } from "./book.ts";
import { unescaped } from "./part-scanner.ts";

/** The defined names, then the Excel tables in tab order. */
export async function buildNames(input: Input): Promise<Definition[]> {
  const { main, sheets } = (await input.index<Book>("book")).summary;
  const opc = await openPackage(input.bytes, input.limits);
  const workbook = opc.part(main);
  const definitions = workbook ? (await new WorkbookScanner(input.limits).scan(workbook)).definitions : [];
  for (const { name: sheet, part } of sheets) {
    for (const { type, target } of part ? await opc.relationships(part) : []) {
      const table = type === "table" ? await opc.xml(target) : undefined;
      if (!table) continue;
      definitions.push({
        name: unescaped(attributeOf(table, "displayName") ?? attributeOf(table, "name") ?? ""),
        formula: sheetPrefix(sheet) + attributeOf(table, "ref"),
        table: {
          headerRows: Number(attributeOf(table, "headerRowCount") ?? 1) || 0,
          totalsRows: Number(attributeOf(table, "totalsRowCount")) || 0,
        },
        columns: descendantsOf(table, "tableColumn").map((column) => unescaped(attributeOf(column, "name") ?? "")),
      });
    }
  }
  return definitions;
}
