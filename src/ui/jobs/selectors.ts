/** Classes and ids with long numbers in them belong to one record, not to a kind of them. */
const isStable = (name: string) => /^[a-z_][\w-]*$/i.test(name) && !/\d{2}/.test(name);
const classesOf = (element: Element) => [...element.classList].filter(isStable);

function stepsFor(element: Element): string[] {
  const tag = element.localName;
  const sameTag = [...(element.parentElement?.children ?? [])].filter(({ localName }) => localName === tag);
  return [
    ...classesOf(element).map((name) => `${tag}.${name}`),
    ...(isStable(element.id) ? [`#${element.id}`] : []),
    tag,
    ...(sameTag.length > 1 ? [`${tag}:nth-of-type(${sameTag.indexOf(element) + 1})`] : []),
  ];
}

/** A short CSS selector that finds only this element in `scope`. */
export function selectorOf(element: Element, scope: Element): string {
  if (element === scope || !element.parentElement) return element.localName;
  const isOnly = (selector: string) => scope.querySelectorAll(selector).length === 1;
  const steps = stepsFor(element);
  const above = () => selectorOf(element.parentElement as Element, scope);
  const own = steps.filter((step) => !step.includes(":")).find(isOnly);
  if (own) return own;
  const within = steps.map((step) => `${above()} > ${step}`);
  return within.find(isOnly) ?? within[within.length - 1];
}

/** The selector of the list items that hold an element: its ancestor that has the most siblings like itself. */
export function itemsAround(element: Element): string | undefined {
  let best: { item: Element; step: string; count: number } | undefined;
  for (let item = element; item.parentElement && item.localName !== "body"; item = item.parentElement) {
    if (item.matches("td, th") || (item === element && !item.matches("li"))) continue;
    const siblings = [...item.parentElement.children];
    const named = classesOf(item).map((name) => `${item.localName}.${name}`);
    for (const step of named.length > 0 && !item.matches("tr") ? named : [item.localName]) {
      const count = siblings.filter((sibling) => sibling.matches(step)).length;
      if (count > (best?.count ?? 1)) best = { item, step, count };
    }
  }
  const root = element.ownerDocument.documentElement;
  return best && `${selectorOf(best.item.parentElement as Element, root)} > ${best.step}`;
}

export function nameFor(element: Element): string {
  if (element.matches("img")) return "picture";
  const word = classesOf(element).at(-1)?.split(/[_-]+/).at(-1);
  return word || (element.closest("h1, h2, h3, h4") ? "title" : "text");
}
