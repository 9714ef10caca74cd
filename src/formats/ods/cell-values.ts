import type { Cell } from "../../model/table.ts";
import { Literal } from "../../model/value.ts";
import type { Attributes } from "../containers/xml-events.ts";
import { type DateParts, fromIso } from "../workbook/dates.ts";

const ERROR_TEXT = /^(#(NULL!|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|N\/A)|Err:\d{3})$/;

/** The attribute that holds a value of each type (OpenDocument part 3, 19.389). */
const VALUE_ATTRIBUTES = new Map([
  ["float", "office:value"],
  ["percentage", "office:value"],
  ["currency", "office:value"],
  ["date", "office:date-value"],
  ["time", "office:time-value"],
  ["boolean", "office:boolean-value"],
]);

/** What a cell's attributes say of its value. */
export interface Stated {
  readonly type: string | undefined;
  readonly value: string | undefined;
  readonly formula: string | undefined;
}

export function statedIn(attributes: Attributes): Stated {
  const formula = attributes.get("table:formula");
  const type = attributes.get("office:value-type");
  const isError = type === "string" && attributes.get("calcext:value-type") === "error";
  const value = type && attributes.get(VALUE_ATTRIBUTES.get(type) ?? "office:string-value");
  return { type: isError ? "error" : type, value, formula };
}

function typed(type: string | undefined, value: string, parts: DateParts | undefined): Cell {
  switch (type) {
    case "float":
    case "percentage":
    case "currency":
      return value.trim() === "" || Number.isNaN(Number(value)) ? undefined : Number(value);
    case "date":
    case "time":
      return fromIso(value, parts);
    case "boolean":
      return /^(true|1)$/i.test(value) || (/^(false|0)$/i.test(value) ? false : undefined);
    default:
      return value;
  }
}

/** `shown` is the cell's paragraphs. They stand in for a value that does not fit its type, so that nothing is lost. */
export function cellValue({ type, value, formula }: Stated, shown: string, parts: DateParts | undefined): Cell {
  // OpenOffice gives a formula that failed the value 0, and shows its error.
  if (type === "error" || (formula !== undefined && type !== "string" && ERROR_TEXT.test(shown))) {
    return new Literal("error", shown || value || "#N/A");
  }
  // LibreOffice saves a truth value that it has not recalculated as a number.
  if (formula !== undefined && type === "float" && /^(1TRUE|0FALSE)$/.test(value + shown)) return value === "1";
  return (value ? typed(type, value, parts) : undefined) ?? (shown || value);
}
