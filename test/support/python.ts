import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { findProgram, need } from "./programs.ts";

/** A function that runs a script in a Python that has this module. Debian's modules are for Debian's Python. */
export function pythonWith(context, module) {
  const has = (program) => program && spawnSync(program, ["-c", `import ${module}`]).status === 0;
  const python = need(context, ["/usr/bin/python3", findProgram("python3")].find(has), `Python with ${module}`);
  return async (script, args = [], options = {}) =>
    (await promisify(execFile)(python, ["-c", script, ...args], { maxBuffer: 1 << 26, ...options })).stdout;
}
