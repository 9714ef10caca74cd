import type { Attributes, XmlHandler } from "../containers/xml-events.ts";
import type { DateParts } from "../workbook/dates.ts";

const MOST_DECIMALS = 3;
const LONGEST_INHERITANCE = 32;
const DATE_FIELD = /^number:(year|month|day|day-of-week|quarter|week-of-year|era)$/;
const TIME_FIELD = /^number:(hours|minutes|seconds|am-pm)$/;

type Mutable<T> = { -readonly [key in keyof T]: T[key] };

/** What styles say about values: which sheets are hidden, and how much of a date or time a cell shows. */
export class Styles implements XmlHandler {
  private readonly dataStyles = new Map<string | undefined, DateParts>();
  private readonly cellStyles = new Map<string | undefined, { data?: string; parent?: string }>();
  private readonly hiddenSheets = new Set<string | undefined>();
  private style: string | undefined;
  private parts: Mutable<DateParts> | undefined;

  open(name: string, attributes: Attributes): undefined {
    if (name === "style:style") this.openStyle(attributes);
    else if (name === "style:table-properties") {
      if (this.style && attributes.get("table:display") === "false") this.hiddenSheets.add(this.style);
    } else if (name === "number:date-style" || name === "number:time-style") {
      const elapsed = attributes.get("number:truncate-on-overflow") === "false";
      this.parts = { date: false, time: false, elapsed, decimals: 0 };
      this.dataStyles.set(attributes.get("style:name") ?? "", this.parts);
    } else if (this.parts) {
      this.parts.date ||= DATE_FIELD.test(name);
      this.parts.time ||= TIME_FIELD.test(name);
      const decimals = name === "number:seconds" ? Math.trunc(Number(attributes.get("number:decimal-places"))) : 0;
      if (decimals > 0) this.parts.decimals = Math.min(decimals, MOST_DECIMALS);
    }
  }

  close(name: string): void {
    if (name === "number:date-style" || name === "number:time-style") this.parts = undefined;
    else if (name === "style:style") this.style = undefined;
  }

  text(): void {}

  isHidden(sheetStyle: string | undefined): boolean {
    return this.hiddenSheets.has(sheetStyle);
  }

  dateParts(cellStyle: string | undefined): DateParts | undefined {
    let style = this.cellStyles.get(cellStyle);
    for (let step = 0; style && !style.data && step < LONGEST_INHERITANCE; step++) {
      style = this.cellStyles.get(style.parent);
    }
    return this.dataStyles.get(style?.data);
  }

  private openStyle(attributes: Attributes): void {
    this.style = attributes.get("style:name");
    if (!this.style || attributes.get("style:family") !== "table-cell") return;
    const [data, parent] = [attributes.get("style:data-style-name"), attributes.get("style:parent-style-name")];
    this.cellStyles.set(this.style, { data, parent });
  }
}
