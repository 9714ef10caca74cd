import { appendFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { csv } from "../../src/formats/csv/format.ts";
import { usePostgres } from "../support/postgres.ts";
import { SAMPLE_NAMES, samples } from "../support/samples.ts";
import { scratchFolder, startServer } from "../support/servers.ts";

const postgres = usePostgres();

const untilSaved = () => sleep(2100);
const towns = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`t${i}.csv`, `name,town\nn${i},Leeds\n`]));

async function serving(files, config = {}) {
  const root = scratchFolder(files);
  const server = await startServer({ roots: [root], ...config });
  const { registry, site } = server.app;
  await registry.nameFiles(Object.keys(files).map((name) => ({ path: join(root, name), name })));
  await untilSaved();
  return {
    ...server,
    root,
    find: (q, rest = "") => server.json(`/-/search?q=${encodeURIComponent(q)}&wait=50${rest}`),
    stored: async () => (await registry.listAll()).filter(({ current }) => current).map(({ id }) => id),
    indexed: async () => (await site.searchIndex.open()).store.versions(),
  };
}

describe.for(["SQLite", "PostgreSQL"])("a search of unread files on %s", (store) => {
  const start = async (context, files, config) =>
    serving(files, { ...config, databaseUrl: store === "SQLite" ? undefined : await postgres.database(context) });

  it("stores only the files that have hits, and pages through all of them once", async (context) => {
    const server = await start(context, towns(230), { isolate: true });
    const { hits, pending } = await server.find("n17");
    expect([pending, hits.length, hits[0].uri]).toEqual([0, 1, "/t17/A2"]);
    expect(await server.stored()).toEqual(["t17"]);
    expect(await server.values(hits[0].pinned)).toEqual(["n17"]);
    const pages = [];
    for (const offset of [0, 15, 30]) pages.push(await server.find("leeds", `&limit=15&offset=${offset}`));
    expect(pages.map(({ total }) => total)).toEqual([230, 230, 230]);
    expect(pages.flatMap(({ hits }) => hits)).toEqual((await server.find("leeds", "&limit=45")).hits);
    await server.app.tidy();
    expect(await server.indexed()).toHaveLength(230);
  });

  it("follows changes to files and settings, and forgets their old text", async (context) => {
    const server = await start(context, { ...towns(3), "semi.csv": "a;plum jam\nb;pear\n" });
    expect((await server.find("leeds", "&limit=0")).total).toBe(3);
    writeFileSync(join(server.root, "t0.csv"), "name,town\nn0,Derby\n");
    rmSync(join(server.root, "t1.csv"));
    await untilSaved();
    expect(await server.find("leeds", "&limit=0")).toMatchObject({ total: 1, pending: 0, gaps: [{ id: "t1" }] });
    await server.app.tidy();
    expect(await server.indexed()).toHaveLength(3);
    await server.admin("PATCH", "/-/resources/semi", { settings: { delimiter: "," } });
    expect((await server.find("plum")).hits).toMatchObject([{ uri: "/semi/A1", snippet: "a;plum jam" }]);
    expect((await server.find("derby")).hits).toMatchObject([{ uri: "/t0/B2" }]);
    appendFileSync(join(server.root, "t0.csv"), "n9,Derby\n");
    expect((await server.find("derby")).hits).toMatchObject([{ uri: "/t0/B2" }, { uri: "/t0/B3" }]);
  });
});

it("gives the hits that the same files give as versions", async () => {
  const files = samples(...SAMPLE_NAMES);
  const [unread, read] = await Promise.all([serving(files), startServer({ files })]);
  await unread.find("nowhere");
  expect((await unread.stored()).length).toBeLessThan(SAMPLE_NAMES.length / 2);
  for (const q of ["the", "2024", "1", "green tea", "north total"]) {
    const [ours, theirs] = [
      await unread.find(q, "&limit=1000"),
      await read.json(`/-/search?q=${encodeURIComponent(q)}&wait=50&limit=1000`),
    ].map(({ hits }) => hits.map(({ pinned, ...hit }) => JSON.stringify(hit)).sort());
    expect(ours, q).toEqual(theirs);
  }
  expect((await unread.stored()).length).toBeGreaterThan(SAMPLE_NAMES.length / 2);
});

it("gives no hit from a file that changes between its indexing and its version", async () => {
  const server = await serving(towns(2));
  const { registry } = server.app;
  const serve = registry.serve.bind(registry);
  const spy = vi.spyOn(registry, "serve").mockImplementation((resource) => {
    // Either file may come first.
    if (resource.id !== "t0") return serve(resource);
    spy.mockRestore();
    writeFileSync(resource.source.path, "name,town\nn,Derby\nm,Leeds\n");
    return serve(resource);
  });
  const { hits, pending } = await server.find("leeds");
  expect([pending, hits.map(({ uri }) => uri).sort()]).toEqual([0, ["/t0/B3", "/t1/B2"]]);
});

it("does not let text that another reader gave stand for a version", async () => {
  const server = await serving(towns(1));
  await server.find("leeds", "&limit=0");
  const { reader } = await csv.load();
  reader.revision++;
  onTestFinished(() => void reader.revision--);
  const [{ pinned }] = (await server.find("leeds")).hits;
  await server.app.tidy();
  expect((await server.indexed()).map(({ name }) => `/${name}/B2`)).toEqual([pinned]);
});

it("counts nothing in a file that has become a link into the state folder, or that cannot be read", async () => {
  const server = await serving({ ...towns(2), "bad.json": '{"town":"Leeds"' });
  writeFileSync(join(server.state, "secret.csv"), "Leeds\n");
  rmSync(join(server.root, "t0.csv"));
  symlinkSync(join(server.state, "secret.csv"), join(server.root, "t0.csv"));
  await untilSaved();
  const found = await server.find("leeds", "&limit=0");
  expect(found).toMatchObject({ total: 1, pending: 0, gaps: [{ id: "bad" }, { id: "t0" }] });
});
