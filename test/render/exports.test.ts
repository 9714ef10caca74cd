import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "@uwdata/flechette";
import { zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { duckdb } from "../support/duckdb.ts";
import { runSql, usePostgres } from "../support/postgres.ts";
import { findProgram, need } from "../support/programs.ts";
import { pythonWith } from "../support/python.ts";
import { sample } from "../support/samples.ts";
import { ADMIN_TOKEN, bearer, scratchFolder, startServer } from "../support/servers.ts";

const postgres = usePostgres();

const TEXTS = ["=1+1", 'it\'s "so" <b> & \\ \r\n.quit\n\\q 大阪 😀', " _x0041_ "];
const TYPED = `id,amount,code,ok,day,at,zoned,clock,text
1,"2,067.62",007,true,2024-02-29,2024-03-01T09:30:00.25,2024-03-01T09:30:00+02:00,09:30:00,${TEXTS[0]}
2,-3,100,false,1969-12-31,2024-03-02,2024-03-01T00:00:00Z,23:59:59,"${TEXTS[1].replaceAll('"', '""')}"
3,,,,,,,,${TEXTS[2]}
`;
const NOTHING = new Array(7).fill(null);

async function download(server, address, name = "export") {
  const reply = await server.get(address);
  expect(reply.status, reply.text.slice(0, 300)).toBe(200);
  return join(scratchFolder({ [name]: reply.bytes }), name);
}

const typedExport = async (format) =>
  download(await startServer({ files: { "t.csv": TYPED } }), `/t?format=${format}`, `t.${format}`);

const sqlite3 = (context, args, input) =>
  execFileSync(need(context, findProgram("sqlite3"), "sqlite3"), ["-bail", "-json", ...args], {
    input,
    maxBuffer: 1 << 26,
  }).toString();

test("DuckDB reads Parquet, with each column's type", async () => {
  const file = await typedExport("parquet");
  expect((await duckdb(`describe '${file}'`)).map(([, type]) => type).join()).toBe(
    "BIGINT,DOUBLE,VARCHAR,BOOLEAN,DATE,TIMESTAMP,TIMESTAMP WITH TIME ZONE,TIME,VARCHAR",
  );
  expect(await duckdb(`select * replace (zoned::varchar as zoned) from '${file}'`)).toEqual([
    ["1", 2067.62, "007", true, "2024-02-29", "2024-03-01 09:30:00.25", "2024-03-01 07:30:00+00", "09:30:00", TEXTS[0]],
    ["2", -3, "100", false, "1969-12-31", "2024-03-02 00:00:00", "2024-03-01 00:00:00+00", "23:59:59", TEXTS[1]],
    ["3", ...NOTHING, TEXTS[2]],
  ]);
});

test("Flechette reads Arrow", async () => {
  const table = tableFromIPC(readFileSync(await typedExport("arrow")));
  const ms = Date.parse;
  expect(table.toArray().map(Object.values)).toEqual([
    [
      1,
      2067.62,
      "007",
      true,
      ms("2024-02-29"),
      ms("2024-03-01T09:30:00.25Z"),
      ms("2024-03-01T07:30Z"),
      34_200e6,
      TEXTS[0],
    ],
    [2, -3, "100", false, ms("1969-12-31"), ms("2024-03-02"), ms("2024-03-01"), 86_399e6, TEXTS[1]],
    [3, ...NOTHING, TEXTS[2]],
  ]);
});

test("the sqlite3 shell finds the same rows in the database and in the script", async (context) => {
  const expected = [
    [1, 2067.62, "007", 1, "2024-02-29", "2024-03-01T09:30:00.25", "2024-03-01T09:30:00+02:00", "09:30:00", TEXTS[0]],
    [2, -3, "100", 0, "1969-12-31", "2024-03-02", "2024-03-01T00:00:00Z", "23:59:59", TEXTS[1]],
    [3, ...NOTHING, TEXTS[2]],
  ];
  const rows = (json) => JSON.parse(json).map(Object.values);
  expect(rows(sqlite3(context, [await typedExport("sqlite"), "select * from t"]))).toEqual(expected);
  expect(rows(sqlite3(context, [], `${readFileSync(await typedExport("sql"))}select * from t;`))).toEqual(expected);
});

test("psql loads the script, whatever the columns are called", async (context) => {
  const url = await postgres.database(context);
  const psql = need(context, findProgram("psql"), "psql");
  const long = "é".repeat(40);
  const odd = `xmin,Name,name,"a""b",${long}1,${long}2\n1,2,3,4,5,6\n`;
  const server = await startServer({ files: { "t.csv": TYPED, "odd.csv": odd } });
  for (const id of ["t", "odd"])
    execFileSync(psql, [
      "-Xq",
      "-v",
      "ON_ERROR_STOP=1",
      "-f",
      await download(server, `/${id}?format=sql&header=1`),
      url,
    ]);
  const rows = await runSql(
    url,
    `select to_json(t) as row from (select id, amount, code, ok, day, at, zoned at time zone 'UTC' as z, clock, text from t) t`,
  );
  expect(rows.map(({ row }) => Object.values(row))).toEqual([
    [1, 2067.62, "007", true, "2024-02-29", "2024-03-01T09:30:00.25", "2024-03-01T07:30:00", "09:30:00", TEXTS[0]],
    [2, -3, "100", false, "1969-12-31", "2024-03-02T00:00:00", "2024-03-01T00:00:00", "23:59:59", TEXTS[1]],
    [3, ...NOTHING, TEXTS[2]],
  ]);
  const [record] = await runSql(url, "select * from odd");
  expect(Object.keys(record)).toEqual(["xmin_", "Name", "name_2", 'a"b', "é".repeat(31), `${"é".repeat(30)}_2`]);
});

const READ_WORKBOOK = `
import json, sys, openpyxl
from openpyxl.utils.escape import unescape
def shown(cell):
    if cell.data_type == "s": return unescape(cell.value)
    return cell.value if cell.data_type in "nb" else [cell.data_type, str(cell.value)]
book = openpyxl.load_workbook(sys.argv[1], data_only=len(sys.argv) > 2)
print(json.dumps({sheet.title: [[shown(cell) for cell in row] for row in sheet.rows] for sheet in book}))`;

test("openpyxl finds real numbers and dates in xlsx, and text that stays text", async (context) => {
  const { t } = JSON.parse(await pythonWith(context, "openpyxl")(READ_WORKBOOK, [await typedExport("xlsx")]));
  const d = (text) => ["d", text];
  expect(t).toEqual([
    TYPED.split("\n")[0].split(","),
    [
      1,
      2067.62,
      "007",
      true,
      d("2024-02-29 00:00:00"),
      d("2024-03-01 09:30:00.250000"),
      "2024-03-01T09:30:00+02:00",
      d("09:30:00"),
      TEXTS[0],
    ],
    [
      2,
      -3,
      "100",
      false,
      d("1969-12-31 00:00:00"),
      d("2024-03-02 00:00:00"),
      "2024-03-01T00:00:00Z",
      d("23:59:59"),
      TEXTS[1],
    ],
    [3, ...NOTHING, TEXTS[2]],
  ]);
});

test("LibreOffice shows the xlsx with its dates, and runs none of its text", async (context) => {
  const soffice = need(context, findProgram("soffice"), "LibreOffice");
  const server = await startServer({
    files: { "t.csv": "day,long,text\n2024-02-29,123456789012,=1+1\n1899-12-31,7,a\u000bb _x0041_\n" },
  });
  const [file, out] = [await download(server, "/t?format=xlsx&header=1", "t.xlsx"), scratchFolder()];
  execFileSync(
    soffice,
    [`-env:UserInstallation=file://${out}`, "--headless", "--convert-to", "csv", "--outdir", out, file],
    { stdio: "ignore" },
  );
  expect(readFileSync(join(out, "t.csv"), "utf8")).toBe(
    "day,long,text\n2024-02-29,123456789012,=1+1\n1899-12-31,7,a\u000bb _x0041_\n",
  );
});

test.for(["sales.xlsx", "inventory.xls", "budget.ods"])(
  "all of %s goes to xlsx and SQLite, sheet by sheet",
  async (name, context) => {
    const server = await startServer({ files: { [name]: sample(name) } });
    const id = name.split(".")[0];
    await server.upload("copy.xlsx", (await server.get(`/${id}?format=xlsx`)).bytes);
    const cells = async (of) =>
      (await server.json(`/${of}/`)).values.map(({ uri, type, value }) => [uri.slice(of.length + 1), type, value]);
    expect(await cells("copy")).toEqual(await cells(id));
    const { tables } = await server.json(`/${id}`);
    const file = await download(server, `/${id}?format=sqlite`);
    for (const { uri, name: sheet } of tables) {
      const stored = JSON.parse(sqlite3(context, [file, `select * from "${sheet}"`]));
      expect(stored.map(Object.keys)).toEqual((await server.json(`${uri}?shape=records`)).map(Object.keys));
    }
  },
);

test("a column takes no type that would lose one of its values", async () => {
  const json = `[{"long":9007199254740993,"huge":18446744073709551616,"fine":0.12345678901234567890,"padded":1.50,"mixed":1,"day":"2024-03-01"},
    {"long":1,"huge":1,"fine":1,"padded":null,"mixed":"a"}]`;
  const server = await startServer({ files: { "j.json": json, "t.csv": TYPED } });
  expect(await duckdb(`from '${await download(server, "/j?format=parquet", "j.parquet")}'`)).toEqual([
    ["9007199254740993", "18446744073709551616", "0.12345678901234567890", 1.5, "1", "2024-03-01"],
    ["1", "1", "1", null, "a", null],
  ]);
  const untyped = await download(server, "/t?format=parquet&types=none&columns=amount&limit=1", "t.parquet");
  expect(await duckdb(`from '${untyped}'`)).toEqual([["2,067.62"]]);
});

test("exports of many rows, of a query and of none come whole from a worker", async () => {
  const rows = Array.from({ length: 90_000 }, (_, i) => `${i},name ${i},${i % 7}\n`);
  const server = await startServer({ isolate: true, files: { "t.csv": `id,name,rest\n${rows.join("")}` } });
  const summary = async (query) =>
    duckdb(
      `select count(*)::int, sum(id::int)::double from '${await download(server, `/t?format=parquet&${query}`, "t.parquet")}'`,
    );
  expect(await summary("")).toEqual([[90_000, 4_049_955_000]]);
  expect(await summary("sort=-id&limit=2")).toEqual([[2, 179_997]]);
  expect(await summary("where=id<0")).toEqual([[0, null]]);
  const arrow = async (query) => tableFromIPC((await server.get(`/t?format=arrow&${query}`)).bytes);
  expect((await arrow("")).at(89_999)).toEqual({ id: 89_999, name: "name 89999", rest: 0 });
  expect((await arrow("where=id<0")).names).toEqual(["id", "name", "rest"]);
  // A client that leaves frees its worker.
  for (let i = 0; i < 3; i++) (await server.open("GET", "/t?format=xlsx")).destroy();
  for (const format of ["xlsx", "sqlite"]) {
    const { bytes } = await server.get(`/t?format=${format}`);
    expect(bytes.length).toBeGreaterThan(1 << 20);
    if (format === "xlsx") await server.upload("copy.xlsx", bytes);
  }
  expect(await server.values("/copy/*90001")).toEqual([89_999, "name 89999", 0]);
});

test("a document's text and tables become tables of their own", async (context) => {
  const server = await startServer({
    files: { "report.docx": sample("harbour-report.docx"), "survey.zip": sample("survey.zip") },
  });
  const namesIn = async (address) =>
    JSON.parse(sqlite3(context, [await download(server, address), "select name from sqlite_schema"])).map(
      ({ name }) => name,
    );
  const { tables } = await server.json("/report");
  expect(await namesIn("/report?format=sqlite")).toEqual([
    "values",
    ...tables.map(({ name }, i) => name ?? `table ${i + 1}`),
  ]);
  expect(await namesIn("/survey?format=sqlite")).toContain("counts");
  const texts = await duckdb(
    `select value from '${await download(server, "/report/text?format=parquet", "t.parquet")}'`,
  );
  expect(texts.flat()).toEqual(await server.values("/report/text"));
});

test("what does not fit is said before the first byte", async () => {
  const files = {
    "tall.csv": `n\n${"x\n".repeat(1_048_576)}`,
    "long.csv": `id,note\n1,${"x".repeat(32_768)}\n`,
    "nul.json": '[{"a":"x\\u0000y"}]',
    "wide.csv": `${Array.from({ length: 2001 }, (_, i) => `c${i}`)}\n${new Array(2001).fill(1)}\n`,
    "sales.xlsx": sample("sales.xlsx"),
  };
  const server = await startServer({ files });
  const refusals = {
    "/tall?format=xlsx&types=none": /1048577 rows, and a sheet holds 1048576/,
    "/long?format=xlsx&shape=records": /32768 characters in the column 'note'/,
    "/nul?format=sql": /NUL character in the column 'a'/,
    "/wide?format=sqlite": /2001 columns/,
    "/sales?format=parquet": /several tables.*xlsx, sqlite or sql/,
    "/long?format=zip": /holds pictures/,
    "/sales/A1?format=original": /a whole file/,
  };
  for (const [address, detail] of Object.entries(refusals))
    expect((await server.get(address)).json(), address).toMatchObject({
      status: 406,
      detail: expect.stringMatching(detail),
    });
});

test("Python unpacks the zip of pictures", async (context) => {
  const server = await startServer({ files: { "report.docx": sample("harbour-report.docx") } });
  const script =
    "import json,sys,zipfile; z=zipfile.ZipFile(sys.argv[1]); print(json.dumps({n: z.read(n).hex() for n in z.namelist()}))";
  const files = JSON.parse(
    await pythonWith(context, "zipfile")(script, [await download(server, "/report?format=zip")]),
  );
  expect(Object.keys(files)).toHaveLength((await server.values("/report/pictures")).length);
  expect(files["pictures-1.png"]).toBe((await server.get("/report/pictures/1")).bytes.toString("hex"));
});

test("downloads are named after their addresses, and keep their ETags", async () => {
  const server = await startServer({ answerBytes: 0, files: { "t.csv": "Größe,b\n1,2\n" } });
  const named = async (address, headers) => (await server.get(address, headers)).headers["content-disposition"];
  expect(await named("/t/A1:B2?format=xlsx")).toBe('attachment; filename="t-A1-B2.xlsx"');
  expect(await named("/t/?format=csv")).toBe('inline; filename="t.csv"');
  expect(await named("/t/", { accept: "application/vnd.apache.parquet" })).toBe('attachment; filename="t.parquet"');
  expect(await named("/t/columns/Gr%C3%B6%C3%9Fe?format=sql")).toBe(
    `attachment; filename="t-columns-Gro_e.sql"; filename*=UTF-8''t-columns-Gr%C3%B6%C3%9Fe.sql`,
  );
  for (const format of ["xlsx", "parquet", "arrow", "sqlite"]) {
    const { etag } = (await server.get(`/t?format=${format}`)).headers;
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 5000 });
    const again = await server
      .get(`/t?format=${format}&offset=0`, { "if-none-match": etag })
      .finally(() => vi.useRealTimers());
    expect(again.status, format).toBe(304);
  }
});

test("a short export is served by range, as readers of Parquet ask for it", async () => {
  const server = await startServer({ files: { "t.csv": TYPED } });
  expect(await server.get("/t?format=parquet", { range: "bytes=-4" })).toMatchObject({ status: 206, text: "PAR1" });
});

test("the original comes whole or by range, and so does a file inside it", async () => {
  const bytes = sample("survey.zip");
  const server = await startServer({ files: { "survey.zip": bytes } });
  const get = (headers) => server.get("/survey?format=original", headers);
  const whole = await get();
  expect(whole.bytes).toEqual(bytes);
  expect(whole.headers).toMatchObject({
    "content-type": "application/zip",
    "accept-ranges": "bytes",
    "content-disposition": 'attachment; filename="survey.zip"',
  });
  const { etag } = whole.headers;
  const ranges = { "2-9": [2, 10], "-5": [bytes.length - 5, bytes.length], "100-99999999": [100, bytes.length] };
  for (const [range, [start, end]] of Object.entries(ranges)) {
    const part = await get({ range: `bytes=${range}`, "if-range": etag });
    expect([part.status, part.headers["content-range"]]).toEqual([206, `bytes ${start}-${end - 1}/${bytes.length}`]);
    expect(part.bytes).toEqual(bytes.subarray(start, end));
  }
  expect((await get({ range: "bytes=2-9", "if-range": '"older"' })).bytes).toEqual(bytes);
  expect((await get({ "if-none-match": etag })).status).toBe(304);
  const outside = await get({ range: `bytes=${bytes.length}-` });
  expect([outside.status, outside.headers["content-range"]]).toEqual([416, `bytes */${bytes.length}`]);
  const member = await server.get("/survey/files/counts.csv?format=original");
  expect(member.headers["content-disposition"]).toBe('attachment; filename="counts.csv"');
  expect(member.text.startsWith((await server.values("/survey/files/counts.csv/A1"))[0])).toBe(true);
});

test("a signed link's exports hold its selection and nothing else", async () => {
  const server = await startServer();
  await server.upload("pay.csv", "secret heading,b\n1,2\n3,4\n", { access: "private" });
  const { uri } = (await server.admin("POST", "/-/links", { address: "/pay/A2" })).json();
  expect((await server.get(`${uri}&format=sql`)).text).toMatch(/"A" BIGINT\n\);\nINSERT INTO "pay" VALUES\n\(1\);/);
  expect((await server.get(`${uri}&format=original`)).status).toBe(403);
  expect((await server.get(`${uri}&columns=*`)).status).toBe(404);
  expect((await server.get("/pay?format=original", bearer(ADMIN_TOKEN))).status).toBe(200);
});

test("Arrow keeps blanks and long repeated texts in their rows, in batches of bounded size", async () => {
  const rows = Array.from({ length: 40_000 }, (_, n) => ({
    n: n % 5 === 0 ? null : n,
    flag: n % 7 === 0 ? null : n % 2 === 0,
    text: n % 3 === 0 ? null : `é${n % 4}`.repeat(n % 4 === 1 ? 200 : 1),
    id: `r${n}`,
  }));
  const server = await startServer({
    files: { "t.csv": [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n") },
  });
  const table = tableFromIPC((await server.get("/t?format=arrow")).bytes);
  expect(table.getChild("text").data.length).toBeGreaterThan(3);
  expect(JSON.stringify(table.toArray()) === JSON.stringify(rows)).toBe(true);
});

test.for(["sql", "sqlite", "xlsx"])(
  "%s keeps each cell in its row, across dictionaries and tables",
  async (format, context) => {
    const rows = Array.from({ length: 40_000 }, (_, n) => ({
      n: n % 5 === 0 ? null : n / 4,
      text: n % 3 === 0 ? null : `é'${n % 4}`.repeat(n % 4 === 1 ? 50 : 1),
      id: n % 9000 === 1 ? `😀${n}` : `r${n}`,
    }));
    const csvOf = (some) => Buffer.from([Object.keys(rows[0]), ...some.map(Object.values)].join("\n"));
    const tables = { few: rows.slice(0, 3), many: rows, some: rows.slice(3, 9000) };
    const zip = zipSync(Object.fromEntries(Object.entries(tables).map(([name, some]) => [`${name}.csv`, csvOf(some)])));
    const server = await startServer({ files: { "t.zip": zip } });
    const file = await download(server, `/t/?format=${format}`, `t.${format}`);
    const database = format === "sql" ? `${file}.db` : file;
    if (format === "sql") sqlite3(context, [database], readFileSync(file));
    if (format === "xlsx") await server.upload("copy.xlsx", readFileSync(file));
    for (const [name, some] of Object.entries(tables)) {
      const found =
        format === "xlsx"
          ? await server.json(`/copy/tables/${name}?shape=records&header=1`)
          : JSON.parse(sqlite3(context, [database, `select * from "${name}"`]));
      expect(JSON.stringify(found) === JSON.stringify(some), name).toBe(true);
    }
  },
);
