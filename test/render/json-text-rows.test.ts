import fc from "fast-check";
import { expect, test } from "vitest";
import { startServer } from "../support/servers.ts";

test("JSON copied from a CSV file's bytes is the JSON written from its cells", async () => {
  const server = await startServer();
  const field = fc.constantFrom(
    "",
    "",
    " ",
    "\u00a0",
    "a",
    "é😀",
    "\\",
    "\t\x01",
    '""',
    '"a,""b""\r\nc"',
    'in"side',
    "1.50",
  );
  const row = fc.array(field, { maxLength: 4 }).map((fields) => fields.join(","));
  const file = fc.record({
    rows: fc.array(row, { minLength: 140, maxLength: 1500, size: "max" }),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
    last: fc.constantFrom("z", "z,", 'z,"q"', "z\n\n", '"after" quote,b\n'),
  });
  const property = fc.asyncProperty(file, async ({ rows, lineEnd, last }) => {
    await server.upload("t.csv", ['x,"y ""2""",é', ...rows, last].join(lineEnd), {
      settings: { delimiter: ",", quote: '"', escape: '"', skipSpaces: false, header: "1" },
    });
    for (const address of [
      "/t/?shape=records",
      "/t/?shape=grid&format=ndjson",
      "/t/35:138?shape=records&format=ndjson",
    ]) {
      const copied = await server.get(address);
      expect(copied.status).toBe(200);
      expect(copied.text).toBe((await server.get(`${address}&limit=4000`)).text);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 25, endOnFailure: true });
});
