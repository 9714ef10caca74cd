import { Literal } from "../model/value.ts";

export type DateOrder = "dmy" | "mdy";

const LANGUAGES = ["en", "en-GB", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl"];

/** Two-digit years below this are of this century, as spreadsheet programs have it. */
const CENTURY_PIVOT = 30;

let months: Map<string, number> | undefined;

const monthKey = (name: string) => name.toLowerCase().replace(".", "");

function monthNamed(name: string): number | undefined {
  if (!months) {
    months = new Map([["mrz", 3]]);
    for (const language of LANGUAGES) {
      for (const month of ["long", "short"] as const) {
        const format = new Intl.DateTimeFormat(language, { day: "numeric", month, timeZone: "UTC" });
        for (let number = 1; number <= 12; number++) {
          const parts = format.formatToParts(Date.UTC(2001, number - 1, 1));
          months.set(monthKey(parts.find(({ type }) => type === "month")?.value ?? ""), number);
        }
      }
    }
  }
  return months.get(monthKey(name));
}

const YEAR_FIRST = /^(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])(.*)$/;
export const SURE_ISO_DATE = /^[12]\d{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const DAY_THEN_NAME =
  /^(\d\d?)(?:st|nd|rd|th|er|\.)?[- /]?(?:de |of )?(\p{L}{3,}\.?),?[- /]?(?:de )?(\d{4}|\d\d)(?!\d)(.*)$/u;
const NAME_THEN_DAY = /^(\p{L}{3,}\.?)[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4})(?!\d)(.*)$/u;
const TIME =
  /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)?(?:\s?([ap])\.?m\.?)?(?: ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?$/i;

const twoDigits = (number: number) => String(number).padStart(2, "0");

function isoTime(text: string): string | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, hours, minutes, seconds = "00", fraction, half, zone = ""] = match;
  let hour = Number(hours);
  if (half ? hour < 1 || hour > 12 : hour > 23) return undefined;
  if (half) hour = (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  const offset = /\d/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : zone && "Z";
  return `${twoDigits(hour)}:${minutes}:${seconds}${fraction ? `.${fraction}` : ""}${offset}`;
}

type Parts = [year: string, month: number | undefined, day: string, rest: string];

function partsOf(text: string, order: DateOrder): Parts | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return [match[1], Number(match[3] ?? match[5]), match[4] ?? match[6], match[7]];
  match = YEAR_LAST.exec(text);
  if (match) return [match[4], Number(match[order === "dmy" ? 3 : 1]), match[order === "dmy" ? 1 : 3], match[5]];
  const dayless = text.replace(WEEKDAY, "");
  match = DAY_THEN_NAME.exec(dayless);
  if (match) return [match[3], monthNamed(match[2]), match[1], match[4]];
  match = NAME_THEN_DAY.exec(dayless);
  return match ? [match[3], monthNamed(match[1]), match[2], match[4]] : undefined;
}

function daysIn(year: number, month: number): number {
  if (month !== 2) return [4, 6, 9, 11].includes(month) ? 30 : 31;
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

/** The date or time that trimmed text spells. A two-digit year counts only with `shortYears`. */
export function parseDate(text: string, order: DateOrder, shortYears: boolean): Literal | undefined {
  // Most dates in most files are of this form, and no month lacks these days.
  if (SURE_ISO_DATE.test(text)) return new Literal("date", text);
  const parts = partsOf(text, order);
  if (!parts) {
    // 1:30 may as well be a ratio or a duration.
    const time = /^\d:\d\d$/.test(text) ? undefined : isoTime(text);
    return time === undefined ? undefined : new Literal("time", time);
  }
  const [digits, month = 0, dayDigits, rest] = parts;
  if (digits.length === 2 && !shortYears) return undefined;
  const year = Number(digits) + (digits.length === 4 ? 0 : Number(digits) < CENTURY_PIVOT ? 2000 : 1900);
  const day = Number(dayDigits);
  if (year < 1 || month < 1 || month > 12 || day < 1 || day > daysIn(year, month)) return undefined;
  const date = `${String(year).padStart(4, "0")}-${twoDigits(month)}-${twoDigits(day)}`;
  if (rest === "") return new Literal("date", date);
  const time = /^(?:T|,? +)/.test(rest) ? isoTime(rest.replace(/^(?:T|,? +)/, "")) : undefined;
  return time === undefined ? undefined : new Literal("datetime", `${date}T${time}`);
}
