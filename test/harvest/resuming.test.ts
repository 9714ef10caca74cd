import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { runSql, usePostgres } from "../support/postgres.ts";
import { COMMAND, runCommand, scratchFolder, spawnServer } from "../support/servers.ts";
import { ended, lastRun, PRODUCT_FIELDS, productsOf, shopOf } from "../support/shops.ts";
import { startSite } from "../support/sites.ts";

const postgres = usePostgres();
const PRODUCTS = productsOf(60);
const NAMES = PRODUCTS.map(({ name }) => name);
const PATIENCE = { timeout: 40_000 };

/** A shop that leaves the crawl waiting at product 40 until it is opened. */
async function stallingShop() {
  let isOpen = false;
  const site = await startSite((url) =>
    url.pathname === "/p/40" && !isOpen ? new Promise(() => {}) : shopOf(PRODUCTS)(url),
  );
  const job = {
    start: `${site.url}/list`,
    follow: "main a",
    maxDepth: 20,
    delay: 0,
    concurrency: 1,
    extract: { fields: PRODUCT_FIELDS },
  };
  const open = () => {
    isOpen = true;
  };
  const visits = (path) => site.asked.filter((asked) => asked === path).length;
  return { job, open, visits, flags: ["--allow-hosts", site.host] };
}

const savedMidway = (server) =>
  expect.poll(async () => (await lastRun(server, "shop")).records, PATIENCE).toBeGreaterThan(20);

it.each(["SIGKILL", "SIGINT"])("a server resumes a run after %s, and has every record once", async (signal) => {
  const { job, open, visits, flags } = await stallingShop();
  const first = await spawnServer(flags);
  await first.admin("POST", "/-/jobs", { id: "shop", ...job });
  await savedMidway(first);
  await first.stop(signal);
  open();
  const second = await spawnServer(flags, { state: first.state });
  expect(await ended(second, "shop")).toMatchObject({ number: 1, state: "done", records: 60, pages: 73 });
  expect(await second.values("/shop/columns/name")).toEqual(NAMES);
  expect(visits("/p/1")).toBe(1);
});

it("locus harvest resumes after a kill, and writes the records to a file", async () => {
  const { job, open, visits, flags } = await stallingShop();
  const cwd = scratchFolder({ "shop.json": JSON.stringify(job) });
  const command = ["harvest", "shop.json", "-o", "shop.csv", ...flags];
  const child = spawn(process.execPath, [COMMAND, ...command], { cwd });
  onTestFinished(() => child.kill("SIGKILL"));
  let shown = "";
  child.stderr.on("data", (text) => {
    shown += text;
  });
  await expect.poll(() => shown, PATIENCE).toMatch(/Harvesting… \d+ of \d+ pages, [2-5]\d records/);
  child.kill("SIGKILL");
  await once(child, "exit");
  open();
  const { code, stdout, stderr } = await runCommand(command, { cwd });
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^Resuming at .*Harvested 73 of 73 pages, 60 records/s)]);
  expect(stdout).toMatch(/^shop@\w+/);
  expect(readFileSync(join(cwd, "shop.csv"), "utf8").match(/^Kettle[^,]*/gm)).toEqual(NAMES);
  expect(visits("/p/1")).toBe(1);
});

it("with PostgreSQL, another replica is given the run of one that dies", async (context) => {
  const { job, open, visits, flags } = await stallingShop();
  const databaseUrl = await postgres.database(context);
  const first = await spawnServer([...flags, "--database-url", databaseUrl]);
  await first.admin("POST", "/-/jobs", { id: "shop", ...job });
  await savedMidway(first);
  const second = await spawnServer([...flags, "--database-url", databaseUrl], { state: first.state });
  await first.stop("SIGKILL");
  open();
  expect(await ended(second, "shop")).toMatchObject({ state: "done", records: 60 });
  expect(await second.values("/shop/columns/name")).toEqual(NAMES);
  expect(visits("/p/1")).toBe(1);
  expect(await runSql(databaseUrl, "select name from locus_queue.queue")).toContainEqual({ name: "locus-runs" });
  expect(await runSql(databaseUrl, "select * from run_urls")).toEqual([]);
});
