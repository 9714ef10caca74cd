// Usage: duckdb-export.mjs CSV FORMAT. DuckDB on one thread, from the CSV file to a file in the format.
import { randomUUID } from "node:crypto";
import { createReadStream, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { checksumOf } from "../checksum.mjs";

const [file, format] = process.argv.slice(2);
const out = join(tmpdir(), `locus-bench-${randomUUID()}`);
const instance = await DuckDBInstance.create(":memory:", { threads: "1", autoinstall_known_extensions: "false" });
const connection = await instance.connect();
// Like Locus, it gives Parquet types, and leaves the text in other formats as it is.
const source = `from read_csv($file, header = true, all_varchar = ${format !== "parquet"})`;
const start = performance.now();
await connection.run(`copy (${source}) to '${out}' (format ${format === "ndjson" ? "json" : format})`, { file });
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, result: await checksumOf(createReadStream(out)) }));
rmSync(out);
