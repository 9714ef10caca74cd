import { bufferSource } from "../../src/model/bytes.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { select } from "../../src/model/paths.ts";
import { Literal } from "../../src/model/value.ts";
import { valuesOf } from "../../src/model/values.ts";

/** An input whose indexes are built in this process and kept in memory. `built` lists the parts asked for. */
export function memoryInput(reader, content, { settings = {}, limits = {} } = {}) {
  const parts = new Map();
  async function build(part) {
    const chunks = [];
    const out = {
      size: 0,
      write(bytes) {
        chunks.push(Buffer.from(bytes));
        out.size += bytes.length;
      },
    };
    const summary = JSON.parse(JSON.stringify((await reader.build(part, input, out)) ?? null));
    return { bytes: bufferSource(Buffer.concat(chunks)), summary };
  }
  const input = {
    bytes: bufferSource(Buffer.from(content)),
    settings,
    limits: { ...DEFAULT_LIMITS, ...limits },
    built: () => [...parts.keys()],
    index(part) {
      if (!parts.has(part)) parts.set(part, build(part));
      return parts.get(part);
    },
    progress() {},
    retain() {},
  };
  return input;
}

export const openDocument = (reader, content, options) => reader.open(memoryInput(reader, content, options));

const noNamedCells = () => Promise.reject(new Error("named cells need a gateway"));

/** The results of a path, each with `path`, `value` and its further members. */
export async function results(document, path, { render, ...query } = {}) {
  const found = [];
  for await (const part of select(document, { path, ...query }, noNamedCells)) {
    for (const batch of valuesOf(part, render)) found.push(...batch);
  }
  return found;
}

/** A datum as a client would parse it from JSON. */
export function plain(datum) {
  if (!(datum instanceof Literal)) return datum;
  return datum.isJson ? JSON.parse(datum.text) : datum.text;
}

export const values = async (document, path, query) =>
  (await results(document, path, query)).map(({ value }) => plain(value));
