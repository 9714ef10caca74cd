// The F1 of `blocks` on labelled layouts, beside that of taking the page's top-level elements.
import { once } from "node:events";
import { createServer } from "node:http";
import { findChromium } from "../../dist/harvest/chromium.js";
import { skip, withLocus } from "../harness.mjs";
import tuned from "../inputs/layouts/tuned.mjs";
import unseen from "../inputs/layouts/unseen.mjs";

const GROUPS = { tuned, unseen };
const LAYOUTS = Object.assign({}, ...Object.values(GROUPS));

/** The body's visible children, or those of the one wrapper that holds them all. */
async function topLevel(call, id) {
  for (let path = "/html/body/*"; ; path += "/*") {
    const { values } = await call("GET", `/${id}${path}`);
    const seen = values.filter(({ box }) => box);
    if (seen.length !== 1 || !/<\w[^>]*>.*<\w/s.test(seen[0].xml)) return seen.map(({ box }) => ({ box }));
  }
}

async function scoresOf(call, id, origin) {
  const resource = `/-/resources/${id}`;
  await call("POST", "/-/resources", { id, url: `${origin}/${id}`, capture: true });
  const labels = new Set(LAYOUTS[id].match(/data-block="[^"]*"/g));
  await call("PUT", `${resource}/sets/truth`, { segments: [...labels].map((label) => ({ xpath: `//*[@${label}]` })) });
  await call("PUT", `${resource}/sets/top`, { segments: await topLevel(call, id) });
  const score = (set) => call("GET", `${resource}/score?set=${set}&truth=truth`);
  const { capture } = await call("GET", `/${id}`);
  return { blocks: await score("blocks"), top: await score("top"), difference: capture.difference };
}

/** Over all the segments of all the pages. */
function summary(scores) {
  const sum = (name) => scores.reduce((total, score) => total + score[name], 0);
  const [correct, found, wanted] = ["correct", "found", "wanted"].map(sum);
  const shares = { precision: correct / found, recall: correct / wanted, F1: (2 * correct) / (found + wanted) };
  return Object.entries(shares)
    .map(([name, share]) => `${name} ${share.toFixed(2)}`)
    .join(", ");
}

export default async function blocks() {
  try {
    findChromium(process.env.LOCUS_CHROMIUM);
  } catch {
    return skip("blocks", "Chromium is not installed");
  }
  const site = createServer(({ url }, response) =>
    response.setHeader("content-type", "text/html").end(LAYOUTS[url.slice(1)]),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${site.address().port}`;
  async function measure({ url, token }) {
    const headers = { authorization: `Bearer ${token}` };
    async function call(method, path, body) {
      const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json();
    }
    for (const [group, layouts] of Object.entries(GROUPS)) {
      const all = [];
      for (const id of Object.keys(layouts)) all.push({ id, ...(await scoresOf(call, id, `http://${host}`)) });
      const segments = all.reduce((total, { blocks }) => total + blocks.wanted, 0);
      console.log(`  ${all.length} ${group} layouts, ${segments} segments`);
      console.log(`    blocks: ${summary(all.map(({ blocks }) => blocks))}`);
      console.log(`    top-level elements: ${summary(all.map(({ top }) => top))}`);
      console.log(`    F1 of each: ${all.map(({ id, blocks }) => `${id} ${blocks.f1.toFixed(2)}`).join(", ")}`);
      console.log(
        `    the worst replay differs in ${(100 * Math.max(...all.map(({ difference }) => difference))).toFixed(2)}%`,
      );
    }
  }
  await withLocus(measure, { args: ["--allow-hosts", host], settleMs: 0 }).finally(() => site.close());
}
