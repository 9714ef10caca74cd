// Joins kysely's 260 modules into one, which the source imports as #kysely. Loading them apart was a fifth of start-up.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  stdin: { contents: 'export * from "kysely";', resolveDir: "." },
  outfile: "dist/kysely.js",
  banner: { js: `/* kysely\n\n${readFileSync("node_modules/kysely/LICENSE", "utf8")}*/` },
  bundle: true,
  format: "esm",
  platform: "node",
  logLevel: "warning",
});
