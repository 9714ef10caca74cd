import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type App, folderRulesOf, keepTidy } from "./app.ts";
import { DEFAULT_RATE_LIMIT, isExposed, logsRequests } from "./config.ts";
import { countStep, watcherTurn } from "./gateway/watcher-turns.ts";
import { Dispatcher } from "./hooks/dispatcher.ts";
import { LocusError, systemCodeOf } from "./model/errors.ts";
import { putConnectionsFirst, putFirst } from "./model/pace.ts";
import { REQUEST_ID } from "./routes/edge/request-id.ts";
import type { Onward } from "./routes/edge/response-cache.ts";
import { Traffic } from "./routes/edge/traffic.ts";
import { acceptsEvents } from "./routes/http/negotiation.ts";
import { routerFor } from "./routes/router.ts";

const DRAIN_MS = 20_000;
const IDLE_CHECK_MS = 50;
/** Longer than the common proxies keep a connection, so that they never send on one that is closing. */
const KEEP_ALIVE_MS = 76_000;
/** A client that neither sends nor reads for this long is dropped. Indexing may keep it waiting in silence. */
const SILENCE_MARGIN_MS = 60_000;
/** Watchers all connect again at once after a restart, and Node's own 511 would leave the rest to retry. */
const BACKLOG = 4096;

export interface Server {
  /** With the base path, and no final slash. */
  readonly url: string;
  /** Stops listening, lets running requests finish for a while, and closes the app. */
  close(drainMs?: number): Promise<void>;
}

function cannotListen(error: unknown, { host, port }: App["config"]): LocusError {
  const code = systemCodeOf(error);
  const cause = code === "EADDRINUSE" ? "the port is in use" : `it is refused (${code})`;
  return new LocusError(
    "bad-setting",
    `cannot listen on ${host}:${port}: ${cause}; choose another with --port or --host`,
  );
}

/** A server for this machine alone loads nothing to tell clients apart. */
async function trafficOf({ config, site }: App): Promise<Traffic> {
  const rate = config.rateLimit ?? (isExposed(config) ? DEFAULT_RATE_LIMIT : 0);
  const log = logsRequests(config) ? config.onRequest : undefined;
  if (rate === 0 && !log) return new Traffic(site, {});
  const [{ Clients }, { RateLimiter }] = await Promise.all([
    import("./routes/edge/client-address.ts"),
    import("./routes/edge/rate-limit.ts"),
  ]);
  const rateLimiter = rate > 0 ? new RateLimiter(rate, config.rateLimit === undefined) : undefined;
  return new Traffic(site, { clients: new Clients(config.trustProxy), rateLimiter, log });
}

async function listenerFor(app: App, isDraining: () => boolean): Promise<RequestListener> {
  const traffic = await trafficOf(app);
  const routed = getRequestListener(routerFor(app.site).fetch);
  const route: Onward = (request, response, id) => {
    request.headers[REQUEST_ID] = id;
    response.setHeader(REQUEST_ID, id);
    if (acceptsEvents(request.headers.accept))
      void watcherTurn().then(() => (response.destroyed ? undefined : routed(request, response)));
    else {
      putFirst(response);
      void routed(request, response);
    }
  };
  const [sentBase, linkBase] = [app.config.basePath, app.site.basePath];
  return (request, response) => {
    if (isDraining()) response.shouldKeepAlive = false;
    const id = traffic.admit(request, response);
    if (id === undefined) return;
    // Routes meet a path as the client wrote it, before the proxy changed its start.
    if (sentBase !== linkBase && request.url?.startsWith(sentBase))
      request.url = linkBase + request.url.slice(sentBase.length);
    app.site.responseCache.serve(request, response, id, route);
  };
}

async function watch(app: App) {
  const { watch: folders, onSkipped, onError } = app.config;
  if (folders.length === 0) return undefined;
  const { watchFolders } = await import("./registry/sources/watched-folders.ts");
  return watchFolders(app.registry, { folders, rules: folderRulesOf(app), onSkipped, onError });
}

export async function listen(app: App): Promise<Server> {
  const { host, port, basePath, limits } = app.config;
  const stopWatching = await watch(app);
  let draining = false;
  // A large upload may take any time, so long as it keeps coming.
  const http = createServer(
    { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: KEEP_ALIVE_MS },
    await listenerFor(app, () => draining),
  );
  http.on("connection", putConnectionsFirst).on("connection", countStep);
  http.setTimeout(limits.indexSeconds * 1000 + SILENCE_MARGIN_MS);
  await once(http.listen({ port, host, backlog: BACKLOG }), "listening").catch((error) =>
    Promise.reject(cannotListen(error, app.config)),
  );

  const stopTidying = keepTidy(app);
  app.site.harvest.serve();
  const dispatcher = new Dispatcher(app.site, app.config.databaseUrl);
  const shown = host === "0.0.0.0" || host === "::" ? "localhost" : host.includes(":") ? `[${host}]` : host;
  return {
    url: `http://${shown}:${(http.address() as AddressInfo).port}${basePath}`,
    async close(drainMs = DRAIN_MS) {
      draining = true;
      const closed = once(http.close(), "close");
      app.gateway.watches.close();
      const timers = [
        setInterval(() => http.closeIdleConnections(), IDLE_CHECK_MS),
        setTimeout(() => http.closeAllConnections(), drainMs),
      ];
      await closed;
      for (const timer of timers) clearTimeout(timer);
      await Promise.all([stopTidying(), dispatcher.close(), stopWatching?.()]);
      await app.close();
    },
  };
}
