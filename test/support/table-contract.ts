import fc from "fast-check";
import { expect } from "vitest";
import { eachRow } from "../../src/model/table.ts";

function cellsIn(table, area) {
  const found = [];
  let previous = area.top - 1;
  for (const { number, cells } of eachRow(table, area)) {
    expect(number > previous && number <= area.bottom, `row ${number} comes in order`).toBe(true);
    expect(cells.length).toBeLessThanOrEqual(area.right - area.left + 1);
    previous = number;
    for (const [i, value] of cells.entries())
      if (value !== undefined) found.push({ row: number, column: area.left + i, value });
  }
  return found;
}

/** What every `Table` promises, checked on one that is not empty. */
export function expectTableContract(table) {
  const all = cellsIn(table, { top: 1, left: 1, bottom: table.rowCount, right: table.columnCount });
  expect(all.filter(({ value }) => value === "" || value === null || Number.isNaN(value))).toEqual([]);
  const reach = (edge, side) =>
    all.some((cell) => cell[side] === edge) ||
    table.merges.some((m) => m[side === "row" ? "bottom" : "right"] === edge);
  expect(reach(table.rowCount, "row"), "the last row is used").toBe(true);
  expect(reach(table.columnCount, "column"), "the last column is used").toBe(true);

  const pair = (max) =>
    fc.tuple(fc.integer({ min: 1, max }), fc.integer({ min: 1, max })).map((two) => two.sort((a, b) => a - b));
  const property = fc.property(pair(table.rowCount), pair(table.columnCount), ([top, bottom], [left, right]) => {
    const inside = all.filter(({ row, column }) => row >= top && row <= bottom && column >= left && column <= right);
    expect(cellsIn(table, { top, left, bottom, right })).toEqual(inside);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
}
