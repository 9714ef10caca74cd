import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { numberedCsv, SAMPLE_NAMES, sample } from "../../support/samples.ts";
import { runCommand, scratchFolder, startServer } from "../../support/servers.ts";

test("every sample, gzipped, gives what it gives plain", async () => {
  const server = await startServer();
  for (const name of SAMPLE_NAMES) {
    const contents = [];
    for (const [filename, bytes] of [
      [name, sample(name)],
      [`${name}.gz`, gzipSync(sample(name))],
    ]) {
      await server.upload(`file.${filename}`, bytes);
      contents.push(await server.values("/file/"));
    }
    expect(contents[1], name).toEqual(contents[0]);
  }
});

test("workers read files joined end to end, and one inside a zip; the original stays gzipped", async () => {
  const bytes = Buffer.concat([gzipSync(numberedCsv(40_000)), gzipSync("40001,last\n")]);
  const server = await startServer({
    isolate: true,
    files: { "t.csv.gz": bytes, "z.zip": zipSync({ "t.csv.gz": bytes }) },
  });
  expect(await server.values("/t/B40002")).toEqual(["last"]);
  expect(await server.values("/z/files/1/B40002")).toEqual(["last"]);
  const original = await server.get("/t?format=original");
  expect(original.bytes.equals(bytes)).toBe(true);
  expect(original.headers).toMatchObject({
    "content-type": "application/gzip",
    "content-disposition": 'attachment; filename="t.csv.gz"',
  });
});

test("a cut-off file, and one that inflates past the limit, are refused", async () => {
  const server = await startServer({ limits: { inflatedBytes: 1 << 20 } });
  expect((await server.upload("cut.csv.gz", gzipSync(numberedCsv(40_000)).subarray(0, -100))).json()).toMatchObject({
    code: "damaged-file",
  });
  expect((await server.upload("big.csv.gz", gzipSync(numberedCsv(90_000)))).json()).toMatchObject({
    limit: "inflatedBytes",
  });
});

test("its id comes from the name inside", async () => {
  const cwd = scratchFolder({ "stock.csv.gz": gzipSync("a,b\n1,2\n") });
  expect(JSON.parse((await runCommand(["get", "stock.csv.gz", "B2"], { cwd })).stdout).values).toEqual([
    { uri: "/stock/B2", type: "string", value: "2" },
  ]);
});
