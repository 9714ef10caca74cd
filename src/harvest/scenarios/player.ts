import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { LocusError } from "../../model/errors.ts";
import type { FetchedPage } from "../../model/extraction.ts";
import { type Chromium, causeOf } from "../chromium.ts";
import { ruleOf } from "../selectors.ts";
import { filled, type Input, openedBy, type Scenario, type Step, VERBS } from "./steps.ts";

const LOOK_MS = 100;
const QUIET_LOOKS = 4;
/** Some pages never stop moving. */
const LONGEST_SETTLING_MS = 8000;
const MOST_SCROLLS = 100;
const LOAD_MS = 30_000;

export class StepFailure extends LocusError {
  constructor(
    /** From 1. */
    readonly step: number,
    given: Step,
    cause: unknown,
    readonly screenshot?: Buffer,
  ) {
    const verb = VERBS.find((name) => name in given) ?? "open";
    const why = causeOf(cause).replace(/^Timeout (\d+)ms exceeded\.?/, "nothing was ready for it within $1 ms");
    super(
      cause instanceof LocusError ? cause.code : "source-unreachable",
      `step ${step} (${verb} ${given[verb]}) failed: ${why}`,
    );
  }
}

/** One tab, in a profile of its own. */
class Tab {
  private loading = 0;

  constructor(
    private readonly browser: Chromium,
    readonly page: Page,
    private readonly input: Input,
  ) {
    page.on("request", () => this.loading++);
    page.on("requestfinished", () => this.loading--).on("requestfailed", () => this.loading--);
  }

  /** Undefined while one document gives way to another. */
  private content(): Promise<string | undefined> {
    return this.page.content().catch((error) => (this.page.isClosed() ? Promise.reject(error) : undefined));
  }

  /** The page's markup, once it has stopped loading and changing. */
  async settled(): Promise<string> {
    let [last, quiet] = [await this.content(), 0];
    for (const end = Date.now() + LONGEST_SETTLING_MS; quiet < QUIET_LOOKS && Date.now() < end; ) {
      await sleep(LOOK_MS);
      const now = await this.content();
      [last, quiet] = [now, now !== undefined && now === last && this.loading <= 0 ? quiet + 1 : 0];
    }
    return last ?? this.page.content();
  }

  private find(selector: string): Locator {
    const own = filled(selector, this.input, (value) => value.replace(/["\\]/g, "\\$&"));
    return this.page
      .locator(`${ruleOf(own).xpath ? "xpath" : "css"}=${own}`)
      .filter({ visible: true })
      .first();
  }

  async take(step: Step): Promise<unknown> {
    const { page, input } = this;
    if (step.open) {
      const response = await this.browser.open(page, openedBy(step, input), { timeout: LOAD_MS });
      if (response && response.status() >= 400) throw new Error(`the site answered with status ${response.status()}`);
      return;
    }
    if (step.click) return this.find(step.click).click();
    if (step.press) return page.keyboard.press(step.press);
    if (step.scroll) return this.scroll(step.scroll === true ? MOST_SCROLLS : step.scroll);
    if (typeof step.wait === "number") return page.waitForTimeout(step.wait);
    if (step.wait) return this.find(step.wait).waitFor();
    const field = this.find(step.type ?? step.choose ?? "");
    const value = filled(step.text ?? step.option ?? "", input);
    // A recording does not tell a list from a box.
    const isList = step.choose || (await field.evaluate((element) => element.tagName === "SELECT"));
    return isList ? field.selectOption(value) : field.fill(value);
  }

  /** False if there is no next page. */
  async turn(selector: string, shown: string, timeout: number): Promise<boolean> {
    const button = this.find(selector);
    if ((await button.count()) === 0 || (await button.isDisabled())) return false;
    if (await button.evaluate((element) => element.closest(".disabled") !== null)) return false;
    await button.click();
    for (const end = Date.now() + timeout; Date.now() < end; await sleep(LOOK_MS))
      if ((await this.content()) !== shown) return true;
    return false;
  }

  private async scroll(times: number): Promise<void> {
    for (let turn = 0, before = await this.settled(); turn < times; turn++) {
      await this.page.evaluate("scrollTo(0, document.documentElement.scrollHeight)");
      const after = await this.settled();
      if (after === before) return;
      before = after;
    }
  }
}

/** Plays a scenario with one input. It yields the page that it ends on, and then each next one. */
export async function* play(
  browser: Chromium,
  { steps, timeout }: Pick<Scenario, "steps" | "timeout">,
  input: Input,
  signal: AbortSignal,
): AsyncGenerator<FetchedPage> {
  const profile = await browser.newContext();
  const close = () => profile.close().catch(() => {});
  signal.addEventListener("abort", close);
  let [at, tab] = [0, undefined as Tab | undefined];
  try {
    signal.throwIfAborted();
    profile.setDefaultTimeout(timeout);
    tab = new Tab(browser, await profile.newPage(), input);
    const { next } = steps[steps.length - 1];
    for (const [position, step] of steps.entries()) {
      at = position;
      if (!step.next) await tab.take(step);
    }
    for (let more = true; more; ) {
      const shown = await tab.settled();
      if (!/^https?:/.test(tab.page.url())) throw new Error("the page that it led to did not load");
      yield { url: tab.page.url(), html: Buffer.from(shown) };
      more = next !== undefined && (await tab.turn(next, shown, timeout));
    }
  } catch (error) {
    signal.throwIfAborted();
    throw new StepFailure(
      at + 1,
      steps[at],
      error,
      await tab?.page.screenshot({ timeout: LOAD_MS }).catch(() => undefined),
    );
  } finally {
    signal.removeEventListener("abort", close);
    await close();
  }
}
