import { numberFrom } from "../model/decimal.ts";
import { LocusError } from "../model/errors.ts";
import { durationSeconds } from "../model/moments.ts";
import type { Cell } from "../model/table.ts";
import { type Datum, Literal, textOf, typeOf } from "../model/value.ts";
import { parseDate } from "./dates.ts";
import { compareKeys, folded, orderKey, type QueryColumn, sameKind } from "./ordering.ts";

const OPERATOR = /!=|<>|>=|<=|==|!~|[=<>~]/g;
const QUOTED = /^"((?:[^"]|"")*)"$/s;
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]\d{1,3})?$/i;

const ORDERS: Record<string, (order: number) => boolean> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const EXAMPLES: Record<string, string> = {
  number: "12.5",
  boolean: "true",
  date: "2024-03-01",
  datetime: "2024-03-01T09:30",
  time: "09:30",
  duration: "PT1H30M",
};

export interface Condition {
  readonly name: string;
  readonly operator: string;
  readonly operand: string;
  /** The operand was in quotes, so it is text whatever it looks like. */
  readonly isText: boolean;
}

export const unquoted = (text: string): string => QUOTED.exec(text)?.[1].replaceAll('""', '"') ?? text;

/** A heading may hold an operator, as `age>65` does, so the split is after the longest of `names` that fits. */
export function parseCondition(text: string, names: readonly string[]): Condition {
  const splits = [...text.matchAll(OPERATOR)].map(({ 0: operator, index }) => {
    const operand = text.slice(index + operator.length).trim();
    const name = unquoted(text.slice(0, index).trim());
    return { name, operator, operand: unquoted(operand), isText: QUOTED.test(operand) };
  });
  const condition = splits.findLast(({ name }) => names.includes(name)) ?? splits[0];
  if (condition?.name) return condition;
  throw new LocusError(
    "bad-parameter",
    `where is '${text}', but must be a column, one of = != < <= > >= ~ !~ and a value, as in amount>100`,
  );
}

/** Numbers as JSON writes them and dates as ISO 8601 does mean the same in every file. Others are read as a cell is. */
const operandOf = (text: string, column: QueryColumn): Datum => plainOperand(text) ?? column.meaning(text) ?? text;

function plainOperand(text: string): Datum | undefined {
  if (PLAIN_NUMBER.test(text)) return numberFrom(text);
  if (/^(?:true|false)$/i.test(text)) return text.length === 4;
  if (durationSeconds(text) !== undefined) return new Literal("duration", text);
  return /^(?:\d{4}-|\d\d:)/.test(text) ? parseDate(text, "dmy", false) : undefined;
}

/** How a value stands to the operand; NaN if they are of different kinds. A date stands for its whole day. */
function comparer(operand: Datum): (datum: Cell) => number {
  const key = orderKey(operand);
  const byDay = typeOf(operand) === "date";
  return (datum) => {
    const day = byDay && typeof datum === "object" && datum.type === "datetime";
    const own = orderKey(day ? new Literal("date", datum.text.slice(0, 10)) : datum);
    return own !== undefined && sameKind(own, key) ? compareKeys(own, key) : Number.NaN;
  };
}

function refuseMisfit({ name, type = "" }: QueryColumn, operand: Datum): void {
  const example = plainOperand(EXAMPLES[type] ?? "");
  if (example === undefined || sameKind(orderKey(example), orderKey(operand))) return;
  throw new LocusError(
    "bad-parameter",
    `the column '${name}' is of the type ${type}, and '${textOf(operand)}' is not; write a value such as ${EXAMPLES[type]}`,
  );
}

function cellTest(condition: Condition, column: QueryColumn): (cell: Cell) => boolean {
  const { operator, operand: text, isText } = condition;
  if (["!=", "<>", "!~"].includes(operator)) {
    const test = cellTest({ ...condition, operator: operator === "!~" ? "~" : "=" }, column);
    return (cell) => !test(cell);
  }
  if (operator === "~") {
    const part = folded(text);
    return (cell) => !isBlank(cell) && folded(textOf(cell)).includes(part);
  }
  const holds = ORDERS[operator];
  if (!holds && text === "") return isBlank;
  if (isText && holds) return (cell) => !isBlank(cell) && holds(compareKeys(folded(textOf(cell)), folded(text)));
  const operand = isText ? text : operandOf(text, column);
  if (!isText) refuseMisfit(column, operand);
  const compare = comparer(operand);
  if (holds) return (cell) => holds(compare(column.meaning(cell)));
  const sameText = (cell: Cell) => !isBlank(cell) && (cell === text || textOf(cell).trim() === text);
  if (typeof operand === "string") return sameText;
  return (cell) => {
    if (sameText(cell)) return true;
    const datum = column.meaning(cell);
    return typeof datum !== "string" && compare(datum) === 0;
  };
}

export const isBlank = (cell: Cell): boolean =>
  cell === undefined || (typeof cell === "string" ? cell.trim() === "" : typeOf(cell) === "null");

/** Whether a test turns on its column's type, which takes a pass over the table to find. */
export const needsType = ({ operator, operand, isText }: Condition): boolean =>
  !isText && !operator.endsWith("~") && operand !== "";

export function recordTest(condition: Condition, column: QueryColumn): (row: readonly Cell[]) => boolean {
  const test = cellTest(condition, column);
  return (row) => test(row[column.position]);
}
