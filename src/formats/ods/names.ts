import type { Attributes } from "../containers/xml-events.ts";
import type { Definition } from "../workbook/names.ts";
import { excelFormula, rangeList } from "./formulas.ts";

/** The name that an element defines, if any. A database range is what an Excel table becomes. */
export function definitionIn(
  element: string,
  attributes: Attributes,
  scope: number | undefined,
): Definition | undefined {
  const text = (attribute: string) => attributes.get(`table:${attribute}`) ?? "";
  switch (element) {
    case "table:named-range":
      return { name: text("name"), scope, formula: rangeList(text("cell-range-address")) };
    case "table:named-expression":
      return { name: text("name"), scope, formula: excelFormula(text("expression")) };
    case "table:database-range": {
      const table = { headerRows: Number(text("contains-header") !== "false"), totalsRows: 0 };
      return { name: text("name"), formula: rangeList(text("target-range-address")), table };
    }
    case "table:table": {
      const formula = rangeList(text("print-ranges"));
      return formula ? { name: "Print_Area", scope, formula } : undefined;
    }
    default:
      return undefined;
  }
}
