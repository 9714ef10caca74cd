import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { reader as lines } from "../../../src/formats/json/lines-reader.ts";
import { reader } from "../../../src/formats/json/reader.ts";
import { memoryInput, openDocument, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { errorAt, nodesAt, pathsAt, textsAt, treeOf, valuesAt } from "./trees.ts";

const sample = (name) => readFileSync(new URL(`../../../data/${name}`, import.meta.url));

describe("files as people save them", () => {
  const text = '{\n\t"città": ["Zürich", "naïve café"]\n}\n';
  it.each([
    ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
    ["UTF-16LE with a mark", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["UTF-16BE without one", Buffer.from(text, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(text, "latin1")],
    ["CRLF and blank lines", `\r\n\r\n${text.replaceAll("\n", "\r\n")}\r\n`],
  ])("reads %s", async (_, content) => {
    expect(valuesAt(await treeOf(content), "citt%C3%A0/*")).toEqual(["Zürich", "naïve café"]);
  });

  it.each([
    ["blank lines and CRLF", '\r\n{"a":1}\r\n\r\n  \r\n{"a":2}\r\n'],
    ["CR alone", '{"a":1}\r{"a":2}'],
    ["joined files that keep their marks", '\ufeff{"a":1}\n\ufeff{"a":2}\n'],
    ["values printed over several lines", '{\n  "a": 1\n}\n{\n  "a": 2\n}\n'],
  ])("reads JSON Lines with %s under either name", async (_, content) => {
    for (const using of [reader, lines]) {
      const tree = await treeOf(content, { using });
      expect(textsAt(tree, "")).toEqual(['[{"a":1},{"a":2}]']);
      expect(pathsAt(tree, "*/a")).toEqual(["0/a", "1/a"]);
    }
  });

  it("says when the content overrules the name", async () => {
    expect((await openDocument(reader, "1\n2\n")).warnings).toEqual([expect.stringContaining("as JSON Lines")]);
    const document = await openDocument(lines, '[\n{"a":1},\n{"a":2}\n]\n');
    expect(await values(document, "1/a")).toEqual([2]);
    expect(document.warnings).toEqual([expect.stringContaining("read as JSON")]);
  });

  it("keeps JSON Lines an array when it has one line or none", async () => {
    expect(valuesAt(await treeOf('{"a":1}\n', { using: lines }), "")).toEqual([[{ a: 1 }]]);
    expect(valuesAt(await treeOf("", { using: lines }), "")).toEqual([[]]);
  });

  it("reads the samples", async () => {
    expect(valuesAt(await treeOf(sample("stations.json")), "stations/0/id")).toEqual(["N01"]);
    expect(valuesAt(await treeOf(sample("readings.jsonl"), { using: lines }), "0/station")).toEqual(["N01"]);
  });
});

describe("ill-formed JSON", () => {
  it.each([
    ['{\r\n  "a": 1,\r\n}', 3, 1, "remove the comma"],
    ["[1,]", 1, 4, "remove the comma"],
    ['{\n// note\n"a":1}', 2, 1, "no comments"],
    ['{"é😀": NaN}', 1, 8, "no NaN"],
    ["[-Infinity]", 1, 2, "no NaN"],
    ["[None]", 1, 2, "true, false or null"],
    ["{'a':1}", 1, 2, "double quotes"],
    ["[007]", 1, 2, "put it in quotes"],
    ['["C:\\data"]', 1, 6, "unknown escape"],
    ['["a\nb"]', 1, 4, "line ends inside a string"],
    ['["a\tb"]', 1, 4, "U+0009"],
    ['{"a" 1}', 1, 6, "expected ':'"],
    ["[1}", 1, 3, "expected ',' or ']'"],
    ['{"a":1}}', 1, 8, "nothing more"],
    ["2024-03-01", 1, 5, "nothing more"],
    ['{"a":1}\n{"a":[1,', 2, 9, "array that starts at line 2, column 6"],
    ['["abc', 1, 6, "cut short"],
    ["<!doctype html>", 1, 1, "HTML"],
    [" ", 1, 2, "empty"],
  ])("%j fails at %i:%i", async (content, line, column, words) => {
    await expect(treeOf(content)).rejects.toMatchObject({
      code: "damaged-file",
      members: { line, column },
      message: expect.stringContaining(words),
    });
  });

  it("gives an answer or a clear error for any mutation", () =>
    expectToSurviveMutations(sample("stations.json"), async (bytes) => {
      const tree = await treeOf(bytes);
      for (const node of nodesAt(tree, "$..*")) tree.value(node);
    }));
});

describe("limits", () => {
  it("holds nesting to its limit exactly", async () => {
    const nested = (depth) => `${"[".repeat(depth)}7${"]".repeat(depth)}`;
    expect(pathsAt(await treeOf(nested(1000)), "$..[?@==7]")).toEqual([Array(1000).fill(0).join("/")]);
    await expect(treeOf(nested(1001))).rejects.toMatchObject({ status: 413, members: { limit: "nesting" } });
  });

  it("refuses a long string, and a large container only when it is asked for whole", async () => {
    const limits = { valueBytes: 20 };
    await expect(treeOf(`["${"x".repeat(30)}"]`, { limits })).rejects.toThrow(/line 1, column 2 .*valueBytes/);
    const tree = await treeOf('{"a":[1000,2000,3000,4000,5000]}', { limits });
    expect(errorAt(tree, "a")).toMatchObject({ status: 413, message: expect.stringContaining("array at 'a'") });
    expect(valuesAt(tree, "a/*")).toHaveLength(5);
  });
});

describe("large containers", () => {
  const count = 100_000;
  const items = Array.from({ length: count }, (_, id) => ({ id, name: `item ${id}` }));
  const content = JSON.stringify({ items, byName: Object.fromEntries(items.map(({ id, name }) => [name, id])) });

  it.each([
    ["items/77777/id", 77_777],
    ["byName/item%2091234", 91_234],
  ])("finds and names %s without reading its siblings", async (path, value) => {
    const input = memoryInput(reader, content);
    await reader.open(input);
    let bytesRead = 0;
    const metered = ({ size, read }) => ({
      size,
      read(start, end) {
        bytesRead += end - start;
        return read(start, end);
      },
    });
    const index = (part) => input.index(part).then((built) => ({ ...built, bytes: metered(built.bytes) }));
    const tree = await (await reader.open({ ...input, bytes: metered(input.bytes), index })).tree();
    expect(tree.value(nodesAt(tree, path)[0])).toEqual({ path, value });
    expect(bytesRead).toBeLessThan(content.length / 20);
  });

  it("lists every child across blocks", async () => {
    const tree = await treeOf(content);
    const ids = items.map(({ id }) => id);
    expect(valuesAt(tree, "items/*/id")).toEqual(ids);
    expect(valuesAt(tree, "byName/*")).toEqual(ids);
    expect(pathsAt(tree, "$.items[4096:4094:-1]")).toEqual(["items/4096", "items/4095"]);
  });

  it.each([4095, 4096, 4097, 8192])("counts %i lines", async (length) => {
    const tree = await treeOf(Array.from({ length }, (_, i) => `[${i}]\n`).join(""), { using: lines });
    expect(pathsAt(tree, `$[?@[0]>=${length - 1}]`)).toEqual([String(length - 1)]);
  });

  it("reads a key and a string longer than a page", async () => {
    const long = 'é"\\'.repeat(20_000);
    const tree = await treeOf(JSON.stringify({ [long]: long }));
    expect(valuesAt(tree, pathsAt(tree, "*")[0])).toEqual([long]);
  });
});
