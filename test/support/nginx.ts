import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { findProgram, need } from "./programs.ts";
import { clientOf } from "./servers.ts";
import { freePorts, runService, serviceFolder } from "./services.ts";

/** nginx with deploy/nginx.conf in front of two servers, stopped when the test ends. */
export async function startNginx(context, servers) {
  const nginx = need(context, findProgram("nginx"), "nginx");
  const folder = serviceFolder("nginx");
  const [port] = await freePorts(1);
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replace(/locus-(\d):8080/g, (_, number) => new URL(servers[number - 1].url).host)
    .replace("listen 80;", `listen 127.0.0.1:${port};`)
    .replace("/var/log/nginx/", "");
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `daemon off; pid nginx.pid; events {} http { access_log off; ${scratch.join(" ")} ${site} }`;
  writeFileSync(join(folder.path, "nginx.conf"), config);
  const client = clientOf(`http://127.0.0.1:${port}`);
  const stop = await runService(nginx, ["-p", folder.path, "-c", "nginx.conf", "-e", "stderr"], {
    signal: "SIGTERM",
    probe: () => client.json("/-/health/ready"),
  });
  onTestFinished(() => stop().then(folder.remove));
  return client;
}
