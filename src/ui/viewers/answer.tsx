import { useState } from "preact/hooks";
import { withQuery } from "../api.ts";
import { useLoad } from "../loading.ts";
import { Pager, Scrolling } from "../parts/layout.tsx";
import { PlainTable, plainAnswer } from "../parts/plain-table.tsx";
import { Awaited, Empty } from "../parts/states.tsx";
import { addressOf, isReshaped, type Place } from "../resource/place.ts";
import type { Viewer } from "./list.ts";

const PAGE_ROWS = 200;

/** Whatever an address answers, a page at a time. */
export function AnswerTable({ url }: { url: string }) {
  const { query } = addressOf(url);
  const [start, most] = [Number(query.get("offset") ?? 0), Number(query.get("limit") ?? Infinity)];
  const [offset, setOffset] = useState(0);
  const page = withQuery(url, { offset: start + offset || undefined, limit: Math.min(PAGE_ROWS, most - offset) });
  const answer = useLoad(page, (signal) => plainAnswer(page, { signal }));
  return (
    <Awaited of={answer}>
      {(table) =>
        table.rows.length === 0 ? (
          <Empty title="No values" icon="table" />
        ) : (
          <>
            <Scrolling key={offset} class="scroller" label="Values">
              <PlainTable {...table} />
            </Scrolling>
            <Pager offset={offset} size={PAGE_ROWS} more={table.more && offset + PAGE_ROWS < most} set={setOffset} />
          </>
        )
      }
    </Awaited>
  );
}

const View = ({ place: { address } }: { place: Place }) => <AnswerTable key={address.url} url={address.url} />;

export const reshapedViewer: Viewer = { shows: ({ address }) => isReshaped(address), View };

export const valuesViewer: Viewer = { shows: () => true, View };
