import { CopyField } from "./copy.tsx";
import { Notice } from "./states.tsx";

export const TokenNotice = ({ secret }: { secret: string }) => (
  <Notice tone="good">
    Copy the token now. It is not shown again.
    <CopyField text={secret} what="The new token" />
  </Notice>
);
