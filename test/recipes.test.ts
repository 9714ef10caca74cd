import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { duckdb } from "./support/duckdb.ts";
import { findProgram, need } from "./support/programs.ts";
import { pythonWith } from "./support/python.ts";
import { samples } from "./support/samples.ts";
import { scratchFolder, startServer } from "./support/servers.ts";

const page = readFileSync(new URL("../docs/recipes.md", import.meta.url), "utf8");
/** Each is one or more blocks of code, and then what the last of them prints. */
const RECIPES = [...page.matchAll(/((?:^```(?:sh|python|sql)\n[^`]*```\n)+)```text\n([^`]*)```/gm)].map(
  ([, blocks, printed]) => ({
    steps: [...blocks.matchAll(/```(\w+)\n([^`]*)```/g)].map(([, language, code]) => ({ language, code })),
    printed,
  }),
);
const MANUAL_URL = "http://localhost:8080";

const env = { ...process.env, no_proxy: "127.0.0.1", http_proxy: "", HTTP_PROXY: "" };
const run = async (program, args, cwd) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

const RUNNERS = {
  sh(context, code, cwd) {
    for (const name of ["curl", "sqlite3"]) need(context, findProgram(name), name);
    return run("sh", ["-ec", code], cwd);
  },
  python: (context, code, cwd) => pythonWith(context, "pandas, openpyxl")(code, [], { cwd, env }),
  sql: async (_, code, cwd) =>
    (await duckdb(`set file_search_path = '${cwd}'; ${code}`)).map((row) => `${row}\n`).join(""),
};

const serveSamples = () => startServer({ files: samples("sales.xlsx", "stock.csv") });

test("the page has recipes for each program", () => {
  expect(new Set(RECIPES.map(({ steps }) => steps.at(-1).language))).toEqual(new Set(Object.keys(RUNNERS)));
});

test.for(RECIPES)("recipe %# prints what the manual says", async ({ steps, printed }, context) => {
  const { url } = await serveSamples();
  const cwd = scratchFolder();
  let output = "";
  for (const { language, code } of steps)
    output = await RUNNERS[language](context, code.replaceAll(MANUAL_URL, url), cwd);
  expect(output.replaceAll("\r\n", "\n")).toBe(printed);
});

test("the address in the Power Query recipe gives the columns that it names", async () => {
  const [, path] = /Web\.Contents\("http:\/\/localhost:8080(.*?)"/.exec(page);
  expect((await (await serveSamples()).json(path))[0]).toMatchObject({ quantity: 1240, counted: "2024-03-28" });
});
