// What the search index calls a version, and a file that it read before that had one.
import { formatNamed } from "../formats/list.ts";
import { digestOf } from "../model/digest.ts";
import type { Resource, Version } from "../model/resource.ts";
import type { RestingFile } from "../registry/sources/resting-files.ts";
import type { IndexedVersion, SearchStore } from "../search/store.ts";

/** A resource, with its file if that has no version yet. */
export interface Subject {
  readonly resource: Resource;
  readonly file?: RestingFile;
}

export const versionName = ({ resource, id }: Version): string => `${resource}@${id}`;

/** Stands for a resource's file at one mark, read by its present registration. */
export const fileName = ({ id, source, format, settings }: Resource, mark: string): string =>
  `${id}#${digestOf(JSON.stringify([mark, source, format, settings]))}`;

export const readerName = (format: string, revision: number): string => `${format} ${revision}`;

function namesOf({ resource, file }: Subject): { own?: string; earlier?: string } {
  const { current, mark, fault } = resource;
  if (!current) return { own: file && fileName(resource, file.mark) };
  const isOfFile = resource.source.kind === "path" && mark !== undefined && !fault;
  return { own: versionName(current), earlier: isOfFile ? fileName(resource, mark) : undefined };
}

/** What the index holds of each. A file's text stands for the version that the file became, if today's reader gave it. */
export async function entriesOf(store: SearchStore, subjects: readonly Subject[]) {
  const names = subjects.map(namesOf);
  const found = await store.versions(names.flatMap(({ own, earlier }) => [own ?? [], earlier ?? []].flat()));
  const byName = new Map<string | undefined, IndexedVersion>(found.map((entry) => [entry.name, entry]));
  const entries = names.map(({ own }) => byName.get(own));
  for (const [at, { resource }] of subjects.entries()) {
    const earlier = byName.get(names[at].earlier);
    if (entries[at] || !earlier?.done || !resource.current) continue;
    const { format } = resource.current;
    if (earlier.reader === readerName(format, (await formatNamed(format).load()).reader.revision))
      entries[at] = earlier;
  }
  return entries;
}
