import { useState } from "preact/hooks";
import { BASE, request, requestJson } from "../api.ts";
import { useAction, useJson } from "../loading.ts";
import { ConfirmButton } from "../parts/confirm.tsx";
import { type Choices, Field, Form, LIFETIMES, Submit } from "../parts/fields.tsx";
import { Card, Titled } from "../parts/layout.tsx";
import { Awaited, Empty, ErrorNotice } from "../parts/states.tsx";
import { TokenNotice } from "../parts/token-notice.tsx";
import { capitalised, dayText, timeText } from "../wording.ts";

const TOKENS_URL = `${BASE}/-/tokens`;
const ROLES: Choices = [
  ["read", "Read"],
  ["admin", "Admin"],
];

interface Token {
  readonly id: string;
  readonly role: string;
  readonly label: string;
  readonly queue?: string;
  readonly resources?: readonly string[];
  readonly createdAt: string;
  readonly expiresAt?: string;
}

function NewToken({ made }: { made: () => void }) {
  const [label, setLabel] = useState("");
  const [role, setRole] = useState("read");
  const [ids, setIds] = useState("");
  const [lifetime, setLifetime] = useState("");
  const [secret, setSecret] = useState<string>();
  const action = useAction();
  async function create() {
    const resources = ids.match(/[^\s,]+/g) ?? undefined;
    const body = { label, role, resources, expiresIn: Number(lifetime) || undefined };
    setSecret((await requestJson<{ token: string }>(TOKENS_URL, { method: "POST", body })).token);
    setLabel("");
    made();
  }
  return (
    <Card title="New token">
      <Form submit={() => action.run(create)}>
        <div class="fields">
          <Field label="Label" placeholder="What it is for" value={label} set={setLabel} />
          <Field label="Role" choices={ROLES} value={role} set={setRole} />
          <Field label="Files" placeholder="All, or some ids" value={ids} set={setIds} />
          <Field label="Expires after" choices={[["", "Never"], ...LIFETIMES]} value={lifetime} set={setLifetime} />
        </div>
        <ErrorNotice error={action.error} />
        {secret && <TokenNotice secret={secret} />}
        <Submit disabled={action.busy}>Create the token</Submit>
      </Form>
    </Card>
  );
}

export function Tokens() {
  const list = useJson<{ tokens: Token[] }>(TOKENS_URL);
  const rowOf = ({ id, role, label, queue, resources, createdAt, expiresAt }: Token) => (
    <li key={id}>
      <div class="row-main">
        <strong>{label || id}</strong>
        <small>
          {queue ? `Queue ${queue}` : (resources?.join(", ") ?? "All files")} · made {dayText(createdAt)}
          {expiresAt && ` · ${Date.parse(expiresAt) < Date.now() ? "expired" : "expires"} ${timeText(expiresAt)}`}
        </small>
      </div>
      <span class="chip">{capitalised(role)}</span>
      <ConfirmButton
        label="Revoke"
        question={`Revoke ${label || id}?`}
        act={() => request(`${TOKENS_URL}/${id}`, { method: "DELETE" }).then(list.reload)}
      >
        Whatever uses this token loses access at once, and so does any browser that signed in with it.
      </ConfirmButton>
    </li>
  );
  return (
    <Titled title="Tokens" about="A token lets a script or a colleague read private files, or manage them.">
      <NewToken made={list.reload} />
      <Awaited of={list}>
        {({ tokens }) =>
          tokens.length > 0 ? <ul class="rows">{tokens.map(rowOf)}</ul> : <Empty title="No tokens yet" icon="lock" />
        }
      </Awaited>
    </Titled>
  );
}
