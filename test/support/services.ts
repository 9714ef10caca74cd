// What the real servers that tests start have in common.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_MS = 50_000;

/** Different ports that were free a moment ago. */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** A folder that a server which runs as another user can enter. */
export function serviceFolder(name) {
  const path = mkdtempSync(join(tmpdir(), `locus-${name}-`));
  chmodSync(path, 0o755);
  return { path, remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }) };
}

/** Runs a program until `probe` succeeds, and returns a function that ends it with `signal`. */
export async function runService(program, args, { probe, signal = "SIGKILL", ...options }) {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"], ...options });
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-4000);
  });
  const kill = () => child.kill(signal);
  process.once("exit", kill);
  const exited = once(child, "exit").then(() => process.off("exit", kill));
  const stop = async () => {
    kill();
    await exited;
  };
  for (const deadline = Date.now() + START_MS; ; await sleep(50)) {
    try {
      await probe();
      return stop;
    } catch (error) {
      if (child.exitCode === null && Date.now() < deadline) continue;
      await stop();
      throw new Error(`${program} did not start: ${error.message}\n${log}`);
    }
  }
}
