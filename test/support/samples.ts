import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const SAMPLES = fileURLToPath(new URL("../../data", import.meta.url));
export const SAMPLE_NAMES = readdirSync(SAMPLES);
export const sample = (name) => readFileSync(`${SAMPLES}/${name}`);

/** Samples as `startServer` takes them. */
export const samples = (...names) => Object.fromEntries(names.map((name) => [name, sample(name)]));

/** A CSV of numbered rows below a header. */
export const numberedCsv = (count) =>
  `n,word\n${Array.from({ length: count }, (_, i) => `${i + 1},word ${i + 1}\n`).join("")}`;
