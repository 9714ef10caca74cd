import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { sharedPieces } from "../../../src/registry/blobs/pieces.ts";
import { usePostgres } from "../../support/postgres.ts";
import { useSeaweed } from "../../support/seaweedfs.ts";
import { runCommand, scratchFolder, serveLog, startServer } from "../../support/servers.ts";

const postgres = usePostgres();
const seaweed = useSeaweed();

const ROWS = 20_000;
const row = (n) => `${n},name ${n}\n`;
const rows = (first, count) => Array.from({ length: count }, (_, i) => row(first + i)).join("");
const START = rows(1, ROWS);
const onLinux = test.skipIf(process.platform !== "linux");

const blobsOf = (state) =>
  fs
    .readdirSync(join(state, "blobs"))
    .filter((name) => name !== "owner")
    .map((name) => join(state, "blobs", name));
const storedBytes = (state) => blobsOf(state).reduce((sum, path) => sum + fs.statSync(path).size, 0);

async function serving({ name = "log.csv", content = START, ...config } = {}) {
  const server = await serveLog(name, content, config);
  const { path } = server;
  function openWriter(flags = "a") {
    const fd = fs.openSync(path, flags);
    let isOpen = true;
    const close = () => {
      if (isOpen) fs.closeSync(fd);
      isOpen = false;
    };
    onTestFinished(close);
    return { write: (text) => fs.writeSync(fd, text), close };
  }
  /** Appends, links to the version that this makes, and gives that with what it must hold. */
  async function appendAndLink(text) {
    fs.appendFileSync(path, text);
    const { pinned } = await server.json("/log");
    await server.get(pinned);
    return { pinned, bytes: fs.readFileSync(path) };
  }
  return { ...server, openWriter, appendAndLink };
}

async function expectWhole(server, versions) {
  for (const { pinned, bytes } of versions) {
    expect((await server.get(`${pinned}/?format=original`)).bytes.equals(bytes), pinned).toBe(true);
    expect((await server.json(pinned)).sha256).toBe(createHash("sha256").update(bytes).digest("hex"));
  }
}

test("stores what was added, and keeps linked versions whole through pruning, a restart and a backup", async () => {
  const server = await serving({ diskBudget: 0 });
  const linked = [];
  for (let turn = 0; turn < 40; turn++) {
    const first = ROWS + 1 + turn * 100;
    if (turn % 7 === 0) linked.push(await server.appendAndLink(rows(first, 100)));
    else fs.appendFileSync(server.path, rows(first, 100));
    expect(await server.values(`/log/B${first + 99}`)).toEqual([`name ${first + 99}`]);
  }
  expect(storedBytes(server.state)).toBeLessThan(2 * START.length);
  await server.app.tidy();
  expect(await server.app.registry.versions.list("log")).toHaveLength(linked.length + 1);
  await server.stop();

  const [backup, restored] = [join(scratchFolder(), "backup"), join(scratchFolder(), "state")];
  expect(await runCommand(["backup", backup, "--state", server.state])).toMatchObject({ code: 0, stderr: "" });
  expect(await runCommand(["restore", backup, "--state", restored])).toMatchObject({ code: 0, stderr: "" });
  expect(storedBytes(restored)).toBe(storedBytes(server.state));
  const again = await startServer({ state: restored });
  fs.appendFileSync(server.path, row(0));
  linked.push({ pinned: (await again.json("/log")).pinned, bytes: fs.readFileSync(server.path) });
  await expectWhole(again, linked);
  await again.admin("DELETE", "/-/resources/log");
  expect(blobsOf(restored)).toEqual([]);
});

test("a range of the original may cross from one piece to the next", async () => {
  const server = await serving();
  const { pinned, bytes } = await server.appendAndLink(rows(1, 500));
  const [first, last] = [START.length - 5, START.length + 5];
  const reply = await server.get(`${pinned}/?format=original`, { range: `bytes=${first}-${last}` });
  expect(reply.bytes).toEqual(bytes.subarray(first, last + 1));
});

test("a content has few pieces however it grew, and is not stored many times over", () => {
  const pieces = [{ size: 70e6 }];
  let written = 0;
  let most = 0;
  for (let append = 0; append < 100_000; append++) {
    const again = pieces.splice(sharedPieces(pieces, 70));
    pieces.push({ size: again.reduce((sum, { size }) => sum + size, 70) });
    written += pieces.at(-1).size;
    most = Math.max(most, pieces.length);
  }
  expect(most).toBeLessThan(15);
  expect(written / 100_000).toBeLessThan(4096);
});

test.for([false, true])("sees an edit anywhere in a file that also grows; open writer: %s", async (isOpen) => {
  const server = await serving();
  const writer = isOpen ? server.openWriter() : { write: (text) => fs.appendFileSync(server.path, text) };
  let last = ROWS;
  for (const edited of [1, 10_000, ROWS, ROWS + 7]) {
    writer.write(row(++last));
    await server.get("/log/A1");
    const fd = fs.openSync(server.path, "r+");
    fs.writeSync(fd, "NAME", fs.readFileSync(server.path).indexOf(`name ${edited}\n`));
    fs.closeSync(fd);
    writer.write(row(++last));
    expect(await server.values(`/log/B${edited}`)).toEqual([`NAME ${edited}`]);
    expect(await server.values(`/log/B${last}`)).toEqual([`name ${last}`]);
  }
});

onLinux.for([
  ["log.csv", "a,b\n", ["1,2\n3,4", "5\n6,7"], "/log/B:B", ["b", "2", "45", "7"]],
  ["log.log", "a\n", ["b\nc", "d\ne"], "/log/text", ["a", "b", "cd", "e"]],
  ["log.jsonl", '{"n":1}\n', ['{"n":2}\n{"n":3', '4}\n{"n":5}'], "/log/*/n", [1, 2, 34, 5]],
])("serves the whole lines of %s while it is open, and the rest once it is closed", async (given) => {
  const [name, content, writes, address, values] = given;
  const server = await serving({ name, content });
  const writer = server.openWriter();
  for (const [turn, text] of writes.entries()) {
    writer.write(text);
    await server.get(address);
    await sleep(20);
    expect((await server.get(address)).headers["locus-stale"]).toBeUndefined();
    expect(await server.values(address)).toEqual(values.slice(0, turn + 2));
  }
  writer.close();
  expect(await server.values(address)).toEqual(values);
});

onLinux("serves a log that never rests, from its registration on and after it is rotated", async () => {
  const root = scratchFolder({ "log.csv": "" });
  const fd = fs.openSync(join(root, "log.csv"), "a");
  let written = 0;
  const write = () => fs.writeSync(fd, row(++written));
  write();
  const writing = setInterval(write, 1);
  onTestFinished(() => {
    clearInterval(writing);
    fs.closeSync(fd);
  });
  const server = await startServer({ roots: [root] });
  await server.admin("POST", "/-/resources", { id: "log", path: "log.csv" });
  for (let turn = 0; turn < 10; turn++) {
    if (turn === 5) fs.ftruncateSync(fd);
    write();
    const latest = String(written);
    expect(await server.values("/log/A:A")).toContain(latest);
  }
});

async function expectWholeSave(server, lastLine, pauseMs) {
  fs.writeFileSync(server.path, rows(1, 3));
  await server.get("/log/A1");
  const writer = server.openWriter("w");
  writer.write(rows(1, 4));
  const reading = server.values("/log/A:A");
  await sleep(pauseMs);
  writer.write(lastLine);
  writer.close();
  expect(await reading).toEqual(["1", "2", "3", "4", "5"]);
}

onLinux.for([row(5), row(5).trim()])("waits for a file that is being saved anew, up to %j", async (lastLine) => {
  await expectWholeSave(await serving(), lastLine, 300);
});

onLinux("finds that file's writer behind thousands of open files, at whatever moment it ends", async () => {
  const holding = `for (let i = 0; i < 900; i++) fs.openSync(process.execPath); console.log(); process.stdin.resume()`;
  const holders = Array.from({ length: 8 }, () => spawn(process.execPath, ["-e", holding]));
  onTestFinished(() => holders.map((holder) => holder.kill()));
  await Promise.all(holders.map((holder) => once(holder.stdout, "data")));
  const server = await serving();
  for (const pauseMs of [10, 30, 60, 250]) await expectWholeSave(server, row(5), pauseMs);
});

test("does not cut UTF-16 at a byte that looks like a line break", async () => {
  const utf16 = (text) => Buffer.from(text, "utf16le");
  const server = await serving({ content: utf16(`\ufeff${START}`) });
  await server.appendAndLink(utf16("0,Ċ\n"));
  expect(await server.values(`/log/B${ROWS + 1}`)).toEqual(["Ċ"]);
  expect(storedBytes(server.state)).toBeLessThan(2.1 * START.length);
});

test("verify names each version that has a damaged piece, and reading the file again mends them", async () => {
  const server = await serving();
  const linked = [await server.appendAndLink(rows(1, 900)), await server.appendAndLink(row(1))];
  const piece = blobsOf(server.state).find((path) => fs.statSync(path).size === rows(1, 900).length);
  fs.writeFileSync(piece, "damaged");
  const { stdout } = await runCommand(["verify", "--state", server.state]);
  for (const { pinned } of linked) expect(stdout).toContain(`${pinned.slice(1)}: its content is damaged`);
  await server.admin("POST", "/-/resources/log/refresh");
  await server.stop();
  await expectWhole(await startServer({ state: server.state }), linked);
});

test("replicas share the pieces, and each may extend what the other stored", async (context) => {
  const urls = { databaseUrl: await postgres.database(context), blobUrl: await seaweed.bucket(context) };
  const one = await serving({ ...urls, diskBudget: 0 });
  const other = await startServer(urls);
  const linked = [];
  for (let turn = 1; turn <= 3; turn++) {
    linked.push(await one.appendAndLink(rows(1, 400)));
    fs.appendFileSync(one.path, row(turn));
    expect(await other.values(`/log/A${ROWS + 401 * turn}`)).toEqual([String(turn)]);
  }
  await one.app.tidy();
  await expectWhole(await startServer(urls), linked);
  expect(await one.json("/-/health")).toMatchObject({ status: "degraded", faults: [] });
});

test.for(["/log/?limit=2", '/-/sql?q=SELECT+*+FROM+"/log"&limit=2'])(
  "paging by %s holds its version for a while, and a link for ever",
  async (address) => {
    const server = await serving({ content: rows(1, 9), diskBudget: 0 });
    const nextOf = async (page) => /<(.*)>; rel="next"/.exec((await server.get(page)).headers.link)[1];
    const second = await nextOf(address);
    const linked = await server.appendAndLink(row(10));
    await server.appendAndLink(row(11));
    await server.app.tidy();
    const third = await nextOf(second);
    await server.app.tidy();
    expect((await server.get(third)).status).toBe(200);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 17 * 60_000 });
    onTestFinished(() => vi.useRealTimers());
    await server.app.tidy();
    expect((await server.get(third)).json().code).toBe("version-removed");
    await expectWhole(server, [linked]);
  },
);

test("health warns once the versions that are linked to pass the budget, counting shared bytes once", async () => {
  const server = await serving({ diskBudget: START.length / 2 });
  for (let turn = 0; turn < 3; turn++) await server.appendAndLink(row(turn));
  expect(await server.json("/-/health")).toMatchObject({ status: "ok" });
  fs.writeFileSync(server.path, row(1));
  await server.get("/log/A1");
  expect(await server.json("/-/health")).toMatchObject({
    status: "degraded",
    disk: { detail: expect.stringContaining("--disk-budget") },
  });
});
