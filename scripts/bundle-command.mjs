// Bundles the command and the workers' program, since Node takes over a millisecond to load each file and a start needs
// some three hundred. Code that is imported lazily stays in chunks of its own. The library uses the files as they are.
// It takes Rolldown, since esbuild cannot be told which chunks to join.
import { copyFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { build } from "rolldown";
import { Visitor } from "rolldown/utils";

/** These come as many files, and a start or a first request needs them. */
const BUNDLED_PACKAGES = ["@duckdb/node-api", "hono", "zod"];

const isExternal = (name) =>
  !name.startsWith(".") && !isAbsolute(name) && !BUNDLED_PACKAGES.some((own) => `${name}/`.startsWith(`${own}/`));

/** A module finds its neighbours, such as a thread's program, from where it lies outside the bundle. */
const ownPlaces = (folder) => ({
  name: "own-places",
  transform: {
    filter: { code: "import.meta.url" },
    handler(code, path) {
      const place = JSON.stringify(`./${relative(folder, path).replaceAll(sep, "/")}`);
      return code.replace(/(?<!")import\.meta\.url/g, `new URL(${place}, import.meta.url).href`);
    },
  },
});

/**
 * On Node 20, `{ ...one, added }` makes a new hidden class each time, and takes 25 times as long as it does behind
 * another member. Spreading null adds nothing to the object.
 */
const quickSpreads = {
  name: "quick-spreads",
  // Any earlier, and the bundler would take it out again.
  generateBundle(_, chunks) {
    for (const chunk of Object.values(chunks)) {
      const { code } = chunk;
      const cuts = [0];
      const ObjectExpression = ({ properties: [first, second] }) =>
        second && first.type === "SpreadElement" && cuts.push(first.start);
      new Visitor({ ObjectExpression }).visit(this.parse(code));
      chunk.code = cuts.map((cut, at) => code.slice(cut, cuts[at + 1])).join("...null, ");
    }
  },
};

/** Half of zod is its messages in other languages. */
const englishOnly = {
  name: "english-only",
  load: { filter: { id: /zod.v4.locales.index\.js$/ }, handler: () => 'export { default as en } from "./en.js";' },
};

/** Each of these modules is one chunk with all that it imports and no earlier one does. */
const PROGRAMS = {
  "dist/cli/main.js": ["cli/program", "cli/get", "render/json", "cli/serve", "registry/registration"],
  "dist/workers/main.js": ["workers/tasks"],
};

const groupsOf = (modules) =>
  modules.map((module, at) => ({
    name: basename(module),
    test: (path) => path === resolve(`dist/${module}.js`),
    priority: modules.length - at,
  }));

for (const [file, modules] of Object.entries(PROGRAMS)) {
  const dir = dirname(file);
  await build({
    input: `./${file}`,
    platform: "node",
    external: isExternal,
    plugins: [ownPlaces(dir), englishOnly, quickSpreads],
    output: {
      dir,
      chunkFileNames: "[name]-[hash].js",
      comments: { jsdoc: false },
      codeSplitting: { groups: groupsOf(modules) },
    },
  });
  for (const name of BUNDLED_PACKAGES)
    await copyFile(`node_modules/${name}/LICENSE`, `${dir}/LICENSE-${name.replace(/^@|\/.*/g, "")}`);
}
