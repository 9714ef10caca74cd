// Lists of JSON records in an index. Several may be written at once, their blocks interleaved.
import type { ByteSink, ByteSource } from "../../model/bytes.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";
import { BLOCK_BYTES, type Directory, DirectoryWriter, itemsBetween } from "../containers/block-directory.ts";

export class ListWriter<Item> {
  count = 0;
  private readonly directory = new DirectoryWriter();
  private records: string[] = [];
  private size = 0;

  constructor(
    private readonly out: ByteSink,
    private readonly limits: Limits,
  ) {}

  add(item: Item): void {
    const record = JSON.stringify(item);
    if (this.size + record.length > BLOCK_BYTES) this.flush();
    this.records.push(record);
    this.size += record.length;
    this.count++;
  }

  finish(): Directory {
    this.flush();
    return this.directory.finish(this.out);
  }

  private flush(): void {
    if (this.records.length === 0) return;
    const start = this.out.size;
    // Repeated rows and cells can make far more text than the file holds.
    if (start > this.limits.inflatedBytes) throw limitExceeded(this.limits, "inflatedBytes", "the document's text");
    this.out.write(Buffer.from(`[${this.records.join()}]`));
    this.directory.add(this.records.length, start, this.out.size);
    this.records = [];
    this.size = 0;
  }
}

export class StoredList<Item> {
  /** Neighbouring items are often asked for one by one. */
  private recent?: { start: number; items: Item[] };

  constructor(
    private readonly index: ByteSource,
    private readonly directory: Directory,
  ) {}

  get length(): number {
    return this.directory.count;
  }

  /** Counted from 1, both included. */
  batches(first: number, last: number): Iterable<Item[]> {
    return itemsBetween<Item>(this.index, this.directory, [first, last], ({ start, end }) => {
      if (this.recent?.start === start) return this.recent.items;
      const items: Item[] = JSON.parse(this.index.read(start, end).toString());
      if (end - start <= 4 * BLOCK_BYTES) this.recent = { start, items };
      return items;
    });
  }

  slice(first = 1, last = this.length): Item[] {
    return [...this.batches(first, last)].flat() as Item[];
  }
}
