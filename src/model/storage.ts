import type { Hash } from "node:crypto";

export interface StoredBlob {
  readonly sha256: string;
  readonly size: number;
}

/** Where a content is on this machine: in one file, or in several that follow one another. */
export type Location = string | readonly { readonly path: string; readonly size: number }[];

/** A blob that can be read at once, while it is still on its way to safety. */
export interface NewBlob extends StoredBlob {
  /** A shorter content that it starts with. */
  readonly earlier?: StoredBlob;
  /** The blobs that hold it, if it is not stored under its own hash. */
  readonly pieces?: readonly StoredBlob[];
  /** Its hash before that was finished, from which that of a longer content can go on. */
  readonly hash?: Hash;
  /** Resolves once the blob would survive a power cut. */
  durable(): Promise<void>;
}

/** Awaited once the hash is known, before anything is stored under it. */
export type BeforeStoring = (sha256: string) => Promise<void>;

/** Where a source puts what it reads. */
export type BlobSink = Pick<BlobStore, "put">;

/** The bytes that a content has gained at its end. */
export interface Addition {
  readonly size: number;
  readonly content: AsyncIterable<Uint8Array>;
}

/** The same, for a source whose content may have only grown. */
export interface ContentStore extends BlobSink {
  locate(content: StoredBlob): Promise<Location>;
  extend(earlier: StoredBlob, added: Addition): Promise<NewBlob>;
  /** Removes a new blob that is not wanted after all. */
  settle(blob: NewBlob): Promise<void>;
}

/** Immutable contents, each named by its hash. */
export interface BlobStore {
  /**
   * Each piece is used up before the next is asked for. If `content` throws, nothing is stored. `uncached` is a hint that
   * nobody is about to read all of it.
   */
  put(content: AsyncIterable<Uint8Array>, uncached?: boolean, beforeStoring?: BeforeStoring): Promise<NewBlob>;
  has(sha256: string): Promise<boolean>;
  /** A file on this machine with the blob's content. */
  localPath(sha256: string): Promise<string>;
  /** The stored content, never a copy's; undefined if there is none. It must be read to its end. */
  read(sha256: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  remove(sha256: string): Promise<void>;
  list(): AsyncIterable<StoredBlob & { readonly storedAt: number }>;
  /** Frees this machine's copy of a blob that is stored elsewhere. */
  dropCopy?(sha256: string): Promise<void>;
  /** Marks the store as one registry's unless it is marked already, and returns whose it is. */
  claim(owner: string): Promise<string>;
}

/** Named contents that several machines share. Each appears whole or not at all. */
export interface ObjectStore {
  put(name: string, content: Uint8Array): Promise<void>;
  putFile(name: string, path: string): Promise<void>;
  /** Undefined if there is none. It must be read to its end. */
  get(name: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  has(name: string): Promise<boolean>;
  remove(name: string): Promise<void>;
  list(start: string): AsyncIterable<{ readonly name: string; readonly size: number; readonly storedAt: number }>;
}

/** A whole copy of what a source held at one moment. */
export interface Snapshot {
  readonly blob: NewBlob;
  readonly filename: string;
  /** None if the source will not be able to tell whether it has changed. */
  readonly mark?: string;
  /** The charset that the source named for it. */
  readonly charset?: string;
  readonly delivery?: Delivery;
  readonly harvested?: Harvested;
}

/** What a job says of a content that it has made. */
export interface Harvested {
  /** Why it must wait for its owner. */
  readonly doubt?: { readonly reason: string; readonly excerpt: string };
  /** The name that a content which waits will have, since others refer to it by that already. */
  readonly version?: string;
  /** For a table, the version of the pages that its targets lead into. */
  readonly pages?: string;
}

/** What a server said of a download. */
export interface Delivery {
  /** The name at the end of the address that the owner gave. */
  readonly askedName: string;
  readonly mediaType?: string;
  /** It came from another address than the one asked for. */
  readonly redirected: boolean;
  /** The address was a share link, which always stands for a file. */
  readonly shared: boolean;
}
