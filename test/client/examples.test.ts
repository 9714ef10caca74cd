import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { findProgram, need } from "../support/programs.ts";
import { samples } from "../support/samples.ts";
import { COMMAND, scratchFolder, startServer } from "../support/servers.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FILES = samples("stock.csv", "sales.xlsx", "orders.xml");

/** A folder with some samples in which the package seems to be installed. */
function project() {
  const cwd = scratchFolder(FILES);
  const modules = join(cwd, "node_modules");
  mkdirSync(join(modules, ".bin"), { recursive: true });
  symlinkSync(ROOT, join(modules, "locus-gateway"));
  symlinkSync(join(ROOT, "node_modules/hono"), join(modules, "hono"));
  symlinkSync(COMMAND, join(modules, ".bin/locus"));
  const env = { ...process.env, PATH: join(modules, ".bin") + delimiter + process.env.PATH, no_proxy: "127.0.0.1" };
  const run = async (program, ...args) =>
    (await promisify(execFile)(program, args, { cwd, env })).stdout.replaceAll("\r\n", "\n");
  return { cwd, run };
}

it.for(["search", "publishing", "clients"])("the examples in docs/%s.md run as shown", async (page, context) => {
  need(context, findProgram("curl"), "curl");
  const { url } = await startServer({ files: FILES });
  const { cwd, run } = project();
  const text = readFileSync(join(ROOT, `docs/${page}.md`), "utf8").replaceAll("localhost:8080", new URL(url).host);
  const runners = {
    json: (code, name) => writeFileSync(join(cwd, name), JSON.stringify(JSON.parse(code))),
    sh: async (code) => expect(await run("sh", "-ec", code)).not.toBe(""),
    async console(code) {
      for (const [, command, printed] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm))
        expect(await run("sh", "-ec", command), command).toBe(printed);
    },
    // A comment that ends a line says what it prints.
    async js(code) {
      writeFileSync(join(cwd, "example.mjs"), code);
      const printed = [...code.matchAll(/; \/\/ (.*\n)/g)].map(([, line]) => line).join("");
      expect(await run(process.execPath, "example.mjs")).toBe(printed);
    },
  };
  const blocks = [...text.matchAll(/^```(\w+)(?: title=(\S+))?\n(.*?)^```/gms)];
  expect(blocks.length).toBeGreaterThan(1);
  for (const [, language, name, code] of blocks) await runners[language](code, name);
});
