// Usage: mammoth.mjs FILE N. Extracts the raw text, mammoth's quickest way, and finds the paragraph about order N.
import mammoth from "mammoth";

const [path, number] = process.argv.slice(2);
const start = performance.now();
const { value } = await mammoth.extractRawText({ path });
const found = value.split("\n\n").find((paragraph) => paragraph.startsWith(`Order ${number}, `));
console.log(JSON.stringify({ ms: performance.now() - start, result: [found] }));
