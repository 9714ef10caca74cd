// A content that extends another is kept as a list of ordinary blobs, most of which the two share.
import type { StoredBlob } from "../../model/storage.ts";
import { compiled } from "../database/compiled.ts";
import type { Queries } from "../database/database.ts";

/** Sharing less than this saves nothing, since a file takes a block of the disk. */
const SMALLEST_PIECE_BYTES = 4096;
/** A content this small is copied in the time that a piece takes. */
const SMALLEST_FIRST_PIECE_BYTES = 64 << 10;

const pieceRows = compiled((db, { content }: { content: string }) =>
  db.selectFrom("blob_pieces").select(["piece as sha256", "size"]).where("content", "=", content).orderBy("position"),
);

/** None for a content that is one blob. */
export const piecesOf = (db: Queries, content: string): Promise<StoredBlob[]> => pieceRows(db, { content });

export async function addPieces(db: Queries, content: string, pieces: readonly StoredBlob[]): Promise<void> {
  const rows = pieces.map(({ sha256, size }, position) => ({ content, position, piece: sha256, size }));
  await db.insertInto("blob_pieces").values(rows).execute();
}

/** Returns the blobs that the content had. */
export async function deletePieces(db: Queries, content: string): Promise<string[]> {
  const rows = await db.deleteFrom("blob_pieces").where("content", "=", content).returning("piece").execute();
  return rows.map(({ piece }) => piece);
}

/**
 * How many of its pieces a content shares with one that is longer by `addedBytes`. The rest are stored again, as one blob
 * with the added bytes. Each piece is then at least twice the next, so a gigabyte has at most 19 however it grew.
 */
export function sharedPieces(pieces: readonly StoredBlob[], addedBytes: number): number {
  let shared = pieces.length;
  for (let rest = addedBytes; shared > 0; rest += pieces[--shared].size) {
    const smallest = shared === 1 ? SMALLEST_FIRST_PIECE_BYTES : SMALLEST_PIECE_BYTES;
    if (pieces[shared - 1].size >= Math.max(smallest, 2 * rest)) break;
  }
  return shared;
}
