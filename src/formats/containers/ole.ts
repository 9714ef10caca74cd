// Compound files ([MS-CFB]): the container of .doc, .xls, embedded objects and encrypted Office files.
import type { ByteSource } from "../../model/bytes.ts";
import { LocusError } from "../../model/errors.ts";

/** A folder in a compound file. Names match in any letter case. */
export interface OleStorage {
  /** The streams and storages directly inside it. */
  readonly names: readonly string[];
  /** A read that meets a cut or looping chain throws `damaged-file`; the bytes before that place can be read. */
  stream(name: string): ByteSource | undefined;
  storage(name: string): OleStorage | undefined;
}

const SIGNATURE = Buffer.from("d0cf11e0a1b11ae1", "hex");
const HEADER = { sectorShift: 30, directory: 48, miniFat: 60, difat: 68, fatSectors: 76, bytes: 512 };
const ENTRY = { nameBytes: 64, type: 66, left: 68, right: 72, child: 76, start: 116, size: 120, bytes: 128 };
const STORAGE = 1;
const STREAM = 2;
const LAST_SECTOR = 0xfffffffa;
const NO_SECTOR = 0xffffffff;
const MINI_SECTOR_BYTES = 64;
const MINI_STREAM_CUTOFF = 4096;

const damaged = (cause: string) =>
  new LocusError("damaged-file", `the compound file is damaged: ${cause}; save or download it again`);

export const isOle = (bytes: ByteSource): boolean => bytes.read(0, SIGNATURE.length).equals(SIGNATURE);

/** Sectors of one size, and the table that chains them. */
interface Sectors {
  readonly bytes: ByteSource;
  readonly sectorBytes: number;
  /** Where sector 0 starts in `bytes`. */
  readonly origin: number;
  next(sector: number): number;
}

/** Finds the Nth sector of a chain, walking no further than it is asked to. */
function chainFrom(sectors: Sectors, start: number, what: string): (index: number) => number | undefined {
  const chain: number[] = [];
  const seen = new Set<number>();
  return (index) => {
    while (chain.length <= index) {
      const sector = chain.length === 0 ? start : sectors.next(chain[chain.length - 1]);
      if (sector > LAST_SECTOR) return undefined;
      if (seen.has(sector)) throw damaged(`the sectors of ${what} run in a circle`);
      if (sectors.origin + sector * sectors.sectorBytes >= sectors.bytes.size) throw damaged(`${what} is cut short`);
      seen.add(sector);
      chain.push(sector);
    }
    return chain[index];
  };
}

function chainedSource(sectors: Sectors, start: number, size: number, what: string): ByteSource {
  const { bytes, sectorBytes, origin } = sectors;
  const sectorAt = chainFrom(sectors, start, what);
  /** As much from `from` towards `to` as lies in consecutive sectors. */
  function readRun(from: number, to: number): Buffer {
    const first = Math.floor(from / sectorBytes);
    const sector = sectorAt(first);
    if (sector === undefined) throw damaged(`${what} is cut short`);
    let end = first + 1;
    while (end * sectorBytes < to && sectorAt(end) === sector + end - first) end++;
    const at = origin + sector * sectorBytes + (from % sectorBytes);
    const length = Math.min(to, end * sectorBytes) - from;
    const run = bytes.read(at, at + length);
    if (run.length < length) throw damaged(`${what} is cut short`);
    return run;
  }
  return {
    size,
    read(from, end) {
      const to = Math.min(end, size);
      const runs: Buffer[] = [];
      for (let at = Math.max(0, from); at < to; at += runs[runs.length - 1].length) runs.push(readRun(at, to));
      return runs.length === 1 ? runs[0] : Buffer.concat(runs);
    },
  };
}

/** Reads sectors by their place in a list, each once. */
function pagesOf(sectors: Omit<Sectors, "next">, sectorAt: (index: number) => number | undefined) {
  const pages = new Map<number, Buffer>();
  return (offset: number, length: number): Buffer | undefined => {
    const index = Math.floor(offset / sectors.sectorBytes);
    let page = pages.get(index);
    if (!page) {
      const sector = sectorAt(index);
      if (sector === undefined) return undefined;
      const at = sectors.origin + sector * sectors.sectorBytes;
      page = sectors.bytes.read(at, at + sectors.sectorBytes);
      pages.set(index, page);
    }
    const at = offset % sectors.sectorBytes;
    return at + length <= page.length ? page.subarray(at, at + length) : undefined;
  };
}

function linksIn(table: ReturnType<typeof pagesOf>): Sectors["next"] {
  return (sector) => table(sector * 4, 4)?.readUInt32LE(0) ?? NO_SECTOR;
}

/** The FAT's own sectors are listed in the header and then in a chain of DIFAT sectors (section 2.5). */
function fileSectors(bytes: ByteSource, header: Buffer): Sectors {
  const shift = header.readUInt16LE(HEADER.sectorShift);
  if (shift < 7 || shift > 16) throw damaged("its header gives an impossible sector size");
  const sectorBytes = 2 ** shift;
  const layout = { bytes, sectorBytes, origin: Math.max(HEADER.bytes, sectorBytes) };
  const fatSectors: number[] = [];
  const list = (entries: Buffer) => {
    for (let at = 0; at < entries.length; at += 4) fatSectors.push(entries.readUInt32LE(at));
  };
  list(header.subarray(HEADER.fatSectors));
  let difat = header.readUInt32LE(HEADER.difat);
  function fatSectorAt(index: number): number | undefined {
    while (fatSectors.length <= index) {
      const at = layout.origin + difat * sectorBytes;
      if (difat > LAST_SECTOR || at + sectorBytes > bytes.size) return undefined;
      const page = bytes.read(at, at + sectorBytes);
      list(page.subarray(0, -4));
      difat = page.readUInt32LE(sectorBytes - 4);
    }
    return fatSectors[index] > LAST_SECTOR ? undefined : fatSectors[index];
  }
  return { ...layout, next: linksIn(pagesOf(layout, fatSectorAt)) };
}

function nameOf(entry: Buffer): string {
  const length = Math.min(entry.readUInt16LE(ENTRY.nameBytes) || ENTRY.nameBytes, ENTRY.nameBytes);
  return entry.toString("utf16le", 0, length).split("\0")[0];
}

/** The entries of one storage. Writers get the order of the sibling tree wrong, so it is walked, never searched. */
function childrenOf(parent: Buffer, entryAt: (id: number) => Buffer): Buffer[] {
  const children: Buffer[] = [];
  const seen = new Set([0]);
  const waiting = [parent.readUInt32LE(ENTRY.child)];
  for (const id of waiting) {
    if (id > LAST_SECTOR || seen.has(id)) continue;
    seen.add(id);
    const entry = entryAt(id);
    if (entry[ENTRY.type] === STREAM || entry[ENTRY.type] === STORAGE) children.push(entry);
    waiting.push(entry.readUInt32LE(ENTRY.left), entry.readUInt32LE(ENTRY.right));
  }
  return children;
}

/** The root storage. Only the header and the root's entries are read until a stream is. */
export function openOle(bytes: ByteSource): OleStorage {
  const header = bytes.read(0, HEADER.bytes);
  if (header.length < HEADER.bytes || !isOle(bytes)) throw damaged("its header is missing or cut short");
  const sectors = fileSectors(bytes, header);
  const tableAt = (field: number, what: string) =>
    pagesOf(sectors, chainFrom(sectors, header.readUInt32LE(field), what));
  const directory = tableAt(HEADER.directory, "its directory");
  function entryAt(id: number): Buffer {
    const entry = directory(id * ENTRY.bytes, ENTRY.bytes);
    if (!entry) throw damaged("its directory is cut short");
    return entry;
  }
  const root = entryAt(0);
  const miniSectors: Sectors = {
    // Some writers understate the mini stream's size, so only its chain bounds it.
    bytes: chainedSource(sectors, root.readUInt32LE(ENTRY.start), bytes.size, "the store of small streams"),
    sectorBytes: MINI_SECTOR_BYTES,
    origin: 0,
    next: linksIn(tableAt(HEADER.miniFat, "the table of small streams")),
  };

  function streamOf(entry: Buffer): ByteSource {
    // The high half of the size holds rubbish in older files (section 2.6.3), and no Office stream needs it.
    const size = entry.readUInt32LE(ENTRY.size);
    const what = `the stream ${JSON.stringify(nameOf(entry))}`;
    if (size > bytes.size) throw damaged(`${what} is cut short`);
    const home = size < MINI_STREAM_CUTOFF ? miniSectors : sectors;
    return chainedSource(home, entry.readUInt32LE(ENTRY.start), size, what);
  }

  function storageOf(parent: Buffer): OleStorage {
    const children = childrenOf(parent, entryAt);
    const names = children.map(nameOf);
    const byName = new Map(children.map((entry, i) => [`${entry[ENTRY.type]}${names[i].toUpperCase()}`, entry]));
    const opener =
      <Opened>(type: number, open: (entry: Buffer) => Opened) =>
      (name: string) => {
        const entry = byName.get(`${type}${name.toUpperCase()}`);
        return entry && open(entry);
      };
    return { names, stream: opener(STREAM, streamOf), storage: opener(STORAGE, storageOf) };
  }
  return storageOf(root);
}
