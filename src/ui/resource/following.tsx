import { BASE, type Description, Problem, request, withQuery } from "../api.ts";
import { useJson, useLoad } from "../loading.ts";
import { Notice } from "../parts/states.tsx";
import { readable, timeText } from "../wording.ts";
import { type Address, addressOf, selects } from "./place.ts";

const SETTLE_MS = 150;

interface Outcome {
  readonly status: string;
  /** Where it is now, if that is certain. */
  readonly location?: string;
  readonly candidates?: readonly string[];
}

async function follow(url: string, signal: AbortSignal): Promise<Outcome> {
  try {
    const { headers } = await request(withQuery(url, { limit: 0 }), { signal });
    const { limit } = Object.fromEntries(addressOf(url).query);
    const location = withQuery(headers.get("content-location") ?? url, { limit, follow: undefined });
    return { status: headers.get("locus-follow") ?? "unchanged", location };
  } catch (error) {
    if (!(error instanceof Problem) || !["gone", "ambiguous"].includes(error.code)) throw error;
    return { status: error.code, candidates: error.candidates };
  }
}

export const useFollowed = (url: string | undefined, delayMs = 0) =>
  useLoad(url, (signal) => follow(url ?? "", signal), delayMs);

const placeOf = (url: string) => readable(url.slice(addressOf(url).root.length + 1)) || "the current version";

const PlaceLink = ({ url }: { url: string }) => (
  <a class="address" href={url}>
    {placeOf(url)}
  </a>
);

function Lost({ status, candidates = [] }: Outcome) {
  if (status === "gone") return <>This is no longer in the file.</>;
  return (
    <>
      Where this went is not certain.
      {candidates.map((url, i) => (
        <span key={url}>
          {i === 0 ? " It may be " : " or "}
          <PlaceLink url={url} />
        </span>
      ))}
    </>
  );
}

/** What a lasting link found. */
export function FollowedNotice({ origin, outcome }: { origin: Address; outcome: Outcome }) {
  const { status, location } = outcome;
  if (location === undefined) {
    return (
      <Notice tone="warning">
        <strong>You are looking at the version that this link was made from.</strong> <Lost {...outcome} />
      </Notice>
    );
  }
  if (status === "unchanged") return <Notice tone="good">Unchanged since this link was made.</Notice>;
  const [from, to] = [placeOf(origin.url), placeOf(location)];
  return (
    <Notice tone="info">
      <strong>{status === "moved" ? "Moved" : "Changed"} since this link was made.</strong>{" "}
      {from !== to && (
        <>
          It was at <code>{from}</code>, and is now at <code>{to}</code>
          {status === "moved" && " with the same value"}.{" "}
        </>
      )}
      <a href={origin.url}>See it as it was</a>
    </Notice>
  );
}

/** On a pinned address: whether the file has changed since, and where the selection is now. */
export function PinnedNotice({ address, resource }: { address: Address; resource: Description }) {
  const live = `${BASE}/${address.id}`;
  const current = useJson<Description>(live).data;
  const isOld = current !== undefined && current.version !== resource.version;
  const asks = isOld && selects(address);
  const { data, error } = useFollowed(asks ? withQuery(address.url, { follow: "latest" }) : undefined, SETTLE_MS);
  if (!isOld) return null;
  const now = { moved: "The same value is now at", changed: "It has a new value, at" }[data?.status ?? ""];
  return (
    <Notice tone="warning">
      <strong>The file has changed since this version</strong> of {timeText(resource.readAt)}.{" "}
      {data?.location !== undefined && (
        <>
          {now ?? "This is still the same, at"} <PlaceLink url={data.location} />
        </>
      )}
      {data && data.location === undefined && <Lost {...data} />}
      {(!asks || error) && <a href={live}>Open the current version</a>}
    </Notice>
  );
}
