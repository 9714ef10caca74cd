import { type SmallFile, type WholeText, wholeTextOf } from "../engine/answers/small-file-entries.ts";
import type { Limits } from "../model/limits.ts";
import type { Pace } from "../model/pace.ts";
import { bytesAtRest, type RestingFile } from "../registry/sources/resting-files.ts";

/** A message to the serving process holds about this many entries, so that taking one in never holds it up for long. */
const ENTRIES_AT_ONCE = 1000;

export interface RestingFiles {
  readonly state: string;
  readonly files: readonly (RestingFile & Pick<SmallFile, "format" | "settings">)[];
}

/** Gives the text of those files that have one, each with its place in the list. */
export async function* restingTexts({ state, files }: RestingFiles, limits: Limits, pace: Pace) {
  let texts: (WholeText & { readonly at: number })[] = [];
  let entries = 0;
  for await (const [at, file] of pace(files.entries())) {
    const read = async () => {
      const bytes = bytesAtRest(file, state);
      return bytes && wholeTextOf({ ...file, bytes }, limits, pace);
    };
    // It is then taken in like any other, which tells what is wrong with it.
    const text = await read().catch(() => undefined);
    if (!text) continue;
    texts.push({ ...text, at });
    entries += text.entries.length;
    if (entries < ENTRIES_AT_ONCE) continue;
    yield texts;
    [texts, entries] = [[], 0];
  }
  if (texts.length > 0) yield texts;
}
