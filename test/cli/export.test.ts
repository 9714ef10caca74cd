import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { duckdb } from "../support/duckdb.ts";
import { runCommand, scratchFolder } from "../support/servers.ts";

const STOCK = "item,count\nbolt,12\nnut,7\n";

test("export takes the format from the file's name, or the name from the address", async () => {
  const cwd = scratchFolder({ "stock.csv": STOCK });
  const run = (...args) => runCommand(["export", "stock.csv", ...args], { cwd });
  expect(await run("?where=count>10", "-o", "many.parquet")).toMatchObject({ code: 0, stdout: "many.parquet\n" });
  expect(await duckdb(`from '${join(cwd, "many.parquet")}'`)).toEqual([["bolt", "12"]]);
  expect((await run("A1:B2", "-f", "tsv")).stdout).toBe("stock-A1-B2.tsv\n");
  expect(readFileSync(join(cwd, "stock-A1-B2.tsv"), "utf8")).toBe("item\tcount\nbolt\t12\n");
});

test("export replaces no file unasked, and leaves none when it fails", async () => {
  const cwd = scratchFolder({ "stock.csv": STOCK, "old.csv": "old" });
  const run = (...args) => runCommand(["export", "stock.csv", ...args], { cwd });
  expect((await run("-f", "csv")).stderr).toMatch(/'stock.csv' exists; add --force/);
  expect((await run("?agg=sum(item)", "-o", "old.csv", "--force")).stderr).toMatch(/'bolt'.*not a number/);
  expect(readFileSync(join(cwd, "old.csv"), "utf8")).toBe("old");
  expect(readdirSync(cwd).sort()).toEqual(["old.csv", "stock.csv"]);
  await run("A2", "-o", "old.csv", "--force");
  expect(readFileSync(join(cwd, "old.csv"), "utf8")).toBe("bolt\r\n");
});
