import type { Compilable, CompiledQuery } from "kysely";
import type { Queries } from "./database.ts";

/** Stands for one of the values that a query is given. */
class Slot {
  constructor(readonly name: string) {}
}

/**
 * A query that is built only once, since that takes longer than SQLite does to run it. `build` must only pass the members
 * of `given` on as values, and each call must give the same members.
 */
export function compiled<Given extends object, Row>(build: (db: Queries, given: Given) => Compilable<Row>) {
  const byDialect = new WeakMap<object, CompiledQuery<Row>>();
  return async (db: Queries, given: Given): Promise<Row[]> => {
    const dialect = db.getExecutor().adapter;
    const slots = () => Object.fromEntries(Object.keys(given).map((name) => [name, new Slot(name)])) as Given;
    const query = byDialect.get(dialect) ?? build(db, slots()).compile();
    byDialect.set(dialect, query);
    const parameters = query.parameters.map((value) =>
      value instanceof Slot ? Reflect.get(given, value.name) : value,
    );
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
