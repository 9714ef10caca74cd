import type { StoreWriter } from "./store.ts";

export type Pieces = AsyncIterable<Buffer> | Iterable<Buffer>;

export interface EmbeddedFile {
  readonly name: string;
  content(): Pieces;
}

/** What a format does for the shared reader. */
export interface WordFile {
  read(store: StoreWriter): Promise<void>;
  /** The bytes of a picture that `read` reported. */
  picture(key: string): Pieces;
  /** The file in an object that `read` reported; undefined if it holds none, as an equation does not. */
  object(key: string): Promise<EmbeddedFile | undefined>;
}
