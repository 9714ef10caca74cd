import { readdirSync } from "node:fs";
import { getPriority } from "node:os";
import { expect, test } from "vitest";
import { spawnServer } from "../support/servers.ts";

test.skipIf(process.platform !== "linux" || getPriority() === 19)(
  "V8's helpers give way in a server, but neither its main thread nor those that read files",
  async () => {
    const { pid } = (await spawnServer()).child;
    const threads = readdirSync(`/proc/${pid}/task`).map(Number);
    const lowered = threads.filter((thread) => getPriority(thread) > getPriority());
    expect(lowered).toHaveLength(5);
    expect(threads.toSorted((a, b) => a - b).slice(0, 6)).toEqual([pid, ...lowered.toSorted((a, b) => a - b)]);
  },
);
