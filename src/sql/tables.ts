// A table of a query, as a view in DuckDB over the columnar copies of its sheets.
import { copyOf } from "../columnar/copy.ts";
import type { Session } from "../columnar/database.ts";
import { URI_COLUMN } from "../engine/records/relations.ts";
import type { ColumnarCopy } from "../model/columnar-copy.ts";
import { LocusError } from "../model/errors.ts";
import type { ReadOptions } from "../model/parameters.ts";
import { inQuotes } from "../model/quoting.ts";
import { columnNames, type Relation, type Totals } from "../model/relation.ts";
import { EVERY_ROW } from "../query/totals.ts";
import { fittedNames } from "../render/fitting.ts";
import { ID_COLUMN } from "./added-columns.ts";
import { type SqlColumn, sqlColumn } from "./columns.ts";
import { badSql, placed } from "./errors.ts";
import type { SqlTable } from "./request.ts";
import { type Reading, type Sheet, sheetsOf } from "./sheets.ts";
import { folded } from "./syntax.ts";

/** Added columns that only Locus asks for: the position of a record's sheet in its table, and its row's number. */
export const SHEET_COLUMN = "@locus sheet";
export const ROW_COLUMN = "@locus row";
const OWN_URI = "@locus uri";

/** What a query needs of a table besides its cells. */
export interface Needs {
  readonly addresses: boolean;
  readonly totals: boolean;
}

/** One sheet's share of a table. */
export interface Member {
  readonly sheet: Sheet;
  readonly columns: readonly SqlColumn[];
  readonly totals?: Totals;
  /** What stands for it after FROM. */
  readonly from: string;
  /** What gives each of the columns that Locus can add. */
  readonly added: Readonly<Record<string, string>>;
}

const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** The relation's copy, with the rows' numbers in the sheet as a last column. */
function numberedCopy(relation: Relation, totals: Totals): Promise<ColumnarCopy> {
  if (relation.copy) return relation.copy({ numbered: true });
  const columns = [...relation.columns, { name: ROW_COLUMN }];
  return copyOf({ columns, shape: "records", batches: () => totals.numbered(EVERY_ROW) });
}

interface Defining {
  readonly name?: string;
  /** The rows to leave out of each member. */
  readonly leftOut?: readonly (readonly number[])[];
}

export class Table {
  readonly members: Member[] = [];
  private readonly copies: ColumnarCopy[] = [];

  constructor(
    readonly named: SqlTable,
    private readonly session: Session,
    private readonly reading: Reading,
  ) {}

  async open(needs: Needs, sql: string): Promise<void> {
    const { name, at, inputs } = this.named;
    for (const input of inputs) {
      try {
        for (const sheet of await sheetsOf(input, this.reading))
          this.members.push(await this.memberOf(sheet, needs, input.request.options));
      } catch (error) {
        if (!(error instanceof LocusError)) throw error;
        throw placed(new LocusError(error.code, `in '${input.id}': ${error.message}`, error.members), sql, at);
      }
    }
    if (this.members.length === 0) throw badSql(`'${name}' is empty, and so has no columns`, sql, at);
  }

  /** A column of the file's own, such as an XML attribute, beats one that Locus would add. */
  has(column: string): boolean {
    return this.members.some(({ columns }) => columns.some(({ name }) => folded(name) === column));
  }

  /** Makes the view, with these added columns. */
  async define(
    added: readonly string[],
    { name: viewName = this.named.name, leftOut = [] }: Defining = {},
  ): Promise<void> {
    const selects = this.members.map((member, position) => {
      const own = member.columns.map(({ name, expression }) => `${expression} AS ${inQuotes(name)}`);
      const more = added.map((name) => `${member.added[name]} AS ${inQuotes(name)}`);
      const rows = leftOut[position] ?? [];
      const filter = rows.length > 0 ? ` WHERE ${member.added[ROW_COLUMN]} NOT IN (${rows})` : "";
      return `SELECT ${[...own, ...more]} FROM ${member.from}${filter}`;
    });
    // The added columns go last, after those that only a later member has.
    const names = added.map(inQuotes);
    const list = added.length > 0 ? `* EXCLUDE (${names}), ${names}` : "*";
    const view = `SELECT ${list} FROM (${selects.join(" UNION ALL BY NAME ")})`;
    await this.session.attend(this.session.connection.run(`CREATE OR REPLACE VIEW ${inQuotes(viewName)} AS ${view}`));
  }

  close(): void {
    for (const copy of this.copies) copy.close?.();
  }

  private async memberOf(sheet: Sheet, needs: Needs, options: ReadOptions): Promise<Member> {
    const { relation } = sheet;
    const { pace } = this.reading;
    const addressed = needs.addresses ? await sheet.addressed() : undefined;
    const source = addressed?.addressed ? addressed : relation;
    const totals = needs.totals && options.totals !== "include" ? await source.totals?.() : undefined;
    const copy = await (totals?.list.length ? numberedCopy(source, totals) : copyOf(source));
    this.copies.push(copy);
    const types = options.types !== "none" ? await relation.types?.() : undefined;
    const names = fittedNames(columnNames(relation), (name, suffix) => name.replaceAll("\0", " ") + suffix);
    const extras = [...(source === relation ? [] : [OWN_URI]), ...(totals?.list.length ? [ROW_COLUMN] : [])];
    const all: SqlColumn[] = [];
    for (const [i, name] of [...names, ...extras].entries())
      all.push(await sqlColumn(copy.columns[i], name, i < names.length ? types?.[i] : undefined, pace));
    const from = this.session.show({
      rowCount: copy.rowCount,
      fields: all.map(({ field }) => field),
    });
    const extra = (name: string) => (extras.includes(name) ? inQuotes(name) : undefined);
    // Facts and values have their addresses in a column of their own.
    const isListed = names[0] === "uri" && relation.columns[0].sheetColumn === undefined;
    const added = {
      [ID_COLUMN]: literal(sheet.id),
      [URI_COLUMN]: extra(OWN_URI) ?? (isListed ? '"uri"' : "NULL::VARCHAR"),
      [SHEET_COLUMN]: String(this.members.length),
      [ROW_COLUMN]: extra(ROW_COLUMN) ?? "NULL::BIGINT",
    };
    return { sheet, columns: all.slice(0, names.length), totals, from, added };
  }
}
