import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { BASE, request } from "../api.ts";
import { useAction, useJson } from "../loading.ts";
import { navigate } from "../location.ts";
import { ConfirmButton } from "../parts/confirm.tsx";
import { ACCESS_CHOICES, type Choices, Field } from "../parts/fields.tsx";
import { Card, Titled } from "../parts/layout.tsx";
import { Awaited, ErrorNotice, FaultNotice, Notice } from "../parts/states.tsx";
import { DropZone, type Progress, ProgressBar, registrationUrl, upload } from "../parts/upload.tsx";
import { sizeText } from "../wording.ts";
import type { PageProps } from "./list.ts";
import { ReadingSettings } from "./reading-settings.tsx";
import { type Editing, type Registration, SaveForm } from "./registration.tsx";

const HISTORY_CHOICES: Choices = [
  ["admin", "Admins only"],
  ["readers", "Anyone who can read the file"],
];
const META_LABELS = { title: "Title", publisher: "Publisher", licence: "Licence", homepage: "Homepage" };

function Source({ registration, changed }: Editing) {
  const { id, source, glob, path = glob, url, format, size } = registration;
  const [location, setLocation] = useState(path ?? url ?? "");
  const [progress, setProgress] = useState<Progress>();
  const [replacedBy, setReplacedBy] = useState<string>();
  const action = useAction();
  const replace = (file: File) =>
    action.run(async () => {
      setReplacedBy(undefined);
      await upload(id, file, setProgress);
      setReplacedBy(file.name);
      changed();
    });
  const hint =
    source === "upload"
      ? "Links keep working, and lasting links follow their values."
      : `Locus then stops reading the ${source === "url" ? "URL" : "path"} above.`;
  return (
    <Card title="Source" about={`${format?.toUpperCase() ?? "Not read yet"} · ${sizeText(size)}`}>
      {source !== "upload" && (
        <SaveForm
          registration={registration}
          changed={changed}
          patch={location === (path ?? url) ? {} : { [source]: location }}
        >
          <Field label={source === "url" ? "URL" : "Path"} required value={location} set={setLocation} />
        </SaveForm>
      )}
      <DropZone label="Drop a new version here, or choose one" hint={hint} disabled={action.busy} take={replace} />
      {action.busy && progress && <ProgressBar {...progress} />}
      <ErrorNotice error={action.error} />
      {replacedBy && <Notice tone="good">{replacedBy} is now the current version.</Notice>}
    </Card>
  );
}

function Details(editing: Editing) {
  const { meta } = editing.registration;
  const [draft, setDraft] = useState<Record<string, string>>({});
  const changes = Object.entries(draft).filter(([name, text]) => text !== (meta[name] ?? ""));
  const patch =
    changes.length > 0 ? { meta: Object.fromEntries(changes.map(([name, text]) => [name, text || null])) } : {};
  return (
    <Card title="Details" about="Readers see these, and citations use them.">
      <SaveForm {...editing} patch={patch}>
        <div class="fields">
          {Object.entries(META_LABELS).map(([name, label]) => (
            <Field
              key={name}
              label={label}
              value={draft[name] ?? meta[name] ?? ""}
              set={(text) => setDraft({ ...draft, [name]: text })}
            />
          ))}
        </div>
      </SaveForm>
    </Card>
  );
}

function Access(editing: Editing) {
  const { registration } = editing;
  const [access, setAccess] = useState(registration.access);
  const [history, setHistory] = useState(registration.history);
  const isSame = access === registration.access && history === registration.history;
  return (
    <Card title="Access">
      <SaveForm {...editing} patch={isSame ? {} : { access, history }}>
        <div class="fields two">
          <Field label="Who can read it" choices={ACCESS_CHOICES} value={access} set={setAccess} />
          <Field label="Who can see its history" choices={HISTORY_CHOICES} value={history} set={setHistory} />
        </div>
      </SaveForm>
    </Card>
  );
}

function Capturing({ registration: { id, capture, format } }: Editing) {
  const action = useAction();
  if (!capture && format !== "warc") return null;
  const start = () =>
    request(`${registrationUrl(id)}/capture`, { method: "POST" }).then(() => navigate(`${BASE}/${id}`));
  const about = capture
    ? "Load the page as it is now, as a new version."
    : "Load the archive's page in a browser, with no network, as a new version.";
  return (
    <Card title="Capture" about={about}>
      <ErrorNotice error={action.error} />
      <div class="actions">
        <button type="button" disabled={action.busy} onClick={() => action.run(start)}>
          {action.busy ? "Capturing…" : capture ? "Capture again" : "Render the archive"}
        </button>
      </div>
    </Card>
  );
}

const Removal = ({ id }: { id: string }): ComponentChildren => (
  <Card title="Remove" about="All its versions go, and every link to it stops working.">
    <div class="actions">
      <ConfirmButton
        label="Remove the file"
        question={`Remove ${id}?`}
        act={() => request(registrationUrl(id), { method: "DELETE" }).then(() => navigate(`${BASE}/`))}
      >
        Locus forgets it and all its versions. A file at a path or a URL stays where it is. This cannot be undone.
      </ConfirmButton>
    </div>
  </Card>
);

export function Settings({ parts: [id] }: PageProps) {
  const loaded = useJson<Registration>(registrationUrl(id));
  const actions = (
    <>
      <a class="button" href={`${registrationUrl(id)}/versions`}>
        Versions
      </a>
      <a class="button" href={`${BASE}/${id}`}>
        Open the file
      </a>
    </>
  );
  return (
    <Titled title={`Settings of ${id}`} actions={actions}>
      <Awaited of={loaded}>
        {(registration) => {
          const editing = { registration, changed: loaded.reload };
          return (
            <>
              <FaultNotice fault={registration.fault} />
              <Source {...editing} />
              <Capturing {...editing} />
              <ReadingSettings {...editing} />
              <Details {...editing} />
              <Access {...editing} />
              <Removal id={id} />
            </>
          );
        }}
      </Awaited>
    </Titled>
  );
}
