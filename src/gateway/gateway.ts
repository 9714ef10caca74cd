import { AnswerCache, type Coding, type Representation, represent } from "../cache/answers.ts";
import { DamagedIndex } from "../cache/index-file.ts";
import { formatNamed } from "../formats/list.ts";
import type { Version } from "../model/resource.ts";
import type { Registry } from "../registry/registry.ts";
import { describe } from "./description.ts";
import { type DocumentRef, fileRef } from "./document-ref.ts";
import type { AnswerHead, Question, ReadOptions } from "./question.ts";
import { Scope } from "./scope.ts";
import type { Runner } from "./worker-pool.ts";
import type { Workshop } from "./workshop.ts";

export { CODINGS, type Coding } from "../cache/answers.ts";
export type { Link } from "../registry/links.ts";
export { type Registry, unknownResource } from "../registry/registry.ts";
export { hashOf, type Token } from "../registry/tokens.ts";
export { LATEST, unknownVersion } from "../registry/versions.ts";

export type Reply = Representation<AnswerHead>;

export interface GatewayOptions {
  readonly answerBytes: number;
  /** The release, since another may write a long answer otherwise. */
  readonly release: string;
}

/** Resolves addresses: from a version and a question to the bytes of the answer. */
export class Gateway {
  readonly answers: AnswerCache<AnswerHead>;

  constructor(
    readonly registry: Registry,
    readonly workshop: Workshop,
    private readonly options: GatewayOptions,
  ) {
    this.answers = new AnswerCache(options.answerBytes);
  }

  async refOf(version: Version): Promise<DocumentRef> {
    return fileRef(version, await this.registry.blobs.store.localPath(version.sha256));
  }

  /** `signal` is asked for only if there is work to stop, since making one costs as much as a cached answer. */
  read(
    version: Version,
    question: Question,
    { coding, signal }: { coding?: Coding; signal?: () => AbortSignal } = {},
  ): Promise<Reply> {
    const key = `${this.options.release} ${version.id} ${JSON.stringify(question)}`;
    const start = async () => {
      const items = this.holding(version, async (ref) =>
        this.runnerFor(ref, question).run("answer", { ref, question }, { signal: signal?.() }),
      );
      const head = (await items.next()).value as AnswerHead;
      return { head, pieces: items as AsyncIterator<Uint8Array> };
    };
    return this.workshop.mending(() => this.answers.get(key, start, coding));
  }

  /** What a version holds. `base` is its address. */
  describe(version: Version, base: string, options: ReadOptions) {
    const { library } = this.workshop;
    const letGo = this.registry.blobs.hold(version.sha256);
    const work = async () => {
      const ref = await this.refOf(version);
      return describe(new Scope(library, ref, await library.open(ref), options), base);
    };
    return this.workshop.mending(work).finally(letGo);
  }

  /** Gives a text that is already at hand its ETag and coding. */
  represent(mediaType: string, text: string, coding?: Coding): Promise<Reply> {
    async function* pieces() {
      yield Buffer.from(text);
    }
    return represent(text, async () => ({ head: { mediaType }, pieces: pieces() }), coding);
  }

  /** Keeps a version's blob for as long as a job reads it. */
  async *holding<Item>(
    version: Version,
    run: (ref: DocumentRef) => Promise<AsyncIterable<Item>>,
  ): AsyncGenerator<Item> {
    const letGo = this.registry.blobs.hold(version.sha256);
    try {
      yield* await run(await this.refOf(version));
    } catch (error) {
      // Even when it is too late for this answer, the next one gets a sound index.
      if (error instanceof DamagedIndex) this.workshop.library.forget("");
      throw error;
    } finally {
      letGo();
    }
  }

  private runnerFor({ format }: DocumentRef, { path }: Question): Runner {
    const openEnded = formatNamed(format).openEnded || format === "zip" || path.startsWith("files");
    return openEnded ? this.workshop.queries : this.workshop.here;
  }
}
