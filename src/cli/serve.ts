import querystring from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { type App, openApp } from "../app.ts";
import { type Config, DEFAULTS, isLoopback, logsRequests } from "../config.ts";
import { formatOfName } from "../formats/detect.ts";
import { errorLogger, LineBuffer } from "../log.ts";
import { hashOf } from "../registry/access/tokens.ts";
import type { Site } from "../routes/site.ts";
import { listen, type Server } from "../server.ts";
import { lowerHelperPriority } from "../workers/priority.ts";
import type { FirstProcess } from "./cluster.ts";
import { keepSurveying, nameFiles, tellSkipped } from "./folders.ts";
import type { Options } from "./opening.ts";
import { configFrom, userPath } from "./options.ts";
import { printTable, progressShower } from "./terminal.ts";
import { warmUp } from "./warm-up.ts";

const SAMPLES = fileURLToPath(new URL("../../data", import.meta.url));
const MOST_EXAMPLES = 20;
/** Someone who presses Ctrl-C does not want to wait for a long download to end. */
const INTERRUPT_DRAIN_MS = 1000;
const LAST_LINES_MS = 1000;

function printExamples(url: string, named: readonly { id: string; path: string }[]): void {
  const rows = named.slice(0, MOST_EXAMPLES).map(({ id, path }) => {
    const address = `${url}/${id}${formatOfName(path)?.examplePath ?? ""}`;
    return ["", id, /[?*[]/.test(address) ? `curl -g '${address}'` : `curl ${address}`];
  });
  const rest = named.length > MOST_EXAMPLES ? `${named.length - MOST_EXAMPLES} more` : "the list";
  printTable([...rows, ["", rest, `curl ${url}/`]]);
}

/** The output of a server that others can reach goes to a log, which must hold no secret. */
async function signInCode({ config, site, registry }: App): Promise<string | undefined> {
  const isLocal = isLoopback(config.host) && !config.publicUrl && !logsRequests(config);
  if (!site.adminTokenHash || !(process.stdout.isTTY || isLocal)) return undefined;
  // A server on a full disk must still start.
  return registry.sessions.invite(site.adminTokenHash).catch(() => undefined);
}

/** Resolves at the first signal to stop, with the time that running requests then have. */
const signalled = () =>
  new Promise<number | undefined>((resolve) => {
    process.removeAllListeners("SIGTERM").on("SIGTERM", () => resolve(undefined));
    process.removeAllListeners("SIGINT").on("SIGINT", () => resolve(INTERRUPT_DRAIN_MS));
  });

async function open(given: Config, lines: LineBuffer, allSamples?: Site["allSamples"]): Promise<App> {
  const { adminToken, databaseUrl, blobUrl } = given;
  const passwords = [databaseUrl, blobUrl].map((url) => URL.parse(url ?? "")?.password);
  const secrets = [adminToken, ...passwords].flatMap((secret) =>
    secret ? [secret, querystring.unescape(secret)] : [],
  );
  const app = await openApp({
    ...given,
    onError: errorLogger(lines.add, secrets),
    onRequest: lines.add,
    onProgress: logsRequests(given) ? undefined : progressShower("Indexing"),
  });
  return { ...app, site: { ...app.site, allSamples, adminTokenHash: hashOf(adminToken ?? app.state.ownAdminToken()) } };
}

/** The index worker starts on another core, so that it is ready by the time that a first file has been named. */
async function start(app: App, isLeader = true): Promise<Server> {
  app.scheduler.pools?.index.prepare();
  // Bytes that only pass through count as growth, for which V8 would collect the whole heap several times a second.
  setFlagsFromString("--heap-growing-percent=150");
  // Once V8 has seen some of an export's rows outlive a collection, it may make all the rest in the old generation.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // V8's helpers would take the cores that a short read needs. A collection of young garbage must then not wait for them.
  lowerHelperPriority();
  setFlagsFromString("--no-parallel-scavenge");
  const server = await listen(app);
  warmUp(app).catch(app.config.onError);
  const stopping = new AbortController();
  if (isLeader) void keepSurveying(app, stopping.signal);
  return {
    url: server.url,
    close(drainMs) {
      stopping.abort();
      return server.close(drainMs);
    },
  };
}

async function stopWhen(told: Promise<number | undefined>, server: Server, lines: LineBuffer): Promise<never> {
  await server.close(await told).catch(errorLogger(lines.add, []));
  await Promise.race([lines.flush(), sleep(LAST_LINES_MS)]);
  process.exit();
}

/** One of the processes of `--workers`. */
async function serveAsWorker(config: Config, first: FirstProcess, isLeader: boolean): Promise<void> {
  const lines = new LineBuffer(first.log);
  try {
    const app = await open({ ...config, onSkipped: isLeader ? tellSkipped : undefined }, lines, first.allSamples);
    const { ownSamples } = await import("../routes/edge/metrics.ts");
    const server = await start(app, isLeader);
    const told = Promise.race([signalled(), first.serving(server.url, () => ownSamples(app.site))]);
    void stopWhen(told, server, lines);
  } catch (error) {
    await first.failed(error);
    process.exit(1);
  }
}

export async function serve(given: string[], options: Options): Promise<void> {
  const config = { ...DEFAULTS, ...configFrom(options), adminToken: process.env.LOCUS_ADMIN_TOKEN || undefined };
  const cluster = config.workers > 1 ? await import("./cluster.ts") : undefined;
  if (cluster && !cluster.isFirstProcess) return serveAsWorker(config, new cluster.FirstProcess(), cluster.isLeader);
  const lines = new LineBuffer();
  const app = await open({ ...config, onSkipped: tellSkipped }, lines);
  try {
    const paths = given.length === 0 && options.samples ? [SAMPLES] : given.map(userPath);
    const named = paths.length > 0 ? await nameFiles(app, paths) : [];
    const code = await signInCode(app);
    const server = cluster
      ? await app.close().then(() => cluster.startProcesses(config.workers, lines.add))
      : await start(app);
    void stopWhen(signalled(), server, lines);
    console.log(`Locus is listening on ${server.url}\n`);
    const url = config.publicUrl ? new URL(config.publicUrl).origin + app.site.basePath : server.url;
    printExamples(url, named);
    if (!config.adminToken) console.log(`\nThe admin token is in ${app.state.adminToken}`);
    if (code)
      console.log(`\nTo sign in with a browser, open this link once within an hour:\n  ${url}/-/session#${code}`);
  } catch (error) {
    await app.close();
    throw error;
  }
}
