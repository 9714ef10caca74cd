import type { Cell } from "../model/table.ts";
import { typeOf, type Value } from "../model/value.ts";
import type { Frame, FrameRow, ValuesView } from "../model/view.ts";
import { type Body, lines, type Writer } from "./output.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that JSON escapes
const NEEDS_ESCAPE = /["\\\x00-\x1f\ud800-\udfff]/;

/** Testing first is twice as fast as JSON.stringify on short plain strings. */
const jsonString = (text: string) => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

export function jsonOf(cell: Cell): string {
  if (typeof cell === "string") return jsonString(cell);
  if (cell === undefined) return "null";
  if (typeof cell !== "object") return String(cell);
  return cell.isJson ? cell.text : jsonString(cell.text);
}

function valueJson({ path, type, value, target, extra }: Value, view: ValuesView): string {
  const uri = path === undefined ? "" : `"uri":${jsonString(view.uriOf(path))},`;
  const pointer = target === undefined ? "" : `,"target":${jsonString(view.uriOf(target))}`;
  const members = extra === undefined ? "" : JSON.stringify(extra).slice(1, -1);
  return `{${uri}"type":"${type ?? typeOf(value)}","value":${jsonOf(value)}${pointer}${members && ","}${members}}`;
}

function rowWriter({ width, header }: Frame): (row: FrameRow) => string {
  const [open, close] = header ? "{}" : "[]";
  const leads = Array.from(
    { length: width },
    (_, i) => (i > 0 ? "," : "") + (header ? `${jsonString(header[i])}:` : ""),
  );
  return (row) => {
    let text = open;
    for (let i = 0; i < width; i++) text += leads[i] + jsonOf(row[i]);
    return text + close;
  };
}

async function* array<Item>(
  open: string,
  batches: AsyncIterable<readonly Item[]>,
  write: (item: Item) => string,
  close: string,
): Body {
  let text = open;
  let lead = "\n  ";
  for await (const batch of batches) {
    for (const item of batch) {
      text += lead + write(item);
      lead = ",\n  ";
    }
    yield text;
    text = "";
  }
  yield text + close;
}

export const json: Writer = {
  values: (view) =>
    array(`{"uri":${jsonString(view.uri)},"values":[`, view.batches(), (value) => valueJson(value, view), "]}\n"),
  frame: (frame) => array("[", frame.batches(), rowWriter(frame), "]\n"),
};

export const ndjson: Writer = {
  values: (view) => lines(view.batches(), (value) => valueJson(value, view)),
  frame: (frame) => lines(frame.batches(), rowWriter(frame)),
};
