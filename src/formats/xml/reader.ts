import { once } from "../../model/once.ts";
import type { Reader } from "../../model/reader.ts";
import { UTF8_PART } from "../containers/encoding.ts";
import {
  buildUtf8Copy,
  describe,
  encodingOf,
  NODES_PART,
  type NodesSummary,
  openNodes,
  utf8Text,
  xmlDeclaredEncoding,
} from "../markup/indexed-file.ts";

export const reader: Reader = {
  revision: 1,

  async build(part, input, out) {
    const declared = xmlDeclaredEncoding(input.bytes);
    if (part === UTF8_PART) return buildUtf8Copy(input, declared, out);
    const warnings: string[] = [];
    const encoded = await encodingOf(input, declared, warnings);
    const { indexXml } = await import("./parser.ts");
    const directory = indexXml(await utf8Text(input, encoded), input, out, warnings);
    return { ...encoded, directory, warnings } satisfies NodesSummary;
  },

  async open(input) {
    // Only the whole pass can tell that a file is well-formed, and one that is not must never go into service.
    const index = await input.index<NodesSummary>(NODES_PART);
    return {
      ...describe(index.summary),
      tree: once(async () => {
        const { MarkupTree } = await import("../markup/tree.ts");
        return new MarkupTree(openNodes(input, index, await utf8Text(input, index.summary)));
      }),
    };
  },
};
