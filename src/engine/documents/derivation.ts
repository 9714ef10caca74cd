import type { ByteSink } from "../../model/bytes.ts";
import type { Document } from "../../model/document.ts";
import type { Limits } from "../../model/limits.ts";
import type { Index } from "../../model/reader.ts";
import type { DocumentRef } from "./document-ref.ts";

/** Open documents, and what is derived from them. */
export interface Documents {
  readonly limits: Limits;
  open(ref: DocumentRef): Promise<Document>;
  /** The result is kept like a part of the document's index. If it is `quick`, it is only remembered. */
  derive<Given, Summary>(
    ref: DocumentRef,
    derivation: Derivation<Given, Summary>,
    given: Given,
    quick?: boolean,
  ): Promise<Index<Summary>>;
  /** For a kept derivation so cheap that its caller does the work: `find` is used unless the version keeps a result. */
  deriveNow<Given, Summary>(
    ref: DocumentRef,
    derivation: Derivation<Given, Summary>,
    given: Given,
    find: () => Summary,
  ): Summary;
}

export interface Deriving {
  readonly documents: Documents;
  readonly ref: DocumentRef;
  readonly out: ByteSink;
  readonly progress?: (fraction: number) => void;
}

/** Work that takes a pass over a whole table or tree. It is done once, in a worker, and its result is kept on disk. */
export interface Derivation<Given, Summary> {
  /** Its name in `src/engine/derivations.ts`, by which a worker finds it. */
  readonly name: string;
  /** Raise it whenever the same input would give something else. */
  readonly revision: number;
  /**
   * Makes versions keep its summary, for a result that addresses depend on. It names the question that `given` asks, in
   * words that later releases must go on using. Such a derivation writes nothing to `out`.
   */
  keptAs?(given: Given): string;
  /** `given` and the summary must survive JSON. Anything long is written to `out`. */
  run(deriving: Deriving, given: Given): Promise<Summary>;
}

export const DERIVED_MARK = "@";

/** The name of the part of an index that holds a derivation's result. */
export const derivedPart = (name: string, given: unknown): string => `${DERIVED_MARK}${name} ${JSON.stringify(given)}`;

export const givenIn = (part: string): never => JSON.parse(part.slice(part.indexOf(" "))) as never;

export type FindDerivation = (name: string) => Promise<Derivation<never, unknown>>;

/** Infers the types of what a derivation is given and what it gives. */
export const derivation = <Given, Summary>(
  name: string,
  revision: number,
  run: Derivation<Given, Summary>["run"],
  keptAs?: (given: NoInfer<Given>) => string,
): Derivation<Given, Summary> => ({ name, revision, run, keptAs });
