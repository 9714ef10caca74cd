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
import { type ColumnValue, columnChunks, requireColumns } from "./column-chunks.ts";
import type { Body, Writer } from "./output.ts";
import { columnNames, type StoredType, type SurveyedTable } from "./survey.ts";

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

function bitmap(values: readonly ColumnValue[], isSet: (value: ColumnValue) => boolean): Uint8Array {
  const bits = new Uint8Array(Math.ceil(values.length / 8));
  for (let i = 0; i < values.length; i++) if (isSet(values[i])) bits[i >> 3] |= 1 << (i & 7);
  return bits;
}

function utf8(values: readonly ColumnValue[]) {
  const texts = values as readonly (string | null)[];
  const data = Buffer.allocUnsafe(3 * texts.reduce((sum, text) => sum + (text?.length ?? 0), 0));
  const valueOffsets = new Int32Array(texts.length + 1);
  for (let i = 0, at = 0; i < texts.length; i++) {
    const text = texts[i];
    if (text) at += data.write(text, at);
    valueOffsets[i + 1] = at;
  }
  return { valueOffsets, data: data.subarray(0, valueOffsets[texts.length]) };
}

/** The library's builders take dates and timestamps in milliseconds, which would lose the microseconds. */
function dataOf(type: StoredType, values: readonly ColumnValue[]): Data {
  const nulls = { length: values.length, nullBitmap: bitmap(values, (value) => value !== null) };
  if (type === "text") return makeData({ type: TYPES.text, ...nulls, ...utf8(values) });
  if (type === "boolean") return makeData({ type: TYPES.boolean, ...nulls, data: bitmap(values, Boolean) });
  if (type === "double") return makeData({ type: TYPES.double, ...nulls, data: new Float64Array(values as number[]) });
  if (type === "date") return makeData({ type: TYPES.date, ...nulls, data: new Int32Array(values as number[]) });
  const data = new BigInt64Array(values.map((value) => value ?? 0n) as bigint[]);
  return makeData({ type: TYPES[type] as Int64, ...nulls, data });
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

async function* file(table: SurveyedTable): Body {
  const fields = columnNames(table).map((name, i) => new Field<DataType>(name, TYPES[table.columns[i].type], true));
  const schema = new Schema(fields);
  const pieces = new Pieces();
  const writer = new RecordBatchFileWriter().reset(pieces, schema);
  for await (const columns of columnChunks(table, BATCH_BYTES)) {
    const children = columns.map((values, i) => dataOf(table.columns[i].type, values));
    writer.write(new RecordBatch(schema, makeData({ type: new Struct(fields), length: columns[0].length, children })));
    yield pieces.take();
  }
  writer.finish();
  yield pieces.take();
}

/** The IPC file format, also known as Feather. */
export const arrow: Writer = {
  tables([table]) {
    requireColumns(table);
    return file(table);
  },
};
