import { createRequire } from "node:module";
import { DEFAULT_LIMITS, type Limits } from "./model/limits.ts";
import type { NetworkOptions } from "./registry/network-guard.ts";
import type { StoreOptions } from "./registry/stores.ts";

export const RELEASE: string = createRequire(import.meta.url)("../package.json").version;

const MiB = 2 ** 20;
const GiB = 2 ** 30;

/** Everything that an operator can set. */
export interface Config extends NetworkOptions, StoreOptions {
  readonly host: string;
  readonly port: number;
  readonly basePath: string;
  /** The address at which a proxy offers this server. */
  readonly publicUrl?: string;
  readonly roots: readonly string[];
  readonly cors: readonly string[];
  readonly adminToken?: string;
  readonly limits: Limits;
  /** The memory for answers and open documents together. */
  readonly cacheBytes: number;
  /** The disk space for old versions that nobody has asked to keep, and as much again for indexes not lately used. */
  readonly diskBudget: number;
  /** False reads files in this process, with no limit on time or memory. */
  readonly isolate: boolean;
  readonly onError: (error: unknown) => void;
  /** Told how far the indexing of a document has come, and with 1 when it ends. */
  readonly onProgress?: (key: string, fraction: number) => void;
}

export const DEFAULTS: Config = {
  state: ".locus",
  host: "127.0.0.1",
  port: 8080,
  basePath: "",
  roots: [],
  allowHosts: [],
  cors: ["*"],
  limits: DEFAULT_LIMITS,
  cacheBytes: 128 * MiB,
  diskBudget: 5 * GiB,
  isolate: true,
  onError: (error) => console.error(error),
};

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/.test(host);
