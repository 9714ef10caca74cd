import CFB from "cfb";

/** A compound file with these streams, by path. */
export function compoundFile(streams) {
  const file = CFB.utils.cfb_new();
  for (const [path, content] of Object.entries(streams)) CFB.utils.cfb_add(file, `/${path}`, Buffer.from(content));
  return Buffer.from(CFB.write(file, { type: "buffer" }));
}
