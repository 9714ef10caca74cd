import { describe, expect, it } from "vitest";
import { workbookOf } from "../formats/xlsx/packages.ts";
import { startServer } from "../support/servers.ts";

async function records(content, query = "", name = "t.csv") {
  const server = await startServer({ files: { [name]: content } });
  return server.json(`/t/?shape=records${query && `&${query}`}`);
}

const BODY = "north,10,20\nsouth,30,40\neast,50,60\n";

describe("the header", () => {
  it.each([
    ["first", "area,in,out\n", ["area", "in", "out"]],
    ["under a title and notes", "Trade by area\nSource: port office,,\n\narea,in,out\n", ["area", "in", "out"]],
    ["under properties", "Period,2024\nUnit,tonnes\n\narea,in,out\n", ["area", "in", "out"]],
    ["made of years", "area,2023,2024\n", ["2023", "2024", "area"]],
    ["of two rows", ",Trade,\narea,in,out\n", ["area", "Trade in", "Trade out"]],
    ["with a row of units", "area,in,out\n,t,kg\n", ["area", "in t", "out kg"]],
    ["with repeated and missing names", ",sum,sum\n", ["A", "sum", "sum_2"]],
    ["absent", "", ["A", "B", "C"]],
  ])("is found when it is %s", async (_, top, names) => {
    const found = await records(top + BODY);
    expect(Object.keys(found[0])).toEqual(names);
    expect(found.map((record) => Object.values(record).sort()[0])).toEqual(["10", "30", "50"]);
  });

  it("takes a group's reach from its merge", async () => {
    const cell = (value) =>
      value === "" ? "<c/>" : value.at ? `<c t="inlineStr"><is><t>${value}</t></is></c>` : `<c><v>${value}</v></c>`;
    const rows = [
      ["area", "Trade", "", "staff"],
      ["", "in", "out", ""],
      ["north", 1, 2, 3],
    ].map((row) => `<row>${row.map(cell).join("")}</row>`);
    const merges = ["A1:A2", "B1:C1", "D1:D2"].map((ref) => `<mergeCell ref="${ref}"/>`);
    const book = workbookOf({ rows: rows.join(""), after: `<mergeCells>${merges.join("")}</mergeCells>` });
    expect(await records(book, "", "t.xlsx")).toEqual([{ area: "north", "Trade in": 1, "Trade out": 2, staff: 3 }]);
  });

  it("gives way to header, fill and footer", async () => {
    const text = "x,y,z\narea,town,n\nnorth,Leeds,1\n,York,2\nsouth,Bath,3\nTotal,,6\n";
    expect(await records(text, "header=2&fill=A&footer=1")).toEqual([
      { area: "north", town: "Leeds", n: "1" },
      { area: "north", town: "York", n: "2" },
      { area: "south", town: "Bath", n: "3" },
    ]);
    expect((await records(text, "header=none"))[0]).toEqual({ A: "x", B: "y", C: "z" });
  });

  it("names the records of a range below it", async () => {
    const server = await startServer({ files: { "t.csv": `area,in,out\n${BODY}` } });
    expect(await server.json("/t/B3:C3?shape=records")).toEqual([{ in: "30", out: "40" }]);
  });
});

describe("types=infer", () => {
  const column = async (texts, query = "") => {
    const text = `id,v\n${texts.map((value, i) => `r${i},"${value}"\n`).join("")}`;
    return (await records(text, `types=infer&header=1&${query}`)).map(({ v }) => v);
  };

  it.each([
    [["2,067.62 ", "-3", "(1,000)"], "", [2067.62, -3, -1000]],
    [["1.234,5", "0,25"], "", [1234.5, 0.25]],
    [["1 234,5", "7"], "", [1234.5, 7]],
    [["1,234", "2,500"], "decimal=,", [1.234, 2.5]],
    [["４．８０", "－１，２００"], "", [4.8, -1200]],
    [["007", "12"], "", ["007", "12"]],
    [["12345678901234567890", "1"], "", ["12345678901234567890", "1"]],
    [["1", "-", "3"], "null=-", [1, null, 3]],
    [["TRUE", "false"], "", [true, false]],
    [["31/01/2024", "01/02/2024"], "", ["2024-01-31", "2024-02-01"]],
    [["01/02/2024", "03/04/2024"], "", ["01/02/2024", "03/04/2024"]],
    [["01/02/2024", "03/04/2024"], "dates=mdy", ["2024-01-02", "2024-03-04"]],
    [["5 März 2024", "Jan 3, 2024"], "", ["2024-03-05", "2024-01-03"]],
    [["2024-02-30", "2024-02-01"], "", ["2024-02-30", "2024-02-01"]],
  ])("reads %j (%s)", async (texts, query, expected) => {
    expect(await column(texts, query)).toEqual(expected);
  });

  it("says in the description why a column stays text", async () => {
    const server = await startServer({ files: { "t.csv": "id,day\na,01/02/2024\nb,03/04/2024\n" } });
    expect((await server.json("/t")).tables[0].columns[1].note).toMatch(/ambiguous.*01\/02\/2024.*dates=dmy/);
  });
});
