import { type Limits, limitExceeded } from "../model/limits.ts";
import type { Cell, Row, Table } from "../model/table.ts";
import type { NodeId, Tree } from "../model/tree.ts";

const BATCH_ROWS = 256;

/** The union of the records' field names, in order of first appearance. */
export function fieldNames(tree: Tree, nodes: ArrayLike<NodeId>, limits: Limits): string[] {
  const names = new Set<string>();
  for (let i = 0; i < nodes.length; i++) {
    for (const [name] of tree.fields(nodes[i])) names.add(name);
    if (names.size > limits.columns) {
      throw limitExceeded(
        limits,
        "columns",
        "the number of different fields in these records (select the repeated nodes themselves)",
      );
    }
  }
  return [...names];
}

/** A table with no header, in which node N is row N. */
export function treeTable(tree: Tree, nodes: ArrayLike<NodeId>, names: readonly string[]): Table {
  const columns = new Map(names.map((name, i) => [name, i + 1]));
  return {
    rowCount: nodes.length,
    columnCount: names.length,
    merges: [],
    *rows({ top, left, bottom, right }) {
      for (let first = top; first <= bottom; first += BATCH_ROWS) {
        const batch: Row[] = [];
        for (let number = first; number <= Math.min(bottom, first + BATCH_ROWS - 1); number++) {
          const cells = new Array<Cell>(right - left + 1).fill(undefined);
          for (const [name, cell] of tree.fields(nodes[number - 1])) {
            const column = columns.get(name) ?? 0;
            if (column >= left && column <= right) cells[column - left] = cell;
          }
          batch.push({ number, cells });
        }
        yield batch;
      }
    },
  };
}
