import { extname } from "node:path";
import { type ByteSource, bufferSource } from "../model/bytes.ts";
import { LocusError } from "../model/errors.ts";
import type { Limits } from "../model/limits.ts";
import { BINARY } from "../model/resource.ts";
import { ScratchFile } from "../model/scratch-file.ts";
import { gunzip, isGzip } from "./containers/gzip.ts";
import { isOle, openOle } from "./containers/ole.ts";
import { headText } from "./encoding/open-text.ts";
import type { Format, Match, Sniff, TextClues } from "./format.ts";
import { FORMATS, formatNamed } from "./list.ts";
import { noReader, refuseKnownSignature, refuseKnownText, refuseKnownZip } from "./unreadable.ts";

const SIGNATURE_BYTES = 1024;
const HEAD_BYTES = 1 << 16;
/** Of a file that is no container, no more than this tells the format. */
export const TELLING_BYTES = 2 * HEAD_BYTES;
/** More than telling any text format takes. */
const GZIP_HEAD_BYTES = 1 << 18;
const TAR_SIGNATURE_AT = 257;

const isZip = (bytes: ByteSource) =>
  ["PK\x03\x04", "PK\x05\x06", "PK\x07\x08"].includes(bytes.read(0, 4).toString("latin1"));

/** Telling what these hold means parsing them, which is a worker's job. */
export const isContainer = (bytes: ByteSource): boolean => isZip(bytes) || isOle(bytes) || isGzip(bytes);

/** Of two formats with one extension, the later in the list is the more general. */
export function formatOfName(filename: string): Format | undefined {
  const extension = extname(filename.replace(/\.gz$/i, "")).toLowerCase();
  return FORMATS.findLast(({ extensions }) => extensions.includes(extension));
}

/** The name of the format with the strongest claim. */
function bestMatch(ask: (sniff: Sniff) => Match): string | undefined {
  let likely: string | undefined;
  for (const { name, sniff } of FORMATS) {
    const match = sniff && ask(sniff);
    if (match === "sure") return name;
    if (match) likely ??= name;
  }
  return likely;
}

async function zipFormat(bytes: ByteSource, limits: Limits, named?: Format): Promise<string> {
  const { openZip } = await import("./containers/zip.ts");
  const zip = await openZip(bytes, limits);
  const has = (member: string) => zip.find(member) !== undefined;
  // The members come first, since a package that they give away may be read although its types are damaged.
  const byMembers = bestMatch((sniff) => sniff.zip?.({ has, types: "" }));
  if (byMembers) return byMembers;
  const declaration = await (zip.find("[Content_Types].xml") ?? zip.find("mimetype"))?.read();
  const clues = { has, types: declaration ? await headText(bufferSource(declaration), declaration.length) : "" };
  const found = bestMatch((sniff) => sniff.zip?.(clues, named));
  if (found) return found;
  refuseKnownZip(clues);
  return "zip";
}

/** Until its password is given, only its name tells what an encrypted package is. */
async function encryptedFormat(bytes: ByteSource, limits: Limits, named?: Format, password?: string): Promise<string> {
  const { decryptedPackage } = await import("./containers/encrypted-package.ts");
  try {
    return await zipFormat(decryptedPackage(bytes, password), limits, named);
  } catch (error) {
    const isLocked = error instanceof LocusError && error.code === "password-required";
    if (isLocked && named && (named.sniff?.zip || named.sniff?.ole)) return named.name;
    throw error;
  }
}

async function oleFormat(bytes: ByteSource, limits: Limits, named?: Format, password?: string): Promise<string> {
  const names = openOle(bytes).names.map((name) => name.toLowerCase());
  if (names.includes("encryptedpackage")) return encryptedFormat(bytes, limits, named, password);
  const found = bestMatch((sniff) => sniff.ole?.(names));
  if (found) return found;
  if (names.includes("powerpoint document"))
    throw noReader("a presentation of PowerPoint 97 to 2003", "save it as .pptx");
  throw noReader("an Office file that is neither a workbook nor a Word document");
}

/** Undefined if the file is not text. */
async function textCluesOf(bytes: ByteSource): Promise<TextClues | undefined> {
  const head = await headText(bytes, HEAD_BYTES);
  // A NUL that is all of a field stands for a missing value.
  const outsideFields = head.replace(/\0(?<=[,;|\t\n"]\0)\0*(?=[,;|\t\r\n"]|$)/g, "");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: text has few of these, and other files have many
  const controls = outsideFields.match(/[\x00\x02-\x08\x0e-\x19]/g)?.length ?? 0;
  if (controls > Math.max(1, outsideFields.length / 100)) return undefined;
  return { head, isWhole: head.length * 2 >= bytes.size && bytes.size < HEAD_BYTES };
}

function claimOnText(clues: TextClues, named?: Format): string | undefined {
  if (named?.anyText) return named.name;
  refuseKnownText(clues.head, named);
  return bestMatch((sniff) => sniff.text?.(clues, named));
}

function textInPlaceOf({ name, plainTextAs }: Format, clues: TextClues): string {
  const found = claimOnText(clues);
  if (found) return found;
  // One line in place of a workbook is more likely a server's error message than a table.
  const isOneLine = !/[\r\n]./s.test(clues.head.trim());
  if (plainTextAs && !(plainTextAs === "csv" && isOneLine)) return plainTextAs;
  throw new LocusError("damaged-file", `the file is named as ${name} but holds plain text; fetch or save it again`);
}

/** The format to read a file as, once any gzip is undone. `given` is the user's choice, which only a signature overrules. */
export async function detectFormat(
  bytes: ByteSource,
  filename: string,
  limits: Limits,
  given?: string,
  password?: string,
): Promise<string> {
  if (given === BINARY) return given;
  if (!isGzip(bytes)) return formatOfContent(bytes, filename, limits, given, password);
  const [head, whole] = [new ScratchFile(), new ScratchFile()];
  try {
    await gunzip(bytes, head, { limits, enough: GZIP_HEAD_BYTES });
    if (isGzip(head)) throw noReader("gzipped twice", "unpack it once");
    if (head.read(TAR_SIGNATURE_AT, TAR_SIGNATURE_AT + 5).toString() === "ustar")
      throw noReader("a tar archive", "unpack it, or make a zip");
    if (isContainer(head)) await gunzip(bytes, whole, { limits });
    return await formatOfContent(isContainer(head) ? whole : head, filename, limits, given, password);
  } finally {
    head.close();
    whole.close();
  }
}

async function formatOfContent(
  bytes: ByteSource,
  filename: string,
  limits: Limits,
  given?: string,
  password?: string,
): Promise<string> {
  const named = given === undefined ? formatOfName(filename) : formatNamed(given);
  if (isZip(bytes)) return given === "zip" ? given : zipFormat(bytes, limits, named);
  if (isOle(bytes)) return oleFormat(bytes, limits, named, password);
  const start = bytes.read(0, SIGNATURE_BYTES).toString("latin1");
  const signed = bestMatch((sniff) => sniff.signature?.(start, named));
  if (signed) return signed;
  if (given !== undefined && !named?.binary) return given;
  refuseKnownSignature(start);
  const text = await textCluesOf(bytes);
  if (!named?.binary) {
    if (!text) throw noReader("binary data of an unknown kind");
    return claimOnText(text, named) ?? named?.name ?? "text";
  }
  if (bytes.size === 0)
    throw new LocusError("damaged-file", `the file is empty, so it is no ${named.name}; fetch or save it again`);
  // Old workbooks are bare records with no container, and the reader knows best what is wrong with anything else.
  return text ? textInPlaceOf(named, text) : named.name;
}
