import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

let gc: ((options?: { type: "minor" }) => void) | undefined;

function collector() {
  if (!gc) setFlagsFromString("--expose-gc");
  gc ??= runInNewContext("gc") as NonNullable<typeof gc>;
  return gc;
}

export const collectGarbage = (): void => collector()();

/** Its time goes by how many young objects are still in use, and not by the garbage. */
export const collectYoungGarbage = (): void => collector()({ type: "minor" });
