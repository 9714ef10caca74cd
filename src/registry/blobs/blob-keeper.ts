import { createReadStream } from "node:fs";
import type { Addition, BlobStore, ContentStore, Location, NewBlob, StoredBlob } from "../../model/storage.ts";
import { compiled } from "../database/compiled.ts";
import type { Database, Queries, WriteOptions } from "../database/database.ts";
import { Extender } from "./extending.ts";
import { type EndLease, Leases } from "./leases.ts";
import { addPieces, deletePieces, piecesOf } from "./pieces.ts";

/** A blob that no version names may be on its way into service in another process, but not for this long. */
export const ORPHAN_MS = 60 * 60_000;

/** A lease costs two writes, so only a read that lasts this long takes one. */
const LONG_READ_MS = 250;

/** Every use of a blob. */
const usesIn = (db: Queries) =>
  db.selectFrom(
    db
      .selectFrom("versions")
      .select("sha256")
      .unionAll(db.selectFrom("blob_pieces").select("piece as sha256"))
      .unionAll(db.selectFrom("run_batches").select("sha256"))
      .unionAll(
        db
          .selectFrom("runs")
          .select("screenshot as sha256")
          .where("screenshot", "is not", null)
          .$castTo<{ sha256: string }>(),
      )
      .unionAll(
        db
          .selectFrom("resources")
          .select("held_blob as sha256")
          .where("held_blob", "is not", null)
          .$castTo<{ sha256: string }>(),
      )
      .unionAll(
        db.selectFrom("kept_parts").select("sha256").where("sha256", "is not", null).$castTo<{ sha256: string }>(),
      )
      .as("uses"),
  );

const firstUses = compiled((db, { sha256 }: { sha256: string }) =>
  usesIn(db).select("sha256").where("sha256", "=", sha256).limit(1),
);

const isNamed = async (db: Queries, sha256: string) => (await firstUses(db, { sha256 })).length > 0;

/** Every content that the registry needs, and every piece of one. */
export async function namedBlobs(db: Queries): Promise<Set<string>> {
  return new Set((await usesIn(db).select("sha256").distinct().execute()).map(({ sha256 }) => sha256));
}

/** Those of them that are stored under their own hash. */
export async function storedBlobs(db: Queries): Promise<Set<string>> {
  const blobs = await namedBlobs(db);
  const rows = await db.selectFrom("blob_pieces").select(["content", "piece"]).execute();
  for (const { content } of rows) blobs.delete(content);
  for (const { piece } of rows) blobs.add(piece);
  return blobs;
}

/**
 * Told of each blob that has gone, so that what was derived from it can go too. That is part of a write, which others wait
 * for, so it gives the work that can be left until afterwards.
 */
export type OnRemoved = (sha256: string) => Promise<() => Promise<void>>;

interface Hold {
  pieces?: readonly StoredBlob[];
  count: number;
  readonly timer: NodeJS.Timeout;
  lease?: Promise<EndLease | undefined>;
}

/** Removes the blobs that no version needs, and that no process is taking in or reading. */
export class BlobKeeper implements ContentStore {
  private readonly holds = new Map<string, Hold>();
  private readonly arrivals = new WeakMap<NewBlob, EndLease>();
  /** The one new blob of each content that has arrived as an extension. */
  private readonly lastPieces = new WeakMap<NewBlob, NewBlob>();
  /** A content keeps its pieces for as long as a version names it. */
  private readonly knownPieces = new WeakMap<StoredBlob, readonly StoredBlob[]>();
  private readonly extender: Extender;
  readonly leases: Leases;

  constructor(
    readonly store: BlobStore,
    private readonly database: Database,
    private readonly onRemoved: OnRemoved,
  ) {
    this.leases = new Leases(database);
    this.extender = new Extender(store);
  }

  /** Stores a content, and keeps it until `settle` is called, whatever any process removes meanwhile. */
  async put(content: AsyncIterable<Uint8Array>, uncached?: boolean): Promise<NewBlob> {
    let end: EndLease = async () => {};
    const blob = await this.store.put(content, uncached, async (sha256) => {
      end = await this.leases.forArrival(sha256);
    });
    this.arrivals.set(blob, end);
    this.extender.remember(blob);
    await this.mendPieces(blob);
    return blob;
  }

  /** The same for a content that starts with an `earlier` one, whose blobs it shares. */
  async extend(earlier: StoredBlob, added: Addition): Promise<NewBlob> {
    const { whole, last } = await this.extender.extend(this, earlier, await this.piecesOf(earlier), added);
    this.lastPieces.set(whole, last);
    return whole;
  }

  async locate(content: StoredBlob | NewBlob): Promise<Location> {
    const pieces = await this.piecesOf(content);
    if (pieces.length === 1) return this.store.localPath(content.sha256);
    const hold = this.holds.get(content.sha256);
    if (hold) hold.pieces = pieces;
    return Promise.all(pieces.map(async ({ sha256, size }) => ({ path: await this.store.localPath(sha256), size })));
  }

  /** Part of the write that names a content. False if some of it has been removed since it arrived. */
  async confirm(db: Queries, { sha256, pieces }: Pick<NewBlob, "sha256" | "pieces">): Promise<boolean> {
    if ((await piecesOf(db, sha256)).length > 0) return true;
    if (!pieces) return this.store.has(sha256);
    // Readers may have it open as the one blob that it is already.
    if ((await isNamed(db, sha256)) && (await this.store.has(sha256))) return true;
    for (const piece of pieces) {
      if (!(await isNamed(db, piece.sha256)) && !(await this.store.has(piece.sha256))) return false;
    }
    await addPieces(db, sha256, pieces);
    return true;
  }

  /** Runs a write that may name a new blob. If it does, the blob is settled in the same commit. */
  async writeFor<Result>(blob: NewBlob | undefined, work: (db: Queries) => Promise<Result>, options?: WriteOptions) {
    const stored = blob && (this.lastPieces.get(blob) ?? blob);
    const end = stored && this.arrivals.get(stored);
    if (!end) return this.database.write(work, options);
    const { result, isKept } = await this.database.write(async (db) => {
      const result = await work(db);
      const isKept = await isNamed(db, stored.sha256);
      if (isKept) await end(db);
      return { result, isKept };
    }, options);
    if (isKept) {
      this.arrivals.delete(stored);
      this.lastPieces.delete(blob);
    }
    return result;
  }

  /** Removes a new blob, unless something has come to need it. It may be called again. */
  async settle(blob: NewBlob): Promise<void> {
    const end = this.arrivals.get(blob);
    if (this.arrivals.delete(blob)) await this.endLease(blob.sha256, end);
    const last = this.lastPieces.get(blob);
    if (!last) return;
    await this.settle(last);
    // One that was not put in service may have left an index.
    if (this.lastPieces.delete(blob) && blob.pieces) await this.endLease(blob.sha256);
  }

  /** Keeps a blob until the function that this returns is called. */
  hold(sha256: string): () => void {
    const hold = this.holds.get(sha256) ?? this.newHold(sha256);
    hold.count++;
    let held = true;
    return () => {
      if (!held) return;
      held = false;
      if (--hold.count > 0) return;
      this.holds.delete(sha256);
      clearTimeout(hold.timer);
      hold.lease?.then((end) => this.endLease(sha256, end));
    };
  }

  isHeld(sha256: string): boolean {
    return this.holds.has(sha256);
  }

  /** Whether a blob is held, or is a piece of a content that is. */
  isBeingRead(sha256: string): boolean {
    const hasIt = ({ pieces }: Hold) => pieces?.some((piece) => piece.sha256 === sha256);
    return this.isHeld(sha256) || [...this.holds.values()].some(hasIt);
  }

  /** A version is added only in a write that finds its blob there, so removing within a write can lose none. */
  async release(sha256: string): Promise<void> {
    const isNeeded = async (db: Queries) =>
      (await isNamed(db, sha256)) || (await this.leases.isLeased(db, sha256)) || this.isHeld(sha256);
    if (await isNeeded(this.database.read)) return;
    const removed = await this.database.write(async (db) => {
      if (await isNeeded(db)) return undefined;
      await this.store.remove(sha256);
      // Any later, this could take the index of the same content as it arrives again.
      const finish = await this.onRemoved(sha256);
      return { finish, pieces: await deletePieces(db, sha256) };
    });
    await removed?.finish();
    for (const piece of removed?.pieces ?? []) await this.release(piece);
  }

  /** Removes what a crash, or a reader that outlasted its version, left behind. */
  async sweep(): Promise<void> {
    const named = await namedBlobs(this.database.read);
    const pieced = await this.database.read.selectFrom("blob_pieces").select("content").distinct().execute();
    for (const { content } of pieced) if (!named.has(content)) await this.release(content);
    for await (const { sha256, storedAt } of this.store.list()) {
      if (!named.has(sha256) && storedAt < Date.now() - ORPHAN_MS) await this.release(sha256);
    }
    await this.leases.removeExpired();
  }

  /** A content that is one blob is its own only piece. */
  private async piecesOf(content: StoredBlob | NewBlob): Promise<readonly StoredBlob[]> {
    let pieces = ("pieces" in content ? content.pieces : undefined) ?? this.knownPieces.get(content);
    if (!pieces) {
      const listed = await piecesOf(this.database.read, content.sha256);
      pieces = listed.length > 0 ? listed : [{ sha256: content.sha256, size: content.size }];
      this.knownPieces.set(content, pieces);
    }
    return pieces;
  }

  /** Storing a content again mends it, and so it must if the content is kept in pieces. */
  private async mendPieces({ sha256 }: StoredBlob): Promise<void> {
    let start = 0;
    for (const { size } of await piecesOf(this.database.read, sha256)) {
      const bytes = createReadStream(await this.store.localPath(sha256), { start, end: start + size - 1 });
      await (await this.store.put(bytes)).durable();
      start += size;
    }
  }

  private newHold(sha256: string): Hold {
    const lease = () => {
      // On a full disk, the read goes on without one.
      hold.lease = this.leases.forReading(sha256).catch(() => undefined);
    };
    const hold: Hold = { count: 0, timer: setTimeout(lease, LONG_READ_MS).unref() };
    this.holds.set(sha256, hold);
    return hold;
  }

  private async endLease(sha256: string, end?: EndLease): Promise<void> {
    try {
      await end?.();
      await this.release(sha256);
    } catch {
      // The lease runs out, and a sweep then removes the blob.
    }
  }
}
