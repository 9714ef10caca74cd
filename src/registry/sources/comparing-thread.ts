import { parentPort } from "node:worker_threads";
import { compareFromFront } from "./stretches.ts";

parentPort?.on("message", compareFromFront);
