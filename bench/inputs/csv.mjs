import { input } from "../harness.mjs";
import { COLUMNS, orderTexts, writeOrders } from "../orders.mjs";

const quoted = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

export const orderLine = (id) => `${orderTexts(id).map(quoted).join(",")}\n`;

export const ordersCsv = (count) =>
  input(`orders-${count}.csv`, (path) => writeOrders(path, count, orderLine, `${COLUMNS.join(",")}\n`));
