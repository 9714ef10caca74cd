import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import iconv from "iconv-lite";
import { describe, expect, it, onTestFinished } from "vitest";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { EVERY_NODE, markupAt, openXml, sample, scalarAt, textsAt, xmlTree } from "../markup/trees.ts";

const refusal = (content, options) => openXml(content, options).then(expect.unreachable, (error) => error);

describe("nodes", () => {
  it("joins neighbouring text, CDATA and references into one node", async () => {
    const tree = await xmlTree("<a>x &lt; <![CDATA[<y> & ]]]]><![CDATA[>]]>&#x1F600;&#65;<b/><![CDATA[]]></a>");
    expect(textsAt(tree, "/a/text()")).toEqual(["x < <y> & ]]>😀A"]);
    expect(markupAt(tree, "/a")).toEqual(["<a>x &lt; &lt;y&gt; &amp; ]]&gt;😀A<b/></a>"]);
  });

  it("gives comments and instructions, inside the root and around it, but not the declaration", async () => {
    const tree = await xmlTree('<?xml version="1.0"?><?style  a="b"?><!--1--><a>x<!--<2>-->y<?p?></a><!--3-->');
    expect(textsAt(tree, "//comment()")).toEqual(["1", "<2>", "3"]);
    expect(textsAt(tree, "//processing-instruction()")).toEqual(['a="b"', ""]);
    expect(scalarAt(tree, "name(//processing-instruction('p'))")).toBe("p");
    expect(textsAt(tree, "/a | /a/text()")).toEqual(["xy", "x", "y"]);
  });

  it("normalises line ends and attribute values, but not character references", async () => {
    const tree = await xmlTree('<a b="1\r\n2\t3&#10;4">x\r\ny\rz&#13;<![CDATA[\r\n]]></a>');
    expect(textsAt(tree, "/a | /a/@b")).toEqual(["x\ny\nz\r\n", "1 2 3\n4"]);
  });

  it("reads constructs that are longer than the scanner's window", async () => {
    const long = "<é>".repeat(200_000);
    const plain = "é".repeat(400_000);
    const tree = await xmlTree(`<a b="${plain}"><!--${long}--><c><![CDATA[${long}]]></c><?p ${long}?>${plain}</a>`);
    expect(textsAt(tree, "/a/@b | /a/node()").map((text) => text.length)).toEqual([4e5, 6e5, 6e5, 6e5, 4e5]);
  });
});

describe("namespaces", () => {
  const feed = `<feed xmlns="urn:feed" xmlns:m="urn:media" xml:lang="en-GB">
    <entry m:id="1"><m:title>media</m:title><title>own</title></entry>
    <entry xmlns:x="urn:media"><x:title>synonym</x:title><title xmlns="urn:other">other</title></entry></feed>`;

  it("binds the document's prefixes, and matches a default namespace without one", async () => {
    const tree = await xmlTree(feed);
    expect(textsAt(tree, "/feed/entry/title")).toEqual(["own", "other"]);
    expect(textsAt(tree, "//m:title")).toEqual(["media", "synonym"]);
    expect(textsAt(tree, "//@x:id | //entry[lang('en')][2]/m:*")).toEqual(["1", "synonym"]);
    expect(scalarAt(tree, "namespace-uri(//entry[2]/title)")).toBe("urn:other");
    expect(scalarAt(tree, "count(/feed/@*)")).toBe(1);
    expect(textsAt(tree, "//entry[2]/namespace::x")).toEqual(["urn:media"]);
  });

  it("declares in an element's markup the namespaces that it inherits", async () => {
    expect(markupAt(await xmlTree(feed), "//entry[1]")).toEqual([
      '<entry xmlns:m="urn:media" xmlns="urn:feed" m:id="1"><m:title>media</m:title><title>own</title></entry>',
    ]);
  });

  it("reads a prefix that was never declared, and warns", async () => {
    const document = await openXml("<rss><dc:creator>A</dc:creator></rss>");
    expect(textsAt(await document.tree(), "//dc:creator")).toEqual(["A"]);
    expect(document.warnings).toEqual([expect.stringContaining("'dc'")]);
  });
});

describe("the document type", () => {
  it("expands internal entities, with their markup", async () => {
    const tree = await xmlTree(`<!DOCTYPE a [<!-- ]> --><!ENTITY % p "<!ENTITY co 'Fern &#38;amp; Co'>">%p;
      <!ENTITY sig "<b by='&co;'>&co;</b>!"><!ENTITY co "too late">]><a t="&co;">by &sig;?</a>`);
    expect(markupAt(tree, "/a")).toEqual(['<a t="Fern &amp; Co">by <b by="Fern &amp; Co">Fern &amp; Co</b>!?</a>']);
    expect(textsAt(tree, "/a/text()")).toEqual(["by ", "!?"]);
  });

  it("applies default attributes and knows IDs", async () => {
    const tree = await xmlTree(
      '<!DOCTYPE a [<!ATTLIST b key ID #IMPLIED unit CDATA "kg">]><a><b key=" k1 ">1</b><b unit="g">2</b><b>3</b></a>',
    );
    expect(textsAt(tree, "//@unit")).toEqual(["kg", "g", "kg"]);
    expect(textsAt(tree, "id('k1 k2')")).toEqual(["1"]);
  });

  it.each(["<a>&e9;</a>", '<a b="&e9;"/>'])("refuses entities that multiply past the limit, in %s", async (root) => {
    const levels = Array.from({ length: 9 }, (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`).join("");
    const error = await refusal(`<!DOCTYPE a [<!ENTITY e0 "ha">${levels}]>${root}`, { limits: { entityBytes: 1e5 } });
    expect(error).toMatchObject({ code: "limit-exceeded", members: { limit: "entityBytes" } });
    expect(error.message).toContain("&e9;");
  });

  it("never reads an external entity or DTD", async () => {
    const folder = mkdtempSync(join(tmpdir(), "locus-xml-"));
    writeFileSync(join(folder, "part.txt"), "from the disk");
    const requests = [];
    const server = createServer((request, reply) => reply.end(String(requests.push(request.url))));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => {
      server.close();
      rmSync(folder, { recursive: true });
    });
    const origin = `http://127.0.0.1:${server.address().port}`;
    const document = await openXml(`<!DOCTYPE a SYSTEM "${origin}/a.dtd" [<!ENTITY web SYSTEM "${origin}/part">
      <!ENTITY disk SYSTEM "${pathToFileURL(join(folder, "part.txt"))}"><!ENTITY % more SYSTEM "${origin}/more">%more;
      ]><a>&web; &disk; caf&eacute;</a>`);
    expect(textsAt(await document.tree(), "/a")).toEqual(["&web; &disk; café"]);
    expect(document.warnings).toEqual([expect.stringContaining("&web;"), expect.stringContaining("&disk;")]);
    await fetch(`${origin}/last`);
    expect(requests).toEqual(["/last"]);
  });
});

describe("encodings", () => {
  const text = (label, word) => `<?xml version="1.0" encoding="${label}"?>\r\n<a b="${word}">${word}</a>`;

  it.each([
    ["ISO-8859-1", "Zürich"],
    ["ISO-8859-2", "Gdańsk"],
    ["ISO-8859-15", "5 €"],
    ["windows-1251", "Львів"],
    ["KOI8-R", "Москва"],
    ["Shift_JIS", "大阪表"],
    ["EUC-KR", "서울"],
    ["GB2312", "北京"],
    ["Big5", "臺北"],
    ["UTF-16", "😀 é"],
    ["UTF-16BE", "😀 é"],
    ["UTF-32", "😀 é"],
  ])("reads %s as declared", async (label, word) => {
    const document = await openXml(iconv.encode(text(label, word), label));
    expect(textsAt(await document.tree(), `/a[@b="${word}"]`)).toEqual([word]);
    expect(document.warnings).toEqual([]);
  });

  it.each([
    ["ISO-8859-1", "utf8"],
    ["UTF-16", "utf8"],
    ["UTF-8", "latin1"],
  ])("reads a file that says %s but was saved as %s, and warns", async (label, saved) => {
    const document = await openXml(Buffer.from(text(label, "naïve café in Zürich"), saved));
    expect(textsAt(await document.tree(), "/a")).toEqual(["naïve café in Zürich"]);
    expect(document.warnings).toEqual([expect.stringContaining(label)]);
  });

  it("lets the setting overrule the declaration", async () => {
    const bytes = iconv.encode(text("ISO-8859-1", "Львів"), "win1251");
    expect(textsAt(await xmlTree(bytes, { settings: { encoding: "windows-1251" } }), "/a")).toEqual(["Львів"]);
  });

  it("reads past a mark, blank lines before the declaration and padding after the root", async () => {
    expect(textsAt(await xmlTree(`\ufeff\r\n ${text("UTF-8", "é")}\r\n\x1a`), "/a")).toEqual(["é"]);
  });
});

describe("ill-formed XML", () => {
  it.each([
    ["<a>\r\n  <b>\r\n</a>", 3, 1, "</a> does not close <b> from line 2"],
    ["<a>é😀 & b</a>", 1, 7, "&amp;"],
    ["<a>\n1 < 2</a>", 2, 3, "&lt;"],
    ["<a>&nbsp;</a>", 1, 4, "&nbsp; is not declared"],
    ["<a b=1/>", 1, 6, "in quotes"],
    ["<a b/>", 1, 5, "has no value"],
    ['<a b="1" b="2"/>', 1, 10, "given twice"],
    ['<a b="1"c="2"/>', 1, 9, "expected a space"],
    ['<a xmlns:p="u" xmlns:q="u" p:b="1" q:b="2"/>', 1, 1, "two prefixes"],
    ["<a/>\n<b/>", 2, 1, "second root"],
    ["<a/>x", 1, 5, "after the root"],
    ["<a>\x01</a>", 1, 4, "U+0001"],
    ["<a>&#0;</a>", 1, 4, "U+0000"],
    ["<a>]]></a>", 1, 4, "]]&gt;"],
    ["<a><!-- x -- y --></a>", 1, 11, "'--'"],
    ["<a><![CDATA[x</a>", 1, 4, "never closed"],
    ["<a>\n<b>x", 2, 5, "before <b> from line 2 is closed"],
    ['<a>\n<b c="', 2, 7, "cut short"],
    ["<1a/>", 1, 1, "not a valid name"],
    ["<!-- only -->", 1, 14, "no root"],
    ['<!DOCTYPE a [<!ENTITY e "&e;">]>\n<a>&e;</a>', 2, 4, "refers to itself"],
    ['<!DOCTYPE a [<!ENTITY e "<b>">]>\n<a>&e;</b></a>', 2, 4, "in &e;"],
    ["<!DOCTYPE a [\n<!ENTITY>]><a/>", 2, 1, "declaration"],
  ])("places the fault of %j", async (content, line, column, cause) => {
    const error = await refusal(content);
    expect(error).toMatchObject({ code: "damaged-file", members: { line, column } });
    expect(error.message).toContain(cause);
  });

  it("places a fault far into a file", async () => {
    const error = await refusal(`<a>\n${"<b>some text</b>\n".repeat(100_000)}<b>x</c></a>`);
    expect(error.members).toEqual({ line: 100_002, column: 5 });
  });

  it("reads nesting up to the limit and refuses more", async () => {
    const nested = (depth) => `${"<a>".repeat(depth)}x${"</a>".repeat(depth)}`;
    expect(markupAt(await xmlTree(nested(1000)), "/a")).toEqual([nested(1000)]);
    expect((await refusal(nested(1001))).members).toEqual({ limit: "nesting" });
  });

  it("gives an answer or a clear error for any mutation", () =>
    expectToSurviveMutations(sample("orders.xml"), async (bytes) => textsAt(await xmlTree(bytes), EVERY_NODE)));
});
