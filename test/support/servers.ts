import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { openApp } from "../../src/app.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { listen } from "../../src/server.ts";

export const ADMIN_TOKEN = "admin-token-for-tests";
export const COMMAND = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
export const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** A folder with these files in it, removed when the test ends. */
export function scratchFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "locus-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Talks to a server over HTTP, sending each path exactly as it is written. */
export function clientOf(url) {
  const { hostname, port } = new URL(url);

  /** The response, with its body still to be read. */
  async function open(method, path, { headers = {}, body } = {}) {
    const sent = http.request({ host: hostname, port, method, path, headers, agent: false });
    const [reply] = await once(sent.end(body), "response");
    sent.on("error", () => {});
    return reply;
  }
  async function request(method, path, options) {
    const reply = await open(method, path, options);
    const bytes = Buffer.concat(await reply.toArray());
    const text = bytes.toString();
    return { status: reply.statusCode, headers: reply.headers, bytes, text, json: () => JSON.parse(text) };
  }
  const get = (path, headers) => request("GET", path, { headers });
  async function json(path, headers) {
    const reply = await get(path, headers);
    if (reply.status !== 200) throw new Error(`${path}: ${reply.status} ${reply.text}`);
    return reply.json();
  }
  const admin = (method, path, body) =>
    request(method, path, { headers: bearer(ADMIN_TOKEN), body: body && JSON.stringify(body) });
  return {
    url,
    open,
    request,
    get,
    json,
    admin,
    values: async (path, headers) => (await json(path, headers)).values.map(({ value }) => value),
    /** Uploads `sales.csv` as `sales`. `query` may hold `settings`, `access`, `format` and `meta`. */
    upload(filename, body, query = {}) {
      const texts = Object.entries({ filename, ...query }).map(([name, value]) => [
        name,
        typeof value === "string" ? value : JSON.stringify(value),
      ]);
      const path = `/-/resources/${filename.split(".")[0]}/content?${new URLSearchParams(texts)}`;
      return request("PUT", path, { headers: bearer(ADMIN_TOKEN), body });
    },
  };
}

/**
 * A server in this process, with `files` uploaded, stopped when the test ends. An unforeseen error fails the test
 * unless `onError` is given. With `isolate: true` it uses worker processes, which run the built code.
 */
export async function startServer({ files = {}, limits, ...config } = {}) {
  const errors = [];
  const state = config.state ?? join(scratchFolder(), "state");
  const defaults = { port: 0, isolate: false, adminToken: ADMIN_TOKEN, onError: (error) => errors.push(error) };
  const app = await openApp({ ...defaults, ...config, state, limits: { ...DEFAULT_LIMITS, ...limits } });
  const server = await listen(app);
  let closing = null;
  const stop = () => {
    closing ??= server.close(0);
    return closing;
  };
  onTestFinished(async () => {
    await stop();
    if (errors.length > 0) throw errors[0];
  });
  const client = clientOf(server.url);
  for (const [filename, content] of Object.entries(files)) {
    const reply = await client.upload(filename, content);
    if (reply.status !== 201) throw new Error(`${filename}: ${reply.status} ${reply.text}`);
  }
  return { ...client, app, state, stop };
}

/** The same with a local file registered as `log`. The test may change the file at `path`. */
export async function serveLog(name, content, config) {
  const root = scratchFolder({ [name]: content });
  const server = await startServer({ roots: [root], ...config });
  expect((await server.admin("POST", "/-/resources", { id: "log", path: name })).status).toBe(201);
  return { ...server, path: join(root, name) };
}

/** Runs the built command to its end. */
export function runCommand(args, options = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, [COMMAND, ...args], { maxBuffer: 1 << 28, ...options }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** `locus serve` as a process of its own, killed when the test ends. `under` is a command that runs it. */
export async function spawnServer(
  args = [],
  { env = {}, state = join(scratchFolder(), "state"), cwd, under = [] } = {},
) {
  const [program, ...rest] = [...under, process.execPath, COMMAND, "serve", "--port", "0", "--state", state, ...args];
  const child = spawn(program, rest, {
    cwd,
    env: { ...process.env, LOCUS_ADMIN_TOKEN: ADMIN_TOKEN, ...env },
  });
  const exited = once(child, "exit");
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => stop("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  const url = await new Promise((resolve, reject) => {
    for (const stream of ["stdout", "stderr"]) {
      child[stream].on("data", (text) => {
        output[stream] += text;
        const address = /listening on (http:\S+)\n/.exec(output.stdout);
        if (address) resolve(address[1]);
      });
    }
    exited.then(() => reject(new Error(`locus serve ended: ${output.stderr}`)));
  });
  return { ...clientOf(url), child, output, state, stop };
}
