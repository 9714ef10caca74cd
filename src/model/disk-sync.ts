import { closeSync, fsync, openSync } from "node:fs";
import { promisify } from "node:util";

const syncDescriptor = promisify(fsync);

/** Only the wait for the disk is worth handing to another thread. A folder takes the flags `r`. */
export async function syncToDisk(path: string, flags: "r" | "r+" = "r+"): Promise<void> {
  const fd = openSync(path, flags);
  await syncDescriptor(fd).finally(() => closeSync(fd));
}
