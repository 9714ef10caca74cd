import type { z } from "zod";
import type { Limits } from "../../../model/limits.ts";
import type { Grant, Resource, ServedResource, SourceSpec, Version, ViewRead } from "../../../model/resource.ts";
import type { ContentStore, Snapshot } from "../../../model/storage.ts";
import type { Begin } from "../local-file.ts";
import type { NetworkOptions } from "../network-guard.ts";
import type { UrlSpec } from "../url-source.ts";

/** How soon a source that failed is tried again. */
export const RETRY_SECONDS = 5;

/** `operator` has the machine's files anyway; `remote` came over HTTP, and its paths are confined to the roots. */
export type Asker = "operator" | "remote";

/** What a view's query may read. */
export interface ViewRights {
  /** All that each of its ids and patterns stands for. */
  readonly open: ReadonlyMap<string, readonly ServedResource[]>;
  /** The ids among those that its maker vouched for. */
  readonly approved: readonly string[];
}

export interface Views {
  /** Throws unless the text is a query that may be run. */
  examine(sql: string): Promise<{ reads: ViewRead[]; isVolatile: boolean }>;
  /** The query's result, as a Parquet file. */
  run(sql: string, rights: ViewRights, signal: AbortSignal): AsyncIterable<Uint8Array>;
}

/** What the app lends to sources. Bytes that only a higher folder can make come through a function here. */
export interface SourceOptions {
  readonly state: string;
  /** A folder for files that are needed only during a snapshot. */
  readonly scratch: string;
  /** Where paths registered over HTTP may lie. */
  readonly roots: readonly string[];
  readonly limits: Limits;
  readonly network: NetworkOptions;
  /** Loads a page in a browser, and gives its web archive. */
  readonly capture: (spec: UrlSpec, signal: AbortSignal) => Promise<AsyncIterable<Uint8Array>>;
  readonly views: Views;
}

export interface SourceContext extends SourceOptions {
  readonly blobs: ContentStore;
  /** For a source that is made from other resources. */
  readonly resources: {
    find(id: string): Promise<Resource | undefined>;
    listAll(grant?: Grant, words?: string): Promise<Resource[]>;
    isDue(resource: Resource): Promise<boolean>;
    serve(resource: Resource): Promise<ServedResource>;
    readonly versions: { named(id: string, name: string): Promise<Version> };
  };
}

/** One reading of a source. */
export interface Reading extends SourceContext {
  /** A kind that can wait for long must give up with its reason. */
  readonly signal: AbortSignal;
  readonly begin: Begin;
  /** Indexes a snapshot that is likely to be the one that is given. */
  readonly prepare: (snapshot: Snapshot) => Promise<void>;
  /** Whether the source, under this name, may be a log that grows by lines. */
  readonly mayGrow: (filename: string) => boolean;
}

/** One change to a registration. */
export interface Change<Spec> extends SourceOptions, Pick<SourceContext, "resources"> {
  /** The source so far, if it is of the same kind. */
  readonly before?: Spec;
  /** What the asker sent, before it was merged. */
  readonly patch: Readonly<Record<string, unknown>>;
  readonly asker: Asker;
}

/** This process's last look at a source. */
export interface LastLook {
  readonly secondsAgo: number;
  /** The kind's `mark` is no longer what it was then. */
  readonly markChanged: boolean;
}

export type WithSource<Spec> = Resource & { readonly source: Spec };

/** One kind of place that content comes from. `Members` are its own members of a registration. */
export interface SourceKind<Spec extends SourceSpec = SourceSpec, Members extends object = Record<string, unknown>> {
  /** The members that say where the source is. Giving one chooses this kind. */
  readonly locators: readonly string[];
  /** Members that mean nothing without a certain locator. */
  readonly needs?: Readonly<Record<string, string>>;
  /** Members that may hold a secret, which a manifest can take from a variable. */
  readonly secrets?: readonly string[];
  /** Members that can reach what other resources hold, so that a token for only some resources may not give them. */
  readonly needsFullAdmin?: readonly string[];
  /** How long a reader waits for a look before it gets the last good version. Left out, to the look's end. */
  readonly patienceMs?: number;

  /** It is handed zod, which is too slow to load for those who only read. */
  schema(zod: typeof z): { [Name in keyof Members]-?: z.ZodOptional<z.ZodType<Members[Name]>> };
  /** What is stored for a registration. It throws if the asker may not have that. */
  specOf(members: Members, change: Change<Spec>): Spec | Promise<Spec>;
  /** The registration again, with its secrets. */
  membersOf(spec: Spec): Members;
  /** What an admin is shown, which is never a secret. `location` is the source in one line. */
  view(spec: Spec): { readonly source: string; readonly location?: string } & Record<string, unknown>;
  /** The name of its file, which readers are shown. It is empty if only a snapshot can tell. A URL's may be a secret. */
  nameOf?(spec: Spec): string;
  /** Whether its versions cannot be made again, and so are never pruned. */
  isKept?(resource: WithSource<Spec>): boolean;

  /** The mark that a snapshot would have now, where that is cheap enough to ask at every request. */
  mark?(resource: WithSource<Spec>, context: SourceContext): string | undefined | Promise<string | undefined>;
  /** Whether to take a snapshot. It is not asked while `mark` gives the resource's own. */
  isDue(resource: WithSource<Spec>, look: LastLook | undefined): boolean;
  /** Undefined if the content is still what the resource's mark stands for. Its errors name no path or URL. */
  snapshot(resource: WithSource<Spec>, reading: Reading): Promise<Snapshot | undefined>;
}
