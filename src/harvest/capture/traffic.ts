import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession } from "playwright-core";
import { type Answered, type Asked, contentOf, type Exchange, withoutHeaders } from "../../formats/warc/exchanges.ts";

/** Answers a page's request, or rejects. */
export type Responder = (request: Asked) => Promise<Answered>;

const QUIET_MS = 300;
const POLL_MS = 25;
/** These describe the body as it was sent, or would have the browser open connections of its own. */
const TRANSPORT_HEADERS = /^(content-(encoding|length)|transfer-encoding|alt-svc|report-to|reporting-endpoints|nel)$/i;

interface Paused {
  readonly requestId: string;
  readonly resourceType: string;
  readonly request: {
    readonly method: string;
    readonly url: string;
    readonly headers: Record<string, string>;
    readonly postDataEntries?: readonly { bytes?: string }[];
  };
}

/**
 * Stands between a whole browser and the network, and keeps what passes. Playwright's own routes would not do:
 * they do not see the request that follows a redirect.
 */
export class Traffic {
  readonly exchanges: Exchange[] = [];
  /** Why each request that got no answer got none. */
  readonly failures: { readonly error: unknown; readonly isDocument: boolean }[] = [];
  private pending = 0;
  private lastAt = Date.now();

  private constructor(
    private readonly session: CDPSession,
    public respond: Responder,
  ) {}

  static async intercept(session: CDPSession, respond: Responder): Promise<Traffic> {
    const traffic = new Traffic(session, respond);
    // The browser may have closed, or dropped the request, by the time that there is an answer.
    session.on("Fetch.requestPaused", (paused) => void traffic.answer(paused).catch(() => {}));
    await session.send("Fetch.enable");
    return traffic;
  }

  /** Waits until no request has been open for a moment. False if that took longer than `mostMs`. */
  async quiet(mostMs: number, forMs = QUIET_MS): Promise<boolean> {
    for (const end = Date.now() + mostMs; Date.now() < end; await sleep(POLL_MS))
      if (this.pending === 0 && Date.now() - this.lastAt >= forMs) return true;
    return false;
  }

  private async answer({ requestId, resourceType, request: { method, url, headers, postDataEntries } }: Paused) {
    const body =
      postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64")));
    const request = { method, url, headers: Object.entries(headers), body };
    // A stream of events never ends, so waiting for it would be in vain.
    const counts = resourceType === "EventSource" ? 0 : 1;
    this.pending += counts;
    try {
      const response = await this.respond(request);
      this.exchanges.push({ request, response });
      await this.session.send("Fetch.fulfillRequest", {
        requestId,
        responseCode: response.status,
        responsePhrase: STATUS_CODES[response.status] ?? "Unknown",
        responseHeaders: withoutHeaders(response.headers, TRANSPORT_HEADERS).map(([name, value]) => ({ name, value })),
        body: (await contentOf(response)).toString("base64"),
      });
    } catch (error) {
      this.failures.push({ error, isDocument: resourceType === "Document" });
      await this.session.send("Fetch.failRequest", { requestId, errorReason: "Failed" });
    } finally {
      this.pending -= counts;
      this.lastAt = Date.now();
    }
  }
}
