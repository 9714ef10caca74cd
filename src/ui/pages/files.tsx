import { BASE, type Fault, withQuery } from "../api.ts";
import { useJson } from "../loading.ts";
import { navigate } from "../location.ts";
import { FormatIcon, Icon } from "../parts/icon.tsx";
import { Pager, Titled } from "../parts/layout.tsx";
import { Awaited, Empty } from "../parts/states.tsx";
import { isAdmin, SESSION_URL, useSession } from "../session.ts";
import { capitalised, dayText, sizeText } from "../wording.ts";
import type { PageProps } from "./list.ts";

const PAGE_FILES = 50;

interface Entry {
  readonly uri: string;
  readonly id: string;
  readonly meta: Readonly<Record<string, string | undefined>>;
  readonly format?: string;
  readonly size?: number;
  readonly readAt?: string;
  readonly access?: string;
  readonly fault?: Fault;
}

const FileRow = ({ uri, id, meta, format, size, readAt, access, fault }: Entry) => (
  <li>
    <FormatIcon format={format} />
    <div class="row-main">
      <a class="row-link" href={uri}>
        {meta.title || id}
      </a>
      <small>
        {[meta.title && `/${id}`, format?.toUpperCase(), size !== undefined && sizeText(size), meta.publisher]
          .filter(Boolean)
          .join(" · ")}
      </small>
      {fault && <small class="trouble">{capitalised(fault.detail)}</small>}
    </div>
    {fault && <span class="chip warning">Failing</span>}
    {access && access !== "public" && <span class="chip">{capitalised(access)}</span>}
    {readAt && <small class="wide-only">{dayText(readAt)}</small>}
  </li>
);

export function Files({ here }: PageProps) {
  const mayAdd = isAdmin(useSession());
  const words = here.query.get("q") ?? "";
  const offset = Number(here.query.get("offset")) || 0;
  const urlOf = (q: string, from: number) => withQuery(`${BASE}/`, { q: q || undefined, offset: from || undefined });
  const list = useJson<{ resources: Entry[]; next?: string }>(
    withQuery(urlOf(words, offset), { limit: PAGE_FILES }),
    words ? 120 : 0,
  );
  const add = mayAdd && (
    <a class="button primary" href={`${BASE}/-/resources`}>
      <Icon name="plus" />
      Add a file
    </a>
  );
  const nothing = words ? (
    <Empty title="No file has such a name">
      <p>The filter looks at ids, titles and publishers.</p>
    </Empty>
  ) : (
    <Empty title="No files yet" icon="folder">
      <p>Add a workbook, a document or a data file, and everything in it gets a link.</p>
      {!mayAdd && (
        <a class="button" href={SESSION_URL}>
          Sign in to add one
        </a>
      )}
    </Empty>
  );
  return (
    <Titled title="Files" about="Open a file, select anything in it, and copy its link." actions={add}>
      <label class="search-box">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          value={words}
          onInput={(event) => navigate(urlOf(event.currentTarget.value, 0), words ? "amend" : "push")}
        />
      </label>
      <Awaited of={{ ...list, data: list.last }}>
        {({ resources, next }) =>
          resources.length === 0 ? (
            nothing
          ) : (
            <>
              <ul class="rows">
                {resources.map((entry) => (
                  <FileRow key={entry.id} {...entry} />
                ))}
              </ul>
              <Pager offset={offset} size={PAGE_FILES} more={!!next} set={(from) => navigate(urlOf(words, from))} />
            </>
          )
        }
      </Awaited>
    </Titled>
  );
}
