import fc from "fast-check";
import { query } from "json-p3";
import { expect, it } from "vitest";
import { jsonReader } from "../../../src/formats/json/dialects.ts";
import { plain } from "../../support/documents.ts";
import { mutationsOf } from "../../support/mutations.ts";
import { errorAt, nodesAt, treeOf, valuesAt } from "./trees.ts";

const check = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { seed: 3, numRuns });
const some = (item, maxLength = 5) => fc.array(item, { maxLength });
const oneOf = (...choices) => fc.constantFrom(...choices);
const spell = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));

/** Long runs of space make small documents large enough to be indexed, and to cross pages. */
const space = fc.oneof(
  { arbitrary: oneOf("", "", " ", "\r\n\t"), weight: 12 },
  fc.nat(5000).map((n) => " ".repeat(n)),
);
const piece = oneOf(..."ab/~*$.=%0[{:,é😀", '\\"', "\\\\", "\\n", "\\/", "\\u0061", "\\ud83d", "\\ude00");
const string = spell(
  '"',
  some(piece, 3).map((pieces) => pieces.join("")),
  '"',
);
const scalar = fc.oneof(string, oneOf("true", "false", "null", "0", "-0", "12", "-1.50", "2e-3", "1E+2"));

const { value: jsonText } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, scalar, tie("array"), tie("object")),
  array: spell("[", some(spell(space, tie("value"), space)).map(String), space, "]"),
  object: spell("{", some(spell(space, string, space, ":", space, tie("value"), space)).map(String), space, "}"),
}));
const chunkBytes = fc.integer({ min: 1, max: 40 });

function expectSubtree(tree, node, expected) {
  const { path, value } = tree.value(node);
  expect(plain(value)).toEqual(expected);
  expect(new URL(`http://locus/id/${path}`).pathname).toBe(`/id/${path}`);
  expect(nodesAt(tree, path)).toEqual([node]);
  const branches = [...tree.branches(node)];
  expect(branches).toHaveLength(typeof expected === "object" && expected ? Object.keys(expected).length : 0);
  for (const [position, branch] of branches.entries()) {
    expect(tree.parent(branch.node)).toBe(node);
    expectSubtree(tree, branch.node, expected[branch.name ?? position]);
  }
}

it("gives every node as JSON.parse does, at a path that leads back to it, wherever chunks end", () =>
  check(300, spell(space, jsonText, space), chunkBytes, async (text, chunk) => {
    const tree = await treeOf(text, { using: jsonReader("json", chunk) });
    expectSubtree(tree, tree.root, JSON.parse(text));
  }));

it("does the same for JSON Lines", () =>
  check(100, some(jsonText), chunkBytes, async (texts, chunk) => {
    const lines = texts.map((text) => text.replaceAll("\r\n", ""));
    const tree = await treeOf(lines.join("\n"), { using: jsonReader("lines", chunk) });
    expectSubtree(tree, tree.root, JSON.parse(`[${lines}]`));
  }));

it("accepts just what JSON.parse accepts, and fails at one place wherever chunks end", () => {
  const clean = Buffer.from('{"a":[1,-0.5e+10,true,false,null,{}],"b\\u00e9":"x\\n\\"","c":[[],{"d":10}]}');
  const ascii = mutationsOf(clean).map((bytes) => Buffer.from(bytes.map((byte) => byte & 0x7f || 0x20)).toString());
  const edited = fc
    .tuple(fc.nat(clean.length), fc.nat(2), oneOf("", ...',:"\\{}[]0-.e '))
    .map(([at, cut, insert]) => `${clean.subarray(0, at)}${insert}${clean.subarray(at + cut)}`);
  const outcome = (text, chunk) =>
    treeOf(text, { using: jsonReader("json", chunk) }).then(
      (tree) => valuesAt(tree, "")[0],
      (error) => error,
    );
  return check(2000, fc.oneof(ascii, edited), chunkBytes, async (text, chunk) => {
    const ours = await outcome(text, chunk);
    expect(ours).toEqual(await outcome(text, undefined));
    if (ours?.code === "damaged-file") expect(() => JSON.parse(text)).toThrow();
    else expect(ours).toEqual(JSON.parse(text));
  });
});

const name = oneOf("a", "b", "c");
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(some(tie("child")), fc.dictionary(name, tie("child"), { noNullPrototype: true })),
  child: fc.oneof({ maxDepth: 3 }, oneOf(0, 1, 2, -1.5, "", "a", "ab", "b", true, false, null), tie("data")),
}));

const index = fc.integer({ min: -3, max: 3 });
const bound = fc.oneof(fc.constant(""), index);
const singular = spell(
  oneOf("@", "@", "$"),
  some(fc.oneof(spell(".", name), spell("[", index, "]")), 2).map((steps) => steps.join("")),
);
const { path } = fc.letrec((tie) => ({
  path: fc.array(tie("segment"), { minLength: 1, maxLength: 2 }).map((segments) => segments.join("")),
  segment: spell(oneOf("[", "..["), fc.array(tie("selector"), { minLength: 1, maxLength: 2 }), "]"),
  selector: fc.oneof(
    { maxDepth: 2, withCrossShrink: true },
    fc.oneof(fc.constant("*"), spell("'", name, "'"), index, spell(bound, ":", bound, ":", bound)),
    { arbitrary: spell("?", tie("test")), weight: 2 },
  ),
  operand: fc.oneof(
    singular,
    oneOf("1", "-1.5", "'a'", "true", "null"),
    spell("length(", singular, ")"),
    spell(oneOf("count(@", "value(@"), oneOf(".*", "..a", "[1:]"), ")"),
  ),
  test: fc.oneof(
    { maxDepth: 2 },
    spell(tie("operand"), oneOf("==", "!=", "<", "<=", ">", ">="), tie("operand")),
    spell(oneOf("", "!"), singular),
    // In a filter inside a filter, json-p3 takes `$` for the outer `@`.
    spell("@", tie("segment")).map((nested) => nested.replaceAll("$", "@")),
    spell("!(", tie("test"), ")"),
    spell(tie("test"), oneOf(" && ", " || "), tie("test")),
  ),
}));

it("selects what json-p3 selects", async () => {
  let answered = 0;
  await check(3000, data, path, oneOf(0, 700), async (document, segments, padding) => {
    const tree = await treeOf(JSON.stringify(document).replaceAll(",", `,${" ".repeat(padding)}`));
    const expected = query(`$${segments}`, document).nodes;
    if (expected.length === 0) return void expect(errorAt(tree, `$${segments}`).status).toBe(404);
    answered++;
    const found = nodesAt(tree, `$${segments}`).map((node) => [tree.path(node), plain(tree.value(node).value)]);
    expect(found).toEqual(expected.map(({ location, value }) => [location.join("/"), value]));
  });
  expect(answered).toBeGreaterThan(500);
});
