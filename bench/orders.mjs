// The table that every large input holds: eight columns of mixed types, with some awkward text.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

export const COLUMNS = ["id", "name", "city", "amount", "day", "active", "note", "code"];

const CITIES = [
  "Leeds",
  "Zürich",
  "Porto",
  "Gdańsk",
  "Kyoto",
  "São Luís",
  "Tromsø",
  "Nairobi",
  "Львів",
  "大阪",
  "San Diego",
  "Perth",
];
const NOTES = ["sent by courier", "on back order", "ring first", "side entrance", "Q&A booked"];
const AWKWARD = ["paid, less fees", 'box says "this way" <up>', "two\nlines here"];

/** Order `id`, from 1, the same on every run. */
export function order(id) {
  let state = id;
  const below = (bound) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    state = Math.imul(state ^ (state >>> 12), 0x297a2d39);
    return (state >>> 8) % bound;
  };
  const notes = below(20) === 0 ? AWKWARD : NOTES;
  return {
    id,
    name: `Name ${id}`,
    city: CITIES[below(CITIES.length)],
    amount: below(1_000_000) / 100,
    day: new Date(Date.UTC(2016, 0, 1 + below(3650))).toISOString().slice(0, 10),
    active: below(2) === 0,
    note: notes[below(notes.length)],
    code: String(below(100_000)).padStart(6, "0"),
  };
}

/** Its fields as a text format spells them. */
export function orderTexts(id) {
  const record = order(id);
  return COLUMNS.map((column) => (column === "amount" ? record.amount.toFixed(2) : String(record[column])));
}

/** Writes `head`, then `line(id)` for each order, then `tail`. */
export function writeOrders(path, count, line, head = "", tail = "") {
  function* pieces() {
    yield head;
    for (let first = 1; first <= count; first += 5000) {
      yield Array.from({ length: Math.min(5000, count - first + 1) }, (_, i) => line(first + i)).join("");
    }
    yield tail;
  }
  return pipeline(pieces, createWriteStream(path));
}
