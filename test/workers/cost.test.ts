import { zipSync } from "fflate";
import { expect, it, vi } from "vitest";
import { numberedCsv } from "../support/samples.ts";
import { startServer } from "../support/servers.ts";

it("runs every scan in a worker, and plain reads in the serving process", async () => {
  const server = await startServer({ isolate: true, files: { "t.csv": numberedCsv(3000) } });
  const run = vi.spyOn(server.app.scheduler.pools.query, "run");
  async function isInWorker(address) {
    run.mockClear();
    await server.json(address);
    return run.mock.calls.length > 0;
  }
  const scans = ["where=A>5", "agg=count", "group=A", "sort=A", "null=-&offset=2500&limit=1"];
  for (const query of scans) expect(await isInWorker(`/t/?${query}`), query).toBe(true);
  const reads = ["/t/A5", "/t/?columns=A&limit=5", "/t/?offset=2500&limit=1"];
  for (const address of reads) expect(await isInWorker(address), address).toBe(false);
});

it("queues scans of a large file apart from short tasks, exports and descriptions", async () => {
  const large = numberedCsv(40_000);
  const pack = zipSync({ "a.csv": Buffer.from(large) }, { level: 0 });
  const files = { "large.csv": large, "small.csv": numberedCsv(30), "tree.json": "[1]", "pack.zip": pack };
  const server = await startServer({ isolate: true, files });
  const run = vi.spyOn(server.app.scheduler.pools.query, "run");
  const queues = {
    "/tree/0": "short",
    "/small/?where=A>5": "short",
    "/large/?where=A>5&agg=count": "scan",
    "/large/?sort=A": "bulk",
    "/large": "description",
    "/pack/files/a.csv/A1": "short",
    "/pack/files/*/A1": "scan",
  };
  for (const [address, queue] of Object.entries(queues)) {
    await server.json(address);
    expect(run.mock.lastCall[2].queue, address).toBe(queue);
  }
});
