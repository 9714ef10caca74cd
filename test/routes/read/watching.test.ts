import { once } from "node:events";
import { writeFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { bearer, scratchFolder, spawnServer, startServer } from "../../support/servers.ts";
import { RESTOCKED, STOCK, withVersions } from "../../support/versions.ts";

const EVENTS = { accept: "text/event-stream" };

/** `next` gives the next event that has data, or nothing once the stream has ended. */
async function watch({ open }, path, headers = {}) {
  const reply = await open("GET", path, { headers: { ...EVENTS, ...headers } });
  expect([reply.statusCode, reply.headers["content-type"]]).toEqual([200, "text/event-stream"]);
  onTestFinished(() => void reply.destroy());
  async function* events() {
    let text = "";
    for await (const piece of reply.setEncoding("utf8")) {
      const blocks = (text + piece).split("\n\n");
      text = blocks.pop();
      for (const block of blocks) {
        const event = Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s)));
        if (event.data) yield { ...event, data: JSON.parse(event.data) };
      }
    }
  }
  const all = events();
  return { reply, next: async () => (await all.next()).value };
}

const valuesOf = ({ data }) => data.values.map(({ value }) => value);

test("sends an event when the selection changes, and only then", async () => {
  const server = await withVersions("stock.csv", [STOCK]);
  const [nuts, screws] = [await watch(server, "/stock/C3"), await watch(server, "/stock/C5")];
  await server.upload("stock.csv", STOCK.replace("55", "56"));
  expect(valuesOf(await screws.next())).toEqual(["56"]);
  await server.upload("stock.csv", STOCK.replace("30", "29"));
  const [event, now] = [await nuts.next(), await server.get("/stock/C3")];
  expect(event).toMatchObject({ id: now.headers["locus-version"], data: now.json() });
});

test("follows a pinned thing, whose moving is no change, until it is gone", async () => {
  const server = await withVersions("stock.csv", [STOCK]);
  const [bolts, washers] = await Promise.all(
    ["C2", "C4"].map((ref) => watch(server, `${server.pins[0]}/${ref}?follow=latest`)),
  );
  await server.upload("stock.csv", RESTOCKED);
  expect(await washers.next()).toMatchObject({ event: "problem", data: { code: "gone" } });
  await server.upload("stock.csv", RESTOCKED.replace("12", "13"));
  expect((await bolts.next()).data.values).toEqual([{ uri: "/stock/C3", type: "string", value: "13" }]);
});

test("takes a new version in an extracted value's target for no change", async () => {
  const pageOf = (price, note) => `<meta property="og:price" content="${price}"><p>${note}</p>`;
  const server = await withVersions("page.html", [pageOf(5, "a")]);
  const [price, note] = [await watch(server, "/page/fields/price"), await watch(server, "/page/html/body/p")];
  await server.upload("page.html", pageOf(5, "b"));
  expect(valuesOf(await note.next())).toEqual(["b"]);
  await server.upload("page.html", pageOf(6, "b"));
  const { id, data } = await price.next();
  expect(data.values).toMatchObject([{ value: "6", pinnedTarget: expect.stringContaining(`/page@${id}/`) }]);
});

test("waits for a row to appear, but refuses a wrong address", async () => {
  const server = await withVersions("stock.csv", [STOCK]);
  const rivets = await watch(server, "/stock/rows/Z9/count");
  await server.upload("stock.csv", RESTOCKED);
  expect(valuesOf(await rivets.next())).toEqual(["3"]);
  expect((await server.get("/stock/no_ref", EVENTS)).status).toBe(400);
});

test("tells a client that comes back what it has missed", async () => {
  const server = await withVersions("stock.csv", [STOCK, RESTOCKED]);
  const since = { "last-event-id": server.versions[0] };
  const [changed, same] = [await watch(server, "/stock/C3", since), await watch(server, "/stock/C5", since)];
  expect(valuesOf(await changed.next())).toEqual(["12"]);
  await server.upload("stock.csv", RESTOCKED.replace("55", "1"));
  expect(valuesOf(await same.next())).toEqual(["1"]);
});

test("polls a file and a URL that nobody else reads", async () => {
  let content = STOCK;
  const source = http.createServer((_, reply) => reply.end(content)).listen(0, "127.0.0.1");
  await once(source, "listening");
  onTestFinished(() => void source.close());
  const folder = scratchFolder({ "stock.csv": STOCK });
  const server = await startServer({ roots: [folder], allowHosts: ["127.0.0.1"] });
  await server.admin("POST", "/-/resources", { id: "file", path: join(folder, "stock.csv") });
  await server.admin("POST", "/-/resources", {
    id: "url",
    url: `http://127.0.0.1:${source.address().port}/a.csv`,
    maxAge: 0,
  });
  const watches = [await watch(server, "/file/C2"), await watch(server, "/url/C2")];
  content = RESTOCKED;
  writeFileSync(join(folder, "stock.csv"), content);
  for (const { next } of watches) expect(valuesOf(await next())).toEqual(["3"]);
});

test("ends with the right to read", async () => {
  const server = await withVersions("stock.csv", [STOCK], { query: { access: "private" } });
  const { id, secret } = await server.app.registry.tokens.create({ role: "read" });
  const { next } = await watch(server, "/stock/C2", bearer(secret));
  await server.app.registry.tokens.revoke(id);
  await server.upload("stock.csv", RESTOCKED);
  expect(await next()).toMatchObject({ event: "problem", data: { code: "unauthorized" } });
  expect(await next()).toBeUndefined();
});

test("names an answer that is too large for an event", async () => {
  const rows = (last) => `n\n${"1234567890\n".repeat(30_000)}${last}\n`;
  const server = await withVersions("long.csv", [rows(1)]);
  const { next } = await watch(server, "/long/A*");
  await server.upload("long.csv", rows(2));
  expect((await next()).data).toEqual({ uri: "/long/A*", tooLarge: true });
});

test("limits the watchers, and frees the place of one who leaves", async () => {
  const server = await withVersions("stock.csv", [STOCK], { limits: { watchers: 1 } });
  const { reply } = await watch(server, "/stock/C2");
  expect((await server.get("/stock/C3", EVENTS)).json()).toMatchObject({ status: 503, limit: "watchers" });
  reply.destroy();
  await vi.waitFor(() => expect(server.app.gateway.watches.count).toBe(0), 10_000);
});

test("keeps no place for those in a crowd who leave before their turn", async () => {
  const server = await withVersions("stock.csv", [STOCK]);
  const { hostname, port } = new URL(server.url);
  const askAndLeave = () =>
    once(
      net
        .connect(port, hostname)
        .end("GET /stock/C2 HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n")
        .resume(),
      "close",
    );
  await Promise.all(Array.from({ length: 200 }, askAndLeave));
  await watch(server, "/stock/C2");
  await vi.waitFor(() => expect(server.app.gateway.watches.count).toBe(1), 10_000);
});

test("a server that is stopping ends its watches cleanly", async () => {
  const server = await spawnServer();
  await server.upload("stock.csv", STOCK);
  const { next } = await watch(server, "/stock/C2");
  const stopped = server.stop();
  expect(await next()).toBeUndefined();
  expect((await stopped)[0]).toBe(0);
});

test.each(["its token is revoked", "it signs out"])("a session's watch ends when %s", async (cause) => {
  const server = await startServer();
  await server.upload("pay.csv", "1\n", { access: "private" });
  const { id, token } = (await server.admin("POST", "/-/tokens", { role: "read" })).json();
  const own = { "locus-session": "1" };
  const session = await server.request("POST", "/-/session", { headers: own, body: JSON.stringify({ token }) });
  const [cookie] = session.headers["set-cookie"][0].split(";");
  const pay = await watch(server, "/pay/A1", { cookie });
  await server.upload("pay.csv", "2\n");
  expect(valuesOf(await pay.next())).toEqual(["2"]);

  if (cause === "it signs out") await server.request("DELETE", "/-/session", { headers: { ...own, cookie } });
  else await server.admin("DELETE", `/-/tokens/${id}`);
  await server.upload("pay.csv", "3\n");
  expect(await pay.next()).toMatchObject({ event: "problem", data: { code: "unknown-resource" } });
  expect(await pay.next()).toBeUndefined();
});
