// Assembles each WebAssembly text in src into dist.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import loadWabt from "wabt";

const wabt = await loadWabt();
for (const file of readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".wat"))) {
  const module = wabt.parseWat(file, readFileSync(join("src", file), "utf8"), { simd: true });
  module.validate();
  writeFileSync(join("dist", file.replace(/wat$/, "wasm")), module.toBinary({}).buffer);
}
