import type { Nodes } from "../../markup/nodes.ts";
import { type Box, hasContent, median, sum } from "./boxes.ts";
import { evenness, shapeOf } from "./shapes.ts";

/** One record: an element, or a run of siblings. */
export type Item = readonly Box[];

export interface List {
  readonly items: readonly Item[];
  /** The row of headings over a table's rows. */
  readonly header?: Box;
  /** Its markup puts it in the margins of the page. */
  readonly isMarginal?: boolean;
}

const MARGIN_TAGS = new Set(["nav", "footer", "aside", "header", "dialog"]);
const MARGIN_ROLES = /^(?:navigation|menu|menubar|banner|contentinfo|complementary|dialog|tablist|listbox)$/;
const MARGIN_WORDS =
  /(?:^|[^a-z])(?:nav|navbar|navigation|\w*menu|footer|sidebar|breadcrumbs?|pagination|pager|facets?|filters?|refinements?|dropdown|modal|related|recommend\w*|carousel|sponsored|ads?|cookies?)(?:$|[^a-z])/;
/** A class such as `has-sidebar` describes the page around the content. */
const PAGE_STATE = /^(?:has|with|no|is|show|hide)[-_]|[-_](?:open|closed|enabled|active)$/;

const LONGEST_COUNTED = 500;
const PICTURE_CHARACTERS = 30;
const MOST_VARIETY = 5;
/** By count: two similar neighbours are more often a layout than a list. */
const FEW_ITEMS = [0, 0, 0.15, 0.4, 0.65, 0.85];

/** How far a box's markup says that it is content, and not the margins of the page. From 0 to 1. */
export function prominenceOf(nodes: Nodes, box: Box): number {
  if (box.hidden) return 0.1;
  if (MARGIN_TAGS.has(box.tag) || MARGIN_ROLES.test(nodes.attribute(box.node, "role") ?? "")) return 0.15;
  if (box.tag === "body" || box.tag === "html" || box.tag === "main") return 1;
  const names = [...box.classes, nodes.attribute(box.node, "id") ?? ""].filter((name) => !PAGE_STATE.test(name));
  const words = names.join(" ").replace(/([a-z])([A-Z])/g, "$1-$2");
  return MARGIN_WORDS.test(words.toLowerCase()) ? 0.3 : 1;
}

/** A page's main list has many items of like size, each with several kinds of content, and not links alone. */
export function worthOf(items: readonly Item[]): number {
  const sizes = items.map(
    (item) => sum(item, ({ length }) => length) + (item.some(({ pictures }) => pictures > 0) ? PICTURE_CHARACTERS : 0),
  );
  const usual = Math.min(2 * median(sizes), LONGEST_COUNTED);
  const content = sum(sizes, (size) => Math.min(size, usual));
  const varietyOf = (item: Item) =>
    sum(
      [...new Map(item.filter(hasContent).map((box) => [box.tag + box.classes, box])).values()],
      (box) => shapeOf(box).variety,
    );
  const variety = Math.min(median(items.map(varietyOf)), MOST_VARIETY);
  const boxes = items.flat();
  const linked =
    sum(boxes, ({ linkLength }) => linkLength) /
    Math.max(
      1,
      sum(boxes, ({ length }) => length),
    );
  const pictured = items.filter((item) => item.some(({ pictures }) => pictures > 0)).length > items.length / 2;
  const isMenu = linked > 0.9 && !pictured && items.some(([lead]) => lead.tag !== "a" || variety < 3);
  const leadsOn = linked > 0 ? 1 : 0.6;
  const alike = evenness(items.map(([lead]) => lead));
  return content * variety * alike ** 2 * (FEW_ITEMS[items.length] ?? 1) * (isMenu ? 0.3 : 1) * leadsOn;
}
