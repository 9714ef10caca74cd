// OpenFormula (OpenDocument part 4, chapter 5) in Excel's notation, so that a formula reads the same in every format.
import { sheetPrefix } from "../workbook/formula-text.ts";

const QUOTED = "'(?:[^']|'')*'";
const END = new RegExp(String.raw`(?:(${QUOTED})#)?\$?(${QUOTED}|[^.:' ]*)\.([^:]*)`, "g");
const PIECE = new RegExp(
  String.raw`"[^"]*"|\[((?:${QUOTED}|[^\]'])*)\]|#[A-Z\d/]+[!?]|\b(?:COM\.MICROSOFT|LEGACY)\.|\$\$|[;|~!]`,
  "g",
);
const SIGNS: Readonly<Record<string, string>> = { ";": ",", "|": ";", "~": ",", "!": " " };
const RANGES = new RegExp(`(?:${QUOTED}|[^ '])+`, "g");

const unquoted = (name: string) => (name.startsWith("'") ? name.slice(1, -1).replaceAll("''", "'") : name);

/** `$Sheet1.A1:.B2` as `Sheet1!A1:B2`. Of another workbook only the file's name is told, never its folder. */
function reference(address: string): string {
  const ends = [...address.matchAll(END)];
  if (ends.length === 0 || address.includes("#REF!")) return "#REF!";
  const sheets = ends.map(([, , sheet]) => unquoted(sheet)).filter(Boolean);
  const cells = ends.map(([, , , cell]) => cell);
  const range = sheets.length > 1 && cells[0] === cells[1] && /[A-Z]\$?\d/.test(cells[0]) ? cells[0] : cells.join(":");
  if (sheets.length === 0) return range;
  const book = ends[0][1] && `[${unquoted(ends[0][1]).split(/[/\\]/).at(-1)}]`;
  return sheetPrefix(...sheets.map((sheet) => (book ?? "") + sheet)) + range;
}

/** A list of addresses with spaces between them, as a union. */
export const rangeList = (addresses: string): string => (addresses.match(RANGES) ?? []).map(reference).join(",");

/** Without its `=`. */
export function excelFormula(formula: string): string {
  const [head, syntax] = /^(?:(\w+):(?==))?=?/.exec(formula) ?? [""];
  const body = formula.slice(head.length);
  if (syntax === "msoxl") return body;
  return body.replace(PIECE, (piece, address: string | undefined) => {
    if (address !== undefined) return reference(address);
    return /^["#]/.test(piece) ? piece : (SIGNS[piece] ?? "");
  });
}
