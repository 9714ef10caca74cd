// Builds the browser pages into dist/ui, with the licences of the packages that end up in them.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: { main: "src/ui/main.tsx", icon: "src/ui/icon.svg" },
  loader: { ".svg": "copy" },
  outdir: "dist/ui",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox115", "safari16.4"],
  chunkNames: "chunk-[hash]",
  metafile: true,
  logLevel: "warning",
});

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const licences = [...new Set(folders)].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, file), "utf8")}`;
});
writeFileSync("dist/ui/licences.txt", licences.join("\n\n"));
