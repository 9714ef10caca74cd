import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompressSync, gunzipSync, gzipSync } from "node:zlib";
import { expect, it, vi } from "vitest";
import { decodePixels, differenceOf } from "../../../src/formats/warc/pixels.ts";
import { CHROMIUM, openTab } from "../../support/browser.ts";
import { CAPTURE_MS, capturingServer, pixelAt, plainPng } from "../../support/captures.ts";
import { findProgram, need } from "../../support/programs.ts";
import { ADMIN_TOKEN, bearer, runCommand, scratchFolder } from "../../support/servers.ts";
import { loopbackNames, startSite } from "../../support/sites.ts";

vi.setConfig({ testTimeout: CAPTURE_MS });

const FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf";
const [RED, GREEN, BLUE] = [
  [200, 0, 0],
  [0, 160, 0],
  [0, 0, 200],
];
const run = promisify(execFile);
const file = (type, body, headers) => ({ headers: { "content-type": type, ...headers }, body });
const picture = (colour) => file("image/png", plainPng(300, 200, colour));

const richPage = (other) => `<!doctype html><title>Tides</title><link rel="stylesheet" href="/css/main.css">
<style id="made"></style><style><!-- #odd { background: plum; padding: 20px } --></style><object data="/gone.swf"><h2>No plug-in</h2></object><noscript><h1>No scripts</h1></noscript>
<h1>Tide tables for the northern harbours</h1><div id="drawn"></div>
<canvas width="400" height="150"></canvas><tide-badge>high water</tide-badge><input id="port"><p id="odd"></p>
<iframe src="/frame" width="500" height="150"></iframe><iframe src="${other}/frame" width="500" height="150"></iframe>
<div style="height:4000px"></div><img id="native" loading="lazy" src="/moved.png" width="300" height="200">
<img id="watched" data-src="/green.png" width="300" height="200"><div style="content-visibility:auto"><div class="sea"></div></div><script src="/app.js"></script>`;

const APP = `
fetch("/tides", { method: "POST", body: "north" }).then((reply) => reply.json()).then((tides) => {
  drawn.innerHTML = tides.map((tide) => "<p class=tide>" + tide + " " + Math.random() + "</p>").join("");
});
made.sheet.insertRule(".tide { background: gold; font-size: 30px }");
const pen = document.querySelector("canvas").getContext("2d");
pen.fillStyle = "teal"; pen.fillRect(0, 0, 400, 150);
port.value = "Wick";
odd.append(Object.assign(document.createElement("div"), { textContent: "A block in a paragraph" }));
onresize = () => (odd.style.height = "500px");
document.body.append(Object.assign(document.createElement("table"), { id: "bare" }));
bare.append(document.createElement("tr"));
customElements.define("tide-badge", class extends HTMLElement {
  connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = "<div style='background:pink;padding:40px'>Next: <slot></slot></div>"; }
});
new IntersectionObserver(([seen]) => seen.isIntersecting && (watched.src = watched.dataset.src)).observe(watched);`;

async function richSites(context) {
  const font = readFileSync(need(context, existsSync(FONT) && FONT, "the DejaVu fonts"));
  const other = await startSite(() => '<body style="background:navy;color:white"><h2>From elsewhere</h2>');
  const files = {
    "/": { status: 302, headers: { location: "/tides.html", "set-cookie": "visit=marzipan" } },
    "/tides.html": richPage(`http://other.test:${other.port}`),
    "/frame": '<body style="background:orange"><h2>In a frame</h2>',
    "/app.js": file("text/javascript", gzipSync(APP), { "content-encoding": "gzip" }),
    "/tides": file("application/json", '["06:10","18:35"]'),
    "/css/main.css": file(
      "text/css",
      '@import "more.css"; h1 { font: 60px Tidal, monospace } :not(:defined) { display: none }',
    ),
    "/css/more.css": file(
      "text/css",
      brotliCompressSync(
        "@font-face { font-family: Tidal; src: url(../tidal.ttf) } .sea { height: 300px; background: url('../blue.png') }",
      ),
      { "content-encoding": "br" },
    ),
    "/tidal.ttf": file("font/ttf", font),
    "/moved.png": { status: 301, headers: { location: "/red.png" } },
    "/red.png": picture(RED),
    "/green.png": picture(GREEN),
    "/blue.png": picture(BLUE),
  };
  const site = await startSite(({ pathname }, { headers }) =>
    pathname === "/tides" && headers.cookie !== "visit=marzipan" ? undefined : files[pathname],
  );
  return { site, other };
}

const base32 = (bytes) =>
  BigInt(`0x${bytes.toString("hex")}`)
    .toString(32)
    .padStart(32, "0")
    .replace(/./g, (digit) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[Number.parseInt(digit, 32)]);

it("captures what scripts, lazy pictures, fonts and frames show, and replays it once the site has gone", async (context) => {
  const { site, other } = await richSites(context);
  const server = await capturingServer(context, [site, other], { resolve: loopbackNames("other.test") });
  await server.capture("tides", `${site.url}/`);
  site.stop();
  other.stop();

  const { capture, format, warnings } = await server.json("/tides");
  expect([format, warnings]).toEqual(["warc", undefined]);
  expect(capture).toMatchObject({ title: "Tides", width: 1366, failed: 0, flagged: false });
  expect(capture.difference).toBeLessThan(0.001);
  expect(await server.values("/tides///p[@class='tide']")).toEqual([
    expect.stringMatching(/^06:10/),
    expect.stringMatching(/^18:35/),
  ]);
  expect(await server.values("/tides///iframe//h2")).toEqual(["In a frame", "From elsewhere"]);
  expect(await server.values("/tides///tide-badge/template/div")).toEqual(["Next: "]);
  expect(await server.values("/tides/html/body/table/tr")).toEqual([""]);

  const screenshot = (await server.get("/tides/screenshot")).bytes;
  for (const [selector, colour] of Object.entries({ "%23native": RED, "%23watched": GREEN, ".sea": BLUE })) {
    const [{ box }] = (await server.json(`/tides/?css=${selector}`)).values;
    expect(pixelAt(screenshot, box[0] + 9, box[1] + 9), selector).toEqual(colour);
  }
  const [framed] = (await server.json("/tides///iframe[2]//h2")).values;
  expect(pixelAt(screenshot, framed.box[0] + framed.box[2] - 2, framed.box[1] + 2)).toEqual([0, 0, 128]);

  const page = await openTab(context, { viewport: { width: 1366, height: 768 } });
  const asked = [];
  page.on("request", (request) => request.url().startsWith("data:") || asked.push(request.url()));
  const reply = await page.goto(`${server.url}/-/resources/tides/replay`);
  expect(reply.headers()["content-security-policy"]).toMatch(/^sandbox; default-src 'none'/);
  const replayed = await page.screenshot({ fullPage: true });
  expect(differenceOf(decodePixels(screenshot), decodePixels(replayed))).toBeLessThan(0.001);
  expect(asked).toEqual([page.url()]);
  expect((await server.get("/-/resources/tides/replay")).text).not.toMatch(new RegExp(`<script|:${site.port}`));

  expect((await server.get("/tides?format=original")).status).toBe(401);
  const archive = (await server.get("/tides?format=original", bearer(ADMIN_TOKEN))).bytes;
  const text = gunzipSync(archive).toString("latin1");
  expect(text).not.toContain("marzipan");
  const heads = [...text.matchAll(/WARC-Block-Digest: sha1:(\w+)\r\nContent-Length: (\d+)\r\n\r\n/g)];
  expect(heads.length).toBe(2 * capture.responses + 3);
  for (const { 0: head, 1: digest, 2: length, index } of heads) {
    const block = text.slice(index + head.length, index + head.length + Number(length));
    expect(base32(createHash("sha1").update(block, "latin1").digest())).toBe(digest);
  }
  // libarchive reads WARC with no code of warcio's.
  const bsdtar = need(context, findProgram("bsdtar"), "bsdtar");
  const saved = join(scratchFolder({ "tides.warc.gz": archive }), "tides.warc.gz");
  const listed = await run(bsdtar, ["-tf", saved]);
  expect([listed.stderr, listed.stdout.split("\n")]).toEqual([
    "",
    expect.arrayContaining(["app.js", "tidal.ttf", "red.png"]),
  ]);
  expect((await run(bsdtar, ["-xOf", saved, "tides.html"])).stdout).toContain("<title>Tides</title>");

  await server.upload("copy.warc.gz", archive);
  expect((await server.get("/copy/screenshot")).bytes.equals(screenshot)).toBe(true);
});

it("keeps every request of a page behind the guard, and its headers to its own origin", async (context) => {
  const forbidden = await startSite(() => "private");
  let upgrades = 0;
  forbidden.server.on("connection", () => upgrades++);
  const keys = {};
  const noting = (name, answer) =>
    startSite((url, { headers }) => {
      keys[name] = headers["x-key"];
      return answer(url);
    });
  const friend = await noting("friend", () => picture(RED));
  const site = await noting("site", ({ pathname }) => {
    if (pathname === "/away") return { status: 302, headers: { location: forbidden.url } };
    if (pathname === "/worker.js") return file("text/javascript", `fetch("${forbidden.url}/worker")`);
    return `<h1>Guarded</h1><img src="${friend.url}/a.png"><img src="${forbidden.url}/img"><img src="/away">
      <iframe src="http://inner.test:${forbidden.port}/frame"></iframe><link rel="preconnect" href="${forbidden.url}">
      <script>fetch("${forbidden.url}/fetch"); navigator.sendBeacon("${forbidden.url}/beacon"); new Worker("/worker.js");
      new WebSocket("ws://${forbidden.host}/socket"); window.open("${forbidden.url}/popup"); alert("hello");</script>`;
  });
  const server = await capturingServer(context, [site, friend], { resolve: loopbackNames("inner.test") });
  await server.capture("page", site.url, { headers: { "X-Key": "marzipan" } });
  expect([forbidden.asked, upgrades, keys]).toEqual([[], 0, { site: "marzipan", friend: undefined }]);
  expect((await server.json("/page")).warnings).toEqual([expect.stringMatching(/guard refused \d+ requests/)]);
  const archive = (await server.get("/page?format=original", bearer(ADMIN_TOKEN))).bytes;
  expect(gunzipSync(archive).includes("marzipan")).toBe(false);

  const refused = await server.admin("POST", "/-/resources", { url: `${site.url}/away`, capture: true });
  expect([refused.status, refused.json().code, upgrades]).toEqual([403, "host-not-allowed", 0]);
});

it("stands until it is captured again, and keeps the last capture when the page fails", async (context) => {
  let answer = "<body hidden><h1>First</h1><script>setTimeout(() => (document.body.hidden = false), 1500)</script>";
  const site = await startSite(() => answer);
  const server = await capturingServer(context, [site]);
  const first = await server.capture("news", site.url);
  answer = "<h1>Second</h1>";
  expect(await server.values("/news/blocks")).toEqual(["First"]);
  const again = () => server.admin("POST", "/-/resources/news/capture");
  expect((await again()).json()).toMatchObject({ capture: true });
  expect(await server.values(`/news@${first.version}///h1`)).toEqual(["First"]);

  for (const [next, detail] of [
    [{ status: 503, body: "Down" }, /status 503/],
    [file("text/csv", "a,b\n"), /text\/csv, not a web page/],
  ]) {
    answer = next;
    expect((await again()).json().detail).toMatch(detail);
  }
  expect(await server.values("/news///h1")).toEqual(["Second"]);
  await server.upload("plain.csv", "a\n");
  expect((await server.admin("POST", "/-/resources/plain/capture")).json().detail).toMatch(/no web archive/);
  expect((await server.admin("PATCH", "/-/resources/plain", { capture: true })).json().detail).toBe(
    "capture needs a url",
  );
});

it("flags a replay that differs, and ends a page that never does", async (context) => {
  const site = await startSite(({ pathname }) =>
    pathname === "/busy"
      ? "<script>for (;;);</script>"
      : `<div id="host"></div>.<script>host.attachShadow({ mode: "closed" }).innerHTML = '<p style="height:500px;background:red">'</script>`,
  );
  const server = await capturingServer(context, [site]);
  await server.capture("closed", site.url);
  const { capture, warnings } = await server.json("/closed");
  expect([capture.flagged, warnings]).toEqual([true, ["the replay differs from the screenshot in 64% of its pixels"]]);

  const hasty = await capturingServer(context, [site], { limits: { captureSeconds: 2 } });
  const reply = await hasty.admin("POST", "/-/resources", { url: `${site.url}/busy`, capture: true });
  expect([reply.status, reply.json().limit]).toEqual([413, "captureSeconds"]);
});

it("reads wget's archive, and renders it with no network", async (context) => {
  const wget = need(context, findProgram("wget"), "wget");
  const site = await startSite(({ pathname }) => {
    if (pathname === "/") return { status: 302, headers: { location: "/shop.html" } };
    if (pathname === "/red.png") return picture(RED);
    if (pathname === "/late.js") return file("text/javascript", 'document.body.append("Open today"); fetch("/stock")');
    const page = '<h1>Caf\xe9</h1><img src="red.png"><script src="late.js"></script>';
    return pathname === "/shop.html" ? file("text/html; charset=iso-8859-1", Buffer.from(page, "latin1")) : undefined;
  });
  const folder = scratchFolder();
  await run(
    wget,
    ["-q", "-p", "--no-config", "--no-proxy", "--no-hsts", "-e", "robots=off", "--warc-file=shop", site.url],
    { cwd: folder },
  );
  site.asked.length = 0;

  const server = await capturingServer(context, [site]);
  await server.upload("shop.warc.gz", readFileSync(join(folder, "shop.warc.gz")));
  expect(await server.values("/shop///h1")).toEqual(["Café"]);
  expect((await server.get("/shop/blocks")).json()).toMatchObject({
    status: 404,
    detail: expect.stringMatching(/not been rendered/),
  });
  expect((await server.admin("POST", "/-/resources/shop/capture")).status).toBe(200);
  expect(await server.values("/shop/html/body/text()")).toEqual(["Open today"]);
  expect(pixelAt((await server.get("/shop/screenshot")).bytes, 100, 200)).toEqual(RED);
  expect(site.asked).toEqual([]);
});

it("is a command", async (context) => {
  const site = await startSite(() => "<h1>Hello</h1>");
  const state = ["--state", join(scratchFolder(), "state")];
  const capture = (...args) =>
    runCommand(["capture", ...args, ...state, "--chromium", need(context, CHROMIUM, "Chromium")]);
  const made = await capture(site.url, "--id", "hello", "--allow-hosts", site.host);
  expect(made).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^hello@\w+\n$/),
    stderr: expect.stringMatching(/1366 by 768/),
  });
  expect((await runCommand(["get", "hello", "blocks/1", "-f", "text", ...state])).stdout).toBe("Hello\n");
  expect(await capture(`${site.url}/other`, "--id", "hello")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--replace/),
  });
  expect(await capture("nowhere.warc")).toMatchObject({ code: 1, stderr: expect.stringMatching(/neither/) });
});
