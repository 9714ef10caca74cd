import type { Answer } from "../engine/read-request.ts";
import { LocusError } from "../model/errors.ts";
import { asGrid, type Relation } from "../model/relation.ts";
import type { FileOptions } from "../render/output.ts";
import { outputNamed } from "../render/outputs.ts";
import { tablesFile } from "../render/typed-tables.ts";
import type { SqlRequest } from "./request.ts";

const NAME = "query";

/** A result in the first of the request's formats that holds a table. */
export async function written(
  result: Relation,
  { sql, options, outputs }: SqlRequest,
  fileOptions: FileOptions,
): Promise<Answer> {
  const relation = { ...(options.shape === "grid" ? asGrid(result) : result), name: NAME };
  for (const name of outputs) {
    const { mediaTypes, extension, download, load } = outputNamed(name);
    const writer = await load();
    const head = { mediaType: mediaTypes[0], filename: `${NAME}.${extension}`, download };
    if (writer.table)
      return { ...head, body: writer.table(relation, { uri: sql, guardFormulas: options.escape !== "none" }) };
    if (writer.file) return { ...head, body: writer.file(relation, fileOptions) };
    if (writer.tables) return { ...head, ...(await tablesFile(writer.tables, [relation], fileOptions)) };
  }
  throw new LocusError("not-acceptable", "the answer to a query is a table; ask for a format such as json or csv");
}
