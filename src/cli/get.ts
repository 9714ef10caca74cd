import { answer } from "../gateway/answer.ts";
import { describe } from "../gateway/description.ts";
import { piecesOf } from "../gateway/jobs.ts";
import type { Question } from "../gateway/question.ts";
import { Scope } from "../gateway/scope.ts";
import { pacer } from "../model/pace.ts";
import { withParameters } from "../model/signatures.ts";
import { wantedOutputs } from "../routes/negotiation.ts";
import { readOptions, textParameter } from "../routes/parameters.ts";
import { type Options, withDocument } from "./opening.ts";
import { print } from "./terminal.ts";

/** The question in a path as a person types it: encoded or not, and perhaps with parameters. */
export function questionFrom(base: string, typed: string, format: string | undefined): Question {
  // A question mark that no parameter follows belongs to the path, as in a JSONPath filter.
  const [text, search = ""] = typed.split(/\?(?=[A-Za-z]+=)(.*)/s);
  const path = text.replace(/%(?![0-9A-Fa-f]{2})|[^!-~]+|[?#"<>]/g, (mark) => encodeURIComponent(mark.toWellFormed()));
  const query = new URLSearchParams(search);
  const wanted = wantedOutputs(format ?? textParameter(query, "format"), undefined);
  return { base, path, uri: withParameters(`${base}/${path}`, search), options: readOptions(query), ...wanted };
}

export function get(idOrFile: string, typed: string | undefined, options: Options): Promise<void> {
  const format = options.format as string | undefined;
  return withDocument(idOrFile, options, async ({ library, ref, base }) => {
    if (typed === undefined && format === undefined) {
      const contents = await describe(new Scope(library, ref, await library.open(ref), {}), base);
      return console.log(JSON.stringify({ uri: base, format: ref.format, size: ref.size, ...contents }, null, 2));
    }
    // One leading slash is the one after the id. Two start an XPath's search.
    const question = questionFrom(base, (typed ?? "").replace(/^\//, ""), format);
    await print(piecesOf((await answer(library, ref, question, pacer())).body));
  });
}
