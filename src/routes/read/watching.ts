import { watcherTurn } from "../../gateway/watcher-turns.ts";
import { LocusError } from "../../model/errors.ts";
import type { RequestContext } from "../context.ts";
import { jsonText, problemOf, reportUnforeseen, respond, streamOf } from "../http/replies.ts";
import { resolveTarget } from "./addresses.ts";
import type { Reading } from "./reading.ts";
import type { Sight } from "./sights.ts";
import { firstSight, isPassing, lastSeen, nextSight } from "./sights.ts";

/** Proxies drop a connection that is silent for a minute. */
const HEARTBEAT_MS = 15_000;
const RETRY_MS = 2000;

const eventOf = (name: string, version: string | undefined, data: string) =>
  `${version ? `id: ${version}\n` : ""}${name && `event: ${name}\n`}data: ${data.replace(/\n */g, "")}\n\n`;

const problemEvent = (context: RequestContext, error: unknown, version?: string) =>
  eventOf("problem", version, jsonText(problemOf(context, error)));

async function changeEvent(context: RequestContext, sight: Sight): Promise<string> {
  return sight.problem
    ? problemEvent(context, sight.problem, sight.version)
    : eventOf("", sight.version, await sight.json());
}

/** Sends an event whenever the selection changes, as the HTML standard's section on server-sent events has it. */
export async function sendEvents(context: RequestContext, reading: Reading): Promise<Response> {
  const { watches } = context.site.gateway;
  const target = await resolveTarget(context, reading);
  if (context.query.has("history") || context.query.has("diff"))
    throw new LocusError("bad-parameter", "a history or a diff cannot be watched; watch the address itself");
  const present = await firstSight(context, reading, target);
  const seen = context.header("last-event-id");
  let last = seen ? await lastSeen(context, reading, target, seen) : present;
  const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no", vary: "Accept" };
  if (last.version) Object.assign(headers, { "locus-version": last.version });
  if (context.method === "HEAD") return respond(context, 200, headers);

  let [due, ended] = [true, false];
  let wake = () => {};
  const rouse = () => {
    due = true;
    wake();
  };
  const leave = watches.add(target.id, rouse);
  const end = () => {
    ended = true;
    leave();
    wake();
  };

  async function nextTurn(ms: number): Promise<void> {
    if (!due && !ended) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const timer = setTimeout(wake, ms);
      await woken;
      clearTimeout(timer);
    }
    due = false;
  }

  async function* events(): AsyncGenerator<string> {
    yield `retry: ${RETRY_MS}\n${last.version && `id: ${last.version}\n`}\n`;
    for (let spokeAt = Date.now(), failed = false; ; ) {
      await nextTurn(failed ? RETRY_MS : spokeAt + HEARTBEAT_MS - Date.now());
      await watcherTurn();
      if (ended || watches.closed) return;
      let text = Date.now() - spokeAt >= HEARTBEAT_MS ? ":\n\n" : "";
      try {
        // Each look is a read of its own, so that a watch ends with the right to read.
        const sight = await nextSight({ ...context, grant: await context.currentGrant() }, reading, last.version);
        if (sight) {
          if (sight.fingerprint !== last.fingerprint) text = await changeEvent(context, sight);
          last = sight;
        }
        failed = false;
      } catch (error) {
        if (!isPassing(error)) return yield problemEvent(context, error);
        if (!ended && !watches.closed) reportUnforeseen(context, error);
        failed = true;
      }
      if (text === "") continue;
      spokeAt = Date.now();
      yield text;
    }
  }

  const source = events();
  const pieces: AsyncIterator<Uint8Array> = {
    async next() {
      const { done, value } = await source.next();
      if (done) end();
      return done ? { done, value } : { value: Buffer.from(value) };
    },
    // A generator that is waiting would take no notice of being returned.
    async return() {
      end();
      return { done: true, value: undefined };
    },
  };
  return respond(context, 200, headers, streamOf(context, pieces));
}
