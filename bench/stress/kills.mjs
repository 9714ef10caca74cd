// kill -9 at chance moments of uploads, index builds and a first start. Whatever was acknowledged must be there after.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMAND, report, run, startLocus, withLocus } from "../harness.mjs";
import { ordersCsv } from "../inputs/csv.mjs";
import { ordersXml } from "../inputs/xml.mjs";
import { ask, chance, together, upload } from "./traffic.mjs";

const below = chance(1);
const hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Each makes a file that has `mark` at its very end, and says where. */
async function fileMakers() {
  const [csv, xml] = [readFileSync(await ordersCsv(20_000)), readFileSync(await ordersXml(5000), "utf8")];
  return [
    (mark) => ["small.csv", `first\n${mark}\n`, "A2"],
    (mark) => ["large.csv", Buffer.concat([csv, Buffer.from(`${mark}\n`)]), "A20002"],
    (mark) => ["tree.xml", xml.replace("</orders>", `<mark>${mark}</mark></orders>`), "orders/mark"],
  ];
}

async function isKept(locus, { base, path, mark, sha256 }) {
  const [value, original] = [await ask(locus, `${base}/${path}`), await ask(locus, `${base}/?format=original`)];
  return value.status === 200 && value.json().values[0].value === mark && hashOf(original.bytes) === sha256;
}

async function uploadUntilKilled(locus, make, round) {
  const acknowledged = [];
  for (;;) {
    const mark = `mark-${round}-${acknowledged.length}`;
    const [filename, content, path] = make(mark);
    const reply = await upload(locus, filename, content).catch(() => undefined);
    if (!reply) return acknowledged;
    if (reply.status >= 300) throw new Error(`an upload got ${reply.status}: ${reply.bytes}`);
    const { id, version } = reply.json();
    acknowledged.push({ base: `/${id}@${version}`, path, mark, sha256: hashOf(content) });
  }
}

/** The first start creates the registry by running every migration. */
async function killFirstStart(state) {
  const child = spawn(process.execPath, [COMMAND, "serve", "--port", "0", "--state", state], { stdio: "ignore" });
  while (!existsSync(join(state, "registry.sqlite-wal")) && child.exitCode === null) await sleep(1);
  await sleep(below(25));
  child.kill("SIGKILL");
  await once(child, "exit");
}

export default async function kills(short) {
  const [count, killsAState] = short ? [8, 8] : [200, 10];
  const makers = await fileMakers();
  const lost = new Set();
  let uploads = 0;
  async function check(locus, versions) {
    for (const version of versions) if (!(await isKept(locus, version))) lost.add(version.base);
  }
  for (let first = 0; first < count; first += killsAState) {
    const state = mkdtempSync(join(tmpdir(), "locus-stress-"));
    await killFirstStart(state);
    const acknowledged = [];
    for (let round = 1; round < killsAState; round++) {
      const locus = await startLocus({ state, settleMs: 0 });
      const uploading = together(makers.length, (at) => uploadUntilKilled(locus, makers[at], round));
      await sleep(below(1500));
      await locus.stop("SIGKILL");
      acknowledged.push(...(await uploading).flat());
    }
    await withLocus((locus) => check(locus, acknowledged), { state, settleMs: 0 });
    await run(process.execPath, [COMMAND, "verify", "--state", state]);
    uploads += acknowledged.length;
    rmSync(state, { recursive: true });
  }
  if (uploads === 0) throw new Error("no upload was acknowledged, so nothing was shown");
  const detail = `${uploads} acknowledged; ${count / killsAState} of the kills fell in a first start`;
  report(`uploads lost in ${count} kills`, { samples: [lost.size], unit: "", atMost: 0, detail });
}
