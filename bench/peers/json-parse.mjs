// Usage: json-parse.mjs FILE QUESTION ID. Parses the whole file, then finds the name of order ID in plain JavaScript.
import { readFileSync } from "node:fs";

const QUESTIONS = {
  item: (text, id) => JSON.parse(text).orders[id - 1],
  filter: (text, id) => JSON.parse(text).orders.filter((order) => order.id === id)[0],
  key: (text, id) => JSON.parse(text)[`order-${id}`],
  line: (text, id) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line))[id - 1],
};

const [file, question, id] = process.argv.slice(2);
const start = performance.now();
const { name } = QUESTIONS[question](readFileSync(file, "utf8"), Number(id));
console.log(JSON.stringify({ ms: performance.now() - start, result: [name] }));
