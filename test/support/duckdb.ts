import { DuckDBInstance } from "@duckdb/node-api";

/** Runs SQL in a new DuckDB that fetches no extension, and gives the last statement's rows as arrays. */
export async function duckdb(sql) {
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false", threads: "1" });
  const connection = await instance.connect();
  try {
    await connection.run("set TimeZone = 'UTC'");
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
