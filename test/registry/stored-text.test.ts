import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sqlite } from "../../src/model/sqlite.ts";
import { scratchFolder, startServer } from "../support/servers.ts";

/** "a", a lone surrogate, a NUL, and "한", as format 1's SQLite library stored them. */
const STORED = "cast(x'61EDA08000ED959C' as text)";

test("a registry of format 1 opens with text that is not UTF-8", async () => {
  const state = join(scratchFolder(), "state");
  cpSync(new URL("../fixtures/states/1", import.meta.url), state, { recursive: true });
  await new Sqlite(join(state, "registry.sqlite")).exec(`update versions set filename = ${STORED}`).close();
  const { app } = await startServer({ state });
  const [{ current }] = await app.registry.listAll();
  expect(current.filename).toBe(`a${"\ufffd".repeat(4)}한`);
});

test("a search index answers with text that is not UTF-8", async () => {
  const first = await startServer({ files: { "a.csv": "espresso" } });
  await first.json("/-/search?q=espresso&wait=30");
  await first.stop();
  const spoil = `update entries set text = text || ' ' || ${STORED}`;
  await new Sqlite(join(first.state, "search-4.sqlite")).exec(spoil).close();
  const { hits } = await (await startServer({ state: first.state })).json("/-/search?q=espresso&wait=30");
  expect(hits).toMatchObject([{ snippet: expect.stringMatching(/^espresso a.*한$/s) }]);
});
