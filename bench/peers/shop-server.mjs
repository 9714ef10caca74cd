// A generated shop on loopback, of as many products as the argument says. It prints its address.
import { createServer } from "node:http";

const PRODUCTS = Number(process.argv[2]);
const A_LIST = 100;
const WORDS = "steel glass quiet quick large small cordless classic modern travel copper enamel".split(" ");

const range = (from, count) => Array.from({ length: count }, (_, i) => from + i);
const wordsFor = (seed, count) =>
  range(1, count)
    .map((i) => WORDS[(seed * i + ((seed + i * i) % 97)) % WORDS.length])
    .join(" ");
const link = (number) => `<li class="tile"><a href="/p/${number}">Kettle ${number}</a></li>`;
const framed = (main) =>
  `<!doctype html><title>Shop</title><nav><ul>${WORDS.map((word) => `<li><a href="/#${word}">${word}</a></li>`).join("")}</ul></nav><main>${main}</main>`;

function pageAt(path) {
  const [, kind, digits] = path.split("/");
  const number = Number(digits);
  if (kind === "")
    return range(0, Math.ceil(PRODUCTS / A_LIST))
      .map((list) => `<a href="/list/${list}">${list}</a>`)
      .join("");
  if (kind === "list")
    return `<ul>${range(number * A_LIST, Math.min(A_LIST, PRODUCTS - number * A_LIST))
      .map(link)
      .join("")}</ul>`;
  if (kind !== "p") return undefined;
  const facts = WORDS.map((word, i) => `<tr><th>${word}</th><td>${(number * (i + 3)) % 1000}</td></tr>`).join("");
  const related = range(1, 6).map((i) => link((number + i * 37) % PRODUCTS));
  return `<h1>Kettle ${number}</h1><p class="price">£${(number % 9000) + 10}.50</p>
    ${range(1, 8)
      .map((i) => `<p>${wordsFor(number + i, 60)}</p>`)
      .join("")}<table>${facts}</table><ul>${related.join("")}</ul>`;
}

const server = createServer(({ url }, response) => {
  const main = pageAt(url);
  response.writeHead(main ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(main && framed(main));
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
