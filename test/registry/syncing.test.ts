import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { syncToDisk } from "../../src/model/disk-sync.ts";
import { serveLog, startServer } from "../support/servers.ts";

vi.mock("../../src/model/disk-sync.ts", { spy: true });

/** Holds up every sync of the registry until `resume` is called. */
function slowDisk() {
  let resume = () => {};
  const resumed = new Promise((resolve) => {
    resume = resolve;
  });
  const reached = new Promise((resolve) => {
    syncToDisk.mockImplementation(async (path) => {
      if (!path.endsWith("registry.sqlite-wal")) return;
      resolve();
      await resumed;
    });
  });
  onTestFinished(() => {
    resume();
    syncToDisk.mockReset();
  });
  return { reached, resume };
}

const isPending = (promise) => Promise.race([promise.then(() => false), sleep(100, true)]);

test("a slow disk holds up a change, and a link to what it made, but no other read", async () => {
  const server = await startServer({ files: { "a.csv": "1\n", "b.csv": "2\n" } });
  const disk = slowDisk();
  const upload = server.upload("a.csv", "3\n");
  await disk.reached;
  expect(await server.values("/b/A1")).toEqual(["2"]);
  const link = server.values(`${(await server.json("/a")).pinned}/A1`);
  const removal = server.admin("DELETE", "/-/resources/b");
  expect(await Promise.all([upload, link, removal].map(isPending))).toEqual([true, true, true]);
  expect(await server.values("/b/A1")).toEqual(["2"]);
  disk.resume();
  expect([(await upload).status, await link, (await removal).status]).toEqual([200, ["3"], 204]);
});

test("a link to the version that an append made is answered only once that is synced", async () => {
  const server = await serveLog("log.csv", "1\n");
  appendFileSync(server.path, "2\n");
  const { pinned } = await server.json("/log");
  const disk = slowDisk();
  const link = server.values(`${pinned}/A2`);
  await disk.reached;
  expect(await isPending(link)).toBe(true);
  disk.resume();
  expect(await link).toEqual(["2"]);
});
