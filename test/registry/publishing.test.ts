import { existsSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import jsonld from "jsonld";
import { describe, expect, it } from "vitest";
import { ADMIN_TOKEN, bearer, runCommand, scratchFolder, spawnServer, startServer } from "../support/servers.ts";

describe("a glob", () => {
  async function globbed(files, registration) {
    const folder = scratchFolder(files);
    const server = await startServer({ roots: [folder] });
    const reply = await server.admin("POST", "/-/resources", { id: "a", ...registration });
    return { ...server, folder, reply };
  }

  it("makes reissues versions of one resource, and ignores lock files", async () => {
    const server = await globbed({ "[2024] x/pay (may).csv": "k,v\nann,1\nbob,2\n" }, { glob: "[2024] x/pay (*).csv" });
    const inner = join(server.folder, "[2024] x");
    expect(server.reply.json()).toMatchObject({ source: "glob", glob: join(inner, "pay (*).csv") });
    const { pinned } = await server.json("/a");
    writeFileSync(join(inner, "pay (june).csv"), "k,v\nabe,0\nann,1\nbob,3\n");
    for (const name of ["~$pay (june).csv", "pay july.csv"]) writeFileSync(join(inner, name), "no\n");
    expect(await server.values(`${pinned}/B3?follow=latest`)).toEqual(["3"]);
    expect(await server.values(`${pinned}/B3`)).toEqual(["2"]);

    rmSync(inner, { recursive: true });
    const stale = await server.get("/a/B4");
    expect([stale.status, stale.headers["locus-stale"]]).toEqual([200, "source-unreachable"]);
    expect((await server.get("/a")).text).not.toContain("2024]");
  });

  it("goes by time or by name, across folders", async () => {
    const server = await globbed({ "9/a.csv": "nine\n", "10/a.tsv": "ten\n" }, { glob: "*/a.{csv,tsv}" });
    utimesSync(join(server.folder, "10/a.tsv"), 1000, 1000);
    expect(await server.values("/a/A1")).toEqual(["nine"]);
    await server.admin("PATCH", "/-/resources/a", { newest: "name" });
    await server.admin("PATCH", "/-/resources/a", { meta: { title: "A" } });
    expect(await server.values("/a/A1")).toEqual(["ten"]);
  });

  it("waits for its first match, and stays under the root", async () => {
    const outside = scratchFolder({ "secret.csv": "secret\n" });
    const server = await globbed({}, { glob: "later/*.csv" });
    expect(server.reply.json().fault.detail).toBe("no file matches the glob");
    mkdirSync(join(server.folder, "later"));
    writeFileSync(join(server.folder, "later/a.csv"), "first\n");
    expect(await server.values("/a/A1")).toEqual(["first"]);
    utimesSync(join(server.folder, "later/a.csv"), 1000, 1000);
    symlinkSync(join(outside, "secret.csv"), join(server.folder, "later/b.csv"));
    expect(await server.values("/a/A1")).toEqual(["first"]);

    const status = async (glob, token = ADMIN_TOKEN) =>
      (await server.request("PATCH", "/-/resources/a", { headers: bearer(token), body: JSON.stringify({ glob }) }))
        .status;
    const { token } = (await server.admin("POST", "/-/tokens", { role: "admin", resources: ["a"] })).json();
    expect([await status(`${outside}/*`), await status("**/*.csv"), await status("later/a*", token)]).toEqual([
      403, 400, 403,
    ]);
  });
});

it("a watched folder registers files as they come", async () => {
  const folder = scratchFolder({ "first.csv": "1\n" });
  const server = await spawnServer(["--watch", folder]);
  expect(await server.values("/first/A1")).toEqual(["1"]);
  mkdirSync(join(folder, "2024"));
  for (const name of ["~$second.csv", "third.csv.part", "2024/second.csv"]) writeFileSync(join(folder, name), "2\n");
  const ids = async () => (await server.json("/")).resources.map(({ id }) => id);
  await expect.poll(ids, { timeout: 30_000 }).toEqual(["2024-second", "first"]);
  expect(await server.values("/2024-second/A1")).toEqual(["2"]);
});

describe("locus apply", () => {
  function project(state) {
    const folder = scratchFolder({ "a.csv": "x;y\n1;2\n", "b-1.csv": "b\n" });
    return (resources, flags = [], env = {}) => {
      writeFileSync(join(folder, "m.json"), `\ufeff${JSON.stringify({ resources })}`);
      const options = { env: { ...process.env, ...env } };
      return runCommand(["apply", join(folder, "m.json"), "--state", state, ...flags], options);
    };
  }

  it("makes a running server what the manifest declares, and does nothing twice", async () => {
    const server = await startServer({ files: { "up.csv": "hello\n", "stray.csv": "1\n" }, allowHosts: [] });
    const apply = project(server.state);
    const manifest = [
      {
        id: "a",
        path: "a.csv",
        settings: { delimiter: ",", key: ["x;y"], header: 1 },
        meta: { title: "A", note: "n" },
      },
      { id: "b", glob: "b-*.csv", newest: "name", access: "private" },
      { id: "c", url: `${server.url}/up/A1?format=csv`, headers: { authorization: ["Bearer $", "{KEY}"].join("") } },
      { id: "up", meta: { title: "Up" } },
    ];
    const given = [["--allow-hosts", "127.0.0.1"], { KEY: ADMIN_TOKEN }];
    expect(await apply(manifest, ...given)).toMatchObject({
      code: 0,
      stdout: "added      a\nadded      b\nadded      c\nchanged    up: meta\n",
    });
    expect(await server.values("/a/A2")).toEqual(["1;2"]);
    expect((await apply(manifest, ...given)).stdout).toMatch(/^(unchanged .*\n){4}$/);

    const later = [{ id: "a", path: "a.csv", meta: { title: "A" } }, { id: "up" }];
    const dry = await apply(later, ["--prune", "--dry-run"]);
    expect((await server.json("/")).total).toBe(4);
    expect((await apply(later, ["--prune"])).stdout).toBe(dry.stdout);
    expect(await server.values("/a/A2")).toEqual(["1"]);
    expect((await server.admin("GET", "/-/resources")).json().resources.map(({ meta }) => meta)).toEqual([
      { title: "A" },
      {},
    ]);
  });

  it("changes nothing if an entry is wrong, and names it", async () => {
    const server = await startServer();
    await server.upload("pay.csv", "1\n", { access: "private" });
    const apply = project(server.state);
    const wrong = [
      [{ id: "z", path: "a.csv", acess: "private" }, /resource 2 \('z'\).*acess/],
      [{ id: "z", path: "missing.csv" }, /'z'.*does not exist/],
      [{ id: "a", path: "a.csv" }, /twice/],
      [{ id: "pay" }, /would become public/],
      [{ id: "z", path: "a.csv", settings: { password: ["$", "{NOT_SET}"].join("") } }, /NOT_SET is not set/],
    ];
    for (const [entry, message] of wrong) {
      const { code, stderr } = await apply([{ id: "a", path: "a.csv" }, entry]);
      expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    }
    expect((await server.json("/")).total).toBe(0);
    const failed = await apply(
      [
        { id: "none", glob: "none*" },
        { id: "a", path: "a.csv" },
      ],
      ["--prune"],
    );
    expect([failed.code, (await server.admin("GET", "/-/resources")).json().total]).toEqual([1, 3]);
  });

  it("makes no state folder in a dry run", async () => {
    const state = join(scratchFolder(), "state");
    const { stdout } = await project(state)([{ id: "a", path: "a.csv" }], ["--dry-run"]);
    expect([stdout, existsSync(state)]).toEqual(["added      a\n", false]);
  });
});

it("the DCAT catalogue is RDF with the public resources, and links that work", async () => {
  const server = await startServer({ files: { "b.csv": "b\n" } });
  const meta = {
    title: 'The "A"',
    licence: "https://example.org/by",
    keywords: "tea, green tea",
    homepage: "not a URL",
  };
  await server.upload("a.csv", "a\n", { meta });
  for (const access of ["private", "unlisted"]) await server.upload(`${access}.csv`, "1\n", { access });
  const objectsAt = async (path) => {
    const quads = await jsonld.toRDF(await server.json(path, bearer(ADMIN_TOKEN)), { safe: true });
    return (term) => quads.filter(({ predicate }) => predicate.value.endsWith(term)).map(({ object }) => object.value);
  };
  const whole = await objectsAt("/-/dcat.jsonld");
  expect(whole("dcat#dataset")).toEqual([`${server.url}/a`, `${server.url}/b`]);
  expect(whole("terms/title")).toContain('The "A"');
  expect(whole("dcat#keyword")).toEqual(["tea", "green tea"]);
  expect(whole("terms/license")).toEqual([meta.licence, meta.licence]);
  expect(whole("checksumValue")).toContain((await server.json("/a")).sha256);
  expect(await Promise.all(whole("downloadURL").map(async (url) => (await fetch(url)).status))).toEqual([
    200, 200, 200, 200,
  ]);
  const [next] = (await objectsAt("/-/dcat.jsonld?limit=1"))("core#next");
  expect((await objectsAt(next.slice(server.url.length)))("dcat#dataset")).toEqual([`${server.url}/b`]);
});
