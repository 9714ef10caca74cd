import { close, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { LRUCache } from "lru-cache";
import type { ByteSource } from "../model/bytes.ts";
import type { Location } from "../model/storage.ts";

const MOST_OPEN_FILES = 128;

/** Closing a deleted file frees its space, which takes a tenth of a second for a large one. */
const dispose = (fd: number) => (fstatSync(fd).nlink === 0 ? close(fd, () => {}) : closeSync(fd));

/** Reads are synchronous, so a descriptor can be closed at any time and opened again by the next read. */
const descriptors = new LRUCache<string, number>({ max: MOST_OPEN_FILES, dispose });

/** Fills `target` from a file that never changes, and returns how many bytes it had. */
export function readAt(path: string, target: Buffer, position: number): number {
  let fd = descriptors.get(path);
  if (fd === undefined) {
    fd = openSync(path, "r");
    descriptors.set(path, fd);
  }
  let filled = 0;
  while (filled < target.length) {
    const count = readSync(fd, target, filled, Math.min(target.length - filled, 2 ** 30), position + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

export const closeFile = (path: string): void => void descriptors.delete(path);

/** Closes every file under a path, so that a deleted one frees its space and a replaced one is seen. */
export function closeFiles(under: string): void {
  for (const path of [...descriptors.keys()]) if (path.startsWith(under)) descriptors.delete(path);
}

export function fileSource(location: Location, size: number): ByteSource {
  const files = typeof location === "string" ? [{ path: location, size }] : location;
  return {
    size,
    read(start, end, scratch) {
      const length = Math.max(0, Math.min(end, size) - start);
      const target = scratch && scratch.length >= length ? scratch.subarray(0, length) : Buffer.allocUnsafe(length);
      let filled = 0;
      let at = start;
      for (const file of files) {
        const wanted = Math.min(length - filled, file.size - at);
        if (wanted > 0) {
          const part = wanted === length ? target : target.subarray(filled, filled + wanted);
          if (readAt(file.path, part, at) < wanted) throw new Error(`${file.path} is shorter than when it was stored`);
          filled += wanted;
        }
        at = Math.max(0, at - file.size);
      }
      return target;
    },
  };
}
