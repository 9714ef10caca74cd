import { z } from "zod";
import { LocusError } from "../../model/errors.ts";
import { parsed } from "../../registry/registration.ts";
import type { Step } from "./steps.ts";

const RECORDED = z.looseObject({
  type: z.string(),
  url: z.string().optional(),
  value: z.string().optional(),
  key: z.string().optional(),
  /** Alternatives, each a way down through shadow roots. */
  selectors: z.array(z.union([z.string(), z.array(z.string())])).optional(),
});

export const RECORDING = z.looseObject({ steps: z.array(RECORDED) });
const GIVEN = z.object({ recording: RECORDING });

const WITHOUT_EFFECT = ["setViewport", "emulateNetworkConditions", "keyUp", "close"];
const VERBS = new Map(
  Object.entries({ click: "click", doubleClick: "click", hover: "hover", change: "type", waitForElement: "wait" }),
);
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

/** CSS if there is any, since the other kinds hold the text of one visit. */
function selectorOf({ selectors = [] }: z.output<typeof RECORDED>): string | undefined {
  const ways = selectors.map((way) => [way].flat().map((part) => part.replace(/^pierce\//, "")));
  const css = ways.find((way) => way.every((part) => !/^(?:aria|xpath|text)\//.test(part)));
  const lone = (kind: string) =>
    ways.find((way) => way.length === 1 && way[0].startsWith(kind))?.[0].slice(kind.length);
  const words = (lone("text/") ?? lone("aria/"))?.replace(/\[role=.*$/, "");
  const quoted = JSON.stringify(words);
  return css?.join(" ") ?? lone("xpath/") ?? (words && `:text(${quoted}), [aria-label=${quoted}]`);
}

/** The steps of an export from Chrome DevTools' Recorder. */
export function stepsOfRecording(recording: unknown): Step[] {
  return parsed(GIVEN, { recording }).recording.steps.flatMap((step, at): Step[] => {
    const { type, url, value = "", key = "" } = step;
    const refuse = (why: string) => new LocusError("bad-request", `step ${at + 1} of the recording (${type}) ${why}`);
    if (WITHOUT_EFFECT.includes(type) || MODIFIERS.includes(key)) return [];
    if (type === "navigate") return /^https?:/.test(url ?? "") ? [{ open: url }] : [];
    if (type === "keyDown") return [{ press: key }];
    if (type === "scroll") return [{ scroll: 1 }];
    const verb = VERBS.get(type);
    if (!verb) throw refuse("cannot be played; remove it");
    const selector = selectorOf(step);
    if (!selector) throw refuse("has no selector");
    return [verb === "type" ? { type: selector, text: value } : { [verb]: selector }];
  });
}
