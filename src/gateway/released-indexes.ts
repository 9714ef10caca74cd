// Releases of state format 1 held inferred structure and guesses only in their indexes. Their versions are given those
// to keep. Every name and number here is of that time, and must not follow the readers.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { readIndex } from "../cache/index-file.ts";
import { closeFiles } from "../cache/open-files.ts";
import type { SharedIndexes } from "../cache/shared-indexes.ts";
import { type DocumentRef, fileRef, keyPrefixOf, memberRef, placeOf } from "../engine/documents/document-ref.ts";
import { guessesIn } from "../engine/documents/kept-parts.ts";
import { FORMATS } from "../formats/list.ts";
import { digestOf } from "../model/digest.ts";
import type { Document } from "../model/document.ts";
import { systemCodeOf } from "../model/errors.ts";
import { groupBy } from "../model/groups.ts";
import { BlobKeeper } from "../registry/blobs/blob-keeper.ts";
import { versionFrom } from "../registry/database/rows.ts";
import { addKeptParts } from "../registry/kept-parts.ts";
import type { Stores } from "../registry/stores.ts";
import { type FoundPart, withStored } from "./part-storage.ts";

interface OldReader {
  readonly revision: number;
  /** The parts whose summaries tell what was guessed. */
  readonly guessing: readonly string[];
  readonly inferred: readonly string[];
}

const PAGE_PARTS = ["nodes", "tables", "lists", "records"];
const WORD: OldReader = { revision: 3, guessing: [], inferred: ["text"] };
const PDF: OldReader = { revision: 2, guessing: ["file"], inferred: ["outline"] };
const TEXT: OldReader = { revision: 1, guessing: ["utf8", "rows"], inferred: [] };
const OLD_READERS: Record<string, OldReader> = {
  pdf: PDF,
  html: { revision: 1, guessing: ["nodes"], inferred: PAGE_PARTS },
  warc: { revision: 1001, guessing: ["nodes"], inferred: [...PAGE_PARTS, "layout"] },
  docx: WORD,
  doc: WORD,
  odt: WORD,
  markdown: { revision: 4, guessing: ["utf8"], inferred: ["structure"] },
  xls: { revision: 1, guessing: ["book"], inferred: [] },
  xml: { revision: 1, guessing: ["utf8", "nodes"], inferred: [] },
};
const OLD_LAYOUT = 1;
const CONTAINERS = ["zip", "pdf", "docx", "doc", "odt", "xlsx", "xls", "ods"];

/** A member's folder is found by trying its positions, and a folder may be left of a version that has gone. */
const MOST_MEMBERS = 20_000;

/** An object of this name in the bucket says that its indexes have been gone through. */
const BUCKET_MARK = "indexes-adopted";

const fileOf = (part: string, { revision }: OldReader) => `${digestOf(part)}.${revision}`;

/** A folder with one of these holds an index of that time. Today's readers write none of them. */
const TELLING_FILES = new Set([
  fileOf("utf8", TEXT),
  ...Object.values(OLD_READERS).map((reader) => fileOf(reader.guessing.at(-1) ?? reader.inferred[0], reader)),
]);

const NAMED_FILES = new Set([
  ...[TEXT, ...Object.values(OLD_READERS)].flatMap((reader) =>
    [...reader.guessing, ...reader.inferred].map((part) => fileOf(part, reader)),
  ),
  // An archive's list leads to the folders of its members.
  fileOf("list", TEXT),
]);

/** The names of a PDF's pages cannot be listed, but no other reader had its revision. */
const isAdopted = (file: string) => NAMED_FILES.has(file) || file.endsWith(`.${PDF.revision}`);

interface OldSummary {
  readonly encoding?: string;
  readonly settings?: Document["settings"];
  readonly dialect?: Document["settings"];
  readonly pageCount?: number;
}

function summaryIn(path: string): OldSummary {
  try {
    return readIndex<OldSummary | null>(path)?.summary ?? {};
  } catch (error) {
    // Another process has just adopted and removed it.
    if (systemCodeOf(error) === "ENOENT") return {};
    throw error;
  } finally {
    closeFiles(path);
  }
}

function partsOf(indexes: string, ref: DocumentRef): FoundPart[] {
  const reader = OLD_READERS[ref.format] ?? TEXT;
  const pathOf = (part: string) => join(indexes, ref.key, fileOf(part, reader));
  const told: OldSummary = Object.assign({}, ...reader.guessing.map((part) => summaryIn(pathOf(part))));
  const names = [...reader.inferred];
  for (let page = 1; page <= (told.pageCount ?? 0); page++) names.push(`text-${page}`, `tables-${page}`);
  const guesses = guessesIn({ ...told.settings, ...told.dialect, ...(told.encoding && { encoding: told.encoding }) });
  return [...guesses, ...names.map((part) => ({ part, path: pathOf(part) }))].map((part) => ({
    ...part,
    place: placeOf(ref),
    format: ref.format,
    revision: reader.revision,
    derivation: "",
    derivationRevision: 0,
    layout: OLD_LAYOUT,
  }));
}

/** `root` and the documents inside it, at any depth, whose keys are among `keys`. */
function documentsIn(root: DocumentRef, keys: readonly string[]): DocumentRef[] {
  const unknown = new Set(keys);
  const found = [root];
  for (const parent of found) {
    if (!CONTAINERS.includes(parent.format)) continue;
    for (let position = 0; position < MOST_MEMBERS && unknown.size > 0; position++) {
      for (const { name } of FORMATS) {
        const member = memberRef(parent, position, { format: name, size: 0 });
        if (unknown.delete(member.key)) found.push(member);
      }
    }
  }
  return found;
}

const namesIn = (folder: string): Promise<string[]> =>
  readdir(folder).catch((error) =>
    ["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "") ? [] : Promise.reject(error),
  );

/** Gives a state's versions what the old indexes in a folder hold. Returns the files that marked those as old. */
export async function keepReleasedIndexes(indexes: string, { database, blobs }: Pick<Stores, "database" | "blobs">) {
  const keys = await namesIn(indexes);
  const telling: string[] = [];
  const old = new Set<string>();
  for (const key of keys) {
    for (const file of (await namesIn(join(indexes, key))).filter((name) => TELLING_FILES.has(name))) {
      telling.push(join(indexes, key, file));
      old.add(key);
    }
  }
  if (old.size === 0) return [];
  const keeper = new BlobKeeper(blobs, database, async () => async () => {});
  const versions = (await database.read.selectFrom("versions").selectAll().execute()).map(versionFrom);
  const roots = new Set(versions.map((version) => fileRef(version, "").key));
  const inner = groupBy(
    keys.filter((key) => !roots.has(key)),
    keyPrefixOf,
  );
  for (const version of versions) {
    const root = fileRef(version, "");
    const documents = documentsIn(root, inner.get(keyPrefixOf(root.key)) ?? []).filter(({ key }) => old.has(key));
    if (documents.length === 0) continue;
    const found = documents.flatMap((ref) => partsOf(indexes, ref));
    await withStored(keeper, found, (parts) => database.write((db) => addKeptParts(db, version, root.key, parts)));
  }
  return telling;
}

/** Runs before any index is pruned. Without their telling files, the old indexes are passed over at the next start. */
export async function adoptIndexes(stores: Stores, shared?: SharedIndexes): Promise<void> {
  const { state, objects } = stores;
  const isBucketDue = objects !== undefined && !(await objects.has(BUCKET_MARK));
  const fetched = isBucketDue ? await shared?.fetchAll(isAdopted, state.indexes) : undefined;
  for (const path of await keepReleasedIndexes(state.indexes, stores)) await rm(path, { force: true });
  if (fetched) await objects?.put(BUCKET_MARK, new Uint8Array());
}
