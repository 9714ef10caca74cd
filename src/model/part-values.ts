import { type Area, clip, columnLetters, isEmptyArea, overlap } from "./area.ts";
import { positionsOf } from "./paths/span.ts";
import type { CellsPart, Part } from "./selection.ts";
import { eachRow, type Render, type Row, type Table } from "./table.ts";
import { textOf, type Value } from "./value.ts";

const BATCH_VALUES = 256;

function targetsOf(targets: Table, area: Area, rows: readonly Row[]) {
  const beside = clip({ ...area, top: rows[0]?.number ?? 1, bottom: rows.at(-1)?.number ?? 0 }, targets);
  return new Map([...eachRow(targets, beside)].map(({ number, cells }) => [number, cells]));
}

function* cellValues({ table, area, prefix, paragraphs }: CellsPart, render: Render): Generator<Value[]> {
  if (isEmptyArea(area)) return;
  const starts = Array.from({ length: area.right - area.left + 1 }, (_, i) => prefix + columnLetters(area.left + i));
  const spans = new Map<string, Value["extra"]>();
  for (const merge of table.merges) {
    if (!overlap(merge, area)) continue;
    const extra = { rowSpan: merge.bottom - merge.top + 1, colSpan: merge.right - merge.left + 1 };
    spans.set(prefix + columnLetters(merge.left) + merge.top, extra);
  }
  for (const rows of table.rows(area, render)) {
    let values: Value[] = [];
    const targets = table.targets && targetsOf(table.targets, area, rows);
    for (const { number, cells } of rows) {
      if (values.length >= BATCH_VALUES) {
        yield values;
        values = [];
      }
      for (let i = 0; i < cells.length; i++) {
        const value = cells[i];
        if (value === undefined) continue;
        const path = starts[i] + number;
        if (!paragraphs) {
          const span = spans.size > 0 ? spans.get(path) : undefined;
          const box = table.box?.(number, area.left + i);
          const target = targets && (textOf(targets.get(number)?.[i]) || undefined);
          const own = table.extra?.(number, area.left + i);
          values.push({ path, value, target, extra: box || own ? { ...span, ...(box && { box }), ...own } : span });
          continue;
        }
        const texts = table.paragraphs?.(number, area.left + i).slice(paragraphs.first - 1, paragraphs.last) ?? [];
        for (const [n, text] of texts.entries()) values.push({ path: `${path}/${paragraphs.first + n}`, value: text });
      }
    }
    yield values;
  }
}

/** A part in the default shape, in batches. */
export function* valuesOf(part: Part, render: Render = "value"): Generator<readonly Value[]> {
  switch (part.kind) {
    case "cells":
      return yield* cellValues(part, render);
    case "prose": {
      let position = part.span.first;
      if (position > part.span.last) return;
      for (const passages of part.prose.passages(position, part.span.last)) {
        yield passages.map(({ text, extra, target, picture }) => ({
          path: part.prefix + position++,
          value: text,
          extra,
          target,
          picture,
        }));
      }
      return;
    }
    case "pictures":
      return yield [...positionsOf(part.span)].map((position) => {
        const { path = part.prefix + position, mediaType, extra } = part.pictures[position - 1];
        return { path, type: "picture", value: mediaType, extra };
      });
    case "outline":
      return yield [...positionsOf(part.span)].map((position) => {
        const { text, level, target } = part.headings[position - 1];
        return { path: part.prefix + position, value: text, target, extra: { level } };
      });
    case "nodes":
      // Batches start small and grow, since one node may be most of the file.
      for (let at = 0, size = 1; at < part.nodes.length; at += size, size = Math.min(size * 2, BATCH_VALUES)) {
        yield Array.from({ length: Math.min(size, part.nodes.length - at) }, (_, i) =>
          part.tree.value(part.nodes[at + i]),
        );
      }
      return;
    case "fields":
    case "values":
      return yield part.values;
  }
}
