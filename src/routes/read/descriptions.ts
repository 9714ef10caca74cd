import type { Reply } from "../../gateway/gateway.ts";
import { shownName, shownTitle } from "../../model/resource.ts";
import { faultView, isoTime, writeDocument } from "../http/documents.ts";
import { readOptions } from "../parameters.ts";
import { freshnessOf, type Target } from "./addresses.ts";
import type { Answered } from "./outcome.ts";
import type { Caller, Reading } from "./reading.ts";

/** How what a version holds was last written out, which for thousands of columns takes as long as many reads. */
const lastWritten = new WeakMap<object, { key: string } & Awaited<ReturnType<typeof writeDocument>>>();

function headOf({ site }: Caller, { id, resource, version, base, pin }: Target) {
  return {
    uri: base,
    id,
    name: shownName(resource),
    title: shownTitle(resource),
    meta: resource.meta,
    format: version.format,
    version: version.id,
    pinned: `${site.basePath}/${id}@${version.id}`,
    size: version.size,
    sha256: version.sha256,
    readAt: isoTime(version.createdAt),
    fault: pin === undefined ? faultView(resource.fault) : undefined,
  };
}

export async function descriptionOf(caller: Caller, target: Target) {
  return { ...headOf(caller, target), ...(await caller.site.gateway.describe(target.version, target.base, {})) };
}

async function replyWith({ site }: Caller, reading: Reading, head: object, described: object): Promise<Reply> {
  const key = JSON.stringify([head, reading.path, reading.query.getAll("format"), reading.accept]);
  let written = lastWritten.get(described);
  if (written?.key !== key) {
    written = { key, ...(await writeDocument(site, reading, "description", { ...head, ...described })) };
    lastWritten.set(described, written);
  }
  return site.gateway.represent(written.mediaType, written.bytes, reading.coding);
}

export async function readDescription(caller: Caller, reading: Reading, target: Target): Promise<Answered> {
  const { resource, version, base } = target;
  const described = await caller.site.gateway.describe(version, base, readOptions(reading.query));
  const reply = await replyWith(caller, reading, headOf(caller, target), described);
  // Its `meta` and `fault` change within one version, so no date can vouch for it.
  const dated = Object.keys(resource.meta).length === 0 && !resource.fault;
  return { kind: "description", target, reply, freshness: freshnessOf(version, dated) };
}

export async function readPartDescription(caller: Caller, reading: Reading, target: Target): Promise<Answered> {
  const { version, base, path = "" } = target;
  const described = await caller.site.gateway.describePart(version, base, path, readOptions(reading.query));
  const reply = await replyWith(caller, reading, {}, described);
  return { kind: "part", target, reply, freshness: freshnessOf(version) };
}
