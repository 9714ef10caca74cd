import { copyOf } from "../columnar/copy.ts";
import { type TypedTable, typedFields } from "../columnar/typed-fields.ts";
import { columnNames, type Relation } from "../model/relation.ts";
import { doesNotFit } from "./fitting.ts";
import type { Body, FileOptions, Writer } from "./output.ts";

/** The writer of a format that holds one table column by column. */
export function columnarWriter(write: (table: TypedTable, options: FileOptions) => Body): Writer {
  async function* body(relation: Relation, options: FileOptions): Body {
    const copy = await copyOf(relation);
    try {
      yield* write(await typedFields(copy, columnNames(relation), options.pace), options);
    } finally {
      copy.close?.();
    }
  }
  return {
    file(relation, options) {
      if (relation.columns.length > 0) return body(relation, options);
      throw doesNotFit(relation, "is empty, and this format needs a column", "ask for csv or xlsx");
    },
  };
}
