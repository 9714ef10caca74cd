import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/**
 * A web site on loopback, stopped when the test ends. `answer(url, request)` gives a page's HTML,
 * `{ status, headers, body }`, or nothing for a 404. `asked` lists the paths requested.
 */
export async function startSite(answer) {
  const asked = [];
  const server = createServer(async (request, response) => {
    asked.push(request.url);
    const given = (await answer(new URL(request.url, `http://${request.headers.host}`), request)) ?? { status: 404 };
    const { status = 200, headers, body } = typeof given === "string" ? { body: given } : given;
    response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, host: `127.0.0.1:${port}`, port, asked, server, stop };
}

/** Stands in for DNS: these names are on loopback, and there are no others. `asked` lists the names looked up. */
export function loopbackNames(...names) {
  const asked = [];
  async function resolve(name) {
    asked.push(name);
    if (names.includes(name)) return ["127.0.0.1"];
    throw new Error(`no host ${name}`);
  }
  return Object.assign(resolve, { asked });
}
