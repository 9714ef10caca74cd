import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { requestFrom } from "../../src/cli/get.ts";
import { answer } from "../../src/engine/answers/answer.ts";
import { findDerivation } from "../../src/engine/derivations.ts";
import { DocumentCache } from "../../src/engine/documents/document-cache.ts";
import { fileRef } from "../../src/engine/documents/document-ref.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { pacer } from "../../src/model/pace.ts";
import { duckdb } from "../support/duckdb.ts";
import { numberedCsv } from "../support/samples.ts";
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

function numberedTable(rows) {
  const documents = new DocumentCache(
    { indexes: scratchFolder(), limits: DEFAULT_LIMITS, documentBytes: 1 << 24 },
    findDerivation,
  );
  const text = numberedCsv(rows);
  const path = join(scratchFolder({ "t.csv": text }), "t.csv");
  return { documents, ref: fileRef({ sha256: "t", size: text.length, format: "csv", settings: {} }, path) };
}

test("an export says how far it has come", async () => {
  const { documents, ref } = numberedTable(20_000);
  for (const format of ["parquet", "csv", "ndjson"]) {
    const fractions = [];
    const onProgress = (fraction) => fractions.push(fraction);
    const request = requestFrom("/t", format === "ndjson" ? "?shape=records" : "", format);
    const { body } = await answer(documents, ref, request, pacer(), { onProgress });
    await Readable.from(body).toArray();
    expect(fractions, format).toEqual(fractions.toSorted((a, b) => a - b));
    expect([fractions[0] < 0.1, fractions.at(-1) > 0.99], format).toEqual([true, true]);
  }
});

test.for(["sql", "sqlite", "xlsx"])(
  "an export to %s also says how far its copy of the table has come",
  async (format) => {
    const { documents, ref } = numberedTable(100_000);
    await documents.open(ref);
    const fractions = [];
    documents.onProgress = (fraction) => fractions.push(fraction);
    const { body } = await answer(documents, ref, requestFrom("/t", "?shape=records", format), pacer());
    await Readable.from(body).toArray();
    expect([fractions[0] < 0.5, fractions.at(-1) > 0.99]).toEqual([true, true]);
  },
);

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
