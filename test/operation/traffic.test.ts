import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { errorLogger, LineBuffer } from "../../src/log.ts";
import { metricsOf, PATIENT } from "../support/metrics.ts";
import { need } from "../support/programs.ts";
import { ADMIN_TOKEN, bearer, spawnServer, startServer } from "../support/servers.ts";

const files = { "sales.csv": "a,b\n1,2\n3,4\n" };
const from = (addresses) => ({ "x-forwarded-for": addresses });

async function statuses(server, count, headers, path = "/sales/A1") {
  const all = [];
  for (let i = 0; i < count; i++) all.push((await server.get(path, headers)).status);
  return all;
}

test("each request is one line of JSON, with the id of its response and none of its secrets", async () => {
  const server = await spawnServer(["--log", "requests"]);
  await server.upload("pay.csv", "1", { access: "private", settings: { password: "file-password" } });
  const { token } = (await server.admin("POST", "/-/tokens", {})).json();
  const { uri } = (await server.admin("POST", "/-/links", { address: "/pay/A1" })).json();
  const source = { url: `${server.url}/x?key=source-key`, headers: { "x-key": "header-key" } };
  await server.admin("POST", "/-/resources", source);
  await server.get(`http://me:typed-password@localhost/pay/A1?token=${token}`);
  const own = await server.get(uri, { "x-request-id": 'not "usable"', ...from('"') });
  const given = await server.get('/pay/"A1', {
    ...bearer(token),
    "x-request-id": "from-the-proxy",
    ...from("192.0.2.7"),
  });
  await server.stop();

  const lines = server.output.stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toHaveLength(7);
  expect(new Set(lines.map(({ id }) => id)).size).toBe(7);
  expect(lines[5]).toEqual({
    ...{ time: expect.stringMatching(/^\d{4}-.*Z$/), level: "info", message: "request", ms: expect.any(Number) },
    ...{ id: own.headers["x-request-id"], client: "127.0.0.1", method: "GET", path: "/pay/A1", status: 200 },
  });
  expect(lines[6]).toMatchObject({ id: "from-the-proxy", client: "192.0.2.7", status: given.status });
  const secrets = [
    ADMIN_TOKEN,
    token,
    uri.split("=")[1],
    "file-password",
    "source-key",
    "header-key",
    "typed-password",
  ];
  for (const secret of secrets) expect(server.output.stderr + server.output.stdout).not.toContain(secret);
});

test("an unforeseen error is logged under its request's id", async () => {
  const errors = [];
  const server = await startServer({ files, onError: (error, id) => errors.push([error.message, id]) });
  server.app.gateway.read = () => Promise.reject(new Error("/some/path broke"));
  const reply = await server.get("/sales/A1");
  expect([reply.status, reply.text.includes("/some/path")]).toEqual([500, false]);
  expect(errors).toEqual([["/some/path broke", reply.headers["x-request-id"]]]);
});

test("secrets that an error quotes are left out of the log", () => {
  let text = "";
  const log = errorLogger((line) => (text += line), ["S1"]);
  log(new Error(`S1 postgres://me:S2@db/x https://host/a?key=S3 /a?signature=S4 Bearer S5 locus_${"S6".repeat(22)}`));
  expect(JSON.parse(text)).toMatchObject({ level: "error", stack: expect.stringContaining("https://host/a") });
  expect(text).not.toMatch(/S\d/);
});

test("a log that nobody reads drops lines, and says so", async () => {
  const sent = [];
  const lines = new LineBuffer(async (text) => void sent.push(text));
  for (let i = 0; i < 10; i++) lines.add(`${"x".repeat(1 << 20)}\n`);
  await lines.flush();
  expect(JSON.parse(sent[0].split("\n")[8])).toMatchObject({ level: "warn", count: 2 });
});

test("metrics count requests and cache hits, and show nothing of a private resource", async () => {
  const server = await startServer({ files });
  await server.upload("payroll.csv", "1", { access: "private" });
  await statuses(server, 3);
  await statuses(server, 1, {}, "/payroll/A1");
  expect(await metricsOf(server)).toMatchObject({
    'locus_http_requests_total{status="200"}': 3,
    'locus_http_requests_total{status="404"}': 1,
    'locus_http_request_duration_seconds_bucket{le="+Inf"}': 6,
    locus_http_request_duration_seconds_count: 6,
    locus_answer_cache_hits_total: 2,
    locus_resources: 1,
  });
  expect((await metricsOf(server, bearer(ADMIN_TOKEN))).locus_resources).toBe(2);
  expect((await server.get("/-/metrics", bearer(ADMIN_TOKEN))).text).not.toMatch(/payroll|sales/);
});

test("a client past its rate gets 429, while probes and other clients go on", async () => {
  const server = await startServer({ files, rateLimit: 0.01 });
  expect(await statuses(server, 2, from("192.0.2.1"))).toEqual([200, 429]);
  const refused = await server.get("/sales/A1", from("192.0.2.9, 192.0.2.1:5000, 127.0.0.1"));
  expect(refused.json()).toMatchObject({ status: 429, code: "rate-limited" });
  expect(Number(refused.headers["retry-after"])).toBeGreaterThan(30);
  expect(refused.headers).toMatchObject({ "access-control-allow-origin": "*", "x-request-id": expect.any(String) });
  for (const probe of ["live", "ready"])
    expect(await statuses(server, 1, from("192.0.2.1"), `/-/health/${probe}`)).toEqual([200]);
  expect(await statuses(server, 1, from("::ffff:192.0.2.1"))).toEqual([429]);
  expect(await statuses(server, 1, from("2001:db8::1"))).toEqual([200]);
  expect(await statuses(server, 1, from("2001:db8::2"))).toEqual([429]);
  expect(await statuses(server, 1, from("2001:db8:0:1::1"))).toEqual([200]);
});

test("a client that waits is served again, and only a trusted proxy may name clients", async () => {
  const server = await startServer({ files, rateLimit: 0.3, trustProxy: ["10.0.0.0/8"] });
  let client = 0;
  const next = async () => (await server.get("/sales/A1", from(`192.0.2.${++client % 250}`))).status;
  await expect.poll(next, PATIENT).toBe(429);
  await expect.poll(next, PATIENT).toBe(200);
});

test.for([
  ["a proxy that strips its prefix", { publicUrl: "https://example.org/data" }, ""],
  ["a proxy that keeps it", { publicUrl: "https://example.org/data", basePath: "/data" }, "/data"],
  ["a proxy that swaps it", { publicUrl: "https://example.org/data", basePath: "/inner" }, "/inner"],
  ["a proxy named by its origin", { publicUrl: "https://example.org", basePath: "/data" }, "/data"],
])("links are right behind %s", async ([, config, sent]) => {
  const server = await startServer(config);
  const headers = { host: "example.org", ...bearer(ADMIN_TOKEN) };
  const made = await server.request("PUT", `${sent}/-/resources/data/content?filename=a.csv`, {
    headers,
    body: "a\nb",
  });
  expect(made.headers.location).toBe("/data/data");
  const page = await server.get(`${sent}/data/A*?limit=1`, headers);
  expect(page.json().values[0].uri).toBe("/data/data/A1");
  expect(page.headers.link).toMatch(/^<\/data\/data@/);
});

test("--workers shares one port and state, sums up in the metrics, and replaces a process that dies", async (context) => {
  need(context, process.platform === "linux", "Linux");
  const server = await spawnServer(["--workers", "2", "--log", "requests"]);
  for (const value of ["1", "2", "3"]) {
    await server.upload("n.csv", value);
    expect([await server.values("/n/A1"), await server.values("/n/A1")]).toEqual([[value], [value]]);
  }
  const served = async () => {
    const metrics = await metricsOf(server).catch(() => ({}));
    return [1, 2].map((place) => metrics[`locus_http_request_duration_seconds_count{process="${place}"}`]);
  };
  const [first, second] = await served();
  expect([first > 0, second > 0, first + second]).toEqual([true, true, 9]);

  const { pid } = server.child;
  process.kill(Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"), 10), "SIGKILL");
  await expect.poll(() => server.output.stderr, PATIENT).toContain("a serving process ended");
  await expect.poll(served, PATIENT).toEqual([expect.any(Number), expect.any(Number)]);
  expect(await server.stop()).toEqual([0, null]);
  for (const line of server.output.stderr.trim().split("\n")) expect(JSON.parse(line)).toHaveProperty("level");
});

test("--workers explains a port that is taken", async () => {
  const { port } = new URL((await startServer()).url);
  await expect(spawnServer(["--workers", "2", "--port", port])).rejects.toThrow(/the port is in use/);
});
