import { expect, it } from "vitest";
import { CHROMIUM } from "../support/browser.ts";
import { need } from "../support/programs.ts";
import { startServer } from "../support/servers.ts";
import { framed, harvested, productsOf, tile } from "../support/shops.ts";
import { loopbackNames, startSite } from "../support/sites.ts";

const PRODUCTS = productsOf(7);
const FORM = `<form action="/find"><input id="q" name="q"><select name="colour"><option>Any<option value="r">Red</select>
  <button>Find</button></form>`;

/** Draws three products at a time. `trigger` says what brings the next three. */
const drawn = (
  trigger,
) => `<style>.tile{height:400px}</style><ul id="tiles"></ul><button id="more">More</button><script>
  let page = 0;
  async function draw() {
    const html = await (await fetch("/tiles?page=" + page++)).text();
    tiles.innerHTML ${trigger === "paging" ? "=" : "+="} html;
    more.disabled = page === 3;
  }
  ${trigger === "scrolling" ? "onscroll" : "more.onclick"} = draw;
  draw();</script>`;

async function siteAndServer(context) {
  const chromium = need(context, CHROMIUM, "Chromium");
  const site = await startSite(({ pathname, searchParams: query }) => {
    const page = Number(query.get("page"));
    const tiles = (name) =>
      PRODUCTS.slice(page * 3, page * 3 + 3).map((one) => tile({ ...one, name: name + one.name }));
    if (pathname === "/tiles") return tiles("").join("");
    if (pathname === "/drawn") return framed(drawn(query.get("by")));
    if (pathname !== "/find") return pathname === "/" ? framed(FORM) : undefined;
    const found = tiles(`${query.get("q")} ${query.get("colour")} `);
    query.set("page", 1);
    return framed(`<ul>${found.join("")}</ul>${page === 0 ? `<a class="next" href="?${query}">Next</a>` : ""}`);
  });
  return { site, server: await startServer({ chromium, allowHosts: [site.host], resolve: loopbackNames() }) };
}

it("fills in a form for each input, and turns the pages of its results", async (context) => {
  const { site, server } = await siteAndServer(context);
  const steps = [
    { open: site.url },
    { type: "#q", text: "{word}" },
    { choose: "select", option: "Red" },
    { click: "//button[.='Find']" },
    { wait: ".tile" },
    { next: ".next" },
  ];
  const words = ["tea & <milk>", "{word}"];
  const { records } = await harvested(server, { scenario: { steps, inputs: words.map((word) => ({ word })) } });
  expect(records.map(({ word }) => word)).toEqual(words.flatMap((word) => Array(6).fill(word)));
  expect(records.slice(6).map(({ title }) => title)).toEqual(
    PRODUCTS.slice(0, 6).map(({ name }) => `{word} r ${name}`),
  );
});

it.for([
  ["paging", { next: "#more" }],
  ["adding", { next: "#more" }],
  ["scrolling", { scroll: true }],
])("takes each record once from a list that a script draws by %s", async ([by, last], context) => {
  const { site, server } = await siteAndServer(context);
  const { records } = await harvested(server, { scenario: { steps: [{ open: `${site.url}/drawn?by=${by}` }, last] } });
  expect(records.map(({ title }) => title)).toEqual(PRODUCTS.map(({ name }) => name));
  const [{ value, target }] = (await server.json("/shop/A8")).values;
  expect(await server.values(target)).toEqual([value]);
});

it("plays an export of Chrome's Recorder", async (context) => {
  const { site, server } = await siteAndServer(context);
  const selectors = [["aria/Search"], ["#q"], ['xpath///*[@id="q"]'], ["pierce/#q"]];
  const steps = [
    { type: "setViewport", width: 900, height: 700 },
    { type: "navigate", url: site.url, assertedEvents: [{ type: "navigation" }] },
    { type: "change", value: "r", selectors: [["xpath///select"]], target: "main" },
    { type: "click", selectors, offsetX: 4, offsetY: 5, target: "main" },
    { type: "change", value: "tea", selectors, target: "main" },
    { type: "keyDown", key: "Enter", target: "main" },
    { type: "keyUp", key: "Enter", target: "main" },
  ];
  const { records } = await harvested(server, { scenario: { recording: { title: "Find", steps } } });
  expect(records.map(({ title }) => title)).toEqual(PRODUCTS.slice(0, 3).map(({ name }) => `tea r ${name}`));
  const refused = await server.admin("POST", "/-/jobs", { scenario: { title: "x", steps: [{ type: "customStep" }] } });
  expect(refused.json().detail).toContain("step 1 of the recording (customStep)");
});

it("names the step that fails, and keeps a screenshot through a sweep", async (context) => {
  const { site, server } = await siteAndServer(context);
  const { run } = await harvested(server, {
    scenario: { steps: [{ open: site.url }, { click: "#gone" }], timeout: 300 },
  });
  expect(run).toMatchObject({ state: "failed", problems: [{ step: 2 }] });
  expect(run.error).toContain("step 2 (click #gone) failed: nothing was ready for it within 300 ms");
  for await (const { sha256 } of server.app.registry.blobs.store.list())
    await server.app.registry.blobs.release(sha256);
  expect((await server.admin("GET", run.screenshot)).bytes.toString("latin1", 1, 4)).toBe("PNG");
});
