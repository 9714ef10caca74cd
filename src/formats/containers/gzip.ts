import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { type ByteSink, type ByteSource, CHUNK_BYTES, chunksOf } from "../../model/bytes.ts";
import { LocusError, messageOf } from "../../model/errors.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";

/** RFC 1952 section 2.3.1: two bytes of signature, and the only method that there is. */
export const isGzip = (bytes: ByteSource): boolean => bytes.read(0, 3).toString("latin1") === "\x1f\x8b\x08";

export interface GunzipOptions {
  readonly limits: Limits;
  /** It stops once it has written this much. */
  readonly enough?: number;
  readonly progress?: (fraction: number) => void;
}

/** Writes what a gzipped file holds. */
export async function gunzip(bytes: ByteSource, out: ByteSink, options: GunzipOptions): Promise<void> {
  const { limits, enough = Infinity, progress } = options;
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES / 4 });
  try {
    for await (const piece of pipeline(Readable.from(chunksOf(bytes), { objectMode: false }), inflater, () => {})) {
      if (out.size + piece.length > limits.inflatedBytes)
        throw limitExceeded(limits, "inflatedBytes", "the file, once inflated,");
      out.write(piece);
      progress?.(inflater.bytesWritten / (bytes.size + 1));
      if (out.size >= enough) return;
    }
  } catch (error) {
    if (!(error instanceof Error && "code" in error && String(error.code).startsWith("Z_"))) throw error;
    throw new LocusError(
      "damaged-file",
      `the gzipped file is cut off or damaged (${messageOf(error)}); fetch it again`,
    );
  }
}
