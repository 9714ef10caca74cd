import type { Reader } from "../model/reader.ts";

export interface Format {
  readonly name: string;
  readonly extensions: readonly string[];
  readonly mediaType: string;
  /** A path into it is a query that may run away, so it is answered in a worker. */
  readonly openEnded?: boolean;
  /** Indexing takes time in step with the file's size, so a small file needs no worker. */
  readonly linear?: boolean;
  load(): Promise<{ reader: Reader }>;
}

const OOXML = "application/vnd.openxmlformats-officedocument";
const ODF = "application/vnd.oasis.opendocument";

const format = (
  name: string,
  extensions: string,
  mediaType: string,
  load: Format["load"],
  traits?: Pick<Format, "openEnded" | "linear">,
): Format => ({ name, extensions: extensions.split(" "), mediaType, load, ...traits });

const from =
  (folder: string, file = "reader") =>
  () =>
    import(new URL(`./${folder}/${file}${import.meta.url.slice(-3)}`, import.meta.url).href);

/** Every format that has a reader. A reader's code loads on first use. */
export const FORMATS: readonly Format[] = [
  format("csv", ".csv .psv", "text/csv", from("csv"), { linear: true }),
  format("tsv", ".tsv .tab", "text/tab-separated-values", from("csv", "tsv-reader"), { linear: true }),
  format("xlsx", ".xlsx .xlsm .xltx .xltm", `${OOXML}.spreadsheetml.sheet`, from("xlsx")),
  format("xls", ".xls .xlt", "application/vnd.ms-excel", from("xls")),
  format("ods", ".ods .ots", `${ODF}.spreadsheet`, from("ods")),
  format("docx", ".docx .docm .dotx .dotm", `${OOXML}.wordprocessingml.document`, from("docx")),
  format("doc", ".doc .dot", "application/msword", from("doc")),
  format("odt", ".odt .ott", `${ODF}.text`, from("odt")),
  format("pdf", ".pdf", "application/pdf", from("pdf")),
  format("xml", ".xml .rss .atom .svg .xsd .xsl .xslt .kml .gpx .rdf .xbrl", "application/xml", from("xml"), {
    openEnded: true,
  }),
  format("html", ".html .htm .xhtml", "text/html", from("html"), { openEnded: true }),
  format("json", ".json .geojson .jsonld .ipynb", "application/json", from("json"), { openEnded: true }),
  format("jsonl", ".jsonl .ndjson", "application/x-ndjson", from("json", "lines-reader"), { openEnded: true }),
  format("text", ".txt .text .log", "text/plain", from("text"), { linear: true }),
  format("markdown", ".md .markdown", "text/markdown", from("text", "markdown-reader")),
  format("zip", ".zip", "application/zip", from("zip")),
];
