// Watchers come in crowds and are in no hurry, so they take turns, and leave room for everyone else.
import { setTimeout as sleep } from "node:timers/promises";
import { collectYoungGarbage } from "../model/garbage.ts";
import { giveWay, msSinceRequest } from "../model/pace.ts";

/** What watchers make outlives a collection. Left to V8, a crowd's would be copied in one stop of up to 30 ms. */
const STEPS_PER_COLLECTION = 64;
/** While others are being served, a crowd rests for half of the time, so that their workers find a free core. */
const WORK_MS = 0.7;
const REST_MS = 1;
const LATELY_MS = 250;

let steps = 0;
let restedAt = 0;
let lastTurn = Promise.resolve();

/** A turn is a step, and so is a new connection, since hundreds may come before any has said what it wants. */
export function countStep(): void {
  if (++steps % STEPS_PER_COLLECTION === 0) collectYoungGarbage();
}

async function nextTurn(): Promise<void> {
  countStep();
  if (msSinceRequest() < LATELY_MS && performance.now() - restedAt > WORK_MS) {
    await sleep(REST_MS);
    restedAt = performance.now();
  }
  await giveWay();
}

export function watcherTurn(): Promise<void> {
  lastTurn = lastTurn.then(nextTurn);
  return lastTurn;
}
