import { PNG } from "pngjs";
import { expect } from "vitest";
import { writeArchive } from "../../src/formats/warc/writer.ts";
import { CHROMIUM } from "./browser.ts";
import { need } from "./programs.ts";
import { startServer } from "./servers.ts";
import { loopbackNames } from "./sites.ts";

export const CAPTURE_MS = 120_000;

export function plainPng(width, height, [red, green, blue] = [255, 255, 255]) {
  const png = new PNG({ width, height });
  png.data.fill(Buffer.from([red, green, blue, 255]));
  return PNG.sync.write(png);
}

export function pixelAt(png, x, y) {
  const { data, width } = PNG.sync.read(png);
  return [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
}

/** A server that may capture these sites and reach nothing else, or a skip if there is no Chromium. */
export async function capturingServer(context, sites, config = {}) {
  const chromium = need(context, CHROMIUM, "Chromium");
  const allowHosts = sites.map(({ host }) => host);
  const server = await startServer({ chromium, allowHosts, resolve: loopbackNames(), ...config });
  async function capture(id, url, details) {
    const reply = await server.admin("POST", "/-/resources", { id, url, capture: true, ...details });
    expect([reply.status, reply.json().fault], reply.text).toEqual([201, undefined]);
    return reply.json();
  }
  return { ...server, capture };
}

/** A capture made without a browser: a page of 1366 by 768 with a `section` for each `[text, box]`, then `extra` nodes. */
export async function drawnCapture(sections, extra = []) {
  const look = { display: "block", fontSize: 16 };
  const box = [0, 0, 1366, 768];
  const nodes = [
    { parent: -1, name: "html", box, look, document: { base: "http://page.test/", doctype: "<!DOCTYPE html>" } },
    { parent: 0, name: "body", box, look },
  ];
  for (const [text, box] of sections) {
    nodes.push({ parent: 1, name: "section", box, look });
    nodes.push({ parent: nodes.length - 1, name: "#text", text, box });
  }
  const capture = {
    facts: {
      ...{ format: 1, url: "http://page.test/", title: "", capturedAt: "2026-01-01T00:00:00.000Z" },
      ...{ width: 1366, height: 768, responses: 0, failed: 0, difference: 0, warnings: [] },
    },
    exchanges: [],
    nodes: [...nodes, ...extra],
    screenshot: plainPng(1366, 768),
  };
  const pieces = [];
  for await (const piece of writeArchive(capture)) pieces.push(piece);
  return Buffer.concat(pieces);
}
