import MarkdownIt, { type Token } from "markdown-it";
import type { StoreWriter } from "../wordprocessing/store.ts";
import { TableWriter } from "../wordprocessing/table-writer.ts";

/** YAML or TOML settings at the top, whose last line would otherwise read as an underlined heading. */
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[^\n]*\S)[\s\S]*?\n(\1|\.\.\.)[ \t]*(?=\n|$)/;
const LINE_BREAK_TAG = /^<br\s*\/?>$/i;
/** Other tags are more likely text, as in `List<String>`. */
const FORMATTING_TAG =
  /^<(!--|\/?(a|abbr|b|big|center|code|del|div|em|font|i|img|ins|kbd|li|mark|ol|p|s|samp|small|span|strong|sub|sup|tt|u|ul|var)[\s/>])/i;

function shownText({ type, content, children }: Token): string {
  if (children) return children.map(shownText).join("");
  if (type === "softbreak") return " ";
  if (type === "hardbreak") return "\n";
  if (type !== "html_inline") return content;
  if (LINE_BREAK_TAG.test(content)) return "\n";
  return FORMATTING_TAG.test(content) ? "" : content;
}

const paragraphsOf = (inline: Token): string[] =>
  shownText(inline)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** Stores the headings and pipe tables of CommonMark text. */
export function readMarkdown(source: string, store: StoreWriter): void {
  const body = source.replace(/\r\n?/g, "\n").replace(FRONT_MATTER, (settings) => settings.replace(/[^\n]/g, ""));
  const tokens = new MarkdownIt({ html: true }).parse(body, {});
  let table: TableWriter | undefined;
  for (const [i, { type, tag, map }] of tokens.entries()) {
    if (type === "heading_open" && map) {
      const text = paragraphsOf(tokens[i + 1]).join(" ");
      if (text) store.lists.outline.add({ text, level: Number(tag.slice(1)), target: `text/${map[0] + 1}` });
    } else if (type === "table_open") {
      table = new TableWriter(store);
    } else if (type === "th_open" || type === "td_open") {
      table?.addCell(paragraphsOf(tokens[i + 1]));
    } else if (type === "tr_close") {
      table?.endRow(tokens[i + 1].type === "thead_close");
    } else if (type === "table_close") {
      table?.finish();
    }
  }
}
