import type { Doubt, Edition, Expectation } from "../model/edition.ts";
import { LocusError } from "../model/errors.ts";
import type { FileFacts, Resource, Version } from "../model/resource.ts";
import { type ColumnSetting, newColumnSettings } from "../model/settings.ts";
import type { Snapshot } from "../model/storage.ts";
import { shareAccess } from "./access/job-access.ts";
import { recordArrival } from "./access/removals.ts";
import type { BlobKeeper } from "./blobs/blob-keeper.ts";
import type { Database, Queries } from "./database/database.ts";
import { canonicalJson, loadResource, saveResource } from "./database/rows.ts";
import { recordResult } from "./job-results.ts";
import { Overtaken } from "./resource-locks.ts";
import type { SourceContext, SourceOptions } from "./sources/kinds/kind.ts";
import { kindOf } from "./sources/kinds/list.ts";
import type { Begin } from "./sources/local-file.ts";
import { putInService, type VersionContent } from "./versions.ts";

export type Candidate = Omit<Edition, "format"> & { readonly format?: string };

/** The indexing of a file, begun while it is being copied. */
export interface EarlyIndex {
  /** What stands in for its hash meanwhile. */
  readonly name: string;
  /** Ends all reading of the file. The work is kept for `copy`, if the file was the same throughout. */
  finish(copy?: { readonly sha256: string; isUnchanged(): Promise<boolean> }): Promise<void>;
}

/** What the registry needs to know of readers. */
export interface Inspector {
  readonly formats: readonly string[];
  /** Whether a file of this name, or of this format if that is known, may be a log that grows by lines. */
  mayGrow(filename: string, format?: string): boolean;
  begin(file: Omit<Candidate, "sha256"> & { readonly path: string }): EarlyIndex | undefined;
  detect(candidate: Candidate): Promise<string>;
  /** Rejects if the content cannot be opened. */
  verify(edition: Edition): Promise<void>;
  /** Rejects if the setting names a column that the content does not have. */
  checkColumns(edition: Edition, setting: ColumnSetting): Promise<void>;
  /** The title that a content gives itself, if it has one that can be read. */
  title(edition: Edition): Promise<string | undefined>;
  /** Undefined if the content is plausibly what was expected. */
  doubt(edition: Edition, expectation: Expectation): Promise<Doubt | undefined>;
}

export interface IntakeOptions extends SourceOptions {
  readonly inspector: Inspector;
}

/** What becomes of a doubtful content: it waits for its owner, it is an error, or the owner has vouched for it. */
export type OnDoubt = "hold" | "refuse" | "accept";

/** For a doubtful content that is not kept for its owner, who is the one asking. */
export const doubtful = ({ reason }: Doubt): LocusError =>
  new LocusError("source-unreachable", `${reason}; if that is meant, give its format too, such as html, json or text`);

/** What its owner has said of a resource, without what has been found out about it. */
function registered(resource: Resource | undefined): string | undefined {
  if (!resource) return undefined;
  const { mark, fault, held, current, name, folder, title, locked, ...given } = resource;
  return canonicalJson(given);
}

type Examined = Edition & FileFacts;

/** What a resource is listed by, once `next` and perhaps a new content have taken the place of what is `stored`. */
function listingOf(stored: Resource | undefined, next: Resource, edition?: Examined) {
  const { title, locked } = edition ?? stored ?? {};
  const name = next.name !== undefined && edition ? edition.filename.normalize() : next.name;
  return { name, folder: stored?.folder, title, locked };
}

const locationOf = ({ source }: Resource) => kindOf(source).view(source).location;

/** A content that is in the store already. */
export const storedSnapshot = (
  content: Pick<VersionContent, "sha256" | "size" | "filename" | "charset">,
): Snapshot => ({
  blob: { sha256: content.sha256, size: content.size, durable: async () => {} },
  filename: content.filename,
  charset: content.charset,
});

/** Takes content from a source into service, if it can be read and is plausibly an edition. */
export class Intake {
  /** The hash of each content that is being examined, by resource. */
  readonly arriving = new Map<string, string>();

  constructor(
    private readonly database: Database,
    private readonly blobs: BlobKeeper,
    private readonly context: SourceContext,
    private readonly inspector: Inspector,
    private readonly onVersion: (version: Version) => void,
  ) {}

  /** Undefined if the source has not changed since the resource's mark. */
  async snapshot(resource: Resource, signal: AbortSignal): Promise<Snapshot | undefined> {
    const { id, source, format, settings } = resource;
    const begin: Begin = (file) => {
      const begun = this.inspector.begin({ ...file, format, settings });
      if (begun) this.arriving.set(id, begun.name);
      return begun;
    };
    try {
      const mayGrow = (filename: string) => this.inspector.mayGrow(filename, format ?? resource.current?.format);
      const prepare = async (snapshot: Snapshot) => this.inspector.verify(await this.editionOf(resource, snapshot));
      return await kindOf(source).snapshot(resource, { ...this.context, signal, begin, prepare, mayGrow });
    } catch (error) {
      // Whatever broke when the reading was stopped is no fault of the source.
      signal.throwIfAborted();
      throw error;
    } finally {
      this.arriving.delete(id);
    }
  }

  /** Stores `next` in place of `before`, with the snapshot as its current version. On failure nothing has changed. */
  admit(before: Resource | undefined, next: Resource, snapshot: Snapshot, onDoubt: OnDoubt): Promise<Resource> {
    return this.examining(next, snapshot, async (edition) => {
      const { doubt: declared, ...harvested } = snapshot.harvested ?? {};
      const doubt = onDoubt === "accept" ? declared : await this.doubt(before, next, edition, snapshot);
      if (doubt && onDoubt === "refuse") throw doubtful(doubt);
      const examined = await this.verify(next, edition, doubt ? next : before);
      await snapshot.blob.durable();
      const { mark } = snapshot;
      if (!doubt) return this.save(before, { ...next, mark, fault: undefined, held: undefined }, examined, snapshot);
      const { sha256, size, filename, format, charset } = edition;
      const fault = {
        code: "source-unreachable" as const,
        detail: `${doubt.reason}, which is held back until its owner accepts it`,
        since: next.fault?.since ?? Date.now(),
      };
      const held = { ...doubt, sha256, size, filename, format, charset, harvested: declared && harvested };
      return this.save(before, { ...next, mark, fault, held });
    });
  }

  /** Examines another `source` as a content of the resource, and has `record` store it without putting it in service. */
  async admitAside(
    resource: Resource,
    source: Resource["source"],
    signal: AbortSignal,
    record: (db: Queries, content: VersionContent) => Promise<void>,
  ): Promise<void> {
    const snapshot = await this.snapshot({ ...resource, source, mark: undefined, current: undefined }, signal);
    if (!snapshot) return;
    await this.examining(resource, snapshot, async (edition) => {
      const doubt = await this.doubt(resource, resource, edition, snapshot);
      if (doubt) throw new LocusError("source-unreachable", doubt.reason);
      await this.inspector.verify(edition);
      await snapshot.blob.durable();
      await this.database.write(async (db) => {
        const isSame = registered(await loadResource(db, resource.id)) === registered(resource);
        if (!isSame || !(await this.blobs.confirm(db, snapshot.blob))) throw new Overtaken(resource.id);
        await record(db, { ...edition, kept: false });
      });
    });
  }

  /** Reads the current content by the settings of `next`. That says nothing of the source, so its fault stays. */
  reread(before: Resource, next: Resource, current: VersionContent): Promise<Resource> {
    return this.examining(next, storedSnapshot(current), async (edition) => {
      const examined = await this.verify(next, edition, before);
      return this.save(before, { ...next, mark: next.fault ? undefined : next.mark }, examined);
    });
  }

  /** Puts a stored version in service again, with its settings. Its source would undo that, and so is given up. */
  restore(before: Resource, version: Version): Promise<Resource> {
    const { format, settings } = version;
    const unsourced = { source: { kind: "upload" }, mark: undefined, fault: undefined, held: undefined } as const;
    const next = { ...before, ...unsourced, format, settings };
    return this.examining(next, storedSnapshot(version), async (edition) => {
      await this.inspector.verify(edition);
      // A format that nobody chose must not bind later uploads.
      const detected = await this.inspector.detect({ ...edition, format: undefined }).catch(() => undefined);
      const isChosen = before.format === format || detected !== format;
      const examined = { ...edition, title: await this.inspector.title(edition) };
      return this.save(before, { ...next, format: isChosen ? format : undefined }, examined);
    });
  }

  /** The format in which a stored content would be read under a registration. */
  async formatOf({ format, settings }: Resource, content: VersionContent): Promise<string> {
    return this.inspector.detect({ ...content, format, settings, path: await this.blobs.locate(content) });
  }

  async save(before: Resource | undefined, next: Resource, edition?: Examined, snapshot?: Snapshot): Promise<Resource> {
    const { blob, harvested } = snapshot ?? {};
    const kept = kindOf(next.source).isKept?.(next) ?? false;
    const content = edition && { ...edition, kept, expendable: harvested !== undefined };
    const expected = registered(before);
    // A line that was added is still in its file. Whoever links to its version makes a write that is synced.
    const unsynced = blob?.earlier !== undefined && registered(next) === expected;
    const store = async (db: Queries) => {
      const stored = await loadResource(db, next.id);
      if (registered(stored) !== expected) throw new Overtaken(next.id);
      const needed = content ?? (next.held?.sha256 === stored?.held?.sha256 ? undefined : next.held);
      if (needed && !(await this.blobs.confirm(db, { sha256: needed.sha256, pieces: blob?.pieces })))
        throw new Overtaken(next.id);
      const current = content
        ? await putInService(db, stored ?? next, content, { name: harvested?.version })
        : stored?.current;
      if (content && harvested?.pages) await recordResult(db, next.id, content.sha256, harvested.pages);
      if (!stored) await recordArrival(db, next.id);
      const access = await shareAccess(db, stored, next);
      const saved = { ...next, ...listingOf(stored, next, edition), current, access };
      await saveResource(db, saved);
      return { stored, saved };
    };
    const { stored, saved } = await this.blobs.writeFor(blob, store, { unsynced });
    if (content && saved.current) this.onVersion(saved.current);
    // If this fails, the next sweep removes the blob.
    if (stored?.held) await this.blobs.release(stored.held.sha256).catch(() => {});
    return saved;
  }

  /** Puts the content of the current version in service as a new one, unless that version is no longer current. */
  async renew(version: Version): Promise<void> {
    const renewed = await this.database.write(async (db) => {
      const stored = await loadResource(db, version.resource);
      if (stored?.current?.id !== version.id) return undefined;
      const content = { ...stored.current, kept: kindOf(stored.source).isKept?.(stored) ?? false };
      const current = await putInService(db, stored, content, { anew: true });
      await saveResource(db, { ...stored, current });
      return current;
    });
    if (renewed) this.onVersion(renewed);
  }

  /** Keeps a snapshot's blob while `work` decides on it, and removes it if that fails. */
  private async examining<Result>(resource: Resource, snapshot: Snapshot, work: (edition: Edition) => Promise<Result>) {
    const { id } = resource;
    const { sha256 } = snapshot.blob;
    const letGo = this.blobs.hold(sha256);
    this.arriving.set(id, sha256);
    try {
      return await work(await this.editionOf(resource, snapshot));
    } finally {
      this.arriving.delete(id);
      letGo();
      await this.blobs.settle(snapshot.blob);
    }
  }

  private async editionOf({ format, settings }: Resource, { blob, filename, charset }: Snapshot): Promise<Edition> {
    const { sha256, size, earlier } = blob;
    const path = await this.blobs.locate(blob);
    const candidate = { sha256, size, path, earlier, filename, charset, format, settings };
    return { ...candidate, format: await this.inspector.detect(candidate) };
  }

  /** Only settings that are new since `before` must fit, so that a source's next edition may lose a column. */
  private async verify(resource: Resource, edition: Edition, before: Resource | undefined): Promise<Examined> {
    try {
      await this.inspector.verify(edition);
      for (const setting of newColumnSettings(before?.settings ?? {}, resource.settings))
        await this.inspector.checkColumns(edition, setting);
    } catch (error) {
      // A first version may wait for its password. A later one must not put a readable version out of service.
      if (resource.current || !(error instanceof LocusError) || error.code !== "password-required") throw error;
      return { ...edition, locked: error.message };
    }
    return { ...edition, title: await this.inspector.title(edition) };
  }

  private async doubt(before: Resource | undefined, next: Resource, edition: Edition, { delivery }: Snapshot) {
    const current = before?.source.kind === next.source.kind ? before.current : undefined;
    // Nobody reports a failure by adding to the data.
    if (current?.sha256 === edition.sha256 || edition.earlier) return undefined;
    const previous = current && { ...current, path: await this.blobs.locate(current) };
    const samePlace = before !== undefined && locationOf(before) === locationOf(next) && before.format === next.format;
    return this.inspector.doubt(edition, { format: next.format, previous, samePlace, delivery });
  }
}
