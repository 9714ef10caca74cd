import { Literal } from "../model/value.ts";

export type DecimalMark = "." | ",";

const SPACES = " \u00a0\u202f\u2009'’";

/** Digits in no groups, in threes, or in the Indian way; never with a leading zero, which marks a code. */
function pattern(group: string, mark: string): RegExp {
  const whole = `0|[1-9]\\d*|[1-9]\\d{0,2}(?<group>[${group}${SPACES}])\\d{3}(?:\\k<group>\\d{3})*|[1-9]\\d?(?:,\\d\\d)+,\\d{3}`;
  return new RegExp(`^(?<whole>${whole})?(?:[${mark}](?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d{1,3})?$`);
}

const PATTERNS = { ".": pattern(",", "."), ",": pattern(".", ",") };
export const SHORT_INTEGER = /^-?[1-9]\d{0,14}$/;
const SHORT_DECIMAL = /^-?(?:0|[1-9]\d{0,8})\.\d{1,6}$/;
/** The digits and marks of East Asian keyboards. */
const FULL_WIDTH = /[＋-．０-９]+/g;
const EXACT_DIGITS = 15;

/** A minus sign may lead, trail, or be the brackets of an accountant. */
function splitSign(text: string): [sign: string, digits: string] {
  if (/^[-−–]/.test(text)) return ["-", text.slice(1)];
  if (text.endsWith("-")) return ["-", text.slice(0, -1)];
  if (text.startsWith("(") && text.endsWith(")")) return ["-", text.slice(1, -1)];
  // A plus before many digits starts a telephone number.
  return ["", text.startsWith("+") && !/^\+[\d ]{8,}$/.test(text) ? text.slice(1) : text];
}

/** The number that trimmed text spells, if it is one and nothing is lost by calling it one. */
export function parseNumber(text: string, mark: DecimalMark): number | Literal | undefined {
  if (SHORT_INTEGER.test(text) || (mark === "." && SHORT_DECIMAL.test(text))) return Number(text);
  const [sign, digits] = splitSign(text.replace(FULL_WIDTH, (wide) => wide.normalize("NFKC")));
  const { whole, fraction, exponent = "" } = PATTERNS[mark].exec(digits)?.groups ?? {};
  if ((whole === undefined && fraction === undefined) || (mark === "," && whole?.includes(","))) return undefined;
  // 12E3 is a part number more often than twelve thousand.
  if (fraction === undefined && /^[eE]\d/.test(exponent)) return undefined;
  const integer = whole?.replace(/\D/g, "") ?? "0";
  const spelled = `${sign}${integer}${fraction === undefined ? "" : `.${fraction}`}${exponent}`;
  const number = Number(spelled);
  if (!Number.isFinite(number)) return undefined;
  if (fraction === undefined && exponent === "") return Number.isSafeInteger(number) ? number + 0 : undefined;
  const significant = (integer + (fraction ?? "")).replace(/^0+|0+$/g, "");
  const exact = significant.length <= EXACT_DIGITS ? number !== 0 || significant === "" : String(number) === spelled;
  return exact ? number : new Literal("number", spelled);
}
