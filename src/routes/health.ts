import { faultView } from "./catalogue.ts";
import { sendJson } from "./replies.ts";
import type { Route, Visit } from "./visit.ts";

const MOST_FAULTS = 100;

/** A failing source is the publisher's trouble, not the server's, so the status stays 200. */
async function health(visit: Visit): Promise<Response> {
  const { site, grant } = visit;
  const { total, resources } = await site.gateway.registry.list({ grant, faulty: true, limit: MOST_FAULTS, offset: 0 });
  const faults = resources.map(({ id, fault }) => ({ id, ...faultView(fault) }));
  return sendJson(visit, { status: total > 0 ? "degraded" : "ok", release: site.release, faults });
}

export const HEALTH_ROUTES: readonly Route[] = [
  {
    method: "GET",
    path: "/-/health",
    rule: "anyone",
    summary: "Whether the server answers, and which sources are failing",
    handle: health,
  },
];
