// The parts of the ISO 8601 text that dates, times and durations are written in.

const ZONE = /(?:Z|[-+]\d\d:\d\d)$/;
const FRACTION = /\.(\d+)/;
const DURATION = /^(-)?PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/;

export const DAY_MS = 86_400_000;

export const hasZone = (text: string): boolean => ZONE.test(text);

/** The digits after the seconds, less the zeros at their end. */
export const fractionOf = (text: string): string => FRACTION.exec(text)?.[1].replace(/0+$/, "") ?? "";

const pairAt = (text: string, at: number) => (text.charCodeAt(at) & 15) * 10 + (text.charCodeAt(at + 1) & 15);

/** Date.UTC takes a fifth of the time of Date.parse, but reads the years before 100 as those of the 1900s. */
function dayMilliseconds(text: string): number {
  const century = pairAt(text, 0);
  return century === 0
    ? Date.parse(text)
    : Date.UTC(century * 100 + pairAt(text, 2), pairAt(text, 5) - 1, pairAt(text, 8));
}

/** Milliseconds from 1970 to the whole second of a date or datetime, or from midnight to that of a time. No zone is UTC. */
export function wholeMilliseconds(text: string): number {
  if (text[2] === ":") return wholeMilliseconds(`1970-01-01T${text}`);
  if (text.length === 10) return dayMilliseconds(text);
  return Date.parse(text.replace(FRACTION, "") + (hasZone(text) ? "" : "Z"));
}

export function durationSeconds(text: string): number | undefined {
  const match = DURATION.exec(text);
  if (!match) return undefined;
  const [, minus, hours = 0, minutes = 0, seconds = 0] = match;
  return (minus ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** Seconds as a duration, to the millisecond. */
export function durationText(seconds: number): string {
  const ms = Math.round(Math.abs(seconds) * 1000);
  const clock = `${Math.floor(ms / 3_600_000)}H${Math.floor(ms / 60_000) % 60}M${(ms % 60_000) / 1000}S`;
  return `${seconds < 0 ? "-" : ""}PT${clock}`;
}
