// Usage: csv-last-ten.mjs PEER FILE ROWS. Takes the fields of the last ten rows, each peer in its fastest way.
import { createReadStream } from "node:fs";

const [name, file, count] = process.argv.slice(2);

function lastTen() {
  const rows = [];
  const add = (row) => {
    rows.push(row);
    if (rows.length === 1000) rows.splice(0, 990);
  };
  return { add, rows: () => rows.slice(-10) };
}

/** Each loads its package, and returns the work to be timed. */
const PEERS = {
  async "csv-parse"() {
    const { parse } = await import("csv-parse");
    const { finished } = await import("node:stream/promises");
    return async () => {
      const kept = lastTen();
      await finished(createReadStream(file).pipe(parse()).on("data", kept.add));
      return kept.rows();
    };
  },
  async uDSV() {
    const { inferSchema, initParser } = await import("udsv");
    return async () => {
      const kept = lastTen();
      let parser;
      for await (const text of createReadStream(file, "utf8")) {
        parser ??= initParser(inferSchema(text, { encl: '"' }));
        parser.chunk(text, parser.stringArrs, kept.add);
      }
      parser.end();
      return kept.rows();
    };
  },
  async DuckDB() {
    const connection = await (await import("@duckdb/node-api")).DuckDBConnection.create();
    const query = `select * from read_csv($1, all_varchar = true) offset ${Number(count) - 10}`;
    return async () => (await connection.runAndReadAll(query, [file])).getRows();
  },
};

const work = await PEERS[name]();
const start = performance.now();
const result = (await work()).flat();
console.log(JSON.stringify({ ms: performance.now() - start, result }));
