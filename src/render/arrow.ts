import {
  AsyncByteQueue,
  Bool,
  type Data,
  type DataType,
  DateDay,
  Field,
  Float64,
  Int64,
  makeData,
  RecordBatch,
  RecordBatchFileWriter,
  Schema,
  Struct,
  TimeMicrosecond,
  TimestampMicrosecond,
  Utf8,
} from "apache-arrow";
import { FieldCursor, gather } from "../columnar/cursor.ts";
import type { Values } from "../columnar/fields.ts";
import { areInOrder } from "../columnar/segment.ts";
import type { TypedTable } from "../columnar/typed-fields.ts";
import type { StoredType } from "../model/stored-types.ts";
import { columnarWriter } from "./columnar-files.ts";
import type { Body, FileOptions } from "./output.ts";

/** About the most text of a batch. */
const BATCH_BYTES = 4 << 20;

const TYPES = {
  integer: new Int64(),
  double: new Float64(),
  boolean: new Bool(),
  date: new DateDay(),
  timestamp: new TimestampMicrosecond(),
  instant: new TimestampMicrosecond("UTC"),
  time: new TimeMicrosecond(),
  text: new Utf8(),
} satisfies Record<StoredType, DataType>;

function bitsOf(flags: Uint8Array, codes: Uint16Array): Uint8Array {
  const bits = new Uint8Array(Math.ceil(codes.length / 8));
  for (let row = 0; row < codes.length; row++) if (flags[codes[row]] !== 0) bits[row >> 3] |= 1 << (row & 7);
  return bits;
}

const lengthOf = (ends: Uint32Array, entry: number) => (entry === 0 ? 0 : ends[entry] - ends[entry - 1]);

function textsOf(text: Uint8Array, ends: Uint32Array, codes: Uint16Array) {
  const valueOffsets = new Int32Array(codes.length + 1);
  for (let row = 0; row < codes.length; row++) valueOffsets[row + 1] = valueOffsets[row] + lengthOf(ends, codes[row]);
  const size = valueOffsets[codes.length];
  const start = ends[Math.max(0, codes[0] - 1)];
  if (areInOrder(codes)) return { data: text.subarray(start, start + size), valueOffsets };
  const data = new Uint8Array(size);
  for (let row = 0, to = 0; row < codes.length; row++)
    for (let end = ends[codes[row]], from = end - lengthOf(ends, codes[row]); from < end; ) data[to++] = text[from++];
  return { data, valueOffsets };
}

function valuesOf(type: StoredType, { data, ends }: Values, codes: Uint16Array) {
  if (ends) return textsOf(data as Uint8Array, ends, codes);
  if (type === "boolean") return { data: bitsOf(data as Uint8Array, codes) };
  const buffer = new ArrayBuffer(data.BYTES_PER_ELEMENT * codes.length);
  gather(buffer, data, codes);
  return { data: new TYPES[type].ArrayType(buffer) };
}

function dataOf(type: StoredType, cursor: FieldCursor, length: number): Data {
  const { values, mayHaveNulls } = cursor;
  const codes = cursor.take(length);
  const nullBitmap = mayHaveNulls && values.present ? bitsOf(values.present, codes) : undefined;
  return makeData<DataType>({ type: TYPES[type], length, nullBitmap, ...valuesOf(type, values, codes) } as never);
}

/** How many rows a cursor has ready within so much text, and at least one. */
function rowsWithin(cursor: FieldCursor, bytes: number): number {
  const ready = cursor.ready();
  const { codes, values } = cursor;
  if (!values.ends) return ready;
  let rows = 0;
  for (let left = bytes; rows < ready && left > 0; ) left -= lengthOf(values.ends, codes[rows++]);
  return rows;
}

/** Keeps what is written until it is taken. */
class Pieces extends AsyncByteQueue {
  private held: Uint8Array[] = [];

  override write(piece: Uint8Array): void {
    this.held.push(piece);
  }

  take(): Buffer {
    return Buffer.concat(this.held.splice(0));
  }
}

async function* file(table: TypedTable, { pace, onProgress }: FileOptions): Body {
  const fields = table.fields.map(({ name, storedType }) => new Field<DataType>(name, TYPES[storedType], true));
  const schema = new Schema(fields);
  const pieces = new Pieces();
  const writer = new RecordBatchFileWriter().reset(pieces, schema);
  const cursors = table.fields.map((field) => new FieldCursor(field));
  function* batches() {
    for (let row = 0; row < table.rowCount; ) {
      const length = cursors.reduce(
        (least, one) => Math.min(least, rowsWithin(one, BATCH_BYTES / fields.length)),
        Infinity,
      );
      const children = cursors.map((cursor, i) => dataOf(table.fields[i].storedType, cursor, length));
      yield new RecordBatch(schema, makeData({ type: new Struct(fields), length, children }));
      row += length;
      onProgress?.(row / table.rowCount);
    }
  }
  for await (const batch of pace(batches())) {
    writer.write(batch);
    yield pieces.take();
  }
  writer.finish();
  yield pieces.take();
}

/** The IPC file format, also known as Feather. */
export const arrow = columnarWriter(file);
