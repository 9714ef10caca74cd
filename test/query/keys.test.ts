import { describe, expect, it } from "vitest";
import { bufferSource } from "../../src/model/bytes.ts";
import { gridTable } from "../../src/model/table.ts";
import { buildKeyIndex, detectKey, findKey } from "../../src/query/keys.ts";
import { layoutOf } from "../../src/query/layout.ts";

const gridOf = (text) => text.split("\n").map((line) => line.split(";"));

function keyOf(grid) {
  const table = gridTable(grid);
  return detectKey(table, layoutOf(table, { header: "1" }));
}

function indexed(grid, columns) {
  const table = gridTable(grid);
  const layout = layoutOf(table, { header: "1" });
  const chunks = [];
  const summary = buildKeyIndex(table, layout, columns, { size: 0, write: (bytes) => chunks.push(Buffer.from(bytes)) });
  const bytes = bufferSource(Buffer.concat(chunks));
  return { bytes, find: (key) => findKey(table, layout, columns, { bytes, summary }, key) };
}

describe("detectKey", () => {
  it.each([
    ["a code, wherever it stands", "name;qty;sku\napple;1;A1\npear;2;B2", [3]],
    ["the first label", "qty;name;town\n7;apple;Hull\n2;pear;York", [2]],
    ["place and year", "place;year;value\nnorth;2023;1.5\nnorth;2024;2.5\nsouth;2023;3.5\nsouth;2024;4.5", [1, 2]],
    ["three columns", "a;b;c;n\nk;p;u;1\nk;p;v;5\nk;q;u;3\nl;p;u;9", [1, 2, 3]],
    ["the years of a series", "when;value\n2021;5\n2022;9\n2023;2", [1]],
    ["a code with a repeat", "id;name\n1;Ann\n2;Bob\n2;Cy", [1]],
    ["no measure, however distinct", "region;amount;units\nn;1.5;17\nn;2.5;4\nn;3.5;90\ns;4.5;33", undefined],
    ["no measure that looks like years", "region;price\nn;1999\nn;2050\nn;1875\nn;2001", undefined],
    ["nothing in an empty body", "id;name", undefined],
  ])("finds %s", (_, text, key) => expect(keyOf(gridOf(text))).toEqual(key));

  it("looks past the first year of a long table", () => {
    const rows = Array.from({ length: 24_000 }, (_, i) => [`place ${i % 3000}`, 2000 + Math.floor(i / 3000), i / 7]);
    expect(keyOf([["place", "year", "value"], ...rows])).toEqual([1, 2]);
  });
});

describe("findKey", () => {
  it("finds every row", () => {
    const rows = Array.from({ length: 3000 }, (_, i) => [i * 7, "x"]);
    const { find } = indexed([["id", "name"], ...rows], [1]);
    expect(rows.map(([id]) => find(String(id)))).toEqual(rows.map((_, i) => i + 2));
  });

  it("reads a key of several columns, quoted as in CSV", () => {
    const { find } = indexed(gridOf("place;year\nHull, East;2024\nYork;2024\nYork;2023"), [1, 2]);
    expect([find('"Hull, East",2024'), find("York,2023")]).toEqual([2, 4]);
    expect(() => find("York")).toThrow(`rows go by 'place', 'year', as in '"Hull, East",2024'`);
  });

  it("prefers the exact case, and takes a comma in a single key as it is", () => {
    const { find } = indexed(gridOf("name\nab\nAB\n Lee, Ann "), [1]);
    expect([find("ab"), find("AB"), find("lee, ann")]).toEqual([2, 3, 4]);
    expect(() => find("Ab")).toThrow(expect.objectContaining({ code: "duplicate-key", members: { rows: [2, 3] } }));
  });

  it("reports a key in thousands of rows without storing them all", () => {
    const { find, bytes } = indexed([["id"], ...Array(8000).fill(["same"]), ["other"]], [1]);
    expect(() => find("same")).toThrow(/rows 2, 3, .* and more/);
    expect(find("other")).toBe(8002);
    expect(bytes.size).toBeLessThan(10_000);
  });
});
