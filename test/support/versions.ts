import { ADMIN_TOKEN, bearer, startServer } from "./servers.ts";

export const AS_ADMIN = bearer(ADMIN_TOKEN);

export const STOCK = "sku,item,count\nA1,bolt,12\nB2,nut,30\nC3,washer,7\nD4,screw,55\n";
/** With a new first row, the nuts recounted and the washers gone. */
export const RESTOCKED = "sku,item,count\nZ9,rivet,3\nA1,bolt,12\nB2,nut,31\nD4,screw,55\n";

/** A server to which each of `contents` was uploaded in turn. `pins` are the addresses of those versions. */
export async function withVersions(filename, contents, { query, ...config } = {}) {
  const server = await startServer(config);
  const id = filename.split(".")[0];
  const versions = [];
  for (const content of contents) {
    const reply = await server.upload(filename, content, query);
    if (reply.status >= 300) throw new Error(`${filename}: ${reply.status} ${reply.text}`);
    versions.push((await server.get(`/${id}`, AS_ADMIN)).headers["locus-version"]);
  }
  /** Such as `200 moved /stock/B3`. */
  async function fate(path, headers) {
    const reply = await server.get(`${path}${path.includes("?") ? "&" : "?"}follow=latest`, headers);
    const said = [reply.status, reply.headers["locus-follow"], reply.headers["content-location"]];
    return said.filter(Boolean).join(" ");
  }
  return { ...server, fate, versions, pins: versions.map((version) => `/${id}@${version}`) };
}
