import { LocusError } from "../../model/errors.ts";
import { decodePath } from "../../model/paths/segments.ts";
import type { Relation } from "../../model/relation.ts";
import { pagedRelation } from "../../query/paging.ts";
import type { NamedPicture } from "../../render/output.ts";
import type { ReadRequest } from "../read-request.ts";
import type { Asked } from "../records/asked.ts";

const STEM_LENGTH = 100;

const idOf = ({ base }: ReadRequest) => base.replace(/^.*\/|@.*$/g, "");

/** Words that are safe in a file's name on any system. */
function stemOf(words: readonly string[]): string {
  const safe = words.join("-").replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-");
  return [...safe].slice(0, STEM_LENGTH).join("").replace(/^-|-$/g, "");
}

/** `/sales/tables/North/A1:C9` is saved as `sales-North-A1-C9`. */
export function downloadStem(request: ReadRequest): string {
  const words = request.path.split("/").map(decodePath);
  const telling = words.filter((word, i) =>
    i === words.length - 1 ? word !== "tables" : !["tables", "names", "files"].includes(word),
  );
  return stemOf([idOf(request), ...telling]);
}

/** The same table, which tells how far it has been read, in whichever way it is. */
export function withProgress(relation: Relation, onProgress?: (fraction: number) => void): Relation {
  const { batches, textRows, columns, mostRows } = relation;
  if (!onProgress || mostRows === undefined) return relation;
  let seen = 0;
  const counting = <Batch>(own: (offset?: number) => AsyncIterable<Batch>, rowsIn: (batch: Batch) => number) =>
    async function* (offset?: number) {
      for await (const batch of own(offset)) {
        yield batch;
        seen += rowsIn(batch);
        onProgress(seen / (mostRows + 1));
      }
    };
  return {
    ...relation,
    batches: counting(batches, ({ length }) => length),
    textRows: textRows && counting(textRows, ({ edges }) => edges.length / (2 * columns.length)),
  };
}

/** The page of each table that a request asks for, under a name. */
export async function namedPages(relations: readonly Relation[], request: ReadRequest) {
  const tables: Relation[] = [];
  let more = false;
  for (const whole of relations) {
    const page = await pagedRelation(whole, request.options);
    more ||= page.more === true;
    tables.push({ ...page.relation, name: page.relation.name ?? idOf(request) });
  }
  return { tables, more };
}

/** The pictures of a selection, each named after its address. */
export async function picturesOf({ findings, request }: Asked): Promise<{ pictures: NamedPicture[]; more: boolean }> {
  const pictures: NamedPicture[] = [];
  for await (const { part, view } of findings) {
    if (part.kind !== "pictures")
      throw new LocusError(
        "not-acceptable",
        "format=zip holds pictures, and this address selects other things; ask for it at /{id}/pictures",
      );
    const place = stemOf(
      decodePath(view.prefix + part.prefix)
        .split("/")
        .filter((word) => word !== "files"),
    );
    for (let position = part.span.first; position <= part.span.last; position++)
      pictures.push({ stem: `${place}-${position}`, picture: part.pictures[position - 1] });
  }
  const { offset = 0, limit = Infinity } = request.options;
  return { pictures: pictures.slice(offset, offset + limit), more: pictures.length > offset + limit };
}
