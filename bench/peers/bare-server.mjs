// Usage: bare-server.mjs JSON. Answers every request with the given status, headers and body, and prints its port.
import { createServer } from "node:http";

const { status, headers, text } = JSON.parse(process.argv[2]);
const body = text ? Buffer.from(text) : undefined;
const server = createServer((_, reply) => reply.writeHead(status, headers).end(body));
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
