import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { closeFiles } from "./cache/open-files.ts";
import { SharedIndexes } from "./cache/shared-indexes.ts";
import { type Config, DEFAULTS, isExposed, isLoopback, linkBaseOf, RELEASE } from "./config.ts";
import { keyPrefixOf } from "./engine/documents/document-ref.ts";
import { formatOfName } from "./formats/detect.ts";
import { Gateway } from "./gateway/gateway.ts";
import { adoptIndexes } from "./gateway/released-indexes.ts";
import { SearchIndex } from "./gateway/search-index.ts";
import { Queries } from "./gateway/sql.ts";
import { Harvest } from "./harvest/harvest.ts";
import { hashOf } from "./registry/access/tokens.ts";
import { namedBlobs, ORPHAN_MS } from "./registry/blobs/blob-keeper.ts";
import { SharedBlobs } from "./registry/blobs/shared-blobs.ts";
import { Registry } from "./registry/registry.ts";
import type { FolderRules } from "./registry/sources/folders.ts";
import type { StateFolder } from "./registry/state-folder.ts";
import { openStores } from "./registry/stores.ts";
import { ResponseCache } from "./routes/edge/response-cache.ts";
import { Tally } from "./routes/edge/tally.ts";
import { LongAnswers } from "./routes/http/long-answers.ts";
import type { Site } from "./routes/site.ts";
import { viewsOf } from "./routes/sql/views.ts";
import { Scheduler } from "./workers/scheduler.ts";

const TIDY_MS = 60_000;
/** Listing a whole bucket takes many requests. */
const SHARED_SWEEP_MS = 30 * 60_000;

/** The parts of Locus, joined. */
export interface App {
  readonly config: Config;
  readonly state: StateFolder;
  readonly registry: Registry;
  readonly scheduler: Scheduler;
  readonly gateway: Gateway;
  readonly site: Site;
  /** Brings the disk back within its budget, and removes what crashes left behind. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

function siteOf(config: Config, gateway: Gateway, { scratch }: StateFolder): Site {
  const { cors, limits, onError, adminToken, host, publicUrl } = config;
  const hostNames = isLoopback(host) ? (publicUrl ? [new URL(publicUrl).hostname] : []) : undefined;
  return {
    registry: gateway.registry,
    gateway,
    queries: new Queries(gateway),
    searchIndex: new SearchIndex(gateway, {
      state: resolve(config.state),
      inPostgres: Boolean(config.databaseUrl),
      onError,
    }),
    harvest: new Harvest(gateway, { network: config, databaseUrl: config.databaseUrl, scratch, onError }),
    basePath: linkBaseOf(config),
    origin: publicUrl && new URL(publicUrl).origin,
    capturing: config,
    tally: new Tally(),
    longAnswers: new LongAnswers(limits),
    responseCache: new ResponseCache(gateway.registry, config.cacheBytes / 16, () => gateway.answers.hits++),
    cors,
    limits,
    onError,
    hostNames,
    diskBudget: config.diskBudget,
    isSqlOpen: config.sql ?? !isExposed(config),
    hasRoots: config.roots.length > 0,
    release: RELEASE,
    adminTokenHash: adminToken ? hashOf(adminToken) : undefined,
  };
}

export const folderRulesOf = ({ config, state }: App): FolderRules => ({
  state: state.path,
  downloads: config.downloads,
  hasReader: (name) => formatOfName(name) !== undefined,
});

/** Tidies now and then, until the returned function is called. */
export function keepTidy(app: App): () => Promise<void> {
  let tidying = Promise.resolve();
  const timer = setInterval(() => {
    tidying = tidying.then(() => app.tidy()).catch(app.config.onError);
  }, TIDY_MS).unref();
  return () => {
    clearInterval(timer);
    return tidying;
  };
}

export async function openApp(given: Partial<Config> = {}): Promise<App> {
  const config = { ...DEFAULTS, ...given };
  const { limits, diskBudget, roots, onError, onProgress } = config;
  const cacheBytes = config.cacheBytes / config.workers;
  const stores = await openStores(config);
  const { state, database, blobs, objects } = stores;
  const shared = objects && new SharedIndexes(objects, onError);
  await adoptIndexes(stores, shared).catch(async (error) => {
    await stores.close();
    throw error;
  });
  let sweptAt = 0;
  const documentBytes = Math.max(1, Math.floor(cacheBytes / 2));
  const scheduler = new Scheduler({
    indexes: state.indexes,
    limits,
    documentBytes,
    diskBudget,
    workers: config.isolate,
    cores: availableParallelism() / config.workers,
    shared,
    onProgress,
  });
  const { documents } = scheduler;
  const registry = new Registry({
    database,
    blobs,
    state: state.path,
    scratch: state.scratch,
    inspector: scheduler,
    network: config,
    capture: async (spec, signal) => (await import("./harvest/capture/capture.ts")).captureUrl(spec, config, signal),
    views: viewsOf(() => site),
    roots,
    limits,
    onError,
    async onBlobRemoved(sha256) {
      documents.forget(keyPrefixOf(sha256));
      closeFiles(join(objects ? state.copies : state.blobs, sha256));
      const erase = await documents.folder.detach(keyPrefixOf(sha256)).catch(onError);
      await shared?.remove(keyPrefixOf(sha256)).catch(onError);
      return async () => erase?.().catch(onError);
    },
  });
  const gateway = new Gateway(registry, scheduler, {
    answerBytes: Math.floor(cacheBytes / 2),
    release: RELEASE,
    onError,
  });
  const site: Site = siteOf(config, gateway, state);
  return {
    config,
    state,
    registry,
    scheduler,
    gateway,
    site,
    async tidy() {
      // These come first, since they need no room on the disk.
      await state.sweepScratch();
      await gateway.keeper.flush();
      for (const key of await documents.folder.prune(diskBudget)) documents.forget(key);
      if (blobs instanceof SharedBlobs) {
        for (const path of await blobs.prune(diskBudget, (sha256) => registry.blobs.isBeingRead(sha256)))
          closeFiles(path);
      }
      await registry.versions.prune(diskBudget);
      await site.searchIndex.tidy().catch(onError);
      if (shared && sweptAt > Date.now() - SHARED_SWEEP_MS) return;
      sweptAt = Date.now();
      await registry.blobs.sweep();
      if (!shared) return;
      const wanted = new Set([...(await namedBlobs(database.read))].map(keyPrefixOf));
      await shared.sweep(Date.now() - ORPHAN_MS, (key) => wanted.has(keyPrefixOf(key)));
    },
    async close() {
      await site.harvest.close();
      // Indexing is told to stop before its workers go, and cannot end until they have.
      await Promise.all([site.searchIndex.close(), setImmediate().then(() => scheduler.close())]);
      await gateway.keeper.close();
      await shared?.idle();
      await registry.close();
      await stores.close();
      closeFiles(state.path);
    },
  };
}
