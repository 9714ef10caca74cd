import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { LocusError } from "../../model/errors.ts";
import { sendProblem } from "../http/replies.ts";
import type { Site } from "../site.ts";
import type { Clients } from "./client-address.ts";
import type { Quota, RateLimiter } from "./rate-limit.ts";
import { REQUEST_ID } from "./request-id.ts";

/** The status that nginx made usual for a client that left before its answer began. */
const CLIENT_LEFT = 499;
const USABLE_ID = /^[\w.:=-]{1,128}$/;
const PROBE = /^[\w./~-]*\/-\/health\/(live|ready)$/;
const LONGEST_LOGGED_PATH = 1000;

/** A query may hold a signature or a password, and an absolute target a user's name and password. */
function loggedPath(target: string): string {
  const mark = target.indexOf("?");
  const path = mark < 0 ? target : target.slice(0, mark);
  return (path.startsWith("/") ? path : path.replace(/^\w+:\/\/[^/]*/, "")).slice(0, LONGEST_LOGGED_PATH);
}

export interface TrafficOptions {
  /** Needed for the log and the allowances. */
  readonly clients?: Clients;
  readonly rateLimiter?: RateLimiter;
  /** Takes a line of JSON for each request. */
  readonly log?: (line: string) => void;
}

/** Names, limits, counts and logs every request. Cached reads pass through it, so it makes no promise or timer. */
export class Traffic {
  private readonly idPrefix = `${randomBytes(6).toString("hex")}-`;
  private named = 0;
  private clock = { at: 0, text: "" };

  constructor(
    private readonly site: Site,
    private readonly options: TrafficOptions,
  ) {}

  /** The request's id, which its response should carry; undefined if it has been refused here. */
  admit(request: IncomingMessage, response: ServerResponse): string | undefined {
    const { clients, rateLimiter, log } = this.options;
    const { tally } = this.site;
    const { headers, url = "" } = request;
    const given = headers[REQUEST_ID];
    const id = typeof given === "string" && USABLE_ID.test(given) ? given : this.idPrefix + ++this.named;
    const client = clients?.of(request) ?? "";
    const start = performance.now();
    const quota = rateLimiter && !PROBE.test(url) ? rateLimiter.of(client, start) : undefined;
    const admitted = quota?.enter() ?? true;
    tally.active++;
    response.on("close", () => {
      const ms = performance.now() - start;
      const status = response.headersSent ? response.statusCode : CLIENT_LEFT;
      tally.active--;
      tally.add(status, ms / 1000);
      if (admitted) quota?.leave();
      log?.(
        `{"time":"${this.time()}","level":"info","message":"request","id":"${id}","client":"${client}",` +
          `"method":"${request.method}","path":${JSON.stringify(loggedPath(url))},"status":${status},` +
          `"ms":${Math.round(ms * 100) / 100}${response.writableFinished ? "" : ',"unfinished":true'}}\n`,
      );
    });
    if (admitted) return id;
    if (quota) void this.refuse(request, response, id, quota);
    return undefined;
  }

  private time(): string {
    const at = Date.now();
    if (at !== this.clock.at) this.clock = { at, text: new Date(at).toISOString() };
    return this.clock.text;
  }

  private async refuse(request: IncomingMessage, response: ServerResponse, id: string, quota: Quota) {
    const asker = { site: this.site, header: (name: string) => request.headers[name]?.toString() };
    const { detail, seconds } = quota.refusal();
    const problem = sendProblem(asker, new LocusError("rate-limited", detail), { "retry-after": `${seconds}` });
    const body = await problem.text();
    response.writeHead(problem.status, { ...Object.fromEntries(problem.headers), [REQUEST_ID]: id }).end(body);
  }
}
