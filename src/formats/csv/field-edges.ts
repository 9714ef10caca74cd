import { isUtf8 } from "node:buffer";
import type { TextRows } from "../../model/table.ts";
import type { Dialect } from "./dialect.ts";
import { splitRows } from "./fields.ts";

const LF = 0x0a;
const CR = 0x0d;

/**
 * Finds the fields of whole rows that end at `length`, where a line feed stands to stop every loop. Doubled quotes are
 * undone in place. Returns false at the first quote that is not by the book.
 */
function findEdges(
  bytes: Buffer,
  length: number,
  edges: Int32Array,
  width: number,
  delimiter: number,
  quote: number,
): boolean {
  for (let at = 0, row = 0, column = 0; at < length || column > 0; ) {
    let start = at;
    let end = at;
    let byte = bytes[at];
    if (byte === quote) {
      for (end = ++start; ++at < length; bytes[end++] = byte) {
        byte = bytes[at];
        if (byte === quote && bytes[++at] !== quote) break;
      }
      byte = bytes[at];
      if (byte !== delimiter && byte !== LF && byte !== CR) return false;
    } else {
      while (byte !== delimiter && (byte > CR || (byte !== LF && byte !== CR))) byte = bytes[++at];
      end = at;
    }
    const edge = 2 * (row * width + column);
    if (column < width && edge < edges.length) {
      edges[edge] = start;
      edges[edge + 1] = end;
    }
    at += byte === CR && bytes[at + 1] === LF ? 2 : 1;
    column = byte === delimiter ? column + 1 : 0;
    if (column === 0) row++;
  }
  return true;
}

function packed(rows: readonly string[][], count: number, width: number): TextRows {
  const fields = Array.from({ length: count * width }, (_, i) =>
    Buffer.from(rows[Math.floor(i / width)]?.[i % width] ?? ""),
  );
  const edges = new Int32Array(2 * fields.length);
  for (let i = 0, at = 0; i < fields.length; i++) {
    edges[2 * i] = at;
    at += fields[i].length;
    edges[2 * i + 1] = at;
  }
  return { bytes: Buffer.concat(fields), edges };
}

/** The first `count` of the rows in `block`, each `width` fields wide. The dialect has no escapes and skips no spaces. */
export function textRowsIn(block: Buffer, count: number, width: number, dialect: Dialect): TextRows {
  const bytes = Buffer.allocUnsafe(block.length + 1);
  bytes[block.copy(bytes)] = LF;
  const edges = new Int32Array(2 * count * width);
  const quote = dialect.quote === "" ? -1 : dialect.quote.charCodeAt(0);
  const regular = isUtf8(block) && findEdges(bytes, block.length, edges, width, dialect.delimiter.charCodeAt(0), quote);
  return regular ? { bytes, edges } : packed(splitRows(block, dialect, []), count, width);
}
