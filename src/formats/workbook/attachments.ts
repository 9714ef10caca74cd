import { type ByteSink, sliceOf } from "../../model/bytes.ts";
import type { Member } from "../../model/document.ts";
import type { Picture } from "../../model/pictures.ts";
import type { Index } from "../../model/reader.ts";
import { pictureType } from "../containers/picture-types.ts";

/** A picture or an embedded file, copied into an index. */
export interface Attachment {
  readonly name: string;
  readonly mediaType: string;
  readonly start: number;
  readonly end: number;
  readonly extra?: Picture["extra"];
}

/** Where a picture stands, and its alternative text. */
export interface Placement {
  readonly sheet?: string;
  readonly cell?: string;
  readonly description?: string;
  /** In a document, how many paragraphs stand before it. */
  readonly after?: number;
}

export class AttachmentWriter {
  readonly list: Attachment[] = [];
  private readonly copied = new Map<string, Attachment>();

  constructor(private readonly out: ByteSink) {}

  /** The content of a name is copied once, however often it is placed. */
  async add(name: string, content: () => AsyncIterable<Buffer> | Iterable<Buffer>, place?: Placement): Promise<void> {
    let copy = this.copied.get(name);
    if (!copy) {
      const start = this.out.size;
      let mediaType: string | undefined;
      for await (const piece of content()) {
        mediaType ??= pictureType(piece);
        this.out.write(piece);
      }
      copy = { name, mediaType: mediaType ?? "application/octet-stream", start, end: this.out.size };
      this.copied.set(name, copy);
    }
    const extra = place && Object.fromEntries(Object.entries(place).filter(([, given]) => given || given === 0));
    this.list.push({ ...copy, extra });
  }
}

export const picturesIn = ({ bytes, summary }: Index<Attachment[]>): Picture[] =>
  summary.map(({ mediaType, extra, start, end }) => ({
    mediaType,
    extra,
    bytes: async () => sliceOf(bytes, start, end),
  }));

export const filesIn = ({ bytes, summary }: Index<Attachment[]>): Member[] =>
  summary.map(({ name, start, end }) => ({ name, size: end - start, bytes: async () => sliceOf(bytes, start, end) }));
