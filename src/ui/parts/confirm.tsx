import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { useAction } from "../loading.ts";
import { ErrorNotice } from "./states.tsx";

interface ConfirmProps {
  readonly label: string;
  readonly question: string;
  /** What follows from it. */
  readonly children: ComponentChildren;
  act(): Promise<unknown>;
}

/** A button for what cannot be undone. */
export function ConfirmButton({ label, question, children, act }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const titleId = useId();
  const close = () => dialog.current?.close();
  return (
    <>
      <button type="button" class="small danger" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-labelledby={titleId}>
        <h2 id={titleId}>{question}</h2>
        <p>{children}</p>
        <ErrorNotice error={action.error} />
        <div class="actions">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button
            type="button"
            class="danger"
            disabled={action.busy}
            onClick={() => action.run(() => act().then(close))}
          >
            {label}
          </button>
        </div>
      </dialog>
    </>
  );
}
