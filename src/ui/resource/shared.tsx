import { useTitle } from "../loading.ts";
import { IS_EMBEDDED } from "../location.ts";
import { Downloads } from "../panel/downloads.tsx";
import { Card, Titled } from "../parts/layout.tsx";
import { AnswerTable } from "../viewers/answer.tsx";
import { readable } from "../wording.ts";
import type { Address } from "./place.ts";

/** A signed link grants its selection and nothing around it, not even the file's description. */
export function SharedSelection({ address }: { address: Address }) {
  useTitle("Shared selection");
  if (IS_EMBEDDED) return <AnswerTable url={address.url} />;
  return (
    <Titled title="Shared selection" about={<code>{readable(address.url.split("?")[0])}</code>}>
      <div class="card flush">
        <AnswerTable url={address.url} />
      </div>
      <Card title="Download">
        <Downloads url={address.url} name={address.id} formats={["csv", "xlsx", "json", "xml", "text"]} />
      </Card>
    </Titled>
  );
}
