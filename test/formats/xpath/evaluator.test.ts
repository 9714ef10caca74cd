import { expect, it } from "vitest";
import { pathsAt, scalarAt, xmlTree } from "../markup/trees.ts";

// Corners of XPath 1.0 where one oracle or both are wrong, so the values are worked out from the spec.
const tree = await xmlTree('<r xmlns:p="u"><a i="1" j="2"><b>😀x</b></a><div>6</div><mod>4</mod><e>1e3</e></r>');

it.each([
  ["string-length(//b)", 2],
  ["substring(//b, 2)", "x"],
  ["translate(//b, '😀x', 'y')", "y"],
  ["substring('12345', 1.5, 2.6)", "234"],
  ["substring('12345', -42, 1 div 0)", "12345"],
  ["substring('12345', -1 div 0, 1 div 0)", ""],
  ["string(1000000 * 1000000 * 1000000 * 1000000)", "1000000000000000000000000"],
  ["string(1 div 10000000)", "0.0000001"],
  ["string(round(-0.2))", "0"],
  ["round(-2.5)", -2],
  ["5 mod -2", 1],
  ["number(//e)", "NaN"],
  ["number('')", "NaN"],
  ["-1 div 0", "-Infinity"],
  ["r/div div r/mod", 1.5],
  ["concat(r/mod, *[1]/div, count (child :: *))", "461"],
  ["count(//a/namespace::*)", 2],
  ["name(//a/namespace::p/..)", "a"],
  ["//none = false()", true],
  ["//none != 'x'", false],
  ["1 < 2 < 2", true],
])("evaluates %s", (query, value) => expect(scalarAt(tree, query)).toBe(value));

it.each([
  ["//@i/following::*[position() < 3]", ["r/a/b", "r/div"]],
  ["//@j/preceding::node() | //@i/following-sibling::node() | //@i/self::* | //e", ["r/e"]],
  ["//@j/ancestor-or-self::node()[position() < 3]", ["r/a", "r/a/@j"]],
  ["//mod/preceding::*[2]", ["r/a/b"]],
  ["(//mod/preceding::*)[1]", ["r/a"]],
])("selects %s", (query, paths) => expect(pathsAt(tree, query)).toEqual(paths));
