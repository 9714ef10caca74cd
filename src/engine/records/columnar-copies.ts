import { randomUUID } from "node:crypto";
import { openCopy, QUICK_CELLS, writeCopy } from "../../columnar/copy.ts";
import type { Area } from "../../model/area.ts";
import type { ColumnarCopy, CopiedColumn } from "../../model/columnar-copy.ts";
import { digestOf } from "../../model/digest.ts";
import { pacer } from "../../model/pace.ts";
import { namesWith, type ReadOptions } from "../../model/parameters.ts";
import {
  type ColumnType,
  columnNames,
  gridColumns,
  type Inference,
  type Relation,
  type Tuple,
} from "../../model/relation.ts";
import type { Part } from "../../model/selection.ts";
import type { Settings, TableSettings } from "../../model/settings.ts";
import type { Cell } from "../../model/table.ts";
import { convertedCell, inferCopied } from "../../query/column-types.ts";
import { EVERY_ROW } from "../../query/totals.ts";
import { derivation } from "../documents/derivation.ts";
import { DocumentView } from "../select/document-view.ts";
import { type Found, selectIn } from "../select/selection.ts";
import type { TablePlace } from "../select/table-derivations.ts";
import { recordsOf } from "./records.ts";
import type { RowOptions } from "./relations.ts";

/** The parameters that leave a table's cells as they are. */
const UNRELATED = new Set<string>([...namesWith("query"), "limit", "offset", "escape", "shape", "totals"]);

/** All that decides what a copy holds. */
interface Wanted {
  readonly path: string;
  /** Which of the path's tables. */
  readonly place?: { readonly prefix: string; readonly area: Area };
  readonly options: ReadOptions;
  /** A document's key leaves out the settings of its tables. */
  readonly settings: Settings;
  /** The records' names and bound, so that a release which lays a table out in another way never meets this copy. */
  readonly layout: string;
  /** In place of the records' cells, one column with their paths or with their rows' numbers. */
  readonly only?: "paths" | "numbers";
}

const placeOf = (part: Part) => (part.kind === "cells" ? { prefix: part.prefix, area: part.area } : undefined);

const lastColumn = (batches: () => AsyncIterable<readonly Tuple[]>): Relation => ({
  columns: gridColumns(1),
  shape: "grid",
  async *batches() {
    for await (const batch of batches()) yield batch.map((row) => row.slice(-1));
  },
});

async function relationFor(found: Found, { only }: Wanted): Promise<Relation> {
  const records = await recordsOf(found, { pace: pacer(), uriOf: only === "paths" ? (path) => path : undefined });
  const totals = only === "numbers" ? await records.totals?.() : undefined;
  if (totals) return lastColumn(() => totals.numbered(EVERY_ROW));
  return only ? lastColumn(records.batches) : records;
}

export const COLUMNAR = derivation("columnar", 2, async ({ documents, ref, out, progress }, wanted: Wanted) => {
  const view = new DocumentView(documents, ref, await documents.open(ref), wanted.options);
  for await (const found of selectIn(view, wanted.path)) {
    if (JSON.stringify(placeOf(found.part)) === JSON.stringify(wanted.place))
      return writeCopy(await relationFor(found, wanted), out, progress);
  }
  throw new Error("a table is not at its own address");
});

/** The options that a copy goes by, in one order. Where types convert each cell by itself, that is done as it is read. */
function optionsOf({ view, part }: Found): ReadOptions {
  const storesTypes = part.kind === "cells" && (part.region || view.settingsOf(part).fill);
  const all = { ...view.options, types: storesTypes ? view.options.types : undefined };
  const related = Object.entries(all).filter(([name]) => !UNRELATED.has(name));
  return Object.fromEntries(related.sort(([a], [b]) => (a < b ? -1 : 1)));
}

const converted = (column: CopiedColumn, name: string, convert: (cell: Cell) => Cell): CopiedColumn => ({
  ...column,
  key: `${column.key} ${name}`,
  convert,
});

export const COPIED_TYPES = derivation(
  "copiedTypes",
  2,
  async ({ documents, ref }, { wanted, inference }: { wanted: Wanted; inference: Inference }) =>
    inferCopied(openCopy(await documents.derive(ref, COLUMNAR, wanted), "").columns, inference),
);

function wantedFor(found: Found, records: Relation): { wanted: Wanted; isQuick: boolean } {
  const { part, query, view } = found;
  const names = columnNames(records).slice(0, records.addressed ? -1 : undefined);
  const settings = { ...view.ref.settings, password: undefined };
  const layout = digestOf(JSON.stringify([names, records.mostRows]));
  return {
    wanted: { path: query.path, place: placeOf(part), options: optionsOf(found), settings, layout },
    isQuick: (records.mostRows ?? Infinity) * names.length <= QUICK_CELLS,
  };
}

/** Takes a large table's types from its copy, which a query needs anyway, in place of another pass over the file. */
class CopyingView extends DocumentView {
  constructor(private readonly found: Found) {
    const { documents, ref, document, options, prefix } = found.view;
    super(documents, ref, document, options, prefix);
  }

  override async typesOf(place: TablePlace, body: Area, settings: TableSettings): Promise<ColumnType[]> {
    const { documents, ref, document, options, prefix, found } = this;
    const [height, width] = [body.bottom - body.top + 1, body.right - body.left + 1];
    const isRegion = found.part.kind === "cells" && found.part.region;
    const isAsStored = !isRegion && !settings.null && !settings.fill && (options.render ?? "value") === "value";
    if (!isAsStored || height * width <= QUICK_CELLS) return super.typesOf(place, body, settings);
    const view = new DocumentView(documents, ref, document, { ...options, types: undefined }, prefix);
    const records = await recordsOf({ ...found, view }, { pace: pacer() });
    if (records.mostRows !== height || records.columns.length !== width) return super.typesOf(place, body, settings);
    const { wanted } = wantedFor(found, records);
    return (await documents.derive(ref, COPIED_TYPES, { wanted, inference: this.inferenceFor(settings) })).summary;
  }
}

/** A table's records, with a columnar copy that is made on first need and kept. */
export async function copiedRecords(found: Found, { pace, uriOf }: Omit<RowOptions, "shape">): Promise<Relation> {
  const { documents, ref, prefix, options } = found.view;
  const records = await recordsOf({ ...found, view: new CopyingView(found) }, { pace, uriOf });
  const { wanted, isQuick } = wantedFor(found, records);
  async function open(only?: Wanted["only"]) {
    const index = await documents.derive(ref, COLUMNAR, { ...wanted, only }, isQuick);
    return openCopy(index, digestOf(ref.key, JSON.stringify([wanted, only])));
  }
  async function copy({ numbered = false } = {}): Promise<ColumnarCopy> {
    const cells = await open();
    const converts = options.types === "infer" && wanted.options.types === undefined;
    const types = converts ? await records.types?.() : undefined;
    const columns = cells.columns.map((column, position) => {
      const reading = types?.[position]?.reading;
      return reading ? converted(column, reading, (cell) => convertedCell(cell, reading)) : column;
    });
    if (uriOf) {
      const [paths] = (await open("paths")).columns;
      const addressOf = (path: Cell) => path && uriOf(prefix + path);
      columns.push(converted(paths, randomUUID(), addressOf));
    }
    if (numbered) columns.push(...(await open("numbers")).columns);
    return { ...cells, columns };
  }
  return { ...records, copy };
}
