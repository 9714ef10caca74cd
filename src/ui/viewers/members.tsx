import { FormatIcon } from "../parts/icon.tsx";
import { Empty } from "../parts/states.tsx";
import type { Place } from "../resource/place.ts";
import { sizeText } from "../wording.ts";
import type { Viewer } from "./list.ts";

const FORMATS_BY_EXTENSION: Record<string, string> = { txt: "text", md: "markdown", htm: "html" };

function formatOf(name: string): string {
  const extension = name.split(".").at(-1)?.toLowerCase() ?? "";
  return Object.hasOwn(FORMATS_BY_EXTENSION, extension) ? FORMATS_BY_EXTENSION[extension] : extension;
}

function View({ place: { file } }: { place: Place }) {
  const { files = [], counts } = file;
  if (files.length === 0) return <Empty title="There are no files inside" icon="folder" />;
  return (
    <div class="scroller desk">
      <ul class="rows">
        {files.map(({ uri, name, size }) => (
          <li key={uri}>
            <FormatIcon format={formatOf(name)} />
            <div class="row-main">
              <a class="row-link" href={uri}>
                {name}
              </a>
            </div>
            {size !== undefined && <small>{sizeText(size)}</small>}
          </li>
        ))}
      </ul>
      {files.length < (counts.files ?? 0) && <p class="about">These are the first {files.length} files.</p>}
    </div>
  );
}

export const membersViewer: Viewer = {
  shows: ({ file, path }) => file.files !== undefined && /^(files\/?)?$/.test(path),
  View,
  tab: { label: "Files inside", home: "files", offered: ({ counts }) => Boolean(counts.files) },
};
