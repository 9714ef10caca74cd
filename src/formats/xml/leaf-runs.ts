import type { IndexWriter } from "../markup/index-writer.ts";
import * as layout from "../markup/layout.ts";
import * as characters from "./characters.ts";
import type { Elements } from "./elements.ts";
import { STAMP_OVERHANG } from "./stamp.ts";
import type { TagName } from "./tag-names.ts";
import type { Window } from "./window.ts";

// Bound here so that V8 can fold them, as in the XML scanner.
const { SPACE, STOPS_TEXT } = characters;
const { mixHash } = layout;

/**
 * Takes `<a>text</a> <b>text</b>…` in one loop, as that is most of a data file, for as long as the names come as they
 * did last time and the texts are plain. `first` is the name of the tag at `start`. Returns how far it got.
 */
export function leafRun(
  writer: IndexWriter,
  elements: Elements,
  window: Window,
  first: TagName,
  start: number,
): number {
  const { bytes, view, offset } = window;
  const { namespaces, scope } = elements;
  const limit = window.limit - STAMP_OVERHANG;
  let taken = first;
  let at = start;
  let spaceHash = 0;
  for (let name = first, tag = start; !name.declared; name = name.follower) {
    const { startTag, endTag } = name;
    const from = tag + startTag.length;
    if (from > limit || !startTag.standsAt(view, tag)) break;
    let hash = 0;
    let to = from;
    for (let byte = bytes[to]; STOPS_TEXT[byte] === 0; byte = bytes[++to]) hash = mixHash(hash, byte);
    const end = to + endTag.length;
    if (to === from || end > limit || !endTag.standsAt(view, to)) break;
    if (tag > at) writer.textInFile(offset + at, tag - at, spaceHash);
    writer.foldedElement(namespaces.resolve(name, scope), offset + from, to - from, hash);
    taken = name;
    at = end;
    tag = end;
    spaceHash = 0;
    while (bytes[tag] <= SPACE && STOPS_TEXT[bytes[tag]] === 0) spaceHash = mixHash(spaceHash, bytes[tag++]);
  }
  elements.names.previous = taken;
  return at;
}
