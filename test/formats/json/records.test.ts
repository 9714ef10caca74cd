import { expect, it } from "vitest";
import { plain } from "../../support/documents.ts";
import { nodesAt, treeOf } from "./trees.ts";

async function recordsAt(data, path = "", options = {}) {
  const tree = await treeOf(JSON.stringify(data), options);
  return Array.from(tree.recordNodes(nodesAt(tree, path)), (row) =>
    Object.fromEntries(tree.fields(row).map(([name, cell]) => [name, plain(cell)])),
  );
}

it("flattens objects, keeps arrays whole and leaves nulls empty", async () => {
  const data = [
    { id: 1, at: { city: "Leeds", geo: { lat: 53.8 } }, tags: ["a"], more: {}, note: null },
    { late: true },
  ];
  expect(await recordsAt(data)).toStrictEqual([
    { id: 1, "at/city": "Leeds", "at/geo/lat": 53.8, tags: ["a"], more: {}, note: undefined },
    { late: true },
  ]);
});

it("makes rows of arrays and of scalars", async () => {
  expect(await recordsAt([["a", 1], ["b"]])).toEqual([{ 0: "a", 1: 1 }, { 0: "b" }]);
  expect(await recordsAt([3, "x"])).toEqual([{ value: 3 }, { value: "x" }]);
  expect(await recordsAt([])).toEqual([]);
});

it("keeps the keys of a collection as a column", async () => {
  const towns = { leeds: { rain: 1 }, porto: { rain: 2 } };
  const rows = [
    { "@key": "leeds", rain: 1 },
    { "@key": "porto", rain: 2 },
  ];
  expect(await recordsAt(towns)).toEqual(rows);
  expect(await recordsAt(towns, "*")).toEqual(rows);
  expect(await recordsAt(towns, "*/rain")).toEqual([{ value: 1 }, { value: 2 }]);
  expect(await recordsAt({ a: 1, b: 2 }, "", { limits: { columns: 1 } })).toEqual([
    { "@key": "a", value: 1 },
    { "@key": "b", value: 2 },
  ]);
});

it("gives a keyed row the address of its member", async () => {
  const tree = await treeOf('{"a" : {"x":1}, "b" : {"x":2}}');
  expect(Array.from(tree.recordNodes([tree.root]), (row) => tree.path(row))).toEqual(["a", "b"]);
});

it("takes an object whose parts are unalike as one record", async () => {
  expect(await recordsAt({ from: { town: "Leeds" }, load: { kg: 4 } })).toEqual([
    { "from/town": "Leeds", "load/kg": 4 },
  ]);
});

it("escapes names only where two would be alike", async () => {
  expect(await recordsAt([{ "km/h": 1 }, { "a/b": 1, a: { b: 2 } }])).toEqual([{ "km/h": 1 }, { "a~1b": 1, "a/b": 2 }]);
  expect((await recordsAt({ a: { "@key": 1 }, b: { "@key": 2 } }))[0]).toEqual({ "@key": "a", "~=@key": 1 });
});
