import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";

const SHOWN_MS = 1600;

/** Pages served over plain HTTP to another machine have no clipboard API. */
export async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const write = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", write);
  const copied = document.execCommand("copy");
  removeEventListener("copy", write);
  if (!copied) throw new Error("the browser refused to copy");
}

interface CopyProps {
  readonly text: string;
  /** What is copied, such as "Live link". */
  readonly what: string;
  readonly icon?: IconName;
  readonly class?: string;
  readonly onCopy?: () => void;
  readonly children?: ComponentChildren;
}

export function CopyButton({ text, what, icon = "copy", onCopy, children, ...own }: CopyProps) {
  const [outcome, setOutcome] = useState<"Copied" | "Not copied">();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  function copy() {
    onCopy?.();
    copyText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not copied"),
    );
  }
  return (
    <button type="button" class={own.class ?? "small"} onClick={copy} aria-label={`Copy ${what}`}>
      <Icon name={outcome === "Copied" ? "check" : icon} />
      <span aria-live="polite">{outcome ?? children ?? "Copy"}</span>
    </button>
  );
}

/** Text that can be read, selected and copied. */
export const CopyField = (props: Pick<CopyProps, "text" | "what" | "onCopy">) => (
  <div class="copy-field">
    <input
      readOnly
      value={props.text}
      aria-label={props.what}
      onFocus={(event) => event.currentTarget.select()}
      onCopy={props.onCopy}
    />
    <CopyButton {...props} />
  </div>
);
