import type { Document } from "../../model/document.ts";
import type { Limits } from "../../model/limits.ts";
import type { Index } from "../../model/reader.ts";
import { type Derivation, type Documents, derivedPart, givenIn } from "./derivation.ts";
import type { DocumentRef } from "./document-ref.ts";
import { inMemory } from "./memory-input.ts";

/** One open document with no files inside it. Nothing that is derived from it goes to disk, or is kept with a version. */
export function documentInMemory(document: Document, limits: Limits): Documents {
  const derived = new Map<string, Promise<Index<unknown>>>();
  const documents: Documents = {
    limits,
    open: async () => document,
    derive<Given, Summary>(ref: DocumentRef, derivation: Derivation<Given, Summary>, given: Given) {
      const part = derivedPart(derivation.name, given);
      const index = derived.get(part) ?? inMemory((out) => derivation.run({ documents, ref, out }, givenIn(part)));
      derived.set(part, index);
      return index as Promise<Index<Summary>>;
    },
    deriveNow: (_ref, _derivation, _given, find) => find(),
  };
  return documents;
}
