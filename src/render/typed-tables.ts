// Tables for the formats that must know their types, and what does not fit, before they start.
import { copyIn, QUICK_CELLS, Spool } from "../columnar/copy.ts";
import { dictionariesOf } from "../columnar/fields.ts";
import { type Run, runsOf } from "../columnar/runs.ts";
import { isPlainText, numberTags, type Segment } from "../columnar/segment.ts";
import type { ColumnarCopy, CopiedColumn } from "../model/columnar-copy.ts";
import type { Pace } from "../model/pace.ts";
import type { Relation } from "../model/relation.ts";
import { kindOf, typeHolding } from "../model/stored-types.ts";
import type { Body, FileOptions, TypedColumn, TypedRelation, Writer } from "./output.ts";

const TEXT_KIND = kindOf("");

interface Seen {
  kinds: number;
  longest: number;
  hasNul: boolean;
}

function look(dictionary: Segment, seen: Seen): void {
  const isNumber = numberTags(dictionary.column);
  const { tags, numbers, ends } = dictionary;
  const isAsStored = !dictionary.column.convert && !dictionary.text.includes(0);
  for (let entry = 1; entry < tags.length; entry++) {
    // A text has no more characters than bytes.
    if (isAsStored && isPlainText(tags[entry]) && ends[entry] - ends[entry - 1] <= seen.longest) {
      seen.kinds |= TEXT_KIND;
      continue;
    }
    const cell = isNumber[tags[entry]] ? numbers[entry] : dictionary.cell(entry);
    seen.kinds |= kindOf(cell);
    if (typeof cell === "object") seen.longest = Math.max(seen.longest, cell.text.length);
    if (typeof cell !== "string") continue;
    seen.longest = Math.max(seen.longest, cell.length);
    seen.hasNul ||= cell.includes("\0");
  }
}

async function survey(column: CopiedColumn, pace: Pace): Promise<Omit<TypedColumn, "name">> {
  const seen = { kinds: 0, longest: 0, hasNul: false };
  for await (const dictionary of pace(dictionariesOf(column))) look(dictionary, seen);
  return { type: typeHolding(seen.kinds), longest: seen.longest, hasNul: seen.hasNul };
}

async function typed(relation: Relation, copy: ColumnarCopy, pace: Pace, onRows: (count: number) => void) {
  const columns: TypedColumn[] = [];
  for (const [at, column] of relation.columns.entries())
    columns.push({ ...column, ...(await survey(copy.columns[at], pace)) });
  async function* runs<Entries>(work: (dictionary: Segment, column: number) => Entries): AsyncGenerator<Run<Entries>> {
    for await (const run of pace(runsOf(copy, work))) {
      yield run;
      onRows(run.length);
    }
  }
  return { name: relation.name ?? "", shape: relation.shape, columns, rowCount: copy.rowCount, runs };
}

/** The file that a writer makes of some named tables. It throws if they do not fit. The caller closes it. */
export async function tablesFile(
  write: Required<Writer>["tables"],
  relations: readonly Relation[],
  { pace, onProgress }: Pick<FileOptions, "pace" | "onProgress">,
): Promise<{ body: Body; close(): void }> {
  const spool = new Spool();
  const owns: ColumnarCopy[] = [];
  function close(): void {
    for (const copy of [spool, ...owns]) copy.close?.();
  }
  try {
    const copies: (() => ColumnarCopy)[] = [];
    for (const relation of relations) {
      // A smaller table's own copy is in memory, and a file may have thousands of tables.
      const isLarge = (relation.mostRows ?? Infinity) * relation.columns.length > QUICK_CELLS;
      const own = isLarge ? await relation.copy?.() : undefined;
      if (own) owns.push(own);
      copies.push(own ? () => own : await copyIn(spool, relation));
    }
    const tables: TypedRelation[] = [];
    let [all, written] = [0, 0];
    function onRows(count: number): void {
      written += count;
      onProgress?.(written / all);
    }
    for (const [at, copy] of copies.entries()) tables.push(await typed(relations[at], copy(), pace, onRows));
    for (const { rowCount } of tables) all += rowCount;
    return { body: write(tables), close };
  } catch (error) {
    close();
    throw error;
  }
}
