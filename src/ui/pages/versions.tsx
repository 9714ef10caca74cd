import { useState } from "preact/hooks";
import { BASE, request } from "../api.ts";
import { useAction, useJson } from "../loading.ts";
import { ConfirmButton } from "../parts/confirm.tsx";
import { Form } from "../parts/fields.tsx";
import { Pager, Titled } from "../parts/layout.tsx";
import { Awaited, ErrorNotice } from "../parts/states.tsx";
import { registrationUrl } from "../parts/upload.tsx";
import { manages, useSession } from "../session.ts";
import { sizeText, timeText } from "../wording.ts";
import type { PageProps } from "./list.ts";

const PAGE_VERSIONS = 50;

interface Version {
  readonly uri: string;
  readonly version: string;
  readonly time: string;
  readonly size: number;
  readonly format: string;
  readonly tags: readonly string[];
  readonly current: boolean;
}

interface RowProps {
  readonly id: string;
  readonly entry: Version;
  readonly previous?: Version;
  readonly changed: () => void;
}

function VersionRow({ id, entry, previous, changed }: RowProps) {
  const { uri, version, time, size, format, tags, current } = entry;
  const mayManage = manages(useSession(), id);
  const [newTag, setNewTag] = useState("");
  const action = useAction();
  const setTag = (tag: string, method: string, body?: object) =>
    action.run(async () => {
      await request(`${registrationUrl(id)}/tags/${encodeURIComponent(tag)}`, { method, body });
      setNewTag("");
      changed();
    });
  return (
    <li class="wrapping">
      <div class="row-main">
        <div class="chips">
          <a href={uri}>
            <strong>{timeText(time)}</strong>
          </a>
          {current && <span class="chip good">Current</span>}
          {tags.map((tag) => (
            <span key={tag} class="chip">
              @{tag}
              {mayManage && (
                <button type="button" aria-label={`Remove the tag ${tag}`} onClick={() => setTag(tag, "DELETE")}>
                  ×
                </button>
              )}
            </span>
          ))}
        </div>
        <small>
          <code>{version}</code> · {format.toUpperCase()} · {sizeText(size)}
        </small>
        <ErrorNotice error={action.error} />
      </div>
      {mayManage && (
        <Form class="tagging" submit={() => newTag.trim() && setTag(newTag.trim(), "PUT", { version })}>
          <input
            aria-label={`Add a tag to ${version}`}
            placeholder="Add a tag"
            enterkeyhint="done"
            value={newTag}
            onInput={(event) => setNewTag(event.currentTarget.value)}
          />
        </Form>
      )}
      {previous && (
        <a class="button small" href={`${previous.uri}/?diff=${version}`}>
          What changed
        </a>
      )}
      {mayManage && !current && (
        <ConfirmButton
          label="Remove"
          question="Remove this version?"
          act={() => request(`${registrationUrl(id)}/versions/${version}`, { method: "DELETE" }).then(changed)}
        >
          Lasting links and citations that were copied from it stop working. This cannot be undone.
        </ConfirmButton>
      )}
    </li>
  );
}

export function Versions({ parts: [id] }: PageProps) {
  const list = useJson<{ versions: Version[] }>(`${registrationUrl(id)}/versions`);
  const [offset, setOffset] = useState(0);
  const open = (
    <a class="button" href={`${BASE}/${id}`}>
      Open the file
    </a>
  );
  return (
    <Titled title={`Versions of ${id}`} about="Each content, and each change of settings, is a version." actions={open}>
      <Awaited of={list}>
        {({ versions }) => {
          const newestFirst = versions.toReversed();
          return (
            <>
              <ul class="rows">
                {newestFirst.slice(offset, offset + PAGE_VERSIONS).map((entry, i) => (
                  <VersionRow
                    key={entry.version}
                    id={id}
                    entry={entry}
                    previous={newestFirst[offset + i + 1]}
                    changed={list.reload}
                  />
                ))}
              </ul>
              <Pager
                offset={offset}
                size={PAGE_VERSIONS}
                more={offset + PAGE_VERSIONS < versions.length}
                set={setOffset}
              />
            </>
          );
        }}
      </Awaited>
    </Titled>
  );
}
