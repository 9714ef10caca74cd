import type { Field, Wrapper } from "../../../model/extraction.ts";
import type { Match, Page } from "../page.ts";
import { priceIn } from "../prices.ts";

export const fieldOf = (page: Page, name: string, { text, node }: Match): Field => ({
  name,
  value: text,
  target: page.pathOf(node),
  extra: priceIn(name, text) && priceIn(name, text, page.currency),
});

/** The fields that a wrapper finds, or else why the page is not of its kind. */
export function applyWrapper(page: Page, { fields, marks }: Wrapper): Field[] | string {
  const present = marks.filter((xpath) => page.nodesAt({ xpath }).length === 1).length;
  if (marks.length > 0 && present <= marks.length / 2)
    return `it has ${present} of the wrapper's ${marks.length} marks`;
  const found = Object.entries(fields).flatMap(([name, rules]) => {
    for (const rule of rules) {
      const [match] = page.matches(rule);
      if (match) return fieldOf(page, name, match);
    }
    return [];
  });
  return found.length > 0 ? found : "it has none of the wrapper's fields";
}
