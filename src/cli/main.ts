#!/usr/bin/env node
import { constants } from "node:os";
import { CommanderError } from "commander";
import { LocusError, messageOf, systemCodeOf } from "../model/errors.ts";
import { makeProgram } from "./program.ts";
import { printable } from "./terminal.ts";

const FAILED = 1;
const WRONG_USAGE = 2;
const SIGNALLED = 128;

// A reader such as `head` closes the pipe when it has had enough.
process.stdout.on("error", (error) => process.exit(systemCodeOf(error) === "EPIPE" ? 0 : FAILED));
// Ending through `exit` lets temporary files be removed.
for (const signal of ["SIGINT", "SIGTERM"] as const)
  process.on(signal, () => process.exit(SIGNALLED + constants.signals[signal]));

try {
  await makeProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    const foreseen = error instanceof LocusError || systemCodeOf(error) !== undefined;
    console.error("locus:", foreseen ? printable(messageOf(error)) : error);
    process.exitCode = error instanceof LocusError && error.status === 400 ? WRONG_USAGE : FAILED;
  }
}
