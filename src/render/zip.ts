import { Zip, ZipPassThrough } from "fflate";
import { chunksOf } from "../model/bytes.ts";
import { LocusError } from "../model/errors.ts";
import type { Pace } from "../model/pace.ts";
import { fittedNames } from "./fitting.ts";
import type { Body, NamedPicture, Writer } from "./output.ts";

const MOST_FILES = 0xffff;
const MOST_BYTES = 0xffffffff;
/** More than the headers of one file take. */
const ENTRY_BYTES = 1024;
/** The same pictures make the same bytes, and so keep their ETag. */
const MODIFIED = new Date(2000, 0, 1);

const EXTENSIONS: Record<string, string> = {
  "image/jpeg": "jpg",
  "image/svg+xml": "svg",
  "image/vnd.ms-photo": "wdp",
  "image/vnd.microsoft.icon": "ico",
  "application/postscript": "eps",
};

const extensionOf = (mediaType: string) => EXTENSIONS[mediaType] ?? /\/(?:x-)?(\w+)$/.exec(mediaType)?.[1] ?? "bin";

async function* archive(pictures: readonly NamedPicture[], pace: Pace): Body {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  const stems = fittedNames(
    pictures.map(({ stem }) => stem),
    (stem, suffix) => stem + suffix,
  );
  for await (const [i, { picture }] of pace(pictures.entries())) {
    const entry = new ZipPassThrough(`${stems[i]}.${extensionOf(picture.mediaType)}`);
    entry.mtime = MODIFIED;
    zip.add(entry);
    for (const chunk of chunksOf(await picture.bytes())) {
      entry.push(chunk);
      yield* pieces.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* pieces;
}

export const zip: Writer = {
  async pictures(pictures, pace) {
    let bytes = 0;
    for await (const { picture } of pace(pictures)) bytes += (await picture.bytes()).size + ENTRY_BYTES;
    if (pictures.length > MOST_FILES || bytes > MOST_BYTES)
      throw new LocusError(
        "not-acceptable",
        `a zip holds ${MOST_FILES} pictures and 4 GiB; take these in parts with limit and offset`,
      );
    return archive(pictures, pace);
  },
};
