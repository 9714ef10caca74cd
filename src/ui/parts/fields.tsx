import type { ComponentChildren, InputHTMLAttributes, TargetedSubmitEvent } from "preact";
import { useId } from "preact/hooks";

export type Choices = readonly (readonly [value: string, label: string])[];

interface FieldProps {
  readonly label: string;
  readonly hint?: string;
  /** With these it is a list to choose from. */
  readonly choices?: Choices;
  readonly value: string;
  readonly set: (value: string) => void;
}

type InputProps = Pick<InputHTMLAttributes, "placeholder" | "required" | "pattern"> & { readonly secret?: boolean };

export function Field({ label, hint, choices, value, set, secret, ...input }: FieldProps & InputProps) {
  const id = useId();
  const shared = { id, value, "aria-describedby": hint && `${id}-hint` };
  const typed = { ...shared, ...input, autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;
  const onInput = (event: Event) => set((event.currentTarget as HTMLInputElement).value);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {choices && (
        <select {...shared} onChange={onInput}>
          {choices.map(([choice, text]) => (
            <option key={choice} value={choice}>
              {text}
            </option>
          ))}
        </select>
      )}
      {!choices &&
        (secret ? <input type="password" {...typed} onInput={onInput} /> : <input {...typed} onInput={onInput} />)}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Form({ submit, ...own }: { submit: () => void; class?: string; children: ComponentChildren }) {
  function onSubmit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    submit();
  }
  return <form {...own} onSubmit={onSubmit} />;
}

/** The main button at the foot of a form. */
export const Submit = ({ disabled, children }: { disabled: boolean; children: ComponentChildren }) => (
  <div class="actions">
    <button type="submit" class="primary" disabled={disabled}>
      {children}
    </button>
  </div>
);

interface SwitchProps<Name extends string> {
  readonly label: string;
  readonly names: readonly Name[];
  readonly value: Name;
  readonly set: (name: Name) => void;
}

/** One of a few. */
export const Switch = <Name extends string>({ label, names, value, set }: SwitchProps<Name>) => (
  <fieldset class="switch" aria-label={label}>
    {names.map((name) => (
      <button key={name} type="button" aria-pressed={name === value} onClick={() => set(name)}>
        {name}
      </button>
    ))}
  </fieldset>
);

const DAY = 24 * 3600;

/** In seconds. */
export const LIFETIMES: Choices = [
  ["3600", "1 hour"],
  [String(DAY), "1 day"],
  [String(7 * DAY), "7 days"],
  [String(30 * DAY), "30 days"],
  [String(365 * DAY), "1 year"],
];

export const A_WEEK = LIFETIMES[2][0];

export const ACCESS_CHOICES: Choices = [
  ["public", "Public: anyone can find and read it"],
  ["unlisted", "Unlisted: anyone with a link"],
  ["private", "Private: tokens and signed links only"],
];
