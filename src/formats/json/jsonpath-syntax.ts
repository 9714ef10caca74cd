import { createRequire } from "node:module";
import type * as JsonP3 from "json-p3";
import { LocusError } from "../../model/errors.ts";

let loaded: typeof JsonP3 | undefined;

/** Loaded on first use, since pointers do without it. */
export function jsonP3(): typeof JsonP3 {
  loaded ??= createRequire(import.meta.url)("json-p3") as typeof JsonP3;
  return loaded;
}

export const badJsonPath = (cause: string): LocusError =>
  new LocusError("bad-address", `not valid JSONPath (RFC 9535): ${cause}`);

/** A string literal, or a number that starts with `0.` or `0e`. */
const LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<=[\s=<>(,?&|])0(?=[.e])(?:\.(\d+))?(?:e([+-]?\d+))?/gi;

/** A decoded URL has no lone surrogates, so those from here on are free to stand for control characters. */
const FIRST_STAND_IN = 0xdc00;

const hideControls = (literal: string): string =>
  literal.replace(/\\(?:u(00[01][0-9a-fA-F])|.)/g, (sequence, code?: string) =>
    code ? String.fromCharCode(FIRST_STAND_IN + Number.parseInt(code, 16)) : sequence,
  );

/** The value of a name or string in the syntax tree. */
export const stringOf = (parsed: string): string =>
  parsed.replace(/\p{Surrogate}/gu, (standIn) => String.fromCharCode(standIn.charCodeAt(0) - FIRST_STAND_IN));

/** json-p3 refuses two things that the RFC allows: the zero of `0.5`, which becomes `5e-1`, and escapes such as `\u001f`. */
const respell = (query: string): string =>
  query.replace(LITERAL, (token, fraction = "", power = "0") => {
    if (!token.startsWith("0")) return hideControls(token);
    if (token === "0") return token;
    const digits = fraction.replace(/^0+/, "");
    return digits ? `${digits}e${BigInt(power) - BigInt(fraction.length)}` : "-0.0";
  });

/** I-Regexp (RFC 9485) has `\-` anywhere, JavaScript only in a class. */
const withPlainHyphens = (pattern: string): string =>
  pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\./g, (part) => (part === "\\-" ? "-" : part));

/** `match` or `search`. A pattern that is not I-Regexp matches nothing. */
export function patternTester(name: "match" | "search"): (text: string, pattern: string) => boolean {
  const { Match, Search } = jsonP3().jsonpath.functions;
  const regexps = name === "match" ? new Match() : new Search();
  return (text, written) => {
    const pattern = written.includes("\\-") ? withPlainHyphens(written) : written;
    if (!regexps.call(text, pattern)) return false;
    // json-p3 anchors neither end of a pattern that anchors one itself.
    return name === "search" || !/^\^|\$$/.test(pattern) || regexps.call(text, `(${pattern})`);
  };
}

export function parseJsonPath(query: string): JsonP3.JSONPathQuery {
  const { compile, JSONPathError } = jsonP3();
  try {
    return compile(respell(query));
  } catch (error) {
    if (error instanceof RangeError) throw badJsonPath("it is nested too deeply");
    throw error instanceof JSONPathError ? badJsonPath(error.message) : error;
  }
}
