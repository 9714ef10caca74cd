import { delimitedReader } from "./reader.ts";

export const reader = delimitedReader("\t");
