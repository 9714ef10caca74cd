import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of the first of these programs on PATH. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** Skips a test for want of `what`, unless CI has promised that everything is installed. */
export function need(context, found, what) {
  if (found) return found;
  if (process.env.LOCUS_REQUIRE_ALL) throw new Error(`${what} is required but missing`);
  return context.skip(`${what} is not installed`);
}
