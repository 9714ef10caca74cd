import { expect, it } from "vitest";
import { trimmed } from "../../src/segments/matching.ts";
import { mergeSets } from "../../src/segments/merge.ts";
import { agreementOf, scoreOf } from "../../src/segments/score.ts";

/** A segment across the page, from one height to another. */
const band = (top, bottom, label = "") => ({ box: [0, top, 100, bottom - top], label });

it("scores the manual's worked example", () => {
  const truth = [band(0, 100), band(100, 300), band(300, 400), band(400, 500), band(500, 600)];
  const found = [band(0, 90), band(100, 200), band(200, 300), band(300, 500), band(700, 800), band(800, 900)];
  expect(scoreOf(found, truth)).toEqual({
    ...{ precision: 0.1667, recall: 0.2, f1: 0.1818, found: 6, wanted: 5 },
    ...{ correct: 1, split: 1, merged: 1, missed: 1, false: 2, sameLabel: 1 },
  });
  expect(scoreOf(truth, found)).toMatchObject({ precision: 0.2, f1: 0.1818, split: 1, merged: 1, missed: 2, false: 1 });
});

it("matches from the overlap on, and each segment only once", () => {
  expect(scoreOf([band(0, 80)], [band(0, 100)]).f1).toBe(1);
  expect(scoreOf([band(0, 79)], [band(0, 100)])).toMatchObject({ f1: 0, missed: 1, false: 1 });
  expect(scoreOf([band(0, 79)], [band(0, 100)], 0.5).f1).toBe(1);
  const twice = scoreOf([band(0, 90, "menu"), band(0, 100, "header")], [band(0, 100, "header")]);
  expect(twice).toMatchObject({ precision: 0.5, recall: 1, f1: 0.6667, false: 1, sameLabel: 1 });
  expect([scoreOf([], []).f1, scoreOf([], [band(0, 9)]).precision, scoreOf([band(0, 9)], []).recall]).toEqual([
    1, 0, 0,
  ]);
});

it("trims a segment to what is in it, and leaves an empty one", () => {
  const ink = [
    [10, 10, 50, 20],
    [10, 95, 50, 20],
  ];
  expect(trimmed([band(0, 100), band(200, 300)], ink).map(({ box }) => box)).toEqual([ink[0], band(200, 300).box]);
});

const SETS = [
  [band(0, 100, "header"), band(100, 300, "text"), band(300, 400, "footer")],
  [band(2, 104, "menu"), band(100, 200), band(200, 300), band(300, 400, "footer")],
  [band(6, 98, "header"), band(104, 300, "text")],
];

it("gives agreement as the mean F1 of every two sets", () => {
  const { agreement, pairs } = agreementOf(SETS.map((segments, at) => ({ name: "abc"[at], segments })));
  expect(pairs.map(({ f1 }) => f1)).toEqual([0.5714, 0.8, 0.3333]);
  expect(agreement).toBe(0.5682);
});

it("merges what most sets have, with median edges and the commonest label", () => {
  expect(mergeSets(SETS)).toEqual([band(2, 100, "header"), band(102, 300, "text"), band(300, 400, "footer")]);
  expect(mergeSets(SETS, { votes: 3 })).toEqual([band(2, 100, "header")]);
  expect(mergeSets(SETS, { votes: 1 })).toHaveLength(5);
});
