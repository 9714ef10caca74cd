import { wordReader } from "../wordprocessing/reader.ts";

export const reader = wordReader(1, async (input) => (await import("./file.ts")).openDocx(input));
