import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { afterAll } from "vitest";
import { findProgram, need } from "./programs.ts";
import { freePorts, runService, serviceFolder } from "./services.ts";

const PARTS = ["s3", "master", "volume", "filer"];
const KEY = "test-key";
export const BUCKET_SECRET = "bucket/secret+1";

async function startSeaweed(weed) {
  const folder = serviceFolder("seaweedfs");
  const identity = { name: "test", credentials: [{ accessKey: KEY, secretKey: BUCKET_SECRET }], actions: ["Admin"] };
  writeFileSync(join(folder.path, "s3.json"), JSON.stringify({ identities: [identity] }));
  const ports = await freePorts(8);
  const portFlags = PARTS.flatMap((part, at) => [`-${part}.port=${ports[at]}`, `-${part}.port.grpc=${ports[at + 4]}`]);
  const args = [
    ...["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", ...portFlags],
    ...["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"],
    ...["-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=64MiB"],
  ];
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const client = new S3Client({
    endpoint: `http://127.0.0.1:${ports[0]}`,
    credentials: { accessKeyId: KEY, secretAccessKey: BUCKET_SECRET },
    region: "us-east-1",
    defaultsMode: "legacy",
    forcePathStyle: true,
    maxAttempts: 1,
  });
  let created = false;
  async function probe() {
    if (!created) await client.send(new CreateBucketCommand({ Bucket: "locus" }));
    created = true;
    await client.send(new PutObjectCommand({ Bucket: "locus", Key: "probe", Body: "ready" }));
  }
  const stop = await runService(weed, args, { cwd: folder.path, env: {}, probe }).finally(() => client.destroy());
  function clean() {
    folder.remove();
    // It has no flag to put these elsewhere.
    for (const [at, part] of PARTS.entries())
      rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[at + 4]}.sock`, { force: true });
  }
  return { port: ports[0], stop: () => stop().then(clean) };
}

/** One throw-away S3-compatible server for a test file, started when a test first asks for a bucket. */
export function useSeaweed() {
  let starting = null;
  let made = 0;
  async function stop() {
    await (await starting)?.stop();
    starting = null;
  }
  afterAll(stop);
  return {
    stop,
    /** The URL of a new, empty folder in a bucket. */
    async bucket(context) {
      const weed = need(context, findProgram("weed"), "SeaweedFS");
      starting ??= startSeaweed(weed);
      const { port } = await starting;
      return `http://${KEY}:${encodeURIComponent(BUCKET_SECRET)}@127.0.0.1:${port}/locus/test-${++made}`;
    },
  };
}
