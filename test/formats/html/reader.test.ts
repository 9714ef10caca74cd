import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { results, values } from "../../support/documents.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";
import { expectTableContract } from "../../support/table-contract.ts";
import { errorAt, htmlTree, markupAt, openHtml, pathsAt, sample, textsAt } from "../markup/trees.ts";

describe("the tree", () => {
  it("is the one that a browser builds", async () => {
    const tree = await htmlTree(
      "<TITLE>T</TITLE><P CLASS=a>one<p><b>t<i>w</b>o</i>&nbsp;&copy<br><script>1<2</script>",
    );
    expect(markupAt(tree, "/html/body")).toEqual([
      '<body><p class="a">one</p><p><b>t<i>w</i></b><i>o</i>\xa0©<br><script>1<2</script></p></body>',
    ]);
    expect(textsAt(tree, "//P[@Class='a'] | /html/head/title")).toEqual(["T", "one"]);
  });

  it.each(["//table/tr[1]/td", "/html/body/table/tr", "//table[tr/td='x']", { css: "table > tr" }])(
    "says that %j misses only for want of tbody",
    async (query) => {
      const error = errorAt(await htmlTree("<table><tr><td>x</table>"), query);
      expect(error.status).toBe(404);
      expect(error.message).toContain("in a tbody");
    },
  );

  it("does not blame tbody for another miss", async () => {
    expect(errorAt(await htmlTree("<table><tr><td>x</table>"), "//table/tr/th").message).not.toContain("in a tbody");
  });

  it("warns of XHTML that a browser would misread", async () => {
    expect((await openHtml('<script src="a.js"/><p>x</p>')).warnings).toEqual([expect.stringContaining("<script/>")]);
    expect((await openHtml("<script src=a/></script><br/>")).warnings).toEqual([]);
  });

  it("refuses nesting past the limit", async () => {
    await expect(openHtml("<div>".repeat(100_000))).rejects.toMatchObject({ members: { limit: "nesting" } });
  });

  it("gives an answer or a clear error for any mutation", () =>
    expectToSurviveMutations(sample("ferries.html"), async (bytes) => values(await openHtml(bytes), "tables"), 100));
});

describe("CSS selectors", async () => {
  const tree = await htmlTree(sample("ferries.html"));

  it.each([
    ["p.notice > a[href^='#']", ["north pier"]],
    ["#fares tbody tr:nth-child(2n) td:first-child", ["Long Sand", "Outer Light"]],
    ["h2 + ul li:last-of-type, H1", ["Island ferries", "Fish quay: freight only"]],
    ["tr:has(> td:contains(Gull)) td:not(:first-child)", ["20", "4.50", "2.00"]],
  ])("selects %s", (css, texts) => expect(textsAt(tree, { css })).toEqual(texts));

  it("gives each match its path", () => {
    expect(pathsAt(tree, { css: "li:nth-child(2)" })).toEqual(["html/body/ul/li[2]"]);
  });

  it.each([
    ["p[", 400],
    ["", 400],
    ["p::before", 400],
    ["video", 404],
  ])("answers '%s' with %i", (css, status) => expect(errorAt(tree, { css }).status).toBe(status));
});

describe("tables", () => {
  const cellsOf = async (html, path = "tables/1") =>
    Object.fromEntries((await results(await openHtml(html), path)).map(({ path, value }) => [path.slice(9), value]));

  it("lays spans on a grid, and knows the caption and header", async () => {
    const document = await openHtml(sample("ferries.html"));
    expect(await results(document, "tables/Fares/A1:D2")).toMatchObject([
      { path: "tables/1/A1", value: "Route", extra: { rowSpan: 2, colSpan: 1 } },
      { path: "tables/1/B1", value: "Minutes" },
      { path: "tables/1/C1", value: "Fare (€)", extra: { rowSpan: 1, colSpan: 2 } },
      { path: "tables/1/C2", value: "Adult" },
      { path: "tables/1/D2", value: "Child" },
    ]);
    const table = await (await document.tables())[0].open();
    expect(table.header).toEqual({ first: 1, last: 2 });
    expectTableContract(table);
  });

  it("ends a span with its group of rows, and puts the footer last", async () => {
    const html = `<table><tfoot><tr><td>f<tbody><tr><td rowspan=0>a<td rowspan=9>b<td colspan=0>c<td colspan="2px">d<td>e
      <tr><td>g<tbody><tr><td>h</table>`;
    expect(await cellsOf(html)).toEqual({ A1: "a", B1: "b", C1: "c", D1: "d", F1: "e", C2: "g", A3: "h", A4: "f" });
  });

  it("gives a cell's text as it is seen", async () => {
    const html = "<table><tr><td> a\n <b>b</b><br>c<script>x</script><td>&nbsp;<td><p>d<p>e</table>";
    expect(await cellsOf(html)).toEqual({ A1: "a b\nc", C1: "d\ne" });
  });

  it("numbers nested tables too", async () => {
    const document = await openHtml(
      "<table><tr><td>a<td><table><tr><td>b<td>c</table></table><table><tr><td>d</table>",
    );
    expect(await values(document, "tables")).toEqual(["a", "b c", "b", "c", "d"]);
  });

  it("reads a table of many blocks", async () => {
    const rows = Array.from({ length: 5000 }, (_, i) => `<tr><td>${i + 1}<td>x<td>y`);
    const document = await openHtml(`<table>${rows.join("")}</table>`);
    expect(await values(document, "tables/1/A4999:B5000")).toEqual(["4999", "x", "5000", "x"]);
  });

  it("refuses a table that is too wide, and reads the others", async () => {
    const document = await openHtml(`<table><tr>${"<td colspan=1000>x".repeat(17)}</table><table><tr><td>y</table>`);
    await expect(values(document, "tables/1")).rejects.toMatchObject({ members: { limit: "columns" } });
    expect(await values(document, "tables/2")).toEqual(["y"]);
  });
});

describe("charsets", () => {
  it.each([
    ["a meta charset", "<meta charset=koi8-r>", "koi8-r", "Москва"],
    ["a pragma", `<META CONTENT='text/html; charset=Shift_JIS' HTTP-EQUIV=content-type>`, "shift_jis", "大阪"],
    ["a late meta", `<style>${" ".repeat(5000)}</style><meta charset="iso-8859-2">`, "iso-8859-2", "Gdańsk"],
    ["a meta after one in a comment", "<!--<meta charset=koi8-r>--><meta charset=cp1251>", "cp1251", "Львів"],
    ["an XML declaration", '<?xml version="1.0" encoding="iso-8859-7"?>', "iso-8859-7", "Αθήνα"],
    ["Latin-1 that means Windows-1252", "<meta charset=iso-8859-1>", "cp1252", "“5 €”"],
    ["a mark against the meta", "\ufeff<meta charset=koi8-r>", "utf16le", "Zürich"],
    ["UTF-8 under a stale meta", "<meta charset=iso-8859-1>", "utf8", "Zürich"],
    ["UTF-8 and nothing said", "", "utf8", "Zürich 大阪"],
    ["Windows-1252 and nothing said", "", "cp1252", "naïve café in Zürich"],
  ])("reads %s", async (_, head, encoding, text) => {
    expect(textsAt(await htmlTree(iconv.encode(`${head}<p>${text}`, encoding)), "//p")).toEqual([text]);
  });
});
