import { RECORDS_PREFIX } from "../model/page-paths.ts";
import type { CellsPart, Part } from "../model/selection.ts";
import { valuesOf } from "../model/values.ts";
import { followNode } from "./follow-nodes.ts";
import { type Pair, type Place, UNKNOWN, type Whereabouts } from "./pair.ts";
import { partsAt } from "./sequences.ts";
import { treeAlignmentOf, treesOf } from "./tree-alignment.ts";

/** A web page's records are not among its tables, so the alignment of those says nothing of them. */
export const isExtractedCells = (part: Part): boolean =>
  part.kind === "cells" && part.prefix.startsWith(RECORDS_PREFIX);

/** One cell of a page's records goes where its node does. Nothing is certain of a range. */
export async function followExtracted(pair: Pair, part: CellsPart): Promise<Whereabouts> {
  const { top, left, bottom, right } = part.area;
  const [value] = top === bottom && left === right ? [...valuesOf(part)].flat() : [];
  const trees = await treesOf(pair);
  const selected = value?.target === undefined ? undefined : trees?.[0].select({ path: value.target });
  if (!trees || !selected || !("nodes" in selected)) return UNKNOWN;
  const { kind, places: nodes } = followNode(trees, await treeAlignmentOf(pair), selected.nodes[0]);
  const places: Place[] = [];
  for await (const records of partsAt(pair.after, { path: RECORDS_PREFIX })) {
    for (const { path = "", target } of [...valuesOf(records)].flat()) {
      if (!nodes.some((node) => node.path === target)) continue;
      for await (const cell of partsAt(pair.after, { path })) places.push({ part: cell, path });
    }
  }
  return nodes.length > 0 && places.length !== 1 ? { kind: "ambiguous", places } : { kind, places };
}
