// Extending an index is as a rule short enough for the serving process, but only its reader finds out whether it can.
import type { ByteSource } from "../../model/bytes.ts";
import type { Earlier, Input } from "../../model/reader.ts";

/** A linear format indexes this much in a few milliseconds, which is less than asking a worker takes. */
export const SHORT_BUILD_BYTES = 256 << 10;
/** As much of an earlier index as is copied in that time. */
const COPIED_BYTES = 2 << 20;

export class BuildTooLong extends Error {}

/** Runs a build, but throws `BuildTooLong` before it would read more than a short one does. */
export async function buildIfShort<Summary>(input: Input, build: (input: Input) => Promise<Summary>): Promise<Summary> {
  const left = { file: SHORT_BUILD_BYTES, index: COPIED_BYTES };
  function check(): void {
    if (left.file < 0 || left.index < 0) throw new BuildTooLong();
  }
  const counted = (source: ByteSource, kind: keyof typeof left): ByteSource => ({
    size: source.size,
    read(start, end, scratch) {
      left[kind] -= Math.max(0, Math.min(end, source.size) - start);
      check();
      return source.read(start, end, scratch);
    },
  });
  const countedIndexes = (earlier: Earlier): Earlier => ({
    size: earlier.size,
    index<Part>(part: string) {
      const found = earlier.index<Part>(part);
      return found && { summary: found.summary, bytes: counted(found.bytes, "index") };
    },
  });
  const earlier = input.earlier && countedIndexes(input.earlier);
  // A reader may have caught the error, and made something else of it.
  return build({ ...input, bytes: counted(input.bytes, "file"), earlier }).finally(check);
}
