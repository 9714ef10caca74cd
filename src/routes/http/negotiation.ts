import { parseAccept } from "hono/utils/accept";
import { LRUCache } from "lru-cache";
import type { Coding } from "../../cache/answers.ts";
import { CODINGS } from "../../cache/answers.ts";
import { LocusError } from "../../model/errors.ts";
import { OUTPUT_NAMES, type OutputName, outputNamed } from "../../render/outputs.ts";

interface Preference {
  readonly name: string;
  readonly quality: number;
}

const MOST_PREFERENCES = 50;

const preferencesIn = (header: string): Preference[] =>
  parseAccept(header.toLowerCase())
    .slice(0, MOST_PREFERENCES)
    .map(({ type, q }) => ({ name: type, quality: q }));

/** RFC 9110 section 12.5.1: the most specific range that matches gives the quality. */
function rank(preferences: readonly Preference[], mediaTypes: readonly string[]) {
  const ranges = [mediaTypes, [`${mediaTypes[0].split("/")[0]}/*`], ["*/*", "*"]];
  for (const [vagueness, names] of ranges.entries()) {
    const position = preferences.findIndex(({ name }) => names.includes(name));
    if (position >= 0) return { quality: preferences[position].quality, vagueness, position };
  }
  return { quality: 0, vagueness: ranges.length, position: 0 };
}

export interface Wanted {
  /** Best first. */
  readonly outputs: readonly OutputName[];
  /** The first was asked for by name. */
  readonly named: boolean;
}

/** Clients send a few headers again and again, and ranking one costs a tenth of a read. */
const rankings = new LRUCache<string, Wanted>({ max: 100, memoMethod: outputsFor });

const ANYTHING: Wanted = { outputs: ["json"], named: false };

/** Browsers, and libraries that pose as one, name HTML and XML out of habit. Where there is no page, they get JSON. */
const isBrowser = (accept: string) => /^\s*text\/html\s*,.*\*\/\*/.test(accept);

/** Whether a format can hold a document of Locus's own, such as a description, and not only rows. */
export const holdsDocuments = (name: OutputName): boolean => name === "json" || name === "xml" || name === "html";

/** Whether a browser is opening the address in a window or a frame. */
export const isNavigation = (accept = ""): boolean =>
  accept.startsWith("text/html,") && accept.includes("application/xhtml+xml");

export const wantsPage = (query: URLSearchParams, accept?: string): boolean =>
  isNavigation(accept) && !query.has("format");

/** The output formats that a request allows. `format` beats `Accept`. */
export function wantedOutputs(format: string | undefined, accept: string | undefined): Wanted {
  if (format !== undefined) {
    const name = OUTPUT_NAMES.find((known) => known === format.toLowerCase());
    if (!name)
      throw new LocusError("not-acceptable", `no format '${format}'; the formats are ${OUTPUT_NAMES.join(", ")}`);
    return { outputs: [name], named: true };
  }
  if (!accept?.trim() || accept === "*/*" || isBrowser(accept)) return ANYTHING;
  return rankings.memo(accept);
}

function outputsFor(accept: string): Wanted {
  const preferences = preferencesIn(accept);
  const allowed = OUTPUT_NAMES.filter((name) => outputNamed(name).mediaTypes.length > 0)
    .map((name) => ({ name, ...rank(preferences, outputNamed(name).mediaTypes) }))
    .filter(({ name, quality, vagueness }) => quality > 0 && (vagueness === 0 || !outputNamed(name).download))
    .sort((a, b) => b.quality - a.quality || a.vagueness - b.vagueness || a.position - b.position);
  const ranked = allowed.filter(({ name }) => !outputNamed(name).lastResort);
  const last = allowed.filter(({ name, vagueness }) => outputNamed(name).lastResort && vagueness === 0);
  const picture = Math.max(
    0,
    ...preferences.filter(({ name }) => name.startsWith("image/")).map(({ quality }) => quality),
  );
  return {
    outputs: [...ranked, ...last].map(({ name }) => name),
    named: ranked[0]?.vagueness === 0 && ranked[0].quality > picture,
  };
}

export const acceptsEvents = (accept = ""): boolean => /^\s*text\/event-stream\b/i.test(accept);

/** Events hold JSON, so that format does not beat this `Accept`. */
export const wantsEvents = (format: string | undefined, accept = ""): boolean =>
  acceptsEvents(accept) && (format ?? "json") === "json";

export function wantedCoding(acceptEncoding: string | undefined): Coding | undefined {
  if (!acceptEncoding) return undefined;
  const preferences = preferencesIn(acceptEncoding);
  const qualityOf = (coding: string) =>
    (preferences.find(({ name }) => name === coding) ?? preferences.find(({ name }) => name === "*"))?.quality ?? 0;
  const [best] = CODINGS.toSorted((a, b) => qualityOf(b) - qualityOf(a));
  return qualityOf(best) > 0 && qualityOf(best) >= qualityOf("identity") ? best : undefined;
}
