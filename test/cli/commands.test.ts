import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { SAMPLE_NAMES, SAMPLES } from "../support/samples.ts";
import { bearer, runCommand, scratchFolder, spawnServer } from "../support/servers.ts";

it("serves the samples, and every example that it prints answers", async () => {
  const server = await spawnServer(["--samples"]);
  await expect.poll(() => server.output.stdout).toContain("the list");
  const examples = [...server.output.stdout.matchAll(/curl (?:-g )?'?http:\/\/127\.0\.0\.1:\d+([^'\n]*)/g)];
  expect(examples).toHaveLength(SAMPLE_NAMES.length + 1);
  for (const [, path] of examples) expect((await server.get(path)).status, path).toBe(200);
});

it("gets values from a file with no server, and leaves nothing behind", async () => {
  const cwd = scratchFolder({ "my data.csv": "a;b\n1,5;x\n" });
  const get = async (...args) => (await runCommand(["get", ...args], { cwd })).stdout;
  expect(await get(join(SAMPLES, "sales.xlsx"), "tables/Sheet1/A1:B1", "-f", "csv")).toBe("day,region\r\n");
  expect(JSON.parse(await get("my data.csv", "?shape=records&types=infer"))).toEqual([{ a: 1.5, b: "x" }]);
  expect(await get("my data.csv", "A2", "--set", "delimiter=,", "-f", "text")).toBe("1\n");
  expect(JSON.parse(await get("my data.csv")).settings.delimiter).toBe(";");
  expect(readdirSync(cwd)).toEqual(["my data.csv"]);
});

it("adds, lists, gets and removes while a server runs", async () => {
  const server = await spawnServer();
  const cwd = scratchFolder({ "stock.csv": "a\n1\n", "bad.xlsx": "" });
  const locus = (...args) => runCommand([...args, "--state", server.state], { cwd });
  expect((await locus("add", "stock.csv")).stdout).toBe("stock\n");
  expect(await locus("add", "bad.xlsx")).toMatchObject({ code: 1, stderr: expect.stringContaining("empty") });
  for (let again = 0; again < 3; again++) expect(await server.values("/stock/A2")).toEqual(["1"]);
  expect(JSON.parse((await locus("list", "--json")).stdout).map(({ id }) => id)).toEqual(["stock"]);
  expect((await locus("get", "stock", "A2", "-f", "text")).stdout).toBe("1\n");
  expect((await locus("remove", "stock")).code).toBe(0);
  expect((await server.get("/stock/A2")).status).toBe(404);
});

it("makes and revokes tokens and links", async () => {
  const server = await spawnServer();
  await server.upload("pay.csv", "a\n1\n", { access: "private" });
  const locus = async (...args) => (await runCommand([...args, "--state", server.state])).stdout.trim();
  const token = await locus("token", "create", "--resources", "pay");
  const link = await locus("link", "create", "/pay/A2", "--expires", "1h");
  expect([await server.values("/pay/A2", bearer(token)), await server.values(link)]).toEqual([["1"], ["1"]]);
  for (const kind of ["token", "link"])
    await locus(kind, "revoke", (await locus(kind, "list")).split("\n")[1].split(" ")[0]);
  expect([(await server.get("/pay/A2", bearer(token))).status, (await server.get(link)).status]).toEqual([401, 404]);
});

it.each([
  [["--help"], 0, /serve/],
  [["serve", "--port", "many"], 2, /0 to 65535/],
  [["fetch"], 2, /unknown command/],
  [["get", "nothing.csv", "A1"], 1, /neither a file nor a registered id/],
  [["get", join(SAMPLES, "stock.csv"), "A0"], 2, /A0/],
])("locus %j exits with %i", async (args, code, words) => {
  const ran = await runCommand(args, { cwd: scratchFolder() });
  expect([ran.code, ran.stdout + ran.stderr]).toEqual([code, expect.stringMatching(words)]);
});
