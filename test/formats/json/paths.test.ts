import { describe, expect, it } from "vitest";
import { reader } from "../../../src/formats/json/reader.ts";
import { openDocument } from "../../support/documents.ts";
import { errorAt, nodesAt, pathsAt, textsAt, treeOf, valuesAt } from "./trees.ts";

describe("pointers", () => {
  it.each([
    ["a/b", "a~1b"],
    ["~1", "~01"],
    ["", "~="],
    ["*", "~=%2A"],
    ["..", "~=.."],
    ["$", "~=%24"],
    ["$.a/b", "~=%24.a%2Fb"],
    ["$ref", "%24ref"],
    ["~=a", "~0%3Da"],
    ["100%?#", "100%25%3F%23"],
    ["07", "07"],
    ["__proto__", "__proto__"],
    ["$.\ud83d", "~u0024.~ud83d"],
  ])("names the key %j as %s", async (key, path) => {
    const tree = await treeOf(`{"other":0,${JSON.stringify(key)}:1}`);
    expect(pathsAt(tree, "*")[1]).toBe(path);
    expect(valuesAt(tree, path)).toEqual([1]);
  });

  it("tells lone surrogates from each other and from U+FFFD", async () => {
    const tree = await treeOf('{"\ufffd":0,"\\ud800":1,"\\ud801":2}');
    expect(pathsAt(tree, "*").flatMap((path) => valuesAt(tree, path))).toEqual([0, 1, 2]);
  });

  it.each([0, 3000])("gives the last value of a repeated key, with %i bytes of padding", async (padding) => {
    const content = `{"a":{"x":1},"b":2,${" ".repeat(padding)}"\\u0061":3}`;
    const tree = await treeOf(content);
    expect(valuesAt(tree, "a")).toEqual([3]);
    expect(pathsAt(tree, "$..*")).toEqual(["b", "a"]);
    expect((await openDocument(reader, content)).warnings).toEqual([expect.stringContaining("line 1, column 6")]);
  });

  it.each([
    ["rows/2", "step 2, '2', finds nothing in 'rows', which is an array of 2 items, numbered from 0"],
    ["rows/01", "an array of 2 items"],
    ["rows/-", "an array of 2 items"],
    ["rows/*/Id", "any of 2 values; the first, 'rows/0', is an object with the keys 'id', 'ok'"],
    ["rows/0/id/x", "is a number, which has no parts"],
    ["none/*", "an empty array"],
    ["constructor", "the root, which is an object with the keys 'rows', 'none'"],
    ["$.rows[?@.id>5].ok", "step 2, '[?@.id > 5]'"],
  ])("says why %s misses", async (path, words) => {
    const tree = await treeOf('{"rows":[{"id":1,"ok":true},{"id":2}],"none":[]}');
    expect(errorAt(tree, path)).toMatchObject({ status: 404, message: expect.stringContaining(words) });
  });

  it.each(["a~2", "a~", "%E9", "$[", "$[?@.*==1]", "$[?!@.a==1]", "$[?length(@)&&@.a]"])("refuses %s", async (path) => {
    expect(errorAt(await treeOf("{}"), path).code).toBe("bad-address");
  });
});

describe("numbers", () => {
  const written = [
    "9007199254740993",
    "9007199254740992",
    "0.10000000000000001",
    "0.1",
    "2.50",
    "1E400",
    "-0",
    "-1e-400",
  ];

  it("keep their digits, alone and inside containers", async () => {
    const tree = await treeOf(`[ ${written.join(",\n ")} ]`);
    expect(textsAt(tree, "*")).toEqual(written);
    expect(textsAt(tree, "")).toEqual([`[${written}]`]);
  });

  it.each([
    ["@==9007199254740993", ["9007199254740993"]],
    ["@>9007199254740992", ["9007199254740993", "1E400"]],
    ["@==0.1", ["0.1"]],
    ["@>0.1 && @<=2.5", ["0.10000000000000001", "2.50"]],
    ["@==10e399", ["1E400"]],
    ["@==0.0", ["-0"]],
    ["@<0", ["-1e-400"]],
  ])("compare exactly: %s", async (filter, expected) => {
    expect(textsAt(await treeOf(`[${written}]`), `$[?${filter}]`)).toEqual(expected);
  });
});

describe("JSONPath, where json-p3 departs from the RFC", () => {
  it.each([
    ["$[?@[?@==$[0]]]", [7, [7], [8]], [[7]]],
    ["$[?length(@)==1]", ["😀", "ab"], ["😀"]],
    ["$[?@>'\uffff']", ["😀", "z"], ["😀"]],
    ["$[?match(@,'1.*')]", ["1", 12, "13"], ["1", "13"]],
    ["$[?match(@,'^a')]", ["a", "ab"], ["a"]],
    ["$[?match(@,'a\\\\-[a\\\\-c]')]", ["a--", "a-b"], ["a--"]],
    ["$[?@=='\\u001f0.5']", ["\u001f0.5", "0.5"], ["\u001f0.5"]],
    ["$['\\u0000', '\\\\u0000']", { "\0": 1, "\\u0000": 2 }, [1, 2]],
  ])("%s", async (query, data, expected) => {
    expect(valuesAt(await treeOf(JSON.stringify(data)), query)).toEqual(expected);
  });
});

it("walks by branches, leaves and parents", async () => {
  const tree = await treeOf('{"a":[true,{}],"b":""}');
  const [a, b] = tree.branches(tree.root);
  const items = [...tree.branches(a.node)];
  expect([a, b, ...items].map(({ node, name }) => [name, tree.leaf(node), tree.parent(node)])).toEqual([
    ["a", undefined, tree.root],
    ["b", "", tree.root],
    [undefined, true, a.node],
    [undefined, undefined, a.node],
  ]);
  expect(tree.parent(tree.root)).toBeUndefined();
  expect(nodesAt(tree, "$")).toEqual([tree.root]);
});
