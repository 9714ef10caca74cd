import { type Limits, limitExceeded } from "../model/limits.ts";

/** Passes on content of unknown length, until it is past the limit on a file's size. */
export async function* withinLimit(content: AsyncIterable<Uint8Array>, limits: Limits, what: string) {
  let size = 0;
  for await (const piece of content) {
    size += piece.length;
    if (size > limits.fileBytes) throw limitExceeded(limits, "fileBytes", what);
    yield piece;
  }
}
