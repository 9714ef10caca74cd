import { join } from "node:path";
import { closeFiles } from "./cache/open-files.ts";
import { type Config, DEFAULTS, isLoopback, RELEASE } from "./config.ts";
import { keyPrefixOf } from "./gateway/document-ref.ts";
import { Gateway } from "./gateway/gateway.ts";
import { Workshop } from "./gateway/workshop.ts";
import { Database } from "./registry/database.ts";
import { DiskBlobs } from "./registry/disk-blobs.ts";
import { Registry } from "./registry/registry.ts";
import { sqliteConnection } from "./registry/sqlite.ts";
import { StateFolder } from "./registry/state-folder.ts";
import { hashOf } from "./registry/tokens.ts";
import type { Site } from "./routes/visit.ts";

/** The parts of Locus, joined. */
export interface App {
  readonly config: Config;
  readonly state: StateFolder;
  readonly registry: Registry;
  readonly gateway: Gateway;
  readonly site: Site;
  /** Brings the disk back within its budget, and removes what crashes left behind. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

function siteOf(config: Config, gateway: Gateway): Site {
  const { basePath, cors, limits, onError, adminToken, host, publicUrl } = config;
  const hostNames = isLoopback(host) ? (publicUrl ? [new URL(publicUrl).hostname] : []) : undefined;
  return {
    gateway,
    basePath,
    cors,
    limits,
    onError,
    hostNames,
    release: RELEASE,
    adminTokenHash: adminToken ? hashOf(adminToken) : undefined,
  };
}

export async function openApp(given: Partial<Config> = {}): Promise<App> {
  const config = { ...DEFAULTS, ...given };
  const { limits, cacheBytes, diskBudget, roots, onError, onProgress } = config;
  const state = new StateFolder(config.state);
  state.create();
  const database = await Database.open(sqliteConnection(state.registry));
  const documentBytes = Math.max(1, Math.floor(cacheBytes / 2));
  const workshop = new Workshop({ indexes: state.indexes, limits, documentBytes, workers: config.isolate, onProgress });
  const { library } = workshop;
  const registry = new Registry({
    database,
    blobs: new DiskBlobs(state.blobs, state.scratch),
    state: state.path,
    inspector: workshop,
    network: config,
    roots,
    limits,
    onError,
    async onBlobRemoved(sha256) {
      library.forget(keyPrefixOf(sha256));
      closeFiles(join(state.blobs, sha256));
      await library.folder.remove(keyPrefixOf(sha256)).catch(onError);
    },
  });
  const gateway = new Gateway(registry, workshop, { answerBytes: Math.floor(cacheBytes / 2), release: RELEASE });
  return {
    config,
    state,
    registry,
    gateway,
    site: siteOf(config, gateway),
    async tidy() {
      await registry.versions.prune(diskBudget);
      await registry.blobs.sweep();
      await state.sweepScratch();
      for (const key of await library.folder.prune(diskBudget)) library.forget(key);
    },
    async close() {
      workshop.close();
      await registry.close();
      closeFiles(state.path);
    },
  };
}
