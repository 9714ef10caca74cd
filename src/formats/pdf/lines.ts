import type { Passage } from "../../model/prose.ts";
import { blocksOf } from "./blocks.ts";
import { published, rotation, transformed } from "./box.ts";
import type { Drawing } from "./drawing.ts";
import { rulesOf, turnedArtwork } from "./rules.ts";
import { textOfLine, wordsByAngle } from "./words.ts";

/** A page's lines in reading order. Text that runs in another direction than most comes last. */
export function readLines({ glyphs, artwork }: Drawing): Passage[] {
  return wordsByAngle(glyphs).flatMap(({ angle, words }) =>
    blocksOf(words, rulesOf(turnedArtwork(artwork, angle)).level, "reading")
      .flat()
      .map((line) => ({ text: textOfLine(line), extra: { box: published(transformed(line, rotation(angle))) } })),
  );
}
