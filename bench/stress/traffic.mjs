// What the parts share: requests whose failure is a result, and repeatable chance.
import { once } from "node:events";
import http from "node:http";

const agent = new http.Agent({ keepAlive: true });

/** It takes minutes on any tree with a few thousand `order` elements. */
export const COSTLY_QUERY = `?xpath=${encodeURIComponent("//order[preceding::order[following::order[preceding::order/@id = -1]]]")}`;

export async function ask(locus, path, { method = "GET", headers, body } = {}) {
  const request = http.request(locus.url + path, { method, headers, agent }).on("error", () => {});
  const [reply] = await once(request.end(body), "response");
  const bytes = Buffer.concat(await reply.toArray());
  return { status: reply.statusCode, headers: reply.headers, bytes, json: () => JSON.parse(bytes.toString()) };
}

export const asAdmin = (locus) => ({ authorization: `Bearer ${locus.token}` });

export const upload = (locus, filename, body, headers) =>
  ask(locus, `/-/resources/${filename.split(".")[0]}/content?filename=${filename}`, {
    method: "PUT",
    headers: { ...asAdmin(locus), ...headers },
    body,
  });

/** Gives whole numbers below a bound, the same on every run. */
export function chance(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

export const together = (count, work) => Promise.all(Array.from({ length: count }, (_, at) => work(at)));
