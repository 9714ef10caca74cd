import type { Plan, Rule } from "../../model/extraction.ts";
import type { NodeId } from "../../model/tree.ts";
import { ELEMENT } from "../markup/layout.ts";
import type { Page } from "./page.ts";

const NEXT_WORDS =
  /^(?:(?:go to )?next(?: page| results| \d+)?|older(?: posts| entries)?|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|volgende|successiva|próxima|далее|次へ|下一页)$/i;
const NEXT_SIGNS = /^[›>→]$/;
const NOT_A_PAGE =
  /\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|js|pdf|zip|gz|mp[34]|avi|mov|webm|woff2?|docx?|xlsx?|exe|dmg)$/i;

/** A rule may select a link, what holds links, or the text of an address. */
function addressesAt(page: Page, rule: Rule): string[] {
  const found = page.select(rule);
  if (typeof found === "string") return [page.resolve(found)];
  const hrefs = (node: NodeId) =>
    page.nodes.kind(node) !== ELEMENT
      ? [node]
      : [page.attributeNode(node, "href") ?? page.nodesAt({ xpath: "ancestor::a/@href | .//a/@href" }, node)].flat();
  return found.flatMap(hrefs).map((node) => page.resolve(page.nodes.text(node)));
}

export function urlFilter({ include, exclude }: Pick<Plan, "include" | "exclude">): (url: string) => boolean {
  const [wanted, unwanted] = [include, exclude].map((patterns) => patterns.map((pattern) => new RegExp(pattern)));
  return (url) =>
    (wanted.length === 0 || wanted.some((one) => one.test(url))) && !unwanted.some((one) => one.test(url));
}

export function linksOf(page: Page, plan: Plan): string[] {
  const all = new Set(plan.follow.flatMap((rule) => addressesAt(page, rule)));
  return [...all].filter((url) => !NOT_A_PAGE.test(url.replace(/[?#].*/s, ""))).filter(urlFilter(plan));
}

/** The address of the next page: by a rule, or else by the marks and words that sites use for it. */
export function nextOf(page: Page, rule: Rule | true): string | undefined {
  if (rule !== true) return addressesAt(page, rule).find(Boolean);
  const attribute = (node: NodeId, name: string) => page.nodes.attribute(node, name) ?? "";
  const links = [...page.elements("link"), ...page.elements("a")].filter((node) =>
    /^[^#]/.test(attribute(node, "href")),
  );
  const names = (node: NodeId) => [page.textOf(node), attribute(node, "aria-label"), attribute(node, "title")];
  const classes = (node: NodeId) => `${attribute(node, "class")} ${attribute(page.nodes.parent(node), "class")}`;
  const link =
    links.find((node) => /\bnext\b/i.test(attribute(node, "rel"))) ??
    links.find((node) => names(node).some((name) => NEXT_WORDS.test(name.replace(/[›»>→]/g, "").trim()))) ??
    links.find((node) => /(?:^|[\s_-])next(?:$|[\s_-])/i.test(classes(node))) ??
    links.find((node) => NEXT_SIGNS.test(page.textOf(node))) ??
    links.find((node) => page.textOf(node) === "»");
  return link === undefined ? undefined : page.resolve(attribute(link, "href"));
}
