import type { ByteSource } from "../../model/bytes.ts";
import type { Input, Reader } from "../../model/reader.ts";
import type { Directory } from "../containers/block-directory.ts";
import { buildUtf8, UTF8_PART, type Utf8Summary, utf8Of } from "../containers/encoding.ts";
import { indexLines, linesOf } from "./lines.ts";

const LINES_PART = "lines";

export const utf8Text = async (input: Input): Promise<ByteSource> =>
  utf8Of(input.bytes, await input.index<Utf8Summary>(UTF8_PART));

export const reader: Reader = {
  revision: 1,

  async build(part, input, out) {
    if (part === UTF8_PART) return buildUtf8(input.bytes, out, input.settings.encoding);
    return indexLines(await utf8Text(input), input, out);
  },

  async open(input) {
    const { summary } = await input.index<Utf8Summary>(UTF8_PART);
    return {
      settings: { encoding: summary.encoding },
      text: async () => linesOf(await utf8Text(input), await input.index<Directory>(LINES_PART), input),
    };
  },
};
