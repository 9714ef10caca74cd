/** A server's metrics, by name with labels. */
export async function metricsOf(server, headers) {
  const lines = (await server.get("/-/metrics", headers)).text.split("\n").filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => [line.split(" ")[0], Number(line.split(" ")[1])]));
}

/** For `expect.poll`: long enough for a machine that is busy. */
export const PATIENT = { timeout: 30_000, interval: 25 };
