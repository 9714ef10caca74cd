import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { columnChunks, requireColumns } from "./column-chunks.ts";
import type { Body, Writer } from "./output.ts";
import { columnNames, type StoredType, type SurveyedTable } from "./survey.ts";

type SchemaElement = ParquetWriter["schema"][number];

const ROW_GROUP_BYTES = 12 << 20;

const ELEMENTS: Record<StoredType, Omit<SchemaElement, "name">> = {
  integer: { type: "INT64" },
  double: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  date: { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } },
  timestamp: { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: false, unit: "MICROS" } },
  instant: { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: true, unit: "MICROS" } },
  time: { type: "INT64", logical_type: { type: "TIME", isAdjustedToUTC: false, unit: "MICROS" } },
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
};

async function* file(table: SurveyedTable): Body {
  const names = columnNames(table);
  const leaves = table.columns.map(
    ({ type }, i): SchemaElement => ({ name: names[i], repetition_type: "OPTIONAL", ...ELEMENTS[type] }),
  );
  const bytes = new ByteWriter();
  const writer = new ParquetWriter({
    writer: bytes,
    schema: [{ name: "root", num_children: names.length }, ...leaves],
  });
  const written = () => {
    const piece = bytes.getBytes().slice();
    bytes.index = 0;
    return piece;
  };
  for await (const columns of columnChunks(table, ROW_GROUP_BYTES)) {
    await writer.write({
      columnData: columns.map((data, i) => ({ name: names[i], data })),
      rowGroupSize: columns[0].length,
    });
    yield written();
  }
  await writer.finish();
  yield written();
}

export const parquet: Writer = {
  tables([table]) {
    requireColumns(table);
    return file(table);
  },
};
