// How an operator adds a source, by the command or the library. Unreadable content leaves nothing behind.
import { LocusError } from "../model/errors.ts";
import type { Resource } from "../model/resource.ts";
import type { Registry } from "./registry.ts";

export const isUrl = (source: string): boolean => /^https?:\/\//i.test(source);

/** Gives a source its id, or points an id that exists at it. */
export async function addSource(
  registry: Registry,
  source: string,
  id: string | undefined,
  details: object,
): Promise<Resource> {
  const registration = { ...details, ...(isUrl(source) ? { url: source } : { path: source }) };
  if (id !== undefined && (await registry.find(id))) return registry.change(id, registration, "operator");
  const resource = await registry.register({ ...registration, id }, "operator");
  if (!resource.fault) return resource;
  await registry.remove(resource.id);
  throw new LocusError(resource.fault.code, resource.fault.detail);
}

/** Reads a file that has just been given an id from its name. */
export async function readNamed(
  registry: Registry,
  { id, isNew }: { id: string; isNew: boolean },
  details: object,
): Promise<void> {
  try {
    await registry.serve(await registry.change(id, details, "operator"));
  } catch (error) {
    if (isNew) await registry.remove(id);
    throw error;
  }
}
