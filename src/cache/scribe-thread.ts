import { workerData } from "node:worker_threads";
import { writeFromRing } from "./scribe.ts";

writeFromRing(workerData);
