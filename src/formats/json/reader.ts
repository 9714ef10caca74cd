import type { Reader } from "../../model/reader.ts";
import { jsonReader } from "./dialects.ts";

export const reader: Reader = jsonReader("json");
