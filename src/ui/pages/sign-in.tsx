import { useEffect, useState } from "preact/hooks";
import { BASE, request } from "../api.ts";
import { useAction, useTitle } from "../loading.ts";
import { Field, Form } from "../parts/fields.tsx";
import { ErrorNotice, Notice } from "../parts/states.tsx";
import { SESSION_URL, useSession } from "../session.ts";
import type { PageProps } from "./list.ts";

export function SignIn({ here }: PageProps) {
  useTitle("Sign in");
  const session = useSession();
  const [token, setToken] = useState("");
  const action = useAction();
  const isOwnPage = here.path === "/-/session";
  const wanted = isOwnPage ? (here.query.get("next") ?? "/") : here.path + here.search;
  const signIn = (body: object) =>
    action.run(async () => {
      await request(SESSION_URL, { method: "POST", body });
      // With the origin in front, no `next` can lead to another site.
      location.replace(`${location.origin}${BASE}/${wanted.replace(/^\//, "")}`);
    });

  useEffect(() => {
    // The code is in the fragment, which reaches no log and which a link's preview does not use up.
    function redeem() {
      const code = isOwnPage && /^#([\w-]{20,})$/.exec(location.hash)?.[1];
      if (!code) return;
      history.replaceState(null, "", location.pathname + location.search);
      void signIn({ code });
    }
    redeem();
    addEventListener("hashchange", redeem);
    return () => removeEventListener("hashchange", redeem);
  }, []);

  return (
    <Form class="card sign-in" submit={() => signIn({ token })}>
      <h1>Sign in</h1>
      <p class="about">Open the sign-in link that the server printed when it started, or paste a token.</p>
      {session.role && !isOwnPage && (
        <Notice tone="warning">The token that you signed in with does not allow this.</Notice>
      )}
      <Field label="Token" secret required value={token} set={setToken} />
      <ErrorNotice error={action.error} />
      <button type="submit" class="primary" disabled={action.busy}>
        Sign in
      </button>
    </Form>
  );
}
