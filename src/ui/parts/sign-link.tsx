import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { BASE, requestJson } from "../api.ts";
import { useAction } from "../loading.ts";
import { absolute } from "../location.ts";
import { CopyField } from "./copy.tsx";
import { A_WEEK, Field, Form, LIFETIMES } from "./fields.tsx";
import { ErrorNotice } from "./states.tsx";

export const LINKS_URL = `${BASE}/-/links`;

interface SignProps {
  readonly address: string;
  readonly made?: () => void;
  readonly children?: ComponentChildren;
}

export function SignLink({ address, made, children }: SignProps) {
  const [lifetime, setLifetime] = useState(A_WEEK);
  const [link, setLink] = useState<{ address: string; uri: string }>();
  const action = useAction();
  async function sign() {
    const body = { address, expiresIn: Number(lifetime) };
    setLink({ address, uri: (await requestJson<{ uri: string }>(LINKS_URL, { method: "POST", body })).uri });
    made?.();
  }
  return (
    <Form submit={() => action.run(sign)}>
      <div class="inline-fields">
        {children}
        <Field label="Expires after" choices={LIFETIMES} value={lifetime} set={setLifetime} />
        <button type="submit" disabled={action.busy}>
          Sign the link
        </button>
      </div>
      <ErrorNotice error={action.error} />
      {link?.address === address && <CopyField text={absolute(link.uri)} what="Signed link" />}
    </Form>
  );
}
