import { join } from "node:path";
import { expect, it } from "vitest";
import { drawnCapture } from "../support/captures.ts";
import { bearer, runCommand, scratchFolder, startServer } from "../support/servers.ts";

const [TOP, MIDDLE, END] = [0, 200, 400].map((y) => [20, y + 20, 600, 150]);
const page = (word) => drawnCapture([TOP, MIDDLE, END].map((box, at) => [`${word} ${at + 1}`, box]));
const setOf = (...boxes) => ({ segments: boxes.map((box) => ({ box, label: "text" })) });
const SETS = "/-/resources/page/sets";

it("stores, exports, imports, scores and merges sets", async () => {
  const server = await startServer({ files: { "page.warc.gz": await page("Part") } });
  const put = async (name, body) => (await server.admin("PUT", `${SETS}/${name}`, body)).json();
  const get = async (path) => (await server.admin("GET", `/-/resources/page/${path}`)).json();
  const loose = [0, 0, 1366, 190];
  const gold = await put("gold", {
    segments: [{ box: loose, label: "=top" }, { xpath: "//section[2] | //section[3]" }],
  });
  expect(gold.segments).toMatchObject([
    { box: loose, label: "=top", xpath: expect.stringMatching(/section\[1\]$/) },
    { box: [20, 220, 600, 350], label: "", xpath: expect.stringMatching(/section\[2\] \| .*section\[3\]$/) },
  ]);
  expect(await server.values(gold.segments[1].uri)).toEqual(["Part 2", "Part 3"]);
  expect((await put("copy", gold)).segments).toEqual(gold.segments);
  expect(await get("score?truth=gold")).toMatchObject({
    set: "blocks",
    precision: 0.3333,
    recall: 0.5,
    f1: 0.4,
    split: 1,
  });
  expect((await get("agreement?sets=gold,copy,blocks")).agreement).toBe(0.6);
  const merged = await server.admin("POST", `${SETS}/all`, { sets: ["gold", "copy", "blocks"] });
  expect(merged.json().segments).toEqual(gold.segments);

  await server.upload("page.warc.gz", await page("Piece"));
  await put("later", setOf(TOP));
  expect((await put("gold", setOf(TOP))).version).toBe(gold.version);
  expect((await get("score?truth=gold")).correct).toBe(1);
  expect(await get("score?truth=gold&set=later")).toMatchObject({
    status: 409,
    detail: expect.stringMatching(/different captures/),
  });

  for (const [name, body, detail] of [
    ["bad", setOf([2000, 0, 5, 5]), /segments.0 lies outside/],
    ["bad", setOf([0, 0, 0, 5]), /segments.0.box/],
    ["bad", { segments: [{ label: "x" }] }, /a box or an xpath/],
    ["bad", { segments: [{ xpath: "//aside" }] }, /segments.0.xpath: nothing matches/],
    ["bad", { width: 1024, segments: [] }, /1024 pixels wide/],
    ["blocks", setOf(TOP), /automatic/],
    ["a%20b", setOf(TOP), /up to 64 letters/],
  ])
    expect(await put(name, body)).toMatchObject({ status: 400, detail: expect.stringMatching(detail) });
  expect((await server.admin("POST", `${SETS}/gold`, { sets: ["all", "copy"] })).status).toBe(409);
  await server.admin("DELETE", `${SETS}/copy`);
  expect((await get("sets")).sets.map(({ name }) => name)).toEqual(["all", "gold", "later"]);
  await server.admin("DELETE", "/-/resources/page");
  await server.upload("page.warc.gz", await page("Part"));
  expect((await get("sets")).sets).toEqual([]);
});

it("scores another segmenter's file by command", { timeout: 60_000 }, async () => {
  const { state } = await startServer({ files: { "page.warc.gz": await page("Part") } });
  const folder = scratchFolder({
    "gold.json": `\ufeff${JSON.stringify(setOf(TOP, MIDDLE, END))}`,
    "other.json": JSON.stringify({ segments: [{ xpath: "//section[1]" }, { box: [0, 200, 700, 400] }] }),
  });
  const segments = (...args) => runCommand(["segments", ...args, "--state", state], { cwd: folder });
  expect((await segments("import", "page", "gold", join(folder, "gold.json"))).code).toBe(0);
  expect((await segments("import", "page", "gold", "other.json")).stderr).toMatch(/--replace/);
  expect((await segments("score", "page", "blocks", "other.json", "gold")).stdout).toBe(
    `SET         PRECISION  RECALL  F1     CORRECT  SPLIT  MERGED  MISSED  FALSE
blocks      1.000      1.000   1.000  3        0      0       0       0
other.json  0.500      0.333   0.400  1        0      1       0       0
Agreement among the 3 sets: 0.600
`,
  );
});

it("takes an annotate token through its queue, scores it on known answers, and returns work to it", async () => {
  const server = await startServer();
  for (const id of ["page", "second", "third"])
    await server.upload(`${id}.warc.gz`, await page(id), { access: "private" });
  await server.admin("PUT", `${SETS}/gold`, setOf(TOP, MIDDLE, END));
  const pages = [{ id: "page", answer: "gold" }, "second", "third"];
  expect((await server.admin("PUT", "/-/queues/work", { labels: ["text"], pages })).status).toBe(200);
  const { id, token } = (await server.admin("POST", "/-/tokens", { role: "annotate", queue: "work" })).json();
  const headers = bearer(token);
  const save = (task, body) => server.request("PUT", `/-/tasks/${task}`, { headers, body: JSON.stringify(body) });
  await server.admin("DELETE", "/-/resources/third");

  const tasks = [];
  for (let reply = await server.get("/-/tasks", headers); reply.json().task; ) {
    const task = reply.json().task.id;
    tasks.push(task);
    expect(reply.text).not.toMatch(/page|second|gold|answer/);
    expect((await server.get(`/-/tasks/${task}/screenshot`, headers)).headers["content-type"]).toBe("image/png");
    expect((await server.json(`/-/tasks/${task}/boxes`, headers)).boxes).toContainEqual(TOP);
    expect((await save(task, setOf(TOP))).json().task).toMatchObject({ id: task, ...setOf(TOP) });
    expect((await save(task, { segments: [{ box: TOP }], submit: true })).json().detail).toMatch(
      /one of the labels 'text'/,
    );
    reply = await save(task, { ...setOf(TOP), submit: true });
  }
  expect([tasks.length, await server.json("/-/tasks", headers)]).toMatchObject([2, { done: 2, total: 2 }]);
  expect((await save(tasks[0], setOf(END))).status).toBe(409);
  const report = async () => (await server.admin("GET", "/-/queues/work")).json().annotators;
  expect(await report()).toMatchObject([
    { token: id, done: 2, f1: 0.5, sets: [{ page: "page", f1: 0.5 }, { page: "second" }] },
  ]);

  await server.admin("PATCH", `${SETS}/by-${id}`, { status: "returned", note: "Two are missing" });
  const { task } = await server.json("/-/tasks", headers);
  expect(task).toMatchObject({ note: "Two are missing", ...setOf(TOP) });
  await save(task.id, { ...setOf(TOP, MIDDLE, END), submit: true });
  await server.admin("PATCH", `${SETS}/by-${id}`, { status: "accepted" });
  expect(await report()).toMatchObject([{ f1: 1, sets: [{ status: "accepted" }, { status: "submitted" }] }]);

  const other = (await server.admin("POST", "/-/tokens", { role: "annotate", queue: "work" })).json().token;
  expect((await server.get(`/-/tasks/${task.id}/screenshot`, bearer(other))).status).toBe(404);
  for (const body of [
    { role: "annotate" },
    { queue: "work" },
    { role: "annotate", queue: "work", resources: ["page"] },
  ])
    expect((await server.admin("POST", "/-/tokens", body)).status).toBe(400);
  await server.admin("DELETE", "/-/queues/work");
  expect((await server.get("/-/tasks", headers)).status).toBe(401);
  expect((await server.admin("GET", `${SETS}/by-${id}`)).json().count).toBe(3);
});
