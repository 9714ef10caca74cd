import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { sql } from "#kysely";
import { madePdf, putRows } from "../support/pdfs.ts";
import { usePostgres } from "../support/postgres.ts";
import { numberedCsv, SAMPLE_NAMES, samples } from "../support/samples.ts";
import { ADMIN_TOKEN, bearer, runCommand, scratchFolder, startServer } from "../support/servers.ts";
import { workbookWith } from "../ui/workspace.ts";

const CRIME_TITLE = "Robbery and other offences in Scotland";
const CRIME = `${CRIME_TITLE}\n\nOffence,Male,Female\nArmed robbery,31,4\nRobbery,120,18\nTheft,900,410\nFraud,260,75\n`;

const postgres = usePostgres();

const find = (server, q, rest = "", headers = {}) =>
  server.json(`/-/search?q=${encodeURIComponent(q)}&wait=50${rest}`, headers);
const uris = async (...given) => (await find(...given)).hits.map(({ uri }) => uri);

describe.for(["SQLite", "PostgreSQL"])("search on %s", (store) => {
  const start = async (context, config) =>
    startServer({ ...config, databaseUrl: store === "SQLite" ? undefined : await postgres.database(context) });

  it("finds values in every sample, each at an address that gives it", async (context) => {
    const server = await start(context, { files: samples(...SAMPLE_NAMES) });
    for (const id of SAMPLE_NAMES.map((name) => name.split(".")[0])) {
      const texts = (await server.values(`/${id}/`)).flatMap((value) =>
        typeof value === "object" ? JSON.stringify(value).match(/:"[^"]*/g) : value,
      );
      const word = texts
        .join(" ")
        .match(/\b[A-Za-z0-9]{3,}\b/g)
        .at(-1);
      const { hits, pending, gaps } = await find(server, word, `&in=${id}`);
      expect([id, hits.length > 0, pending, gaps]).toEqual([id, true, 0, undefined]);
      for (const { uri, pinned, snippet, marks } of hits.slice(0, 3)) {
        expect(snippet.slice(...marks[0]).toLowerCase()).toContain(word.toLowerCase());
        expect(String(await server.values(uri)).toLowerCase(), uri).toContain(word.toLowerCase());
        expect(await server.values(pinned)).toEqual(await server.values(uri));
      }
    }
  });

  it("finds a figure as it is displayed and as it is stored, also with its labels", async (context) => {
    const rows = [
      ["Crop", "Share", "Value", "Sown"],
      ["Wheat", 0.256, 1234.5, new Date("2024-03-01")],
      ["Oats", 0.31, 6, new Date("2023-10-01")],
    ];
    const book = await workbookWith({ Farm: rows }, ({ worksheets: [sheet] }) => {
      for (const [column, format] of Object.entries({ B: "0.0%", C: '"£"#,##0', D: "mmm-yy" }))
        sheet.getColumn(column).numFmt = format;
    });
    const server = await start(context, { files: { "a.xlsx": book } });
    const expected = {
      "25.6%": [["B2", "25.6%"]],
      "0.256": [["B2", "0.256"]],
      "wheat 25.6%": [["B2", "25.6%"]],
      "£1,235": [["C2", "£1,235"]],
      "Mar-24": [["D2", "Mar-24"]],
      "2024-03-01": [["D2", "2024-03-01"]],
      "256.25": [],
    };
    for (const [words, hits] of Object.entries(expected)) {
      const found = (await find(server, words)).hits.map(({ uri, snippet }) => [uri.split("/").at(-1), snippet]);
      expect(found, words).toEqual(hits);
    }
  });

  it("matches words in any script, prefixes and phrases, and takes no query syntax", async (context) => {
    const cells = [
      "Gärtnerei Straße",
      "green tea leaves",
      "tea green",
      "TE-0117",
      "東京都の人口",
      "ΟΔΌΣ Москва",
      "1200",
    ];
    const server = await start(context, { files: { "a.csv": `${cells.join("\n")}\nO'Neil \\ NOT\0x\nहिन्दी भाषा\n` } });
    const expected = {
      "GARTNEREI strasse": [1],
      "tea green": [3, 2],
      '"green tea"': [2],
      leav: [2],
      '"leav"': [],
      "te-0117": [4],
      京都: [5],
      都京: [],
      "οδος МОСК": [6],
      120: [],
      "o'neil NOT": [8],
      "tea:* | (x) & !'": [],
      हिन्दी: [9],
    };
    for (const [q, rows] of Object.entries(expected))
      expect(await uris(server, q), q).toEqual(rows.map((row) => `/a/A${row}`));
    expect((await server.get("/-/search?q=%22*%22")).json()).toMatchObject({ code: "bad-parameter" });
  });

  it("names the smallest node, and finds words far into a long text", async (context) => {
    const files = {
      "page.html": '<body><script>var kelp</script><p class="kelp">Dried <b>kelp</b> sells</p><img alt="kelp">',
      "tree.json": '{"a":[{"text()":"kelp","kelp":null}]}',
      "long.txt": `${"the filler ".repeat(20_000)}the kelp ${"after ".repeat(100)}`,
    };
    const server = await start(context, { files });
    const values = async (q, id) => Promise.all((await uris(server, q, `&in=${id}`)).map((uri) => server.values(uri)));
    expect(await values("kelp", "tree")).toEqual([["kelp"]]);
    expect(await values("kelp", "page")).toEqual([["kelp"], ["Dried kelp sells"]]);
    expect(await values('"dried kelp sells"', "page")).toHaveLength(1);
    const [{ snippet, marks }] = (await find(server, '"the kelp"')).hits;
    expect(snippet).toMatch(/^…(the|filler) .{150,200} after…$/);
    expect(marks.map((mark) => snippet.slice(...mark))).toEqual(["the kelp"]);
  });

  it("finds a figure by its labels and title, after the values that have the words", async (context) => {
    const server = await start(context, { files: { "crime.csv": CRIME, "note.txt": "robbery by a male\n" } });
    const cells = async (...given) => (await uris(server, ...given)).map((uri) => uri.split("/").at(-1));
    const { total, hits } = await find(server, "robbery male");
    expect([total, hits.map(({ uri }) => uri)]).toEqual([
      5,
      ["/note/text/1", "/crime/B5", "/crime/B4", "/crime/B6", "/crime/B7"],
    ]);
    expect(hits[0]).not.toHaveProperty("row");
    expect(hits[1]).toMatchObject({
      snippet: "120",
      marks: [],
      row: ["Robbery"],
      column: ["Male"],
      title: CRIME_TITLE,
    });
    expect((await find(server, "75")).hits).toMatchObject([{ row: ["Fraud"], column: ["Female"], title: CRIME_TITLE }]);
    expect(await cells("scotland fraud female")).toEqual(["C7"]);
    expect(await cells("75 fraud")).toEqual(["C7"]);
    expect(await cells('"armed robbery" fem')).toEqual(["C4"]);
    expect(await cells('"fraud male" scotland')).toEqual([]);
    expect(await cells("offences scotland")).toEqual(["A1"]);
    expect(await cells("fraud")).toEqual(["A7"]);
    const pages = await Promise.all([0, 2, 4].map((offset) => cells("robbery male", `&limit=2&offset=${offset}`)));
    expect(pages).toEqual([["1", "B5"], ["B4", "B6"], ["B7"]]);
    await server.admin("PATCH", "/-/resources/crime", { settings: { rename: { Male: "Men" } } });
    expect(await cells("fraud men")).toEqual(["B7"]);
  });

  it("finds figures by their labels in workbooks, pages, PDFs and files inside files", async (context) => {
    const rows = [
      ["Year", "Wheat", "Barley"],
      [1990, 17, 17],
      [1991, 17, 23],
    ];
    const tableRows = rows.map(
      (row, i) => `<tr>${row.map((cell) => (i ? `<td><b>${cell}</b>` : `<th>${cell}`)).join("")}`,
    );
    const page = `<!doctype html><table><caption>Crops in Wales</caption>${tableRows.join("")}</table>`;
    const files = {
      "book.xlsx": await workbookWith({ England: rows, Scotland: rows }),
      "page.html": page,
      "report.pdf": await madePdf((pdf) =>
        putRows(
          pdf,
          [...rows, [1992, 19, 24]].map((row) => row.map(String)),
          [72, 200, 300],
          100,
        ),
      ),
      "pack.zip": zipSync({ "crops.csv": Buffer.from(rows.join("\n")) }),
    };
    const server = await start(context, { files });
    expect(await uris(server, "wheat 1990 Scotland")).toEqual(["/book/tables/Scotland/B2"]);
    expect(await uris(server, "barley 1991 wales")).toEqual(["/page/tables/1/C3"]);
    expect(await uris(server, "barley 1991", "&in=pack")).toEqual(["/pack/files/crops.csv/C3"]);
    expect(await uris(server, "barley 1991", "&in=report")).toEqual(["/report/tables/1/1/C3"]);
    expect(await uris(server, "23", "&in=report")).toEqual(["/report/text/1/3"]);
    const { hits } = await find(server, "17", "&in=page");
    expect(hits.map(({ row, column }) => `${row} ${column}`)).toEqual(["1990 Wheat", "1990 Barley", "1991 Wheat"]);
  });

  it("shows the labels in a list that is too long to be searched by them", async (context) => {
    const names = Array.from({ length: 100 }, (_, i) => `m${i}`);
    const lines = Array.from(
      { length: 2100 },
      (_, i) => `item ${i},${i % 50 ? ",".repeat(98) : "1,".repeat(98)}5,${i + 70_000}`,
    );
    const server = await start(context, { files: { "long.csv": `name,${names}\n${lines.join("\n")}\n` } });
    expect((await find(server, "72099")).hits).toMatchObject([{ row: ["item 2099"], column: ["m99"] }]);
    expect(await uris(server, "72099 m99")).toEqual([]);
  });

  it("deletes an index of an earlier format without waiting for a search", async (context) => {
    const server = await start(context, { files: { "a.csv": "plum\n" } });
    const { read } = server.app.registry.database;
    const file = join(server.state, "search-1.sqlite");
    const create = sql`create table search_1_versions (name text); create table search_1_entries (text text)`;
    const isThere = async () =>
      store === "SQLite"
        ? existsSync(file)
        : (await sql`select to_regclass('search_1_entries') as it`.execute(read)).rows[0].it !== null;
    if (store === "SQLite") writeFileSync(file, "");
    else await create.execute(read);
    expect(await isThere()).toBe(true);
    await server.app.tidy();
    expect(await isThere()).toBe(false);
    expect(await uris(server, "plum")).toEqual(["/a/A1"]);
  });

  it("shows and counts only what the caller may see", async (context) => {
    const server = await start(context, { files: { "open.csv": "plum\n" } });
    await server.upload("quiet.csv", "plum\n", { access: "unlisted" });
    await server.upload("pay.csv", "plum\n", { access: "private" });
    const reader = bearer((await server.admin("POST", "/-/tokens", { resources: ["pay"] })).json().token);
    const ids = async (...given) => (await find(server, "plum", ...given)).hits.map(({ id }) => id).sort();
    expect(await ids("", bearer(ADMIN_TOKEN))).toEqual(["open", "pay", "quiet"]);
    expect(await ids("", reader)).toEqual(["open", "pay"]);
    expect(await ids("&in=quiet")).toEqual(["quiet"]);
    expect(await find(server, "plum")).toMatchObject({ total: 1, hits: [{ id: "open" }] });
    const [hidden, missing] = await Promise.all(["pay", "yap"].map((id) => server.get(`/-/search?q=plum&in=${id}`)));
    expect([hidden.status, hidden.text]).toEqual([404, missing.text.replace("yap", "pay")]);
    await server.admin("PATCH", "/-/resources/open", { access: "private" });
    expect(await ids()).toEqual([]);
  });

  it("follows a file's changes, and forgets old text", async (context) => {
    const folder = scratchFolder({ "a.csv": "plum\n" });
    const server = await start(context, { roots: [folder] });
    await server.admin("POST", "/-/resources", { id: "a", path: "a.csv" });
    expect(await uris(server, "plum")).toEqual(["/a/A1"]);
    writeFileSync(join(folder, "a.csv"), "pear\nquince\n");
    expect([await uris(server, "plum"), await uris(server, "quince")]).toEqual([[], ["/a/A2"]]);
    await server.app.tidy();
    expect(await uris(server, "quince")).toEqual(["/a/A2"]);
    await server.admin("DELETE", "/-/resources/a");
    await server.app.tidy();
    const { store: index } = await server.app.site.searchIndex.open();
    expect(await index.versions()).toEqual([]);
    expect((await index.find([{ words: ["quince"] }], [1, 2, 3], 1, 0)).total).toBe(0);
  });

  it("indexes in the background without changing the registry, pages, and says what it left out", async (context) => {
    const config = { files: { "big.csv": numberedCsv(10_000) }, limits: { searchValues: 15_000 }, isolate: true };
    const server = await start(context, config);
    await server.get("/big/A1");
    expect(existsSync(join(server.state, "search-4.sqlite"))).toBe(false);
    const revision = await server.app.registry.database.revision();
    expect(await server.json("/-/search?q=word&wait=0")).toMatchObject({ pending: 1 });
    const first = await find(server, "word", "&limit=2");
    expect(first).toMatchObject({ total: 7500, pending: 0, hits: [{ uri: "/big/B1" }, { uri: "/big/B2" }] });
    expect(first.gaps).toEqual([{ id: "big", detail: expect.stringContaining("searchValues") }]);
    expect((await server.get(`${first.next}&format=csv`)).text).toBe(
      "uri,snippet\r\n/big/B3,word 2\r\n/big/B4,word 3\r\n",
    );
    expect((await server.get(`${first.next}&format=xml`)).text).toContain("/big/B3");
    expect(await server.app.registry.database.revision()).toBe(revision);
  });

  it("is shared by processes that index at the same time", async (context) => {
    const one = await start(context, { files: { "big.csv": numberedCsv(5000) } });
    const other = await startServer({ state: one.state, databaseUrl: one.app.config.databaseUrl });
    const found = await Promise.all([one, other].map((server) => find(server, "word")));
    expect(found.map(({ total }) => total)).toEqual([5001, 5001]);
  });
});

it("builds a damaged index again, and reports a file that cannot be read", async () => {
  const folder = scratchFolder({ "bad.xlsx": "PK\x03\x04 cut short" });
  const server = await startServer({ files: { "a.csv": "plum\n" }, roots: [folder] });
  await server.admin("POST", "/-/resources", { id: "bad", path: "bad.xlsx" });
  writeFileSync(join(server.state, "search-4.sqlite"), "not a database, but long enough to be read as one".repeat(9));
  expect(await find(server, "plum")).toMatchObject({ total: 1, pending: 0, gaps: [{ id: "bad" }] });
});

it("locus search prints addresses and snippets", async () => {
  const cwd = scratchFolder({ "a.csv": "fruit\nripe plum\n", "b.txt": "plum jam\n" });
  await runCommand(["add", "."], { cwd });
  expect((await runCommand(["search", "plum"], { cwd })).stdout).toBe("/b/text/1  plum jam\n/a/A2      ripe plum\n");
  const { stdout } = await runCommand(["search", "plum", "--in", "a", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ total: 1, hits: [{ uri: "/a/A2", marks: [[5, 9]] }] });
  writeFileSync(join(cwd, "crime.csv"), CRIME);
  await runCommand(["add", "crime.csv"], { cwd });
  expect((await runCommand(["search", "fraud", "male"], { cwd })).stdout).toBe("/crime/B7  260  Fraud · Male\n");
});
