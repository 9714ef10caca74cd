import { parentPort, workerData } from "node:worker_threads";
import { StretchComparer } from "./stretches.ts";

const comparer = new StretchComparer(workerData);
parentPort?.on("message", (stretch) => comparer.fromFront(stretch));
