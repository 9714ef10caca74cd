import fc from "fast-check";

export const PREFIXES = { p: "urn:p", q: "urn:q" };

const pick = fc.constantFrom;
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const TEXTS = ["1", "2", "2.5", "-3", " 2 ", "x", "xy", "é", "a & b", "\n "];
const escaped = (text) => text.replace("&", "&amp;");
const references = (text) => text.replace(/./gs, (letter) => `&#${letter.charCodeAt(0)};`);

/** Each piece is made twice: `plain` for the oracles, which keep CDATA apart, and `spelled` as a file might have it. */
const same = (markup) => ({ plain: markup, spelled: markup });
const text = fc
  .tuple(
    pick(...TEXTS),
    pick(
      escaped,
      escaped,
      references,
      (text) => `<![CDATA[${text}]]>`,
      (text) => escaped(text).replace("x", "&x;"),
    ),
  )
  .map(([text, spell]) => ({ plain: escaped(text), spelled: spell(text) }));
const remark = pick("<!--x-->", "<!--2-->", "<?t 1?>", "<?u x?>", '<d xmlns="urn:d">1</d>').map(same);
const attributes = fc
  .uniqueArray(fc.tuple(pick("i", "j", "p:i"), pick("", ...TEXTS.slice(0, -1))), { selector: ([name]) => name })
  .map((pairs) => pairs.map(([name, value]) => ` ${name}="${escaped(value)}"`).join(""));

function element(depth, name = pick("a", "a", "b", "c", "p:a", "q:b"), more = fc.oneof(fc.constant(""), attributes)) {
  const child = depth === 0 ? text : weighted([5, element(depth - 1)], [2, text], [1, remark]);
  const children = fc.array(child, { minLength: depth > 2 ? 3 : 0, maxLength: depth + 2 });
  return fc.tuple(name, more, children).map(([name, more, children]) => {
    const write = (way) => `<${name}${more}>${children.map((child) => child[way]).join("")}</${name}>`;
    return { plain: write("plain"), spelled: write("spelled") };
  });
}

export const DECLARATIONS = ' xmlns:p="urn:p" xmlns:q="urn:q" xml:lang="en"';
export const DOCTYPE = '<!DOCTYPE a [<!ENTITY x "x">]>';
export const elements = element(3);
export const documents = element(3, pick("a"), pick(DECLARATIONS));

export const AXES = [
  ...["child", "descendant", "descendant-or-self", "parent", "self", "ancestor", "ancestor-or-self"],
  ...["following", "following-sibling", "preceding", "preceding-sibling"],
];

/** XPath over these axes. `rooted` allows absolute paths inside predicates. */
export function expressions(axes, rooted) {
  const test = weighted(
    [6, pick("a", "b", "*", "node()")],
    [3, pick("c", "p:a", "q:*", "text()", "text()", "comment()", "processing-instruction()")],
    [1, pick("processing-instruction('t')")],
  );
  const attribute = pick("@i", "@j", "@p:i", "@*");
  const literal = pick(...TEXTS, "").map((text) => `'${text}'`);
  const digit = pick("1", "2", "3", "0", "2.5", "-3");
  const comparison = pick(" = ", " = ", " != ", " < ", " <= ", " > ", " >= ");
  const position = fc.oneof(
    pick("1", "2", "3", "last()", "last() - 1", "position() mod 2 = 0", "position() = last()"),
    joined("position()", comparison, digit),
  );

  function level(inner) {
    const near = fc.oneof(attribute, pick(".", "a", "b", "*", "text()", "*/@i", "a/b", "node()"));
    const simple = weighted(
      [3, position],
      [2, joined(near, " = ", literal)],
      [2, joined(near, comparison, digit)],
      [1, joined(digit, comparison, near)],
      [1, joined(pick("contains(", "starts-with("), near, ", ", literal, ")")],
      [1, joined(near, " = ", literal, pick(" or ", " and "), near, comparison, digit)],
      [1, pick("local-name() = 'a'", "name() = 'p:a'", "name() = 'i'")],
      [1, near],
    );
    const predicate = joined("[", inner ? weighted([3, simple], [1, inner.boolean], [1, inner.number]) : simple, "]");
    const predicates = weighted([4, pick("")], [3, predicate], [1, joined(predicate, predicate)]);
    const step = weighted([4, joined(test, predicates)], [5, joined(pick(...axes), "::", test, predicates)]);
    const slash = pick("/", "/", "//");
    const steps = weighted([3, step], [2, joined(step, slash, step)], [1, joined(step, slash, attribute, predicates)]);
    const start = inner ? pick("//", "//", "/a/", "/a/*/", "//*/") : rooted ? pick("", "", "", ".//", "//") : pick("");
    const path = joined(start, steps);
    const nodes = weighted(
      [6, path],
      [1, joined(path, " | ", path)],
      [1, joined("(", path, ")", predicate)],
      [1, joined("(", path, " | ", path, ")/", step)],
    );
    const word = fc.oneof(literal, nodes);
    const string = fc.oneof(
      joined(pick("string(", "name(", "local-name(", "namespace-uri(", "normalize-space("), nodes, ")"),
      joined(pick("concat(", "substring-before(", "substring-after("), word, ", ", word, ")"),
      joined("substring(", word, ", ", digit, pick("", ", 1", ", 1.5"), ")"),
      joined("translate(", word, ", 'x12', 'Y3')"),
    );
    const amount = fc.oneof(digit, joined(pick("count(", "count(", "sum(", "number(", "string-length("), nodes, ")"));
    const number = fc.oneof(
      amount,
      joined(amount, pick(" + ", " - ", " * ", " div ", " mod "), amount),
      joined(pick("floor(", "ceiling(", "round(", "-("), amount, ")"),
    );
    const operand = fc.oneof(nodes, nodes, literal, string, number, pick("true()", "false()"));
    const truth = fc.oneof(
      joined(operand, comparison, operand),
      joined(pick("not(", "boolean("), operand, ")"),
      joined(pick("contains(", "starts-with("), word, ", ", word, ")"),
      joined(inner ? nodes : near, comparison, literal),
    );
    const boolean = fc.oneof(truth, joined(truth, pick(" and ", " or "), truth));
    return { nodes, string, number, boolean };
  }

  const { nodes, string, number, boolean } = level(level());
  return weighted([6, nodes], [1, string], [1, number], [1, boolean]);
}
