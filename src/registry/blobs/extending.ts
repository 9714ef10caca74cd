import { createHash, type Hash } from "node:crypto";
import { createReadStream, readFileSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { CHUNK_BYTES } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";
import type { Addition, BlobSink, BlobStore, NewBlob, StoredBlob } from "../../model/storage.ts";
import { SHORT_FILE_BYTES } from "./file-writing.ts";
import { sharedPieces } from "./pieces.ts";

const MOST_HASHES = 1000;

function requireIntact({ sha256 }: StoredBlob, hash: Hash): void {
  if (hash.copy().digest("hex") !== sha256)
    throw new LocusError("internal", "the last version's content is damaged; locus verify lists the damage");
}

/** Stores contents that are another with bytes added. */
export class Extender {
  /** The unfinished hash of contents that were stored here, from which that of a longer one goes on. */
  private readonly hashes = new LRUCache<string, Hash>({ max: MOST_HASHES });

  constructor(private readonly store: BlobStore) {}

  /** Spares the first append to a large content a pass over all of it. */
  remember({ sha256, size, hash }: NewBlob): void {
    if (hash && size > CHUNK_BYTES) this.hashes.set(sha256, hash);
  }

  /** `pieces` are those of the `earlier` content. Gives the longer content, and the one blob that is new in it. */
  async extend(sink: BlobSink, earlier: StoredBlob, pieces: readonly StoredBlob[], added: Addition) {
    const hash = (this.hashes.get(earlier.sha256) ?? (await this.hashOf(earlier, pieces))).copy();
    const shared = sharedPieces(pieces, added.size);
    const repeated = this.checkedBytesOf(pieces.slice(shared));
    async function* lastPiece() {
      yield* repeated;
      for await (const bytes of added.content) {
        hash.update(bytes);
        yield bytes;
      }
    }
    const last = await sink.put(lastPiece());
    const sha256 = hash.copy().digest("hex");
    this.hashes.delete(earlier.sha256);
    this.hashes.set(sha256, hash);
    const whole: NewBlob = {
      sha256,
      size: earlier.size + added.size,
      earlier: { sha256: earlier.sha256, size: earlier.size },
      pieces: shared > 0 ? [...pieces.slice(0, shared), { sha256: last.sha256, size: last.size }] : undefined,
      durable: () => last.durable(),
    };
    return { whole, last };
  }

  private async hashOf(content: StoredBlob, pieces: readonly StoredBlob[]): Promise<Hash> {
    const hash = createHash("sha256");
    for await (const bytes of this.bytesOf(pieces)) hash.update(bytes);
    requireIntact(content, hash);
    return hash;
  }

  /** Damage that was copied into a new piece would be part of its name, and could never be mended. */
  private async *checkedBytesOf(pieces: readonly StoredBlob[]): AsyncGenerator<Buffer> {
    for (const piece of pieces) {
      const hash = createHash("sha256");
      for await (const bytes of this.bytesOf([piece])) {
        hash.update(bytes);
        yield bytes;
      }
      requireIntact(piece, hash);
    }
  }

  private async *bytesOf(pieces: readonly StoredBlob[]): AsyncGenerator<Buffer> {
    for (const { sha256, size } of pieces) {
      const path = await this.store.localPath(sha256);
      yield* size <= SHORT_FILE_BYTES ? [readFileSync(path)] : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    }
  }
}
