import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Fault, request } from "../api.ts";
import { useAction } from "../loading.ts";
import { Form } from "../parts/fields.tsx";
import { ErrorNotice } from "../parts/states.tsx";
import { registrationUrl } from "../parts/upload.tsx";

export type SettingValues = Readonly<Record<string, unknown>>;

export interface Registration {
  readonly id: string;
  readonly uri: string;
  readonly source: "upload" | "path" | "glob" | "url";
  readonly glob?: string;
  readonly path?: string;
  readonly url?: string;
  readonly capture?: boolean;
  readonly format?: string;
  readonly size?: number;
  readonly version?: string;
  readonly hasPassword?: boolean;
  readonly settings: SettingValues & { readonly tables?: Readonly<Record<string, SettingValues>> };
  readonly meta: Readonly<Record<string, string | undefined>>;
  readonly access: string;
  readonly history: string;
  readonly fault?: Fault;
}

export interface Editing {
  readonly registration: Registration;
  readonly changed: () => void;
}

/** A form that sends a change to a registration. An empty `patch` means that there is nothing to save. */
export function SaveForm({
  registration,
  changed,
  patch,
  children,
}: Editing & { patch: object; children: ComponentChildren }) {
  const action = useAction();
  const [hasSaved, setHasSaved] = useState(false);
  const isSame = Object.keys(patch).length === 0;
  async function save() {
    await request(registrationUrl(registration.id), { method: "PATCH", body: patch });
    setHasSaved(true);
    changed();
  }
  return (
    <Form submit={() => action.run(save)}>
      {children}
      <ErrorNotice error={action.error} />
      <div class="actions">
        <button type="submit" class="primary" disabled={action.busy || isSame}>
          {action.busy ? "Saving…" : "Save"}
        </button>
        <small role="status">{hasSaved && isSame && "Saved"}</small>
      </div>
    </Form>
  );
}
