// A SQLite file alone is not the database: its journal may undo part of it, and its log may hold the newest commits.
import { constants, lstatSync, readSync, type Stats } from "node:fs";
import { type FileHandle, mkdtemp, open, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LocusError, systemCodeOf } from "../../model/errors.ts";
import type { BlobSink, NewBlob } from "../../model/storage.ts";
import { copyOf, markOf, requireUnchanged, StillChanging } from "./steady-copy.ts";

// The numbers are from https://www.sqlite.org/fileformat.html, sections 1.3 and 3.
const SIGNATURE = "SQLite format 3\0";
const HEADER_BYTES = 100;
const PAGE_SIZE_AT = 16;
const VERSIONS_AT = 18;
const PAGE_COUNT_AT = 28;
const ROLLBACK_MODE = 1;
const WAL_MODE = 2;
const SUPER_JOURNAL_END = "d9d505f920a163d7";

const SIDE_FILES = ["-journal", "-wal"];
const BATCH_BYTES = 1 << 20;

/** A database file that is open for reading. */
export interface DatabaseFile {
  readonly file: FileHandle;
  readonly stats: Stats;
  readonly realPath: string;
  readonly header: Buffer;
}

function sideFilesOf(realPath: string): { suffix: string; stats: Stats }[] {
  try {
    return SIDE_FILES.flatMap((suffix) => {
      const stats = lstatSync(realPath + suffix, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size > 0 ? [{ suffix, stats }] : [];
    });
  } catch {
    // The folder cannot be read, which the main file's own mark shows.
    return [];
  }
}

/** What a database's mark has beyond that of its main file. A reader may touch these files, so `ctime` is left out. */
export const sideMark = (realPath: string): string =>
  sideFilesOf(realPath)
    .map(({ suffix, stats }) => ` ${suffix}:${markOf({ ...stats, ctimeMs: 0 })}`)
    .join("");

/** Undefined for any other file. */
export function databaseHeader(file: FileHandle): Buffer | undefined {
  const buffer = Buffer.alloc(HEADER_BYTES);
  const bytesRead = readSync(file.fd, buffer, { position: 0 });
  return bytesRead === HEADER_BYTES && buffer.toString("latin1").startsWith(SIGNATURE) ? buffer : undefined;
}

/** False while the file is being copied into place by a program that takes no locks. */
export function isWhole({ header, stats }: DatabaseFile): boolean {
  const pageSize = header.readUInt16BE(PAGE_SIZE_AT);
  return stats.size >= header.readUInt32BE(PAGE_COUNT_AT) * (pageSize === 1 ? 65_536 : pageSize);
}

/** The copy holds all that the log did, so its header no longer says that it has one. */
async function* withoutLog(content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let isFirst = true;
  for await (const piece of content) {
    if (isFirst && piece[VERSIONS_AT] === WAL_MODE) piece.fill(ROLLBACK_MODE, VERSIONS_AT, VERSIONS_AT + 2);
    isFirst = false;
    yield piece;
  }
}

/** The pages of one moment, under SQLite's own lock. Other work goes on between batches. */
async function* pagesOf(path: string, { readonly }: { readonly: boolean }): AsyncGenerator<Buffer> {
  const { Sqlite } = await import("../../model/sqlite.ts");
  const db = new Sqlite(path, { readonly, timeout: 0 });
  try {
    // Unlike a prepared statement, this reports a lock or a hot journal under its own code.
    db.exec("pragma trusted_schema = off; begin; select 1 from sqlite_schema limit 1");
    let batch: Buffer[] = [];
    for (const [page] of db.rows<[Buffer]>("select data from sqlite_dbpage")) {
      if (batch.push(page) * page.length < BATCH_BYTES) continue;
      yield Buffer.concat(batch);
      batch = [];
    }
    yield Buffer.concat(batch);
  } finally {
    await db.close();
  }
}

async function copySideFile(from: string, to: string): Promise<void> {
  const file = await open(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch((error) => {
    if (systemCodeOf(error) === "ENOENT") throw new StillChanging();
    throw new LocusError("source-unreachable", "the database's journal or log may not be read");
  });
  try {
    const stats = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(8), 0, 8, Math.max(0, stats.size - 8));
    // To undo a transaction over several databases, SQLite would delete whatever file the journal names.
    if (from.endsWith("-journal") && buffer.toString("hex") === SUPER_JOURNAL_END) throw new StillChanging();
    await writeFile(to, copyOf(file, stats));
  } finally {
    await file.close();
  }
}

/** Has SQLite undo an unfinished transaction in a copy, since the database itself is never written to. */
async function* recovered({ file, stats, realPath }: DatabaseFile, scratch: string): AsyncGenerator<Buffer> {
  const mark = sideMark(realPath);
  const folder = await mkdtemp(join(scratch, "database-"));
  try {
    const copy = join(folder, "copy");
    await writeFile(copy, copyOf(file, stats));
    for (const { suffix } of sideFilesOf(realPath)) await copySideFile(realPath + suffix, copy + suffix);
    await requireUnchanged(file, stats);
    if (sideMark(realPath) !== mark) throw new StillChanging();
    yield* pagesOf(copy, { readonly: false });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const sqliteCodeOf = (error: unknown) => /^SQLITE_([A-Z]+)/.exec(String(Object(error).code))?.[1];

/** Stores what has been committed to a database. It throws `StillChanging` if that cannot be had just now. */
export async function storeDatabase(database: DatabaseFile, blobs: BlobSink, scratch: string): Promise<NewBlob> {
  const { file, stats, realPath, header } = database;
  const hasSideFiles = sideFilesOf(realPath).length > 0;
  const isLogged = header[VERSIONS_AT] === WAL_MODE;
  const store = (content: AsyncIterable<Buffer>) => blobs.put(withoutLog(content));
  // With no log the file is the database, and opening it would leave an empty log beside it.
  if (isLogged && !hasSideFiles) return store(copyOf(file, stats));
  async function* live() {
    yield* pagesOf(realPath, { readonly: true });
    if (!isLogged) await requireUnchanged(file, stats);
  }
  try {
    return await store(live());
  } catch (error) {
    const code = sqliteCodeOf(error);
    if (code === undefined) throw error;
    if (code === "BUSY" && !hasSideFiles) throw new StillChanging();
  }
  // Of a file that SQLite cannot read at all, the reader knows best what is wrong.
  if (!hasSideFiles) return blobs.put(copyOf(file, stats));
  return store(recovered(database, scratch)).catch((error) => {
    if (sqliteCodeOf(error) === undefined || sqliteCodeOf(error) === "FULL") throw error;
    throw new LocusError(
      "damaged-file",
      "the database cannot be read with its journal or log; open it with its own program",
    );
  });
}
