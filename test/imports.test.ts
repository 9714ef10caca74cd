import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));
const MANUAL = readFileSync(new URL("../docs/architecture.md", import.meta.url), "utf8");

/** From the manual's table: each folder, and those that it may import. */
const ALLOWED = new Map(
  [...MANUAL.matchAll(/^\| `src\/(\w+)` \|.*\| (.*) \|$/gm)].map(([, folder, list]) => [folder, list.split(", ")]),
);

const folderOf = (path) => (path.includes(sep) ? path.split(sep)[0] : "app");

it("each folder imports only what docs/architecture.md allows", () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  const breaches = files.flatMap((file) => {
    const [own, text] = [folderOf(file), readFileSync(join(SOURCE, file), "utf8")];
    const allowed = own === "app" ? ["anything"] : ALLOWED.get(own);
    if (!allowed) return [`src/${own} is not in the table`];
    return [...text.matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g)]
      .map(([, target]) => join(dirname(file), target))
      .filter((target) => ![own, ...allowed].includes(folderOf(target)) && allowed[0] !== "anything")
      .map((target) => `${file} imports ${target}`);
  });
  expect(files.length).toBeGreaterThan(100);
  expect(breaches).toEqual([]);
});
