import { expect, it, onTestFinished } from "vitest";
import { findChromium, launchChromium } from "../../src/harvest/chromium.ts";
import { CHROMIUM } from "../support/browser.ts";
import { need } from "../support/programs.ts";
import { loopbackNames, startSite } from "../support/sites.ts";

it("says how to get a browser when there is none", () => {
  expect(() => findChromium("no-such-browser")).toThrow(/install it, or name it with --chromium/);
});

it("lets a page reach only the hosts that the guard allows, loopback included", async (context) => {
  const hidden = await startSite(() => "hidden");
  let connections = 0;
  hidden.server.on("connection", () => connections++);
  const site = await startSite(({ pathname }) => {
    if (pathname === "/away") return { status: 302, headers: { location: hidden.url } };
    return `<h1>Open</h1><form><input name=email><input name=city><input name=q></form>
      <img src="${hidden.url}/a.png"><iframe src="http://inner.test:${hidden.port}/"></iframe>`;
  });
  const resolve = loopbackNames("shop.test", "inner.test");
  const chromium = need(context, CHROMIUM, "Chromium");
  const browser = await launchChromium({ chromium, allowHosts: [site.host], resolve });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext()).newPage();

  await browser.open(page, `http://shop.test:${site.port}/`);
  expect(await page.textContent("h1")).toBe("Open");
  const tries = async (host) => {
    const socket = new WebSocket(`ws://${host}`);
    await new Promise((resolve) => socket.addEventListener("close", resolve));
    return fetch(`http://${host}`, { mode: "no-cors" }).catch(() => "refused");
  };
  expect(await page.evaluate(tries, hidden.host)).toBe("refused");
  for (const url of [hidden.url, `https://${hidden.host}`, `${site.url}/away`]) {
    await expect(browser.open(await page.context().newPage(), url)).rejects.toMatchObject({ code: "host-not-allowed" });
  }
  await expect(browser.open(page, "about:blank")).rejects.toMatchObject({ code: "bad-request" });
  expect(connections).toBe(0);
  expect(new Set(resolve.asked)).toEqual(new Set(["shop.test", "inner.test"]));
}, 60_000);
