import { input } from "../harness.mjs";
import { order, writeOrders } from "../orders.mjs";

const text = (id) => JSON.stringify(order(id));
const comma = (id) => (id > 1 ? ",\n" : "");

/** `{"orders":[…]}` */
export const ordersJson = (count) =>
  input(`orders-${count}.json`, (path) =>
    writeOrders(path, count, (id) => comma(id) + text(id), '{"orders":[', "]}\n"),
  );

/** `{"order-1":{…},…}` */
export const ordersByKey = (count) =>
  input(`orders-by-key-${count}.json`, (path) =>
    writeOrders(path, count, (id) => `${comma(id)}"order-${id}":${text(id)}`, "{", "}\n"),
  );

export const ordersLines = (count) =>
  input(`orders-${count}.jsonl`, (path) => writeOrders(path, count, (id) => `${text(id)}\n`));
