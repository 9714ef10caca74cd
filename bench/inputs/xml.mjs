import { input } from "../harness.mjs";
import { COLUMNS, orderTexts, writeOrders } from "../orders.mjs";

const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

function element(id) {
  const texts = orderTexts(id).map((text) => text.replace(/[&<>]/g, (mark) => ESCAPES[mark]));
  const fields = COLUMNS.map((name, i) => `<${name}>${texts[i]}</${name}>`).slice(1);
  return `<order id="${id}">${fields.join("")}</order>\n`;
}

/** `<orders><order id="1"><name>…</name>…</order>…</orders>` */
export const ordersXml = (count) =>
  input(`orders-${count}.xml`, (path) =>
    writeOrders(path, count, element, '<?xml version="1.0" encoding="UTF-8"?>\n<orders>\n', "</orders>\n"),
  );
