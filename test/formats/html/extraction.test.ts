import { describe, expect, it } from "vitest";
import { parsePrice } from "../../../src/formats/html/prices.ts";
import { startServer } from "../../support/servers.ts";
import { framed, productPage, productsOf, shopOf, tile } from "../../support/shops.ts";

const PRODUCTS = productsOf(6);
const each = (write) => PRODUCTS.map(write).join("");
const pageOf = (main, head) => startServer({ files: { "page.html": framed(main, head) } });
const card = ({ name, price }) =>
  `<div class="card"><img src="a.png"><a href="/a">${name}</a><b class="price">${price}</b></div>`;
const rowsOf = (size) =>
  [0, size].map(
    (at) =>
      `<div class="row">${PRODUCTS.slice(at, at ? 6 : size)
        .map(card)
        .join("")}</div>`,
  );

describe("lists", () => {
  it.each(
    Object.entries({
      "items with an advertisement among them": `<ul>${each((one) => tile(one) + (one.number === 3 ? '<li class="ad"><img src="x.png"></li>' : ""))}</ul>`,
      "terms and definitions": `<dl>${each(({ name, price }) => `<dt>${name}</dt><dd>${price}</dd>`)}</dl>`,
      "headings and paragraphs": `<h1>All</h1>${each(({ name, price }) => `<h3><a href="/a">${name}</a></h3><p>${price}</p>`)}<form>Search</form>`,
      "pairs of rows": `<table>${each(({ name, price }) => `<tr><td><a href="/a">${name}</a></td></tr><tr><td><span>${price}</span></td></tr>`)}</table>`,
      "lines of text": each(({ name, price }) => `<a href="/a">${name}</a> ${price}<br>`),
      "a grid in rows": rowsOf(4).join(""),
      "a table under its headings": `<table><tr><th>A<th>B${each(({ name, price }) => `<tr><td>${name}<td>${price}`)}</table>`,
    }),
  )("finds %s, and not the menu", async (_, main) => {
    const server = await pageOf(main);
    expect(await server.values("/page/lists/1")).toEqual(PRODUCTS.map(({ name, price }) => `${name} ${price}`));
  });

  it("gives each item an address of its own and that of its node", async () => {
    const server = await pageOf(`<ul>${each(tile)}</ul>`);
    const node = "html/body/main/ul/li%5B2%5D";
    const [{ values }, { pinned }] = [await server.json("/page/lists/1/2"), await server.json("/page")];
    expect(values).toMatchObject([
      { uri: "/page/lists/1/2", target: `/page/${node}`, pinnedTarget: `${pinned}/${node}` },
    ]);
    expect(await server.values("/page/lists/2/1:2")).toEqual(["Home", "Kitchen"]);
    expect((await server.get("/page/lists/3")).json().detail).toBe("no list 3; there are 2 lists");
  });
});

describe("records", () => {
  const LISTING = `<div>${each(
    ({ number, name, price }) => `<article><img data-src="/${number}.png" src="data:,">
      ${number === 2 ? '<span class="badge">New</span>' : ""}<h2><a href="p/${number}">Steel: ${name}</a></h2>
      <span class="x1">${price}</span><i>${number} March 2024</i><ul>
      ${number % 2 ? `<li><b>Colour:</b> red ${number}</li>` : ""}<li><b>Size:</b> ${number} l</li></ul></article>`,
  )}</div>`;

  it("aligns optional fields, and names columns by labels, markup and content", async () => {
    const server = await pageOf(LISTING, '<base href="https://shop.test/all/">');
    const records = await server.json("/page/records/1?shape=records");
    expect(records[1]).toEqual({
      ...{ picture: "https://shop.test/2.png", badge: "New", title: "Steel: Kettle no. 2" },
      ...{ link: "https://shop.test/all/p/2", price: "£11.50", date: "2 March 2024", Colour: null, Size: "2 l" },
    });
    expect(records[2]).toMatchObject({ badge: null, Colour: "red 3", Size: "3 l" });
    const [{ target }] = (await server.json("/page/records/1/columns/price")).values;
    expect(await server.values(target)).toEqual(["£10.50"]);
  });

  it("takes a table's headings, with its empty cells in their places", async () => {
    const server = await pageOf(
      "<table><thead><tr><th>Town<th>Note<th>Size<tbody><tr><td>Ely<td><td>3<tr><td>Rye<td>wet<td>4<tr><td>Wem<td><td>5</table>",
    );
    expect((await server.get("/page/records/1?format=csv")).text).toBe(
      "Town,Note,Size\r\nEly,,3\r\nRye,wet,4\r\nWem,,5\r\n",
    );
  });

  it("names columns from a vocabulary's synonyms, patterns and examples", async () => {
    const server = await pageOf(LISTING);
    const terms = {
      cost: ["price"],
      volume: { pattern: "^\\d+ l$" },
      shade: { examples: ["Red 3"] },
      title: { pattern: "^x" },
    };
    const vocabulary = `vocabulary=${encodeURIComponent(JSON.stringify(terms))}`;
    const [first] = await server.json(`/page/records/1?shape=records&${vocabulary}`);
    expect(first).toMatchObject({ cost: "£10.50", volume: "1 l", shade: "red 1" });
    expect(first).not.toHaveProperty("title");
    const { values } = await server.json(`/page/records/1/1:1?${vocabulary}`);
    for (const { uri, value } of values) expect(await server.values(uri)).toEqual([value]);
    expect((await server.get("/page/records/1?vocabulary=cost")).status).toBe(400);
  });
});

it("gives JSON-LD, microdata and OpenGraph as fields, each at its own address", async () => {
  const data = { "@graph": [{ "@type": "Product", name: "Kettle", offers: [{ price: 1.299, priceCurrency: "EUR" }] }] };
  const server = await pageOf(
    `<div itemscope itemtype="https://schema.org/Book"><h1 itemprop="name">Tea</h1>
      <p itemprop="author" itemscope><span itemprop="name">Ada</span></p><time itemprop="datePublished" datetime="2024-03-01">March</time></div>`,
    `<script type="application/ld+json">${JSON.stringify(data)}</script><script type="application/ld+json">{broken</script>
      <script type="application/ld+json">//<![CDATA[\n{"sku":"a,]\nb",}\n//]]></script><meta property="og:title" content="A kettle">`,
  );
  const { values } = await server.json("/page/fields");
  expect(values.map(({ name, value }) => `${name}=${value}`)).toEqual([
    ...["@type=Product", "name=Kettle", "offers.price=1.299", "offers.priceCurrency=EUR", "sku=a,] b"],
    ...["@type=Book", "name=Tea", "author.name=Ada", "datePublished=2024-03-01", "og:title=A kettle"],
  ]);
  for (const value of values) expect((await server.json(value.uri)).values).toEqual([value]);
  expect((await server.json("/page/fields/price")).values).toMatchObject([
    { amount: 1.299, currency: "EUR", item: "Product" },
  ]);
  expect((await server.get("/page/fields/isbn")).json().detail).toContain("the fields are '@type', 'name'");
});

it("gives each price the currency of its own offer", async () => {
  const offers = [{ priceCurrency: "USD" }, { price: 9, priceCurrency: "EUR" }, { priceCurrency: "GBP", price: 8 }];
  const tags = Object.entries({ SEK: 90, DKK: 70 }).map(
    ([currency, amount]) =>
      `<meta property="product:price:amount" content="${amount}"><meta property="product:price:currency" content="${currency}">`,
  );
  const server = await pageOf(
    "",
    `<script type="application/ld+json">${JSON.stringify({ offers })}</script>${tags.join("")}`,
  );
  const prices = (await server.json("/page/fields")).values.filter(({ amount }) => amount);
  expect(prices.map(({ amount, currency }) => `${amount} ${currency}`)).toEqual(["9 EUR", "8 GBP", "90 SEK", "70 DKK"]);
});

it.each([
  ["$1,299.00", 1299, "USD"],
  ["1.299,50 €", 1299.5, "EUR"],
  ["1 299 zł", 1299, "PLN"],
  ["from CDN$ 21.99", 21.99, "CAD"],
  ["¥1,200", 1200, "JPY"],
  ["CHF 1'250.05", 1250.05, "CHF"],
  ["$5 AUD", 5, "AUD"],
  ["$5 - $9"],
  ["$5-9"],
  ["$3 million"],
  ["12 krill"],
])("reads the price %s", (text, amount, currency) => {
  expect(parsePrice(text)).toEqual(amount && { amount, currency });
});

describe("a wrapper", () => {
  async function taught() {
    const files = Object.fromEntries(PRODUCTS.map((one) => [`p${one.number}.html`, productPage(one)]));
    const server = await startServer({ files });
    const examples = PRODUCTS.slice(0, 2).map(({ number, name, price }) => ({
      resource: `p${number}`,
      fields: { name, price, code: String(`K-${number}`) },
    }));
    const reply = await server.admin("POST", "/-/wrappers", { id: "shop", examples });
    expect(reply.status).toBe(201);
    const fields = async (id) =>
      Object.fromEntries(
        (await server.json(`/${id}/fields?wrapper=shop`)).values.map(({ name, value }) => [name, value]),
      );
    return { server, fields, wrapper: reply.json() };
  }

  it("finds the fields on other pages, by labels and not by positions", async () => {
    const { server, fields, wrapper } = await taught();
    expect(wrapper.fields.code[0].xpath).toBe('//th[normalize-space()="Code"]/following-sibling::td[1]');
    const changed = productPage({ ...PRODUCTS[4], price: "£7.00 with free delivery" }).replace(
      "<tr>",
      "<tr><th>Colour<td>Red<tr>",
    );
    await server.upload("p5.html", changed);
    expect(await fields("p5")).toEqual({ name: "Kettle no. 5", price: "£7.00", code: "K-5" });
    await server.upload("p4.html", productPage(PRODUCTS[3]).replace("Code", "Colour"));
    expect(await fields("p4")).toEqual({ name: "Kettle no. 4", price: "£13.50" });
    const [price] = (await server.json("/p6/fields/price?wrapper=shop")).values;
    expect(price).toMatchObject({ uri: "/p6/fields/price?wrapper=shop", amount: 15.5, currency: "GBP" });
    expect(await server.values(price.target)).toEqual(["£15.50"]);
  });

  it.each(
    Object.entries({
      "after a label among line breaks": (value) =>
        `<p><b>Pages:</b> 12<br><b>Maker:</b>&nbsp;${value}<br><b>Size:</b> A4</p>`,
      "in a line of other facts": (value, n) => `<div class="facts">Maker: ${value} | ${n}0 pages | 199${n}</div>`,
      "in the title": (value, n) => `<h1>Book ${n} (${value}) - Shop</h1>`,
      "in a long paragraph": (value, n) =>
        `<p class="blurb">${"Tea is good. ".repeat(20 + n)} Made by ${value}. Buy it.</p>`,
      "under an id with a number": (value, n) => `<i>x</i><span id="ctl_maker_${n}4711">${value}</span>`,
      "in a row that moves": (value, n) =>
        `<dl>${"<dt>Note<dd>None".repeat(n)}<dt>Maker<dd><a href="/m">${value}</a></dl>`,
      "in metadata alone": (value) => `<meta itemprop="brand" content="${value}"><h1>A book</h1>`,
    }),
  )("learns a value that stands %s", async (_, write) => {
    const makers = ["Acme", "Bell & Sons", "Corr Ltd", "De la Rue 2"];
    const server = await startServer({
      files: Object.fromEntries(makers.map((one, n) => [`p${n}.html`, framed(write(one, n))])),
    });
    const examples = [0, 1, 2].map((n) => ({ resource: `p${n}`, fields: { maker: makers[n] } }));
    await server.admin("POST", "/-/wrappers", { id: "shop", examples });
    expect(await server.values("/p3/fields?wrapper=shop")).toEqual([makers[3]]);
  });

  it("gives nothing for the site's other kinds of page", async () => {
    const { server } = await taught();
    for (const page of [
      ...[1, 2].map((page) => shopOf(PRODUCTS)(new URL(`http://shop.test/list?page=${page}`))),
      framed("<div><h1>About us</h1></div>"),
    ]) {
      await server.upload("other.html", page);
      expect((await server.get("/other/fields?wrapper=shop")).json().code).toBe("wrapper-mismatch");
    }
  });

  it("can be edited, and says when it has stopped matching", async () => {
    const { server, fields } = await taught();
    const shown = (await server.admin("GET", "/-/wrappers/shop")).json();
    expect([shown.status, (await fields("p3")).code]).toEqual(["ok", "K-3"]);
    await server.admin("PUT", "/-/wrappers/shop", {
      ...shown,
      fields: { ...shown.fields, code: { css: "td", pattern: "\\d+" } },
    });
    expect((await fields("p3")).code).toBe("3");
    await server.upload("p1.html", "<h2>A new design</h2>");
    expect((await server.admin("GET", "/-/wrappers/shop")).json()).toMatchObject({
      status: "broken",
      problems: [expect.stringContaining("'p1' no longer matches")],
    });
    await server.admin("DELETE", "/-/wrappers/shop");
    expect((await server.get("/p3/fields?wrapper=shop")).json().code).toBe("unknown-wrapper");
  });

  it("says which values it could not find", async () => {
    const { server } = await taught();
    const learn = async (fields) =>
      (await server.admin("POST", "/-/wrappers", { examples: [{ resource: "p1", fields }] })).json();
    expect((await learn({ name: "Toaster" })).detail).toContain("values of 'name' are not on their pages");
    expect((await learn({ name: "Kettle no. 1", maker: "Acme" })).warnings).toEqual([
      "no rule gives 'Acme' as the maker of 'p1'",
    ]);
  });
});
