import type { Writer } from "./output.ts";

export interface Output {
  /** The first is sent, and any of them may be asked for. */
  readonly mediaTypes: readonly string[];
  readonly extension: string;
  /** It lays cells out as a grid unless another shape is asked for. */
  readonly prefersGrid?: boolean;
  /** It takes cells as records unless another shape is asked for. */
  readonly prefersRecords?: boolean;
  /** It takes a pass over all rows, however short it is. */
  readonly scans?: boolean;
  /** It is a file to save, given only to those who ask for it by name. */
  readonly download?: boolean;
  /** Its columns have types. */
  readonly typed?: boolean;
  /** It is written from a columnar copy. */
  readonly columnar?: boolean;
  /** Its values show their targets. */
  readonly showsTargets?: boolean;
  readonly severalTables?: boolean;
  /** `Accept` gets it only by name, and after every other that it allows, since clients named it before it existed. */
  readonly lastResort?: boolean;
  load(): Promise<Writer>;
}

/** Every output format, in order of preference where `Accept` leaves a choice. */
export const OUTPUTS = {
  json: {
    mediaTypes: ["application/json"],
    extension: "json",
    showsTargets: true,
    load: async () => (await import("./json.ts")).json,
  },
  ndjson: {
    mediaTypes: ["application/x-ndjson", "application/ndjson", "application/jsonl"],
    extension: "ndjson",
    showsTargets: true,
    load: async () => (await import("./json.ts")).ndjson,
  },
  csv: { mediaTypes: ["text/csv"], extension: "csv", load: async () => (await import("./delimited.ts")).csv },
  xml: {
    mediaTypes: ["application/xml", "text/xml"],
    extension: "xml",
    showsTargets: true,
    load: async () => (await import("./xml.ts")).xml,
  },
  tsv: {
    mediaTypes: ["text/tab-separated-values"],
    extension: "tsv",
    load: async () => (await import("./delimited.ts")).tsv,
  },
  text: {
    mediaTypes: ["text/plain"],
    extension: "txt",
    prefersGrid: true,
    load: async () => (await import("./text.ts")).text,
  },
  html: {
    mediaTypes: ["text/html"],
    extension: "html",
    prefersGrid: true,
    load: async () => (await import("./html.ts")).html,
  },
  markdown: {
    mediaTypes: ["text/markdown"],
    extension: "md",
    lastResort: true,
    load: async () => (await import("./markdown.ts")).markdown,
  },
  xlsx: {
    mediaTypes: ["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
    extension: "xlsx",
    columnar: true,
    typed: true,
    download: true,
    severalTables: true,
    prefersGrid: true,
    load: async () => (await import("./xlsx.ts")).xlsx,
  },
  parquet: {
    mediaTypes: ["application/vnd.apache.parquet", "application/x-parquet"],
    extension: "parquet",
    columnar: true,
    typed: true,
    download: true,
    load: async () => (await import("./parquet.ts")).parquet,
  },
  arrow: {
    mediaTypes: ["application/vnd.apache.arrow.file"],
    extension: "arrow",
    columnar: true,
    typed: true,
    download: true,
    load: async () => (await import("./arrow.ts")).arrow,
  },
  sqlite: {
    mediaTypes: ["application/vnd.sqlite3", "application/x-sqlite3"],
    extension: "sqlite",
    columnar: true,
    typed: true,
    download: true,
    severalTables: true,
    load: async () => (await import("./sqlite.ts")).sqlite,
  },
  sql: {
    mediaTypes: ["application/sql"],
    extension: "sql",
    columnar: true,
    typed: true,
    download: true,
    severalTables: true,
    load: async () => (await import("./sql.ts")).sql,
  },
  schema: {
    mediaTypes: ["application/schema+json"],
    extension: "schema.json",
    prefersRecords: true,
    scans: true,
    load: async () => (await import("./schema.ts")).schema,
  },
  zip: {
    mediaTypes: ["application/zip"],
    extension: "zip",
    download: true,
    load: async () => (await import("./zip.ts")).zip,
  },
  // The file's own bytes, under its own media type, so there is nothing to write and only `format` can ask for it.
  original: { mediaTypes: [], extension: "", download: true, load: async () => ({}) },
} satisfies Record<string, Output>;

export type OutputName = keyof typeof OUTPUTS;

export const OUTPUT_NAMES = Object.keys(OUTPUTS) as OutputName[];

export const outputNamed = (name: OutputName): Output => OUTPUTS[name];
