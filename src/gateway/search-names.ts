// What the search index calls a version, and a file that it read before that had one.
import { formatNamed } from "../formats/list.ts";
import { digestOf } from "../model/digest.ts";
import type { Resource, Version } from "../model/resource.ts";
import type { IndexedVersion } from "../search/store.ts";

export const versionName = ({ resource, id }: Pick<Version, "resource" | "id">): string => `${resource}@${id}`;

/** Stands for a resource's file at one mark, read by its present registration. */
const fileName = ({ id, source, format, settings }: Resource, mark: string) =>
  `${id}#${digestOf(JSON.stringify([mark, source, format, settings]))}`;

/** The same, with the reader that gave its text. */
export const textName = (resource: Resource, mark: string, by: { format: string; revision: number }): string =>
  `${fileName(resource, mark)} ${by.format} ${by.revision}`;

/** All that the index holds at one moment. */
export class IndexedNames {
  private readonly entries = new Map<string, IndexedVersion>();

  constructor(all: readonly IndexedVersion[]) {
    for (const entry of all) this.entries.set(entry.name.split(" ", 1)[0], entry);
  }

  ofFile(resource: Resource, mark: string): IndexedVersion | undefined {
    return this.entries.get(fileName(resource, mark));
  }

  /** A file's text stands for the version that the same file has become, if today's reader gave it. */
  async ofCurrent(resource: Resource): Promise<IndexedVersion | undefined> {
    const { current, mark, fault } = resource;
    const own = current && this.entries.get(versionName(current));
    if (own || !current || fault || mark === undefined) return own;
    const entry = this.ofFile(resource, mark);
    if (!entry?.done) return undefined;
    const { format } = current;
    const { revision } = (await formatNamed(format).load()).reader;
    return entry.name === textName(resource, mark, { format, revision }) ? entry : undefined;
  }
}
