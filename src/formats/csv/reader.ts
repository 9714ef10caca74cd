import { isDeepStrictEqual } from "node:util";
import { type ByteSink, type ByteSource, bytesOf, CHUNK_BYTES, sliceOf } from "../../model/bytes.ts";
import type { Document } from "../../model/document.ts";
import { counted } from "../../model/errors.ts";
import type { Limits } from "../../model/limits.ts";
import type { Input, Reader } from "../../model/reader.ts";
import type { Cell, Row, Table } from "../../model/table.ts";
import { buildUtf8, type EarlierText, earlierText, openUtf8, UTF8_PART } from "../encoding/utf8-part.ts";
import { hashCells, hashLines, isHashable } from "./cell-hashes.ts";
import { type Dialect, SAMPLE_BYTES, separatorLine, sniffDialect } from "./dialect.ts";
import { textRowReader } from "./field-edges.ts";
import { splitRows } from "./fields.ts";
import { BLOCK_ROWS, indexRows, type Resumption, type RowIndex } from "./row-index.ts";
import { shortHeaderOf, shortHeaderWarning } from "./row-names.ts";

const ROWS_PART = "rows";
const OFFSET_BYTES = Float64Array.BYTES_PER_ELEMENT;
const BATCH_BYTES = 1 << 15;
const BATCH_BLOCKS = 32;
const FIRST_BLOCKS = 4;

interface Summary extends Omit<RowIndex, "offsets"> {
  readonly dialect: Dialect;
  /** The length of a `sep=` line. */
  readonly start: number;
  readonly shortHeader?: number;
}

const isByTheBook = ({ strayQuotes, firstLooseRow }: Summary) => strayQuotes.length === 0 && !firstLooseRow;

/**
 * Where to go on from the index of fewer rows. A stray quote may yet be closed. Whether a new one is stray depends on the
 * row above it, so the scan starts at an old row that is not blank.
 */
function resumption(rows: ByteSource, { bytes, summary }: EarlierText<Summary>): Resumption | undefined {
  const { rowCount, columnCount } = summary;
  if (!isByTheBook(summary)) return undefined;
  for (let block = Math.floor((rowCount - 2) / BLOCK_ROWS); block > 0; block--) {
    const offset = bytes.read(block * OFFSET_BYTES, (block + 1) * OFFSET_BYTES).readDoubleLE(0);
    if (!/[\r\n]/.test(rows.read(offset, offset + 1).toString("latin1"))) return { block, offset, columnCount };
  }
  return undefined;
}

/** The rows of the first few blocks. */
function firstRows(text: ByteSource, offsets: readonly number[], strayQuotes: readonly number[], dialect: Dialect) {
  const end = offsets.slice(1, FIRST_BLOCKS + 1).findLast((offset, i) => i === 0 || offset < SAMPLE_BYTES) ?? 0;
  const strays = strayQuotes.filter((at) => at < end);
  return end > CHUNK_BYTES ? [] : splitRows(text.read(0, end), dialect, strays);
}

/** How the rows are written, and where they start. */
function sniff(text: ByteSource, input: Input, usual: string): Pick<Summary, "dialect" | "start"> {
  let sample = text.read(0, SAMPLE_BYTES).toString();
  if (text.size > SAMPLE_BYTES)
    sample = sample.slice(0, Math.max(sample.lastIndexOf("\n"), sample.lastIndexOf("\r")) + 1 || undefined);
  const declared = separatorLine(sample);
  const start = declared?.length ?? 0;
  const given = { delimiter: declared?.delimiter, ...input.recordedDialect, ...input.settings };
  return { dialect: sniffDialect(sample.slice(start), given, usual), start };
}

async function buildRows(input: Input, out: ByteSink, usual: string): Promise<Summary> {
  const { text } = await openUtf8(input);
  const earlier = await earlierText<Summary>(input, ROWS_PART);
  const hasSameSample = earlier && earlier.size > SAMPLE_BYTES && !input.recordedDialect;
  const { dialect, start } = hasSameSample ? earlier.summary : sniff(text, input, usual);
  const rows = sliceOf(text, start);
  const isAlike = earlier?.summary.start === start && isDeepStrictEqual(earlier.summary.dialect, dialect);
  const from = earlier && isAlike ? resumption(rows, earlier) : undefined;
  const { offsets, ...index } = indexRows(rows, dialect, input, from);
  if (earlier && from) out.write(earlier.bytes.read(0, from.block * OFFSET_BYTES));
  out.write(bytesOf(Float64Array.from(offsets)));
  const shortHeader = from
    ? earlier?.summary.shortHeader
    : shortHeaderOf(firstRows(rows, offsets, index.strayQuotes, dialect), index.columnCount);
  return { ...index, dialect, start, shortHeader };
}

/** The runs of whole blocks that hold rows `top` to `bottom`, each with how many rows stand before it and up to its end. */
function* runsOf(offsets: ByteSource, top: number, bottom: number) {
  const lastBlock = Math.floor((bottom - 1) / BLOCK_ROWS);
  for (let block = Math.floor((top - 1) / BLOCK_ROWS); block <= lastBlock; ) {
    const most = Math.min(BATCH_BLOCKS, lastBlock - block + 1);
    const bounds = offsets.read(block * OFFSET_BYTES, (block + most + 1) * OFFSET_BYTES);
    const start = bounds.readDoubleLE(0);
    let blocks = 1;
    while (blocks < most && bounds.readDoubleLE(blocks * OFFSET_BYTES) - start < BATCH_BYTES) blocks++;
    const end = bounds.readDoubleLE(blocks * OFFSET_BYTES);
    yield { start, end, before: block * BLOCK_ROWS, last: Math.min(bottom, (block + blocks) * BLOCK_ROWS) };
    block += blocks;
  }
}

function csvTable(text: ByteSource, offsets: ByteSource, summary: Summary, limits: Limits): Table {
  const { rowCount, columnCount, dialect, strayQuotes, shortHeader } = summary;
  function* textRows(top: number, bottom: number) {
    const read = textRowReader(text, columnCount, dialect);
    for (const { start, end, before, last } of runsOf(offsets, top, bottom)) {
      const { bytes, edges } = read(start, end, last - before);
      yield { bytes, edges: edges.subarray(2 * columnCount * Math.max(0, top - 1 - before)) };
    }
  }
  return {
    rowCount,
    columnCount,
    merges: [],
    ...(shortHeader && { shortHeader, warnings: [shortHeaderWarning(shortHeader, columnCount)] }),
    hashStoredRows: () => hashLines(text, dialect, rowCount, limits),
    ...(isHashable(dialect) &&
      isByTheBook(summary) && { hashStoredCells: () => hashCells(text, offsets, summary), textRows }),
    *rows({ top, left, bottom, right }) {
      for (const { start, end, before } of runsOf(offsets, top, bottom)) {
        const strays = strayQuotes.filter((at) => at >= start && at < end).map((at) => at - start);
        const batch: Row[] = [];
        let number = before;
        for (const fields of splitRows(text.read(start, end), dialect, strays, [top - 1 - before, bottom - before])) {
          if (++number < top || number > bottom) continue;
          const cells: Cell[] = left === 1 && right >= fields.length ? fields : fields.slice(left - 1, right);
          for (let i = 0; i < cells.length; i++) if (cells[i] === "") cells[i] = undefined;
          batch.push({ number, cells });
        }
        yield batch;
      }
    },
  };
}

function quoteWarnings({ strayQuotes, firstStrayRow, firstLooseRow }: Summary): string[] {
  const strays = `${counted(strayQuotes.length, "quote")} that never closed, from row ${firstStrayRow} on, read as text`;
  const inner = `quotes inside quoted fields are not doubled, from row ${firstLooseRow} on, and are read as text`;
  return [...(firstStrayRow ? [strays] : []), ...(firstLooseRow ? [inner] : [])];
}

async function open(input: Input): Promise<Document> {
  // The rows come first, since their build makes the other part on its way.
  const { bytes: offsets, summary } = await input.index<Summary>(ROWS_PART);
  const utf8 = await openUtf8(input);
  const table = csvTable(sliceOf(utf8.text, summary.start), offsets, summary, input.limits);
  const { delimiter, quote, escape: escaper, skipSpaces } = summary.dialect;
  return {
    layout: "single",
    settings: {
      delimiter,
      quote,
      ...(escaper !== quote && { escape: escaper }),
      ...(skipSpaces && { skipSpaces }),
      encoding: utf8.encoding,
    },
    warnings: [...utf8.warnings, ...quoteWarnings(summary)],
    tables: async () => [{ open: async () => table }],
  };
}

/** `usual` is the delimiter to prefer when the content leaves room for doubt. */
export const delimitedReader = (usual: string): Reader => ({
  revision: 3,
  build: (part, input, out) => (part === UTF8_PART ? buildUtf8(input, out) : buildRows(input, out, usual)),
  open,
});

export const reader = delimitedReader(",");
