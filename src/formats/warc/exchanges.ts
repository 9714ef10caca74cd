import { promisify } from "node:util";
import { brotliDecompress, constants, gunzip, inflate, inflateRaw } from "node:zlib";

export type HeaderList = readonly (readonly [name: string, value: string])[];

export interface Asked {
  readonly method: string;
  readonly url: string;
  readonly headers: HeaderList;
  readonly body?: Buffer;
}

/** A response. Its body is as it was sent, compressed or not, but never in chunks. */
export interface Answered {
  readonly status: number;
  readonly headers: HeaderList;
  readonly body: Buffer;
  readonly date: string;
}

export interface Exchange {
  readonly request: Asked;
  readonly response: Answered;
}

const MOST_DECODED_BYTES = 128 << 20;
/** Browsers take a body that ends early for what it has. */
const LENIENT = { maxOutputLength: MOST_DECODED_BYTES, finishFlush: constants.Z_SYNC_FLUSH };

const DECODERS = new Map<string, (body: Buffer) => Promise<Buffer>>([
  ["gzip", (body) => promisify(gunzip)(body, LENIENT)],
  ["x-gzip", (body) => promisify(gunzip)(body, LENIENT)],
  ["deflate", (body) => promisify(inflate)(body, LENIENT).catch(() => promisify(inflateRaw)(body, LENIENT))],
  ["br", (body) => promisify(brotliDecompress)(body, { maxOutputLength: MOST_DECODED_BYTES })],
]);

/** `name` is in lower case. */
export const headerOf = ({ headers }: { headers: HeaderList }, name: string): string | undefined =>
  headers.find(([own]) => own.toLowerCase() === name)?.[1];

export const withoutHeaders = (headers: HeaderList, names: RegExp): HeaderList =>
  headers.filter(([name]) => !names.test(name));

export const mediaTypeOf = (response: { headers: HeaderList }): string =>
  (headerOf(response, "content-type") ?? "").split(";")[0].trim().toLowerCase();

export const charsetOf = (response: Answered): string | undefined =>
  /charset\s*=\s*"?([\w-]+)/i.exec(headerOf(response, "content-type") ?? "")?.[1];

export const isPage = (response: { headers: HeaderList }): boolean =>
  ["text/html", "application/xhtml+xml"].includes(mediaTypeOf(response));

export const withoutFragment = (url: string): string => (URL.parse(url)?.href ?? url).replace(/#.*/s, "");

/** Where a response redirects to, if it does. */
export function redirectOf(url: string, response: Answered): string | undefined {
  const location = [301, 302, 303, 307, 308].includes(response.status) ? headerOf(response, "location") : undefined;
  return location === undefined ? undefined : URL.parse(location, url)?.href;
}

/** The body without its content coding. Some tools store it decoded and keep the header, so what fails is left as it is. */
export async function contentOf(response: Answered): Promise<Buffer> {
  let { body } = response;
  for (const coding of (headerOf(response, "content-encoding") ?? "").toLowerCase().split(",").reverse()) {
    const decode = DECODERS.get(coding.trim());
    if (decode) body = await decode(body).catch(() => body);
  }
  return body;
}
