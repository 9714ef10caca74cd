import { itemsAround, nameFor, selectorOf } from "./selectors.ts";

export const MODES = ["Automatic", "Items of a list", "One a page"] as const;

export interface DraftField {
  readonly name: string;
  readonly selector: string;
  readonly attribute?: string;
}

export const EMPTY_DRAFT = {
  id: "",
  start: "",
  mode: "Automatic" as (typeof MODES)[number],
  each: "",
  fields: [] as readonly DraftField[],
  next: "",
  follow: "",
  maxPages: "1000",
  schedule: "",
  access: "public",
};

/** A job as its form holds it. */
export type Draft = typeof EMPTY_DRAFT;

export function jobOf({ id, start, mode, each, fields, next, follow, maxPages, schedule, access }: Draft): object {
  const rules = fields.map(({ name, selector, attribute }) => [
    name,
    attribute ? { css: selector, attribute } : selector,
  ]);
  const isPicked = mode !== "Automatic" && rules.length > 0;
  return {
    id: id || undefined,
    start: start.split(/\s+/).filter(Boolean),
    next: next || mode !== "One a page",
    follow: follow || mode === "One a page",
    extract: isPicked ? { each: each || undefined, fields: Object.fromEntries(rules) } : { records: true },
    maxPages: Number(maxPages) || undefined,
    schedule: schedule || undefined,
    access,
  };
}

/** The draft with a clicked element as a further field. The first click also settles what a record is. */
export function withPick(draft: Draft, element: Element): Draft {
  const each = draft.mode === "One a page" ? "" : draft.fields.length > 0 ? draft.each : (itemsAround(element) ?? "");
  const scope = each ? element.closest(each) : element.ownerDocument.documentElement;
  if (!scope) throw new Error("that is not inside an item of the list");
  const selector = scope === element ? "." : selectorOf(element, scope);
  if (draft.fields.some((field) => field.selector === selector)) return draft;
  const stem = nameFor(element);
  let name = stem;
  for (let turn = 2; draft.fields.some((field) => field.name === name); turn++) name = `${stem} ${turn}`;
  const field = { name, selector, attribute: element.matches("img") ? "src" : undefined };
  return { ...draft, each, mode: each ? "Items of a list" : "One a page", fields: [...draft.fields, field] };
}
