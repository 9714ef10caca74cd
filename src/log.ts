import { write } from "node:fs";
import { LocusError, messageOf, systemCodeOf } from "./model/errors.ts";

const FLUSH_MS = 50;
/** If nobody reads the log, lines are dropped: that must not stop the server or fill its memory. */
const MOST_HELD = 8 << 20;
const STDERR = 2;
/** An outage fails every request in the same way. */
const REPEAT_MS = 5000;

/** Gathers lines, so that a request costs no system call. */
export class LineBuffer {
  private held = "";
  private dropped = 0;
  private timer?: NodeJS.Timeout;
  private sending = Promise.resolve();

  constructor(private readonly send: (text: string) => Promise<void> = toStandardError) {}

  readonly add = (lines: string): void => {
    if (this.held.length < MOST_HELD) this.held += lines;
    else this.dropped++;
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  };

  flush(): Promise<void> {
    this.sending = this.sending.then(() => {
      const lost = this.dropped > 0 ? logLine("warn", "log lines were dropped", { count: this.dropped }) : "";
      const text = this.held + lost;
      clearTimeout(this.timer);
      [this.held, this.dropped, this.timer] = ["", 0, undefined];
      return text === "" ? undefined : this.send(text);
    });
    return this.sending;
  }
}

/** Unlike `process.stderr`, it never blocks this thread. */
function toStandardError(text: string): Promise<void> {
  return new Promise((resolve) => {
    const rest = (bytes: Buffer) =>
      write(STDERR, bytes, (error, written) => {
        if (systemCodeOf(error) === "EAGAIN") setTimeout(rest, FLUSH_MS, bytes);
        else if (!error && written < bytes.length) rest(bytes.subarray(written));
        else resolve();
      });
    rest(Buffer.from(text));
  });
}

export const logLine = (level: "info" | "warn" | "error", message: string, members: object = {}): string =>
  `${JSON.stringify({ time: new Date().toISOString(), level, message, ...members })}\n`;

/** An error's text may quote a URL or a header. */
function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, "…"), text)
    .replace(/(\w:\/\/)[^\s/]*@/g, "$1…@")
    .replace(/(\w:\/\/[^\s?]*\?|signature=|\bBearer |\bBasic |\blocus_(?=[\w-]{43}))[^\s'"]+/g, "$1…");
}

/** Logs failures that were not foreseen, and the causes that clients are not told. */
export function errorLogger(log: (line: string) => void, secrets: readonly string[]) {
  let last = { text: "", at: 0 };
  return (error: unknown, id?: string): void => {
    const foreseen = error instanceof LocusError;
    const cause = Object(error).cause;
    const text = messageOf(error) + (cause ? `: ${messageOf(cause) || cause.code}` : "");
    if (foreseen && text === last.text && Date.now() - last.at < REPEAT_MS) return;
    last = { text, at: Date.now() };
    const stack = foreseen ? undefined : withoutSecrets(String(Object(error).stack ?? ""), secrets);
    log(logLine("error", withoutSecrets(text, secrets), { id, stack }));
  };
}
