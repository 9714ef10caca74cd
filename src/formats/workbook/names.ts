import { parseRef } from "../../model/area.ts";
import type { NamedRange } from "../../model/table.ts";

/** A name as a file defines it, with its formula in Excel's notation and without the `=`. */
export interface Definition extends Omit<NamedRange, "areas"> {
  /** For an Excel table, the names of its columns. */
  readonly columns?: readonly string[];
}

type Areas = NamedRange["areas"];

const SHEET_REFERENCE = /^(?:'((?:[^']|'')+)'!|([^'!()"]+)!)?([$A-Z\d]+(?::[$A-Z\d]+)?)$/i;
const TABLE_REFERENCE = /^([^[\]]+)\[(#All|#Data|(?:'.|[^[\]'#])*)\]$/i;
/** What spreadsheets keep for their own use. */
const INTERNAL = /^(_xlfn\.|_xlpm\.|_xlchart\.|_FilterDatabase$|__Anonymous_Sheet_DB__)/i;
const LONGEST_ALIAS_CHAIN = 8;
const MOST_AREAS = 4096;

class Resolver {
  private readonly sheets: readonly string[];
  private readonly byName = new Map<string, Definition>();
  private readonly known = new Map<Definition, Areas>();

  constructor(definitions: readonly Definition[], sheets: readonly string[]) {
    this.sheets = sheets.map((name) => name.toLowerCase());
    for (const definition of definitions) {
      this.byName.set(`${definition.scope ?? ""}!${definition.name.toLowerCase()}`, definition);
    }
  }

  /** Empty unless every member of the formula's union is a range of this workbook. */
  areas(definition: Definition, depth = 0): Areas {
    let areas = this.known.get(definition);
    if (areas || depth > LONGEST_ALIAS_CHAIN) return areas ?? [];
    this.known.set(definition, []);
    const union = definition.formula.trim().replace(/^\((.*)\)$/, "$1");
    const members = union.match(/(?:'[^']*'|\[[^\]]*\]|[^,])+/g) ?? [];
    const found = members.map((member) => this.member(member.trim(), definition.scope, depth));
    const count = found.reduce((sum, { length }) => sum + length, 0);
    areas = count <= MOST_AREAS && found.every(({ length }) => length > 0) ? found.flat() : [];
    this.known.set(definition, areas);
    return areas;
  }

  private member(text: string, scope: number | undefined, depth: number): Areas {
    const [, tableName, column] = TABLE_REFERENCE.exec(text) ?? [];
    const name = (tableName ?? text).toLowerCase();
    const named = this.byName.get(`${scope}!${name}`) ?? this.byName.get(`!${name}`);
    if (named?.table) return this.tablePart(named, column ?? "", depth);
    if (named) return this.areas(named, depth + 1);
    // Some writers name the sheet at both ends of a range.
    const match = SHEET_REFERENCE.exec(text.replace(/^(.+!)([^:!]+:)\1/, "$1$2"));
    const area = match && !/^\d+$/.test(match[3]) ? parseRef(match[3]) : undefined;
    if (!match || !area) return [];
    const run = (match[1]?.replaceAll("''", "'") ?? match[2])?.toLowerCase().split(":");
    const ends = run?.map((sheet) => this.sheets.indexOf(sheet)) ?? [scope ?? -1];
    const [first, last] = [Math.min(...ends), Math.max(...ends)];
    return first < 0 ? [] : Array.from({ length: last - first + 1 }, (_, i) => ({ sheet: first + i, area }));
  }

  private tablePart(definition: Definition, column: string, depth: number): Areas {
    const whole = this.areas(definition, depth + 1);
    if (/^#all$/i.test(column) || whole.length === 0 || !definition.table) return whole;
    const [{ sheet, area }] = whole;
    const { headerRows, totalsRows } = definition.table;
    const data = { ...area, top: area.top + headerRows, bottom: area.bottom - totalsRows };
    if (/^(#data)?$/i.test(column)) return [{ sheet, area: data }];
    const wanted = column.replace(/'(.)/g, "$1").toLowerCase();
    const offset = definition.columns?.findIndex((name) => name.toLowerCase() === wanted) ?? -1;
    return offset < 0 ? [] : [{ sheet, area: { ...data, left: area.left + offset, right: area.left + offset } }];
  }
}

export function namedRanges(all: readonly Definition[], sheets: readonly string[]): NamedRange[] {
  const definitions = all
    .map((definition) => ({ ...definition, name: definition.name.replace(/^_xlnm\./i, "") }))
    .filter(({ name, scope }) => name !== "" && !INTERNAL.test(name) && (scope === undefined || scope in sheets));
  const resolver = new Resolver(definitions, sheets);
  return definitions.map((definition) => {
    const { name, scope, formula, table } = definition;
    return { name, scope, formula, table, areas: resolver.areas(definition) };
  });
}
