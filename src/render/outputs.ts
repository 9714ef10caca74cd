import type { Writer } from "./output.ts";

export interface Output {
  /** The first is sent, and any of them may be asked for. */
  readonly mediaTypes: readonly string[];
  readonly extension: string;
  /** It lays cells out as a grid unless another shape is asked for. */
  readonly prefersGrid?: boolean;
  load(): Promise<Writer>;
}

/** Every output format, in order of preference where `Accept` leaves a choice. */
export const OUTPUTS = {
  json: { mediaTypes: ["application/json"], extension: "json", load: async () => (await import("./json.ts")).json },
  ndjson: {
    mediaTypes: ["application/x-ndjson", "application/ndjson", "application/jsonl"],
    extension: "ndjson",
    load: async () => (await import("./json.ts")).ndjson,
  },
  csv: { mediaTypes: ["text/csv"], extension: "csv", load: async () => (await import("./delimited.ts")).csv },
  xml: {
    mediaTypes: ["application/xml", "text/xml"],
    extension: "xml",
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
} satisfies Record<string, Output>;

export type OutputName = keyof typeof OUTPUTS;

export const OUTPUT_NAMES = Object.keys(OUTPUTS) as OutputName[];

export const outputNamed = (name: OutputName): Output => OUTPUTS[name];
