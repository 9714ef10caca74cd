import type { ByteSink, ByteSource } from "../../model/bytes.ts";
import type { Input } from "../../model/reader.ts";
import { IndexWriter } from "../markup/index-writer.ts";
import { Doctype } from "./doctype.ts";
import { Elements } from "./elements.ts";
import { Entities } from "./entities.ts";
import { Scanner } from "./scanner.ts";
import { illFormed, Malformed, Window } from "./window.ts";

const WINDOW_BYTES = 1 << 18;

/** Indexes XML that is valid UTF-8, in one pass. Returns where the directory starts. */
export function indexXml(
  text: ByteSource,
  input: Pick<Input, "limits" | "progress">,
  out: ByteSink,
  warnings: string[],
  windowBytes = WINDOW_BYTES,
): number {
  const writer = new IndexWriter(out);
  const entities = new Entities(input.limits, warnings);
  const doctype = new Doctype(entities);
  const elements = new Elements(writer, entities, doctype.attributes, input.limits, warnings);
  const progress = (offset: number) => input.progress(offset / text.size);
  const scanner = new Scanner({ writer, elements, entities, doctype, progress }, new Window(text, windowBytes), true);
  try {
    scanner.run();
  } catch (error) {
    throw error instanceof Malformed ? illFormed(text, scanner.offset + error.past, error.message) : error;
  }
  const ids = [...doctype.attributes].flatMap(([element, list]) =>
    [...list].filter(([, { type }]) => type === "ID").map(([attribute]) => [element, attribute] as const),
  );
  return writer.finish({ html: false, prefixes: [...elements.namespaces.firstBindings], ids });
}
