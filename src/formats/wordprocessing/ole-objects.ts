// The files that OLE objects hold ([MS-OLEDS]).
import { type ByteSource, bufferSource, chunksOf, sliceOf } from "../../model/bytes.ts";
import type { Limits } from "../../model/limits.ts";
import { decodeMixed } from "../containers/legacy-encodings.ts";
import { isOle, type OleStorage, openOle } from "../containers/ole.ts";
import { openZip, type ZipEntry } from "../containers/zip.ts";
import type { EmbeddedFile } from "./word-file.ts";

/** The main stream of an Office 97 file, whose storage is the file. */
const COMPOUND_TYPES = [
  ["Workbook", ".xls"],
  ["Book", ".xls"],
  ["WordDocument", ".doc"],
  ["PowerPoint Document", ".ppt"],
];

const ZIPPED_TYPES = [
  ["xl/workbook.xml", ".xlsx"],
  ["xl/workbook.bin", ".xlsb"],
  ["word/document.xml", ".docx"],
  ["ppt/presentation.xml", ".pptx"],
];

const OPEN_DOCUMENT_TYPES = new Map(Object.entries({ spreadsheet: ".ods", text: ".odt", presentation: ".odp" }));

const PACKAGE_KIND = 2;
const PACKAGE_HEAD_BYTES = 8192;
const DEEPEST_STORAGE = 8;

const fileOf = (name: string, bytes: ByteSource): EmbeddedFile => ({ name, content: () => chunksOf(bytes) });

export const openDocumentExtension = (mediaType: string): string | undefined =>
  OPEN_DOCUMENT_TYPES.get(mediaType.trim().split(".").at(-1) ?? "");

/** A file dropped into a document: a size, a kind, its name, two paths, and then its length and bytes. */
function packagedFile(stream: ByteSource): EmbeddedFile | undefined {
  const head = stream.read(0, PACKAGE_HEAD_BYTES);
  const nameEnd = head.indexOf(0, 6);
  const pathEnd = head.indexOf(0, nameEnd + 1);
  if (nameEnd < 0 || pathEnd < 0 || pathEnd + 9 > head.length || head.readUInt16LE(4) !== PACKAGE_KIND) return;
  const sizeAt = pathEnd + 9 + head.readUInt32LE(pathEnd + 5);
  if (sizeAt + 4 > head.length) return undefined;
  const name = decodeMixed(head.subarray(6, nameEnd)).split(/[\\/]/).at(-1) || "object";
  return fileOf(name, sliceOf(stream, sizeAt + 4, sizeAt + 4 + head.readUInt32LE(sizeAt)));
}

async function zippedExtension(bytes: ByteSource, limits: Limits): Promise<string> {
  if (bytes.read(0, 2).toString() !== "PK") return ".bin";
  const zip = await openZip(bytes, limits);
  const mediaType = (await zip.find("mimetype")?.read())?.toString() ?? "";
  return ZIPPED_TYPES.find(([part]) => zip.find(part))?.[1] ?? openDocumentExtension(mediaType) ?? ".zip";
}

/** Every stream under a storage. The depth is bounded because damaged storages can hold each other. */
function* streamsIn(storage: OleStorage, path: string, depth: number): Generator<[string, ByteSource]> {
  for (const name of storage.names) {
    const stream = storage.stream(name);
    const inner = depth < DEEPEST_STORAGE ? storage.storage(name) : undefined;
    if (stream) yield [`${path}/${name}`, stream];
    else if (inner) yield* streamsIn(inner, `${path}/${name}`, depth + 1);
  }
}

async function* compoundFileOf(storage: OleStorage): AsyncGenerator<Buffer> {
  const { default: cfb } = await import("cfb");
  const file = cfb.utils.cfb_new();
  for (const [path, stream] of streamsIn(storage, "", 0)) cfb.utils.cfb_add(file, path, stream.read(0, stream.size));
  yield Buffer.from(cfb.write(file, { type: "buffer" }));
}

/** `stem` names a file that has no name of its own. */
export async function fileInStorage(
  storage: OleStorage,
  stem: string,
  limits: Limits,
): Promise<EmbeddedFile | undefined> {
  const compound = COMPOUND_TYPES.find(([main]) => storage.stream(main));
  if (compound) return { name: stem + compound[1], content: () => compoundFileOf(storage) };
  const zipped = storage.stream("Package") ?? storage.stream("package_stream");
  if (zipped) return fileOf(stem + (await zippedExtension(zipped, limits)), zipped);
  const contents = storage.stream("CONTENTS");
  if (contents?.read(0, 4).toString() === "%PDF") return fileOf(`${stem}.pdf`, contents);
  const native = storage.stream("\x01Ole10Native");
  return native && packagedFile(native);
}

/** A part of a zipped document that is a file, or an OLE object around one. */
export async function fileInEntry(entry: ZipEntry, limits: Limits): Promise<EmbeddedFile | undefined> {
  const name = entry.name.slice(entry.name.lastIndexOf("/") + 1);
  const itself = { name, content: () => entry.stream() };
  if (/\.(?!bin$)\w+$/i.test(name)) return itself;
  const bytes = bufferSource(await entry.read());
  return isOle(bytes) ? fileInStorage(openOle(bytes), name.replace(/\.bin$/i, ""), limits) : itself;
}
