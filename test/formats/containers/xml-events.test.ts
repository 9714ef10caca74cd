import fc from "fast-check";
import { expect, test } from "vitest";
import { SKIP, scanXml } from "../../../src/formats/containers/xml-events.ts";
import { bufferSource, chunksOf } from "../../../src/model/bytes.ts";
import { DEFAULT_LIMITS } from "../../../src/model/limits.ts";

async function events(xml, chunkBytes = 1000, limits = {}) {
  let seen = "";
  const options = { part: "a.xml", prefixes: { "urn:w": "w" }, limits: { ...DEFAULT_LIMITS, ...limits } };
  await scanXml(chunksOf(bufferSource(Buffer.from(xml)), chunkBytes), options, {
    open(name, attributes) {
      if (name === "w:skip") return SKIP;
      seen += `[${[name, attributes.get("w:val"), attributes.get("id")].filter(Boolean).join("|")}]`;
    },
    close(name) {
      seen += `[/${name}]`;
    },
    text(text) {
      seen += text;
    },
  });
  return seen;
}

test("gives the same events wherever the chunks are cut", async () => {
  const xml = `\ufeff<?xml version="1.0"?><!--${" <a> ".repeat(30)}--><x:a xmlns:x="urn:w" x:val = '1>"&amp;' id="7">é😀&lt;&#x1F600;&#65;\r\n<![CDATA[<&>]]><x:skip>no<x:b/></x:skip><x:b /></x:a >\n`;
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 40 }), async (size) => {
    expect(await events(xml, size)).toBe('[w:a|1>"&|7]é😀<😀A\n<&>[w:b][/w:b][/w:a]');
  });
  await fc.assert(property, { seed: 1 });
});

test("follows namespaces through their scopes", async () => {
  expect(await events('<a xmlns="urn:w" id="1"><a xmlns="urn:other"/><w:a xmlns:w="urn:other"/><a/></a>')).toBe(
    "[w:a|1][?:a][/?:a][?:a][/?:a][w:a][/w:a][/w:a]",
  );
});

test("reads UTF-16 and declared encodings", async () => {
  expect(await events(Buffer.from("\ufeff<a>é</a>", "utf16le"))).toBe("[a]é[/a]");
  expect(await events(Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>', "latin1"))).toBe("[a]é[/a]");
});

test.each([
  ["<a><b></a>", "</a> closes <b>"],
  ["<a><b>text", "ends inside <b>"],
  ['<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "&e; is not defined"],
  ["", "no element"],
])("refuses %j", (xml, cause) => expect(events(xml)).rejects.toThrow(cause));

test("enforces the nesting limit", () =>
  expect(events("<a><a><a/></a></a>", 9, { nesting: 2 })).rejects.toThrow("nesting"));
