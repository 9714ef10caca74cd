import { existsSync } from "node:fs";
import { join } from "node:path";
import { OLD_FORMATS, SEARCH_FORMAT, type SearchStore } from "../search/store.ts";
import type { Gateway } from "./gateway.ts";
import type { Searches } from "./searches.ts";

export interface SearchIndexOptions {
  readonly state: string;
  readonly inPostgres: boolean;
  readonly onError: (error: unknown) => void;
}

/** Opens the full-text index at the first search. Until then it costs nothing. */
export class SearchIndex {
  private opening?: Promise<Searches>;
  private sweptRevision?: number;

  constructor(
    private readonly gateway: Gateway,
    private readonly options: SearchIndexOptions,
  ) {}

  open(): Promise<Searches> {
    this.opening ??= Promise.all([import("./searches.ts"), this.openStore()]).then(
      ([{ Searches }, store]) => new Searches(this.gateway, store, this.options),
      (error) => {
        this.opening = undefined;
        throw error;
      },
    );
    return this.opening;
  }

  async tidy(): Promise<void> {
    const { database } = this.gateway.registry;
    const revision = await database.revision();
    if (revision === this.sweptRevision && !(await this.opening)?.isUnswept) return;
    const exists = this.options.inPostgres
      ? await (await import("../search/postgres.ts")).hasSearchTables(database.read)
      : [SEARCH_FORMAT, ...OLD_FORMATS].some((format) => existsSync(this.fileOf(format)));
    if (!exists) return;
    await (await this.open()).sweep();
    this.sweptRevision = revision;
  }

  async close(): Promise<void> {
    await (await this.opening?.catch(() => undefined))?.close();
  }

  private fileOf(format: number): string {
    return join(this.options.state, `search-${format}.sqlite`);
  }

  private async openStore(): Promise<SearchStore> {
    const { registry, load } = this.gateway;
    if (this.options.inPostgres) return (await import("../search/postgres.ts")).postgresSearch(registry.database.read);
    const { removeSqliteSearch, sqliteSearch } = await import("../search/sqlite.ts");
    for (const format of OLD_FORMATS) removeSqliteSearch(this.fileOf(format));
    const file = this.fileOf(SEARCH_FORMAT);
    return load.pools ? (await import("../search/threaded.ts")).threadedSearch(file) : sqliteSearch(file);
  }
}
