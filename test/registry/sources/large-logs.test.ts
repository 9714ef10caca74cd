import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { storedBlobs } from "../../../src/registry/blobs/blob-keeper.ts";
import { roomForHashes, STEP_BYTES, StretchComparer, stretchOf } from "../../../src/registry/sources/stretches.ts";
import { runCommand, scratchFolder, serveLog, startServer } from "../../support/servers.ts";

const row = (n) => `${n},name ${n},${"x".repeat(80)}\n`;
const linesOf = (line, count) => Array.from({ length: count }, (_, n) => line(n + 1)).join("");

function overwrite(path, bytes, position) {
  const fd = fs.openSync(path, "r+");
  fs.writeSync(fd, bytes, 0, bytes.length, position);
  fs.closeSync(fd);
}

test("sees an edit in any part of a log that two threads compare, and keeps nothing of the append that it expected", async () => {
  let last = 60_000;
  const server = await serveLog("log.csv", linesOf(row, last));
  async function append() {
    fs.appendFileSync(server.path, row(++last));
    expect(await server.values(`/log/B${last}`)).toEqual([`name ${last}`]);
  }
  for (const edited of [1, 15_000, 30_000, 45_000, 60_000]) {
    await append();
    // The other thread starts meanwhile.
    await sleep(100);
    await append();
    overwrite(server.path, Buffer.from("NAME"), fs.readFileSync(server.path).indexOf(`name ${edited},`));
    await append();
    expect(await server.values(`/log/B${edited}`)).toEqual([`NAME ${edited}`]);
    expect((await server.get("/log/?format=original")).bytes.equals(fs.readFileSync(server.path))).toBe(true);
  }
  const { registry } = server.app;
  const stored = fs.readdirSync(join(server.state, "blobs")).filter((name) => name !== "owner");
  expect(new Set(stored)).toEqual(await storedBlobs(registry.database.read));
  const leases = registry.database.read.selectFrom("blob_leases").selectAll().where("holder", "=", "arrival");
  expect(await leases.execute()).toEqual([]);
});

test.for([
  ["a row", row(0)],
  ["so many rows that it is stored anew", linesOf(row, 60_000)],
])("a refresh mends a log whose large copy was damaged before it gained %s", async ([, added]) => {
  const server = await serveLog("log.csv", linesOf(row, 60_000));
  const { sha256, pinned } = await server.json("/log");
  const first = (await server.get(`${pinned}/?format=original`)).bytes;
  fs.appendFileSync(server.path, row(0));
  await server.get("/log/A1");
  overwrite(join(server.state, "blobs", sha256), Buffer.from("damage"), 3_000_000);
  fs.appendFileSync(server.path, added);
  await server.get("/log/A1");
  await server.admin("POST", "/-/resources/log/refresh");
  await server.stop();
  const again = await startServer({ state: server.state });
  expect((await again.get("/log/?format=original")).bytes.equals(fs.readFileSync(server.path))).toBe(true);
  await again.upload("first.csv", first);
  expect(await runCommand(["verify", "--state", server.state])).toMatchObject({ code: 0 });
});

test("a copy that is known by its hashes differs from a file in which any one bit has changed", () => {
  const size = 2 * STEP_BYTES + 45;
  const content = Buffer.from(linesOf(row, 3000)).subarray(0, size);
  const folder = scratchFolder({ file: content, copy: content, empty: "" });
  const [file, copy, empty] = ["file", "copy", "empty"].map((name) => fs.openSync(join(folder, name)));
  onTestFinished(() => [file, copy, empty].map((fd) => fs.closeSync(fd)));
  const comparer = new StretchComparer(Buffer.from(linesOf((n) => `${n * 7919}`, STEP_BYTES)).subarray(0, STEP_BYTES));
  const hashes = roomForHashes(size);
  const isAlike = (copy) => [...comparer.fromBack(stretchOf({ file, offset: 0, copy, size, hashes }))].every(Boolean);
  expect(isAlike(empty)).toBe(false);
  expect(isAlike(copy)).toBe(true);
  expect(isAlike(empty)).toBe(true);
  for (const edge of [0, STEP_BYTES - 32, STEP_BYTES, size - 64]) {
    for (let at = edge; at < edge + 64; at++) {
      overwrite(join(folder, "file"), Buffer.of(content[at] ^ (1 << (at % 8))), at);
      expect(isAlike(copy), `byte ${at}`).toBe(false);
      overwrite(join(folder, "file"), content.subarray(at, at + 1), at);
    }
  }
});

const latin = (text) => Buffer.from(text, "latin1");
const record = (n) => `{"n":${n},"text":"${"x".repeat(60)}"}\n`;

test.for([
  ["a row", "log.csv", row, row(0), "/log/B5001", "name 0", 0],
  ["a line of JSON", "log.jsonl", record, record(0), "/log/5000/n", 0, 1],
  ["a line of text", "log.log", row, "end\n", "/log/text/5001", "end", 0],
  ["many rows", "log.csv", row, linesOf(row, 4000), "/log/B9000", "name 4000", 1],
  ["a row that is not UTF-8", "log.csv", row, latin("0,Zoë Müller café,x\n"), "/log/B5001", "Zoë Müller café", 1],
])("indexes %s that a log has gained, in a worker only if that may be long", async (given) => {
  const [, name, line, added, address, value, inWorker] = given;
  const server = await serveLog(name, linesOf(line, 5000), { isolate: true });
  await server.get(address);
  const run = vi.spyOn(server.app.scheduler.pools.index, "run");
  fs.appendFileSync(server.path, added);
  expect(await server.values(address)).toEqual([value]);
  expect(Math.min(1, run.mock.calls.filter(([task]) => task === "build").length)).toBe(inWorker);
});
