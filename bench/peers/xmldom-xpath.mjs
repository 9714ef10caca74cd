// Usage: xmldom-xpath.mjs FILE EXPRESSION. Builds the DOM, then evaluates an expression that gives one value.
import { readFileSync } from "node:fs";
import { DOMParser } from "@xmldom/xmldom";
import xpath from "xpath";

const [file, expression] = process.argv.slice(2);
const start = performance.now();
const document = new DOMParser().parseFromString(readFileSync(file, "utf8"), "text/xml");
const result = xpath.select(`string(${expression})`, document);
console.log(JSON.stringify({ ms: performance.now() - start, result: [result] }));
