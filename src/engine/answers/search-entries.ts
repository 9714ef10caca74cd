import { isImage } from "../../formats/image/format.ts";
import { formatNamed } from "../../formats/list.ts";
import { columnNumber } from "../../model/area.ts";
import { type Document, PROSE_KINDS } from "../../model/document.ts";
import { LocusError } from "../../model/errors.ts";
import type { Pace } from "../../model/pace.ts";
import { valuesOf } from "../../model/part-values.ts";
import { sectionsOf, select } from "../../model/paths/paths.ts";
import { isMargin } from "../../model/paths/section-paths.ts";
import { placeTable } from "../../model/paths/table-paths.ts";
import type { PlacedTable } from "../../model/selection.ts";
import type { Region } from "../../model/structure.ts";
import { eachRow, type Table } from "../../model/table.ts";
import { textOf } from "../../model/value.ts";
import { wholeOf } from "../../query/layout.ts";
import { EntryMaker, type LabelledValue, treeValues } from "../../search/entries.ts";
import { tableLabeller } from "../../search/labels.ts";
import { PageCells } from "../../search/page-cells.ts";
import type { Entry } from "../../search/store.ts";
import type { Documents } from "../documents/derivation.ts";
import type { DocumentRef } from "../documents/document-ref.ts";
import { DocumentView } from "../select/document-view.ts";
import { enterMember } from "../select/selection.ts";

const BATCH_ENTRIES = 4000;
const BATCH_LENGTH = 1 << 19;
/** A cell that is found by its labels takes several times the room, so a file's tables are, as far as they fit in this. */
const MOST_LABELLED_CELLS = 200_000;

/** What the documents of one version share as they are gathered. */
interface Gathering {
  readonly pace: Pace;
  readonly maker: EntryMaker;
  labelledCells: number;
}

/** Some of a document's entries, or why a part of it has none. */
export type Gathered = { readonly entries: readonly Entry[] } | { readonly gap: string };

/** One bad sheet or member leaves the rest worth searching. Pictures and empty parts are no gap. */
async function* sparing(place: string, read: () => AsyncIterable<Gathered>): AsyncGenerator<Gathered> {
  try {
    yield* read();
  } catch (error) {
    if (!(error instanceof LocusError) || error.status >= 500 || error.code === "query-too-costly") throw error;
    if (error.code !== "not-found" && error.code !== "unsupported-format") yield { gap: place + error.message };
  }
}

/** A setting that does not fit a table leaves its values worth searching. */
async function regionsOrNone(view: DocumentView, placed: PlacedTable): Promise<readonly Region[]> {
  try {
    return await view.regionsOf(placed);
  } catch (error) {
    if (!(error instanceof LocusError) || error.status >= 500 || error.code === "query-too-costly") throw error;
    return [];
  }
}

/** A tree's nodes and a printed page's lines hold the values of its tables, which then add only their labels. */
const repeatsItsTables = ({ tree, pages }: Document) => tree !== undefined || pages?.unit === "page";

/** Gives cells as they are displayed. They must be asked for from the top down. */
function displayer(table: Table): (row: number, column: number) => string {
  const rows = eachRow(table, wholeOf(table), "text");
  let next = rows.next();
  return (row, column) => {
    while (!next.done && next.value.number < row) next = rows.next();
    return !next.done && next.value.number === row ? textOf(next.value.cells[column - 1]) : "";
  };
}

async function* labelledCells(view: DocumentView, placed: PlacedTable, gathering: Gathering) {
  const { table, name, prefix } = placed;
  const regions = await regionsOrNone(view, placed);
  const size = regions.reduce((sum, { body, columns }) => sum + (body.bottom - body.top + 1) * columns.length, 0);
  const isSearched = gathering.labelledCells + size <= MOST_LABELLED_CELLS;
  if (isSearched) gathering.labelledCells += size;
  else if (repeatsItsTables(view.document)) return;
  const labelsAt = tableLabeller(table, regions, { name, isCaption: !view.document.layout, isSearched });
  // Only workbooks have number formats.
  const shownAt = formatNamed(view.ref.format).formulas ? displayer(table) : undefined;
  for await (const values of gathering.pace(valuesOf({ ...placed, kind: "cells", area: wholeOf(table) }))) {
    yield values.map(({ path = "", value }): LabelledValue => {
      // Parsing it as any ref would take a twentieth of all the time.
      const ref = path.slice(prefix.length);
      const digits = ref.search(/\d/);
      const row = Number(ref.slice(digits));
      const column = columnNumber(ref.slice(0, digits));
      const shown = typeof value === "string" ? undefined : shownAt?.(row, column);
      return { path, value, labels: labelsAt(row, column), shown };
    });
  }
}

async function* tableLists({ tables, layout, pages }: Document) {
  yield { entries: (await tables?.()) ?? [], layout, prefix: "tables/" };
  for (let page = 1; pages && page <= pages.count; page++)
    yield { entries: (await pages.page(page).tables?.()) ?? [], prefix: `tables/${page}/` };
}

async function* gather(view: DocumentView, gathering: Gathering): AsyncGenerator<Gathered> {
  const { document, prefix, ref } = view;
  const { pace, maker } = gathering;
  const place = prefix && `in ${prefix}: `;
  async function* entries(batches: Iterable<readonly LabelledValue[]>) {
    for await (const values of pace(batches)) yield { entries: [...maker.entriesOf(values, prefix)] };
  }
  async function* tables(entriesIn: (cells: readonly LabelledValue[]) => Iterable<Entry>) {
    for await (const list of tableLists(document)) {
      for (const at of list.entries.keys()) {
        yield* sparing(place, async function* () {
          const placed = await placeTable(list, at + 1);
          for await (const cells of labelledCells(view, placed, gathering)) yield { entries: [...entriesIn(cells)] };
        });
      }
    }
  }
  if (document.tree) {
    const page = new PageCells();
    yield* tables((cells) => {
      page.add(cells);
      return maker.labelEntriesOf(cells, prefix);
    });
    return yield* entries(page.labelled(treeValues(await document.tree(), ref.format)));
  }
  for (const path of [...PROSE_KINDS, "notes" as const].filter(
    (kind) => sectionsOf(document).includes(kind) && !(document.print && isMargin(kind)),
  )) {
    yield* sparing(place, async function* () {
      for await (const part of select(document, { path }, view.locate)) yield* entries(valuesOf(part));
    });
  }
  yield* sparing(place, () =>
    tables((cells) => maker[repeatsItsTables(document) ? "labelEntriesOf" : "entriesOf"](cells, prefix)),
  );
  const members = (await document.files?.()) ?? [];
  for (const [at, { name }] of members.entries()) {
    yield* sparing(`in '${name}': `, async function* () {
      const inner = await enterMember(view, members, at);
      // An archive of photographs would take hours to recognise.
      if (!isImage(formatNamed(inner.ref.format))) yield* gather(inner, gathering);
    });
  }
}

/** All the text of a document and of the files inside it, always in the same order. */
export async function* searchEntries(documents: Documents, ref: DocumentRef, pace: Pace): AsyncGenerator<Gathered> {
  let entries: Entry[] = [];
  let length = 0;
  const view = new DocumentView(documents, ref, await documents.open(ref), {});
  for await (const gathered of gather(view, { pace, maker: new EntryMaker(), labelledCells: 0 })) {
    if ("gap" in gathered) yield gathered;
    for (const entry of "entries" in gathered ? gathered.entries : []) {
      length += entry[1].length + (entry[5]?.labels.length ?? 0);
      if (entries.push(entry) < BATCH_ENTRIES && length < BATCH_LENGTH) continue;
      yield { entries };
      [entries, length] = [[], 0];
    }
  }
  yield { entries };
}
