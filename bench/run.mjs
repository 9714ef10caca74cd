// Usage: npm run bench [-- SUITE…]. Each file in suites/ is one suite.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { RUNS } from "./harness.mjs";

const known = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.mjs$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`no suite '${unknown}'; the suites are ${known.join(", ")}`);
  process.exit(2);
}

console.log(
  `${availableParallelism()} × ${cpus()[0].model}, Node ${process.version}; median of ${RUNS} (lowest to highest)`,
);
for (const name of chosen) {
  console.log(name);
  await (await import(`./suites/${name}.mjs`)).default();
}
