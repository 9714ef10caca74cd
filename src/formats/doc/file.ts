import type { Input } from "../../model/reader.ts";
import { openOle } from "../containers/ole.ts";
import { fileInStorage } from "../wordprocessing/ole-objects.ts";
import type { StoreWriter } from "../wordprocessing/store.ts";
import { Story } from "../wordprocessing/story.ts";
import type { WordFile } from "../wordprocessing/word-file.ts";
import { readStory, type Sources } from "./content.ts";
import { Drawings } from "./drawings.ts";
import { damaged, Fib, type Range } from "./fib.ts";
import { stringsIn } from "./form-field.ts";
import { Pieces } from "./pieces.ts";
import { readFonts, readStyles } from "./styles.ts";

const REFERENCE_BYTES = { footnote: 2, endnote: 2, comment: 30 };
const COMMENT_AUTHOR_AT = 20;
const SECTION_BYTES = 12;
const TEXTBOX_BYTES = 22;

/** Plcfhdd ([MS-DOC] 2.8.22): six note separators, then six stories for each section. */
const MARGINS_A_SECTION = 6;
/** Where the usual, the even and the first page's story stand among a section's six. */
const MARGIN_PLACES = { headers: [1, 0, 4], footers: [3, 2, 5] };

/** The stories that a list of positions divides a subdocument into. */
function rangesIn({ start, end }: Range, positions: readonly number[]): Range[] {
  let reached = start;
  return positions.slice(1).map((next, i) => {
    // Stories never overlap, which bounds the work that a damaged list can cause.
    const from = Math.max(reached, start + positions[i]);
    reached = Math.max(reached, Math.min(end, start + next));
    return { start: from, end: reached };
  });
}

function sourcesOf(fib: Fib, drawings: Drawings): Sources {
  const fonts = readFonts(fib);
  const [bodyBoxes, marginBoxes] = (["bodyBox", "marginBox"] as const).map(
    (kind) => new Map(rangesIn(fib.subdocument(kind), fib.plc(`${kind}Texts`, TEXTBOX_BYTES).positions).entries()),
  );
  const bodyEnd = fib.subdocument("body").end;
  const typedMarks = (["footnote", "endnote"] as const).flatMap((kind) => {
    const { positions, items } = fib.plc(`${kind}References`, REFERENCE_BYTES[kind]);
    return positions.filter((_, i) => items[i]?.readUInt16LE(0) === 0);
  });
  return {
    fib,
    drawings,
    fonts,
    pieces: new Pieces(fib),
    styles: readStyles(fib, fonts),
    sectionEnds: new Set(fib.plc("sections", SECTION_BYTES).positions),
    typedMarks: new Set(typedMarks),
    takeTextbox(number, anchor) {
      const boxes = anchor < bodyEnd ? bodyBoxes : marginBoxes;
      const range = boxes.get(number - 1);
      boxes.delete(number - 1);
      return range;
    },
  };
}

function readText(sources: Sources, store: StoreWriter): void {
  const { fib, pieces } = sources;
  const textOf = (range?: Range) => (range ? readStory(sources, new Story(store, "aside"), range).takeText() : "");
  readStory(sources, new Story(store, "body"), fib.subdocument("body"));

  const authors = [...stringsIn(fib.structure("commentAuthors"))];
  for (const kind of ["footnote", "endnote", "comment"] as const) {
    const { positions, items } = fib.plc(`${kind}References`, REFERENCE_BYTES[kind]);
    const ranges = rangesIn(fib.subdocument(kind), fib.plc(`${kind}Texts`).positions);
    for (const [i, reference] of items.entries()) {
      const [mark] = pieces.runs({ start: positions[i], end: positions[i] + 1 });
      if (mark.properties.deleted) continue;
      const author = kind === "comment" ? authors[reference.readUInt16LE(COMMENT_AUTHOR_AT)] : undefined;
      store.addNote(`${kind}s`, textOf(ranges[i]), { author, mark: mark.text });
    }
  }

  const margins = rangesIn(fib.subdocument("margin"), fib.plc("marginTexts").positions);
  for (let first = MARGINS_A_SECTION; first + MARGINS_A_SECTION <= margins.length; first += MARGINS_A_SECTION) {
    for (const kind of ["headers", "footers"] as const) {
      for (const place of MARGIN_PLACES[kind]) store.addMargin(kind, textOf(margins[first + place]));
    }
  }
}

/** Structures give their own lengths, so in a damaged file any read of a number can fall outside its buffer. */
function checked<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const isOverrun =
      error instanceof RangeError && "code" in error && /OUT_OF_(RANGE|BOUNDS)/.test(String(error.code));
    throw isOverrun ? damaged("one of its structures is cut short") : error;
  }
}

export function openDoc({ bytes, limits }: Input): WordFile {
  const root = openOle(bytes);
  const fib = checked(() => new Fib(root));
  const drawings = checked(() => new Drawings(fib));
  return {
    read: async (store) => checked(() => readText(sourcesOf(fib, drawings), store)),
    picture: (key) => [checked(() => drawings.blip(key)?.bytes(limits)) ?? Buffer.alloc(0)],
    async object(name) {
      const storage = root.storage("ObjectPool")?.storage(name);
      return storage && fileInStorage(storage, `object${name}`, limits);
    },
  };
}
