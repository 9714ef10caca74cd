import { fileURLToPath } from "node:url";
import { openApp } from "../app.ts";
import { DEFAULTS } from "../config.ts";
import { formatOfName } from "../formats/detect.ts";
import { hashOf } from "../registry/tokens.ts";
import { listen } from "../server.ts";
import type { Options } from "./opening.ts";
import { configFrom, userPath } from "./options.ts";
import { nameFiles } from "./resources.ts";
import { printTable, progressShower } from "./terminal.ts";

const SAMPLES = fileURLToPath(new URL("../../data", import.meta.url));
const MOST_EXAMPLES = 20;
/** Someone who presses Ctrl-C does not want to wait for a long download to end. */
const INTERRUPT_DRAIN_MS = 1000;

/** A path that any file of a format is likely to answer, known without reading the file. */
const EXAMPLE_PATHS: [formats: string, path: string][] = [
  ["csv tsv", "/A1:C10"],
  ["xlsx xls ods", "/tables/1/A1:C10"],
  ["docx doc odt text markdown", "/text/1:3"],
  ["pdf", "/text/1"],
  ["xml", "/?xpath=/*/*[1]"],
  ["html", "//title"],
  ["json jsonl", "/*?limit=3"],
];

function printExamples(url: string, named: readonly { id: string; path: string }[]): void {
  const rows = named.slice(0, MOST_EXAMPLES).map(({ id, path }) => {
    const format = formatOfName(path)?.name ?? "";
    const address = `${url}/${id}${EXAMPLE_PATHS.find(([formats]) => formats.split(" ").includes(format))?.[1] ?? ""}`;
    return ["", id, /[?*[]/.test(address) ? `curl -g '${address}'` : `curl ${address}`];
  });
  const rest = named.length > MOST_EXAMPLES ? `${named.length - MOST_EXAMPLES} more` : "the list";
  printTable([...rows, ["", rest, `curl ${url}/`]]);
}

export async function serve(given: string[], options: Options): Promise<void> {
  const adminToken = process.env.LOCUS_ADMIN_TOKEN || undefined;
  const opened = await openApp({
    ...DEFAULTS,
    ...configFrom(options),
    adminToken,
    onProgress: progressShower("Indexing"),
  });
  const app = adminToken
    ? opened
    : { ...opened, site: { ...opened.site, adminTokenHash: hashOf(opened.state.ownAdminToken()) } };
  try {
    const paths = given.length === 0 && options.samples ? [SAMPLES] : given.map(userPath);
    const named = paths.length > 0 ? await nameFiles(app, paths) : [];
    const server = await listen(app);
    console.log(`Locus is listening on ${server.url}\n`);
    printExamples(app.config.publicUrl ?? server.url, named);
    if (!adminToken) console.log(`\nThe admin token is in ${app.state.adminToken}`);
    const signalled = new Promise((resolve) => {
      for (const signal of ["SIGTERM", "SIGINT"]) process.removeAllListeners(signal).on(signal, resolve);
    });
    signalled
      .then((signal) => server.close(signal === "SIGINT" ? INTERRUPT_DRAIN_MS : undefined))
      .finally(() => process.exit());
  } catch (error) {
    await app.close();
    throw error;
  }
}
