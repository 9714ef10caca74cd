import type { Reader } from "../model/reader.ts";

interface Traits {
  /** It is told by its signature, not by its name. */
  readonly binary?: true;
  /** Its values have types of their own, so that text in it is meant as text. */
  readonly typed?: true;
  /** A path into it is a query that may run away, so it is answered in a worker. */
  readonly openEnded?: true;
  /** Indexing takes time in step with the file's size, so a small file needs no worker. */
  readonly linear?: true;
}

export interface Format extends Traits {
  readonly name: string;
  readonly extensions: readonly string[];
  readonly mediaType: string;
  load(): Promise<{ reader: Reader }>;
}

const OOXML = "application/vnd.openxmlformats-officedocument";
const ODF = "application/vnd.oasis.opendocument";

const LINES: Traits = { linear: true };
const BINARY: Traits = { binary: true };
const WORKBOOK: Traits = { binary: true, typed: true };
const MARKUP: Traits = { openEnded: true };
const JSON_DATA: Traits = { openEnded: true, typed: true };

const format = (name: string, extensions: string, mediaType: string, traits: Traits, load: Format["load"]): Format => ({
  name,
  extensions: extensions.split(" "),
  mediaType,
  load,
  ...traits,
});

/** Every format that has a reader. A reader's code loads on first use. */
export const FORMATS: readonly Format[] = [
  format("csv", ".csv .psv", "text/csv", LINES, () => import("./csv/reader.ts")),
  format("tsv", ".tsv .tab", "text/tab-separated-values", LINES, () => import("./csv/tsv-reader.ts")),
  format("xlsx", ".xlsx .xlsm .xltx .xltm", `${OOXML}.spreadsheetml.sheet`, WORKBOOK, () => import("./xlsx/reader.ts")),
  format("xls", ".xls .xlt", "application/vnd.ms-excel", WORKBOOK, () => import("./xls/reader.ts")),
  format("ods", ".ods .ots", `${ODF}.spreadsheet`, WORKBOOK, () => import("./ods/reader.ts")),
  format(
    "docx",
    ".docx .docm .dotx .dotm",
    `${OOXML}.wordprocessingml.document`,
    BINARY,
    () => import("./docx/reader.ts"),
  ),
  format("doc", ".doc .dot", "application/msword", BINARY, () => import("./doc/reader.ts")),
  format("odt", ".odt .ott", `${ODF}.text`, BINARY, () => import("./odt/reader.ts")),
  format("pdf", ".pdf", "application/pdf", BINARY, () => import("./pdf/reader.ts")),
  format(
    "xml",
    ".xml .rss .atom .svg .xsd .xsl .xslt .kml .gpx .rdf .xbrl",
    "application/xml",
    MARKUP,
    () => import("./xml/reader.ts"),
  ),
  format("html", ".html .htm .xhtml", "text/html", MARKUP, () => import("./html/reader.ts")),
  format("json", ".json .geojson .jsonld .ipynb", "application/json", JSON_DATA, () => import("./json/reader.ts")),
  format("jsonl", ".jsonl .ndjson", "application/x-ndjson", JSON_DATA, () => import("./json/lines-reader.ts")),
  format("text", ".txt .text .log", "text/plain", LINES, () => import("./text/reader.ts")),
  format("markdown", ".md .markdown", "text/markdown", {}, () => import("./text/markdown-reader.ts")),
  format(
    "sqlite",
    ".sqlite .sqlite3 .db .db3 .gpkg",
    "application/vnd.sqlite3",
    WORKBOOK,
    () => import("./sqlite/reader.ts"),
  ),
  format("parquet", ".parquet .parq", "application/vnd.apache.parquet", WORKBOOK, () => import("./parquet/reader.ts")),
  format("warc", ".warc", "application/warc", { binary: true, openEnded: true }, () => import("./warc/reader.ts")),
  format("zip", ".zip", "application/zip", BINARY, () => import("./zip/reader.ts")),
];

export function formatNamed(name: string): Format {
  const found = FORMATS.find((candidate) => candidate.name === name);
  if (!found) throw new Error(`no format is called '${name}'`);
  return found;
}
