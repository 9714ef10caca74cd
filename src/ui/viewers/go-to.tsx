import { useLayoutEffect, useState } from "preact/hooks";
import { Form } from "../parts/fields.tsx";

interface GoToProps {
  readonly label: string;
  /** What is selected now. */
  readonly value: string;
  /** Returns false for what it cannot read. */
  readonly go: (typed: string) => boolean;
}

export function GoTo({ label, value, go }: GoToProps) {
  const [typed, setTyped] = useState<{ text: string; isBad?: boolean }>();
  useLayoutEffect(() => setTyped(undefined), [value]);
  const text = typed?.text ?? value;
  return (
    <Form class="go-to" submit={() => setTyped(go(text.trim()) ? undefined : { text, isBad: true })}>
      <input
        aria-label={label}
        placeholder={label}
        aria-invalid={typed?.isBad}
        enterkeyhint="go"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setTyped({ text: event.currentTarget.value })}
      />
    </Form>
  );
}

/** `3` or `3:9`, starting within `count`. */
export const isSpanWithin = (text: string, count: number): boolean =>
  /^[1-9]\d*([:-]([1-9]\d*)?)?$/.test(text) && Number.parseInt(text, 10) <= count;
