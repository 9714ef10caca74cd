// What the layouts are written with. The layouts and their labels were written by a language model.
//
// A block is a part of a page that a reader would name: a header, a menu, a banner, a run of text with its headings
// and figures, a section under a title of its own, a card, a box in a sidebar, a form, a table, a list, a footer or
// each of its columns. Elements with the same `data-block` are one block. Locus never reads that attribute.

const WORDS = `harbour market winter council garden river railway library morning festival recipe museum coastal village
  report season children weather bridge theatre island forest journey history project kitchen evening mountain school
  opens brings follows returns shares builds finds keeps with from after before under the a of and for new old small`.split(
  /\s+/,
);

let state = 1;
let blocks = 0;

function next() {
  state = (state * 48_271) % 2_147_483_647;
  return state;
}

export const words = (count) =>
  Array.from({ length: count }, () => WORDS[next() % WORDS.length])
    .join(" ")
    .replace(/^./, (first) => first.toUpperCase());

export const times = (count, write) => Array.from({ length: count }, (_, at) => write(at)).join("");
export const block = (name = ++blocks) => `data-block="${name}"`;
export const text = (count, length = 45) => times(count, () => `<p>${words(length)}.</p>`);
export const link = (length = 1) => `<a href="#">${words(length)}</a>`;
export const links = (count, between = " ") => Array.from({ length: count }, () => link()).join(between);
export const list = (count, length = 2) => `<ul>${times(count, () => `<li>${link(length)}</li>`)}</ul>`;
export const field = () => `<p><label>${words(2)}<br><input size="32"></label></p>`;

export const rows = (count, columns) =>
  `<tr>${times(columns, () => `<th>${words(1)}</th>`)}</tr>` +
  times(count, () => `<tr><td>${words(2)}</td>${times(columns - 1, () => `<td>${next() % 900}</td>`)}</tr>`);

export function picture(width, height, attributes = "") {
  const svg = `<svg xmlns='http://www.w3.org/2000/svg' width='${width}' height='${height}'><rect width='100%25' height='100%25' fill='hsl(${next() % 360},40%25,65%25)'/></svg>`;
  return `<img ${attributes} alt="" width="${width}" height="${height}" src="data:image/svg+xml,${svg}">`;
}

export const page = (style, body) =>
  `<!doctype html><meta charset="utf-8"><style>body{margin:0;font:16px/1.5 sans-serif}${style}</style>${body}`;
