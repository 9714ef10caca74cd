import { statSync } from "node:fs";
import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import type { FileWriter } from "../../cache/background-writer.ts";
import { DamagedIndex, readIndex, writeIndex } from "../../cache/index-file.ts";
import { IndexFolder, noteUse, spaceFor } from "../../cache/index-folder.ts";
import { fileSource } from "../../cache/open-files.ts";
import { gunzip, isGzip } from "../../formats/containers/gzip.ts";
import { isOle } from "../../formats/containers/ole.ts";
import { formatNamed } from "../../formats/list.ts";
import { type ByteSink, type ByteSource, lazySource } from "../../model/bytes.ts";
import { type Document, TINY_MEMBER_BYTES } from "../../model/document.ts";
import { LocusError } from "../../model/errors.ts";
import { DIALECT_PART, ENCODING_PART } from "../../model/kept-part.ts";
import type { Limits } from "../../model/limits.ts";
import type { Earlier, Index, Input, Reader } from "../../model/reader.ts";
import { BINARY } from "../../model/resource.ts";
import {
  DERIVED_MARK,
  type Derivation,
  type Documents,
  derivedPart,
  type FindDerivation,
  givenIn,
} from "./derivation.ts";
import { type DocumentRef, olderPartOf } from "./document-ref.ts";
import { guessesIn, journal, journalDerived, olderResultOf, olderValueOf, restorePart } from "./kept-parts.ts";
import { inMemory } from "./memory-input.ts";
import { BuildTooLong, buildIfShort } from "./short-build.ts";

/** What an open document costs beyond what its reader declares. */
const DOCUMENT_BYTES = 32 << 10;
const MOST_DERIVED_PARTS = 64;
const QUICK_PART_BYTES = 4096;
/** What a gzipped file holds, which is what its reader is given. */
const GUNZIPPED_PART = "(gunzipped)";
const NOTE_USE_MS = 60_000;

export interface DocumentCacheOptions {
  readonly indexes: string;
  readonly limits: Limits;
  /** The most memory that open documents may keep. */
  readonly documentBytes: number;
  readonly fileWriter?: FileWriter;
}

/** Gets a part of an index onto the disk, here or in another process. */
export type Builder = (ref: DocumentRef, part: string) => Promise<void>;

interface Derived {
  readonly index: Promise<Index<unknown>>;
  /** The memory that it keeps, once it is there. */
  bytes: number;
  notedAt: number;
}

interface OpenDocument {
  readonly reader: Reader;
  readonly input: Input;
  readonly parts: Map<string, Promise<Index<unknown>>>;
  readonly derived: LRUCache<string, Derived>;
  document?: Promise<Document>;
  notedAt: number;
}

/** A failure that the same file will give again. */
export const isLasting = (error: unknown): boolean =>
  error instanceof LocusError && [400, 404, 415, 422].includes(error.status);

/** A content that was removed may come back in other pieces, which a document that is still open would not find. */
const piecesIn = ({ origin }: DocumentRef) =>
  "path" in origin && typeof origin.path !== "string" ? origin.path.map(({ path }) => path).join() : "";

/** An archive may hold thousands, each of which is indexed sooner than a worker is asked or a file written. */
const isTinyMember = ({ origin, format }: DocumentRef, { reader, input }: OpenDocument) =>
  "parent" in origin && input.bytes.size <= TINY_MEMBER_BYTES && formatNamed(format).linear && !reader.inferred;

/** Finding a key is slow by design, so it waits for a build to read the bytes. Indexes are kept apart by password. */
async function decrypted(bytes: ByteSource, password: string | undefined): Promise<ByteSource> {
  if (!isOle(bytes)) return bytes;
  const { decryptedPackage } = await import("../../formats/containers/encrypted-package.ts");
  return lazySource(() => decryptedPackage(bytes, password));
}

/** One process's open documents and their indexes. */
export class DocumentCache implements Documents {
  readonly limits: Limits;
  readonly folder: IndexFolder;
  /** Told how far the build that this process is running has come. */
  onProgress: (fraction: number) => void = () => {};
  /** The disk space of all the derived parts that this process has built. */
  derivedBytes = 0;
  private readonly entries: LRUCache<string, { opened: Promise<OpenDocument>; bytes: number; pieces: string }>;

  /** Without a `builder`, indexes are built in this process. */
  constructor(
    private readonly options: DocumentCacheOptions,
    private readonly findDerivation: FindDerivation,
    private readonly builder: Builder = (ref, part) => this.build(ref, part),
  ) {
    this.limits = options.limits;
    this.folder = new IndexFolder(options.indexes);
    this.entries = new LRUCache({
      maxSize: options.documentBytes,
      // A document that is too large for the cache still stays while it is the only one.
      sizeCalculation: ({ bytes }) => Math.min(Math.max(1, Math.ceil(bytes)), options.documentBytes),
    });
  }

  async open(ref: DocumentRef): Promise<Document> {
    const opened = await this.openedFor(ref);
    if (opened.notedAt < Date.now() - NOTE_USE_MS) {
      opened.notedAt = Date.now();
      noteUse(this.folder.folderOf(ref.key));
    }
    opened.document ??= opened.reader.open(opened.input).then((document) => {
      for (const guess of guessesIn(document.settings)) journal(this.folder, ref, opened.reader, guess);
      return document;
    });
    return opened.document.catch((error) => {
      if (!isLasting(error)) opened.document = undefined;
      throw error;
    });
  }

  async bytesOf({ origin, size }: Pick<DocumentRef, "origin" | "size">): Promise<ByteSource> {
    if ("path" in origin) return fileSource(origin.path, size);
    const members = (await (await this.open(origin.parent)).files?.()) ?? [];
    return members[origin.member].bytes();
  }

  async derive<Given, Summary>(ref: DocumentRef, derivation: Derivation<Given, Summary>, given: Given, quick = false) {
    const part = derivedPart(derivation.name, given);
    const opened = await this.openedFor(ref);
    const derived = opened.derived.get(part) ?? this.deriveAnew(ref, opened, part, quick);
    if (!quick && derived.notedAt < Date.now() - NOTE_USE_MS) {
      derived.notedAt = Date.now();
      noteUse(await this.pathOf(ref, part));
    }
    return derived.index as Promise<Index<Summary>>;
  }

  deriveNow<Given, Summary>(
    ref: DocumentRef,
    derivation: Derivation<Given, Summary>,
    given: Given,
    find: () => Summary,
  ) {
    const older = olderResultOf(ref, derivation, given);
    if (older) return older.summary as Summary;
    const summary = find();
    this.openedFor(ref)
      .then(({ reader }) => journalDerived(this.folder, ref, reader, derivation, given, summary))
      // The answer is right all the same, and the next one tries again.
      .catch(() => {});
    return summary;
  }

  /** Builds a part of a file that has grown, unless that would be long. Then it returns false. */
  async extend(ref: DocumentRef, part: string): Promise<boolean> {
    const opened = await this.openedFor(ref);
    const build = (out: ByteSink) =>
      buildIfShort(opened.input, (input) => this.write(ref, { ...opened, input }, part, out));
    return writeIndex(await this.pathOf(ref, part), build).then(
      () => true,
      (error) => (error instanceof BuildTooLong ? false : Promise.reject(error)),
    );
  }

  /** Builds a part in this process. */
  async build(ref: DocumentRef, part: string): Promise<void> {
    if (part === GUNZIPPED_PART) {
      const [bytes, options] = [await this.bytesOf(ref), { limits: this.limits, progress: this.onProgress }];
      return writeIndex(await this.pathOf(ref, part), (out) => gunzip(bytes, out, options));
    }
    const opened = await this.openedFor(ref);
    const path = await this.pathOf(ref, part);
    await writeIndex(path, (out) => this.write(ref, opened, part, out), this.options.fileWriter);
    if (part.startsWith(DERIVED_MARK))
      this.derivedBytes += spaceFor(statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  }

  async pathOf(ref: DocumentRef, part: string): Promise<string> {
    const { revision } = (await formatNamed(ref.format).load()).reader;
    if (!part.startsWith(DERIVED_MARK)) return this.folder.pathOf(ref.key, part, revision);
    return this.folder.pathOf(ref.key, part, revision, (await this.derivationIn(part)).revision);
  }

  /** Closes the documents whose keys start so. */
  forget(keyPrefix: string): void {
    for (const key of [...this.entries.keys()]) if (key.startsWith(keyPrefix)) this.entries.delete(key);
  }

  private derivationIn(part: string) {
    return this.findDerivation(part.slice(DERIVED_MARK.length, part.indexOf(" ")));
  }

  private async write(ref: DocumentRef, { reader, input }: OpenDocument, part: string, out: ByteSink) {
    if (!part.startsWith(DERIVED_MARK)) {
      const older = olderPartOf(ref, part);
      return older
        ? restorePart(reader, part, older, await this.pathOf(ref, part), out)
        : reader.build(part, input, out);
    }
    const derivation = await this.derivationIn(part);
    const older = olderResultOf(ref, derivation, givenIn(part));
    const deriving = { documents: this, ref, out, progress: input.progress };
    return older ? older.summary : derivation.run(deriving, givenIn(part));
  }

  private deriveAnew(ref: DocumentRef, opened: OpenDocument, part: string, quick: boolean): Derived {
    const remember = async () => {
      const index = await inMemory((out) => this.write(ref, opened, part, out));
      return { ...index, memory: index.bytes.size + part.length + QUICK_PART_BYTES };
    };
    const index = (quick ? remember() : this.load(ref, part)).then(async (loaded) => {
      journalDerived(this.folder, ref, opened.reader, await this.derivationIn(part), givenIn(part), loaded.summary);
      return loaded;
    });
    const derived: Derived = { index, bytes: 0, notedAt: 0 };
    opened.derived.set(part, derived);
    index.then(
      ({ memory }) => {
        if (opened.derived.peek(part) !== derived) return;
        derived.bytes = memory;
        this.retain(ref.key, memory);
      },
      (error) => isLasting(error) || opened.derived.delete(part),
    );
    return derived;
  }

  private partOf(ref: DocumentRef, opened: OpenDocument, part: string): Promise<Index<unknown>> {
    let index = opened.parts.get(part);
    if (!index) {
      index = isTinyMember(ref, opened)
        ? this.partInMemory(ref, opened, part)
        : this.loadPart(ref, opened.reader, part);
      opened.parts.set(part, index);
      index.catch((error) => isLasting(error) || opened.parts.delete(part));
    }
    return index;
  }

  private async partInMemory(ref: DocumentRef, opened: OpenDocument, part: string): Promise<Index<unknown>> {
    const index = await inMemory((out) => this.write(ref, opened, part, out));
    this.retain(ref.key, index.bytes.size + QUICK_PART_BYTES);
    return index;
  }

  private async loadPart(ref: DocumentRef, reader: Reader, part: string): Promise<Index<unknown>> {
    const index = await this.load(ref, part);
    if (reader.inferred?.pathsOf(part)) {
      // The file's own folder is renamed if it was indexed early, so the entry does not name it.
      const file = { key: "parent" in ref.origin ? ref.key : undefined, name: basename(index.path) };
      journal(this.folder, ref, reader, { part, file }, index.isNew);
    }
    this.retain(ref.key, index.memory);
    return index;
  }

  private async load(ref: DocumentRef, part: string) {
    const path = await this.pathOf(ref, part);
    const found = readIndex(path);
    const index = found ?? (await this.builder(ref, part).then(() => readIndex(path)));
    if (!index) throw new DamagedIndex("an index file was removed as soon as it was built");
    return { ...index, path, isNew: !found };
  }

  private earlierOf({ key, size }: Required<DocumentRef>["earlier"], { revision }: Reader): Earlier {
    return { size, index: (part) => readIndex(this.folder.pathOf(key, part, revision)) };
  }

  private retain(key: string, bytes: number): void {
    const entry = this.entries.peek(key);
    if (entry) this.entries.set(key, { ...entry, bytes: entry.bytes + bytes });
  }

  private openedFor(ref: DocumentRef): Promise<OpenDocument> {
    const known = this.entries.get(ref.key);
    const pieces = piecesIn(ref);
    if (known?.pieces === pieces) return known.opened;
    const opened = this.openAnew(ref);
    this.entries.set(ref.key, { opened, bytes: DOCUMENT_BYTES, pieces });
    opened.catch(() => this.entries.delete(ref.key));
    return opened;
  }

  private async openAnew(ref: DocumentRef): Promise<OpenDocument> {
    const { reader } = await formatNamed(ref.format).load();
    const stored = await this.bytesOf(ref);
    const isPacked = ref.format !== BINARY && isGzip(stored);
    const gunzipped = isPacked ? (await this.loadPart(ref, reader, GUNZIPPED_PART)).bytes : stored;
    const input: Input = {
      bytes: await decrypted(gunzipped, ref.settings.password),
      settings: ref.settings,
      charset: ref.charset,
      recordedEncoding: olderValueOf(ref, ENCODING_PART),
      recordedDialect: olderValueOf(ref, DIALECT_PART),
      limits: this.limits,
      index: <Summary>(part: string) => this.partOf(ref, opened, part) as Promise<Index<Summary>>,
      earlier: ref.earlier && !isGzip(stored) ? this.earlierOf(ref.earlier, reader) : undefined,
      progress: (fraction) => this.onProgress(fraction),
      retain: (bytes) => this.retain(ref.key, bytes),
    };
    const derived = new LRUCache<string, Derived>({
      max: MOST_DERIVED_PARTS,
      dispose: ({ bytes }) => this.retain(ref.key, -bytes),
    });
    const opened: OpenDocument = { reader, input, parts: new Map(), derived, notedAt: 0 };
    return opened;
  }
}
