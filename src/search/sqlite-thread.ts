// The program of the thread that `threadedSearch` starts.
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../model/errors.ts";
import { sqliteSearch } from "./sqlite.ts";
import type { SearchStore } from "./store.ts";

const store = sqliteSearch(workerData);

parentPort?.on("message", ({ id, method, given }: { id: number; method: keyof SearchStore; given: never[] }) =>
  (store[method] as (...given: never[]) => Promise<unknown>)(...given).then(
    (result) => parentPort?.postMessage({ id, result }),
    (error) => parentPort?.postMessage({ id, failure: { message: messageOf(error), code: error.code } }),
  ),
);
