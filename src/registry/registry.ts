import { LocusError } from "../model/errors.ts";
import {
  type Grant,
  ID_PATTERN,
  isWithdrawn,
  type Resource,
  type ServedResource,
  type Version,
} from "../model/resource.ts";
import type { BlobStore } from "../model/storage.ts";
import { Links } from "./access/links.ts";
import { Removals } from "./access/removals.ts";
import { Sessions } from "./access/sessions.ts";
import { Tokens } from "./access/tokens.ts";
import { BlobKeeper, type OnRemoved } from "./blobs/blob-keeper.ts";
import { allResources, type ListFilter, type ListQuery, listFolders, listResources } from "./catalogue.ts";
import type { Database } from "./database/database.ts";
import { RevisionCache } from "./database/revision-cache.ts";
import { loadResource } from "./database/rows.ts";
import { Editor, unknownResource } from "./editor.ts";
import { Freshness } from "./freshness.ts";
import { Hooks } from "./hooks/hooks.ts";
import { Intake, type IntakeOptions } from "./intake.ts";
import { JobResults } from "./job-results.ts";
import { nameFiles } from "./naming.ts";
import { OlderMatches } from "./older-matches.ts";
import { patched } from "./patching.ts";
import { ResourceLocks } from "./resource-locks.ts";
import { Queues, SegmentSets } from "./segment-sets.ts";
import { SkippedFiles } from "./skipped-files.ts";
import type { NamedFile } from "./sources/folders.ts";
import type { Asker } from "./sources/kinds/kind.ts";
import { Versions } from "./versions.ts";
import { Wrappers } from "./wrappers.ts";

export { type Precondition, unknownResource } from "./editor.ts";

export interface RegistryOptions extends IntakeOptions {
  readonly database: Database;
  readonly blobs: BlobStore;
  readonly onBlobRemoved: OnRemoved;
  readonly onError: (error: unknown) => void;
}

/** What the registry needs of whoever keeps the structure that is inferred for versions. */
export interface VersionKeeper {
  keep(version: Version): void;
  /** Asks once whether today's rules see a current version as it was seen. True if the registry has changed for that. */
  review(version: Version, wait: boolean): false | Promise<boolean>;
}

/** Ids, what they stand for, and their versions. */
export class Registry {
  readonly database: Database;
  readonly blobs: BlobKeeper;
  readonly versions: Versions;
  readonly tokens: Tokens;
  readonly links: Links;
  readonly hooks: Hooks;
  readonly removals: Removals;
  readonly sessions: Sessions;
  readonly sets: SegmentSets;
  readonly queues: Queues;
  readonly wrappers: Wrappers;
  readonly jobResults: JobResults;
  readonly skipped: SkippedFiles;
  /** It needs the registry, and so is given afterwards. */
  keeper?: VersionKeeper;
  private readonly cache: RevisionCache<Resource | undefined>;
  private readonly locks = new ResourceLocks();
  private readonly intake: Intake;
  private readonly freshness: Freshness;
  private readonly editor: Editor;

  constructor(private readonly options: RegistryOptions) {
    this.database = options.database;
    this.blobs = new BlobKeeper(options.blobs, this.database, options.onBlobRemoved);
    this.versions = new Versions(this.database, this.blobs);
    this.tokens = new Tokens(this.database);
    this.links = new Links(this.database);
    this.hooks = new Hooks(this.database);
    this.removals = new Removals(this.database);
    this.sessions = new Sessions(this.database);
    this.sets = new SegmentSets(this.database);
    this.queues = new Queues(this.database);
    this.wrappers = new Wrappers(this.database);
    this.skipped = new SkippedFiles(this.database);
    this.cache = new RevisionCache(this.database);
    const { database, blobs, locks } = this;
    const context = { ...options, blobs, resources: this };
    const intake = new Intake(database, blobs, context, options.inspector, (version) => this.keeper?.keep(version));
    const olderMatches = new OlderMatches(database, intake, this.skipped, options.limits);
    const freshness = new Freshness(intake, olderMatches, locks, context, options.onError);
    this.intake = intake;
    this.freshness = freshness;
    this.editor = new Editor({
      database,
      blobs,
      intake,
      freshness,
      locks,
      options: context,
      find: (id) => this.find(id),
      require: (id) => this.require(id),
    });
    this.jobResults = new JobResults(database, this.versions, this.editor, (id) => this.find(id));
  }

  async find(id: string): Promise<Resource | undefined> {
    return ID_PATTERN.test(id) ? this.cache.get(id, () => loadResource(this.database.read, id)) : undefined;
  }

  /** The hash of the content that is being taken in under an id, or else of its current one. */
  async newestContent(id: string): Promise<string | undefined> {
    return this.intake.arriving.get(id) ?? (await this.find(id))?.current?.sha256;
  }

  async require(id: string): Promise<Resource> {
    const resource = await this.find(id);
    if (!resource) throw unknownResource(id);
    return resource;
  }

  list(query: ListQuery) {
    return listResources(this.database, query);
  }

  folders(filter: ListFilter) {
    return listFolders(this.database, filter);
  }

  /** Every resource that a caller with this grant may list. */
  listAll(grant?: Grant, words?: string, folder?: string): Promise<Resource[]> {
    return allResources(this.database, { grant, words, folder });
  }

  /** Whether the source must be looked at before the resource's current version may be served. */
  isDue(resource: Resource): Promise<boolean> {
    return this.freshness.isDue(resource);
  }

  /**
   * The resource with what its source holds now in service, or else with its last good version and a fault. With `wait`
   * it waits for a slow source, as a command must, since it leaves no process behind to finish the reading.
   */
  async serve(known: Resource, { wait = false } = {}): Promise<ServedResource> {
    const { freshness } = this;
    let resource: Resource | undefined = known;
    if (await freshness.isDue(known))
      resource = await (wait ? freshness.refresh(known.id) : freshness.refreshPromptly(known));
    if (resource?.current && (await this.keeper?.review(resource.current, wait))) {
      const reviewed = await this.find(known.id);
      resource = reviewed && { ...resource, current: reviewed.current };
    }
    if (!resource) throw unknownResource(known.id);
    if (resource.current && !isWithdrawn(resource)) return resource as ServedResource;
    throw new LocusError(resource.fault?.code ?? "busy", resource.fault?.detail ?? "the source has not been read yet");
  }

  /** `details` are the rest of the registration of those files that are new. */
  async nameFiles(files: readonly NamedFile[], details?: object) {
    const registered = details && (await this.changed(undefined, details, "operator"));
    return nameFiles(this.database, files, { ...registered, access: Object(details).access });
  }

  /** Reads a resource's source now, and gives the resource with what came of that: a version or a fault. */
  async refresh(id: string): Promise<Resource> {
    const resource = await this.freshness.force(id);
    if (!resource) throw unknownResource(id);
    return resource;
  }

  /** The resource as a patch would leave it. Nothing is stored. */
  changed(before: Resource | undefined, patch: unknown, asker: Asker): Promise<Resource> {
    return patched(before, patch, asker, { ...this.options, resources: this });
  }

  /** Puts the edition that is held back in service. `sha256` names the one that the owner has seen. */
  async accept(id: string, sha256?: string): Promise<Resource> {
    const isRun = await this.jobResults.accept(await this.require(id), sha256);
    return isRun ? this.require(id) : this.editor.accept(id, sha256);
  }

  renew: Intake["renew"] = (version) => this.intake.renew(version);
  formatOf: Intake["formatOf"] = (...given) => this.intake.formatOf(...given);
  register: Editor["register"] = (...given) => this.editor.register(...given);
  change: Editor["change"] = (...given) => this.editor.change(...given);
  upload: Editor["upload"] = (...given) => this.editor.upload(...given);
  readNow: Editor["readNow"] = (...given) => this.editor.readNow(...given);
  restore: Editor["restore"] = (...given) => this.editor.restore(...given);
  remove: Editor["remove"] = (...given) => this.editor.remove(...given);

  async close(): Promise<void> {
    await this.locks.close();
    await this.database.close();
  }
}
