// Two editions of a table or a text, the second made by seeded edits. Rows, columns and paragraphs keep an identity
// that is never written to the file, so where each one went is known.
import { order } from "../orders.mjs";

const WORDS =
  `harbour board survey channel wall ferry winter spring repair grant budget council report freight passenger
season tide quay crane berth licence pilot cargo fuel notice contract tender review safety lighting dredging northern
outer annual early further revised proposed local final approved delayed agreed noted opened closed raised reduced
inspected funded`.split(/\s+/);
const JOINERS = ["the", "of the", "and", "for the", "was", "in", "after the", "with"];
/** Real reports repeat a few lines word for word. */
const REFRAINS = ["No action was taken.", "The motion was carried."];

export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % bound;
  };
  return { below, pick: (list) => list[below(list.length)] };
}

const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function applied(edits, edition, random) {
  const copy = structuredClone(edition);
  for (const name of new Set(repeat(1 + random.below(4), () => random.pick(Object.keys(edits))))) edits[name](copy);
  return [edition, copy];
}

const listEdits = ({ below }, listOf, make) => ({
  insert: (edition) => repeat(1 + below(6), () => listOf(edition).splice(below(listOf(edition).length), 0, make())),
  remove: (edition) => repeat(1 + below(6), () => listOf(edition).splice(below(listOf(edition).length), 1)),
  move(edition) {
    const list = listOf(edition);
    const block = list.splice(below(list.length), 1 + below(5));
    list.splice(below(list.length), 0, ...block);
  },
});

/** `{ name, titles, columns: [{ field, label }], rows: [{ identity, ...fields }] }`, half of them with an id column. */
export function tableEditions(random, { titled = true, named = true } = {}) {
  const { below, pick } = random;
  let made = 0;
  const person = () => `${pick(WORDS)} ${pick(WORDS)} ltd`;
  const row = () => {
    const { city, amount, day, note } = order(1 + below(1e6));
    return {
      identity: ++made,
      id: `R-${5000 + made}`,
      customer: person(),
      city,
      amount,
      day,
      note,
      tax: below(9000) / 100,
    };
  };
  const fields = [...(below(2) ? ["id"] : []), "customer", "city", "amount", "day", "note"];
  const table = {
    name: "Orders",
    titles: [],
    columns: fields.map((field) => ({ field, label: field })),
    rows: repeat(40 + below(80), () => ({ ...row(), note: pick(["by courier", "on back order", "ring first"]) })),
  };
  const edits = {
    ...listEdits(
      random,
      ({ rows }) => rows,
      () => ({ ...row(), note: "ring first" }),
    ),
    edit({ rows }) {
      for (const chosen of new Set(repeat(8, () => pick(rows)))) {
        const field = pick(["customer", "city", "amount", "day"]);
        chosen[field] = row()[field];
      }
    },
    revise({ rows }) {
      for (const one of rows) one.amount = Math.round(one.amount * (95 + below(11))) / 100;
    },
    sort({ rows }) {
      const field = pick(["customer", "city", "amount", "day"]);
      rows.sort((a, b) => (a[field] > b[field]) - (a[field] < b[field]));
    },
    moveColumn: ({ columns }) => columns.splice(below(columns.length), 0, ...columns.splice(below(columns.length), 1)),
    addColumn: ({ columns }) => columns.splice(below(columns.length), 0, { field: "tax", label: "tax" }),
    dropColumn: ({ columns }) =>
      columns.splice(
        columns.findIndex(({ field }) => field === "note"),
        1,
      ),
    renameColumn: ({ columns }) =>
      Object.assign(
        columns.find(({ field }) => field === "amount"),
        { label: "total" },
      ),
    ...(titled && { addTitle: ({ titles }) => titles.push("Orders received", "") }),
    ...(named && { renameSheet: (edition) => Object.assign(edition, { name: "Ledger" }) }),
  };
  return applied(edits, table, random);
}

/** `{ passages: [{ identity, text }] }`, each of about `length` words. */
export function proseEditions(random, length) {
  const { below, pick } = random;
  let made = 0;
  const sentence = () => `${repeat(length / 2 + below(3), () => `${pick(JOINERS)} ${pick(WORDS)}`).join(" ")}.`;
  const passage = () => ({ identity: ++made, text: below(25) === 0 ? pick(REFRAINS) : sentence() });
  const edits = {
    ...listEdits(random, ({ passages }) => passages, passage),
    reword({ passages }) {
      for (const chosen of new Set(repeat(10, () => pick(passages)))) {
        const words = chosen.text.split(" ");
        words.splice(below(words.length - 1), below(2), ...repeat(1 + below(2), () => pick(WORDS)));
        chosen.text = words.join(" ");
      }
    },
  };
  return applied(edits, { passages: repeat(80 + below(80), passage) }, random);
}
