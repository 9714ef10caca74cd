import { posix } from "node:path";
import { LocusError } from "../../model/errors.ts";
import type { Input } from "../../model/reader.ts";
import { openZip, type Zip } from "../containers/zip.ts";
import { fileInEntry, openDocumentExtension } from "../wordprocessing/ole-objects.ts";
import { passwordRequired } from "../wordprocessing/protection.ts";
import type { WordFile } from "../wordprocessing/word-file.ts";
import { partScanner, type ScanPart } from "../wordprocessing/xml-parts.ts";
import { ContentHandler, type Links } from "./content.ts";
import { PREFIXES } from "./markup.ts";
import { OdtStyles } from "./styles.ts";

const MANIFEST = "META-INF/manifest.xml";

/** The media type of each part and folder. */
async function readManifest(zip: Zip, scan: ScanPart): Promise<Map<string | undefined, string | undefined>> {
  const types = new Map<string | undefined, string | undefined>();
  await scan(zip.find(MANIFEST), {
    open(name, attributes) {
      if (name === "manifest:encryption-data") throw passwordRequired();
      types.set(attributes.get("manifest:full-path"), attributes.get("manifest:media-type"));
      return undefined;
    },
    close() {},
    text() {},
  });
  return types;
}

/** An embedded OpenDocument is a folder of the package, which becomes a package of its own. */
async function* packageOf(zip: Zip, folder: string, mediaType: string): AsyncGenerator<Buffer> {
  const { zipSync } = await import("fflate");
  const parts = new Map<string, Uint8Array>([["mimetype", Buffer.from(mediaType)]]);
  for (const entry of zip.entries) {
    if (entry.name.startsWith(folder)) parts.set(entry.name.slice(folder.length), await entry.read());
  }
  const listed = [...parts.keys()].filter((name) => !/[<&"]/.test(name) && name !== "mimetype");
  const entries = [["/", mediaType], ...listed.map((name) => [name, name.endsWith(".xml") ? "text/xml" : ""])].map(
    ([path, type]) => `<manifest:file-entry manifest:full-path="${path}" manifest:media-type="${type}"/>`,
  );
  const namespace = 'xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"';
  parts.set(MANIFEST, Buffer.from(`<manifest:manifest ${namespace}>${entries.join("")}</manifest:manifest>`));
  // A fixed date gives the same bytes on every build.
  yield Buffer.from(zipSync(Object.fromEntries(parts), { level: 0, mtime: new Date(2000, 0) }));
}

function findLinked(zip: Zip, link = "") {
  const name = link.replace(/^#/, "");
  return zip.find(name) ?? zip.find(name.replaceAll("%20", " "));
}

export async function openOdt(input: Input): Promise<WordFile> {
  const zip = await openZip(input.bytes, input.limits);
  const main = zip.find("content.xml");
  if (!main && zip.find("encrypted-package")) throw passwordRequired();
  if (!main) throw new LocusError("damaged-file", "the package has no 'content.xml'; save the file again");
  const scan = partScanner(input, PREFIXES, main);
  const types = await readManifest(zip, scan);
  const folderOf = (link = "") => posix.normalize(`${link.replace(/^#/, "")}/`);
  const typeOf = (link?: string) => types.get(folderOf(link)) ?? "";
  const links: Links = {
    partOf: (link) => findLinked(zip, link)?.name,
    isDocument: (link) => openDocumentExtension(typeOf(link)) !== undefined,
  };
  return {
    async read(store) {
      const styles = new OdtStyles();
      for (const part of [zip.find("styles.xml"), main]) {
        await scan(part, new ContentHandler(store, styles, links));
      }
    },
    picture: (name) => zip.find(name)?.stream() ?? [],
    async object(link) {
      const entry = findLinked(zip, link);
      if (entry) return fileInEntry(entry, input.limits);
      const [folder, mediaType] = [folderOf(link), typeOf(link)];
      const extension = openDocumentExtension(mediaType);
      if (!extension) return undefined;
      return { name: posix.basename(folder) + extension, content: () => packageOf(zip, folder, mediaType) };
    },
  };
}
