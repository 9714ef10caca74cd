import { useState } from "preact/hooks";
import { requestJson } from "../api.ts";
import { useAction, useLoad } from "../loading.ts";
import { navigate } from "../location.ts";
import { ACCESS_CHOICES, type Choices, Field, Form, Submit, Switch } from "../parts/fields.tsx";
import { Card, Scrolling, Titled } from "../parts/layout.tsx";
import { PlainTable } from "../parts/plain-table.tsx";
import { ErrorNotice, Loading } from "../parts/states.tsx";
import { countText } from "../wording.ts";
import { type Draft, type DraftField, EMPTY_DRAFT, jobOf, MODES, withPick } from "./draft.ts";
import { JobText, parseJob } from "./job-text.tsx";
import { Picker } from "./picker.tsx";
import { JOBS_URL, type Job } from "./runs.tsx";

/** Each preview fetches the page, so it waits for typing to pause. */
const PAUSE_MS = 500;

const SCHEDULES: Choices = [
  ["", "Only by hand"],
  ["1h", "Every hour"],
  ["1d", "Every day"],
  ["7d", "Every week"],
];

interface Preview {
  readonly total: number;
  readonly columns: readonly string[];
  readonly records: readonly Readonly<Record<string, string | number>>[];
  readonly next?: string;
  readonly html: string;
}

function Records({ preview: { total, columns, records, next } }: { preview: Preview }) {
  const cellOf = (value: string | number = "") => ({ text: String(value), isNumber: typeof value === "number" });
  const rows = records.map((record) => columns.map((name) => cellOf(record[name])));
  return (
    <Card
      title="Preview"
      about={`${countText(total, "record")} on the first page${next ? `; the next is ${next}` : ""}`}
    >
      <Scrolling label="The records" class="preview">
        <PlainTable header={columns} rows={rows} more={false} />
      </Scrolling>
    </Card>
  );
}

function Fields({ draft, change }: { draft: Draft; change: (part: Partial<Draft>) => void }) {
  const { mode, each, fields } = draft;
  const edit = (at: number, part: Partial<DraftField>) =>
    change({ fields: fields.map((field, i) => (i === at ? { ...field, ...part } : field)) });
  return (
    <div class="job-fields">
      <Switch
        label="What a record is"
        names={MODES}
        value={mode}
        set={(mode) => change({ mode, each: "", fields: [] })}
      />
      {mode === "Items of a list" && <Field label="Each item" value={each} set={(each) => change({ each })} />}
      {fields.map(({ name, selector }, at) => (
        <div key={at} class="job-field">
          <Field label={`Field ${at + 1}`} value={name} set={(name) => edit(at, { name })} />
          <Field label={`Selector ${at + 1}`} value={selector} set={(selector) => edit(at, { selector })} />
          <button
            type="button"
            aria-label={`Remove ${name}`}
            onClick={() => change({ fields: fields.filter((_, i) => i !== at) })}
          >
            Remove
          </button>
        </div>
      ))}
      {mode !== "Automatic" && (
        <div class="actions">
          <button
            type="button"
            onClick={() => change({ fields: [...fields, { name: `field ${fields.length + 1}`, selector: "h1" }] })}
          >
            Add a field by typing
          </button>
        </div>
      )}
    </div>
  );
}

export function NewJob() {
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  /** The starts that have been asked for, and the job's JSON once that is being edited in place of the form. */
  const [loaded, setLoaded] = useState("");
  const [text, setText] = useState<string>();
  const [picking, creating] = [useAction(), useAction()];
  const change = (part: Partial<Draft>) => setDraft((old) => ({ ...old, ...part }));
  const bound = (name: "id" | "start" | "next" | "follow" | "maxPages" | "schedule" | "access") => ({
    value: draft[name],
    set: (value: string) => change({ [name]: value }),
  });
  const { mode, each, fields, next } = draft;
  const shown =
    text === undefined
      ? loaded && JSON.stringify(jobOf({ ...EMPTY_DRAFT, start: loaded, mode, each, fields, next }))
      : loaded;
  const preview = useLoad(
    shown || undefined,
    async (signal) => requestJson<Preview>(`${JOBS_URL}/preview`, { method: "POST", body: parseJob(shown), signal }),
    PAUSE_MS,
  );
  const page = preview.data ?? preview.last;
  function load() {
    setLoaded(text ?? draft.start);
    preview.reload();
  }
  function editAsText() {
    setText(JSON.stringify(jobOf(draft), null, 2));
    setLoaded("");
  }
  async function create() {
    const body = text === undefined ? jobOf(draft) : parseJob(text);
    navigate((await requestJson<Job>(JOBS_URL, { method: "POST", body })).uri);
  }
  const asText = text === undefined && (
    <button type="button" onClick={editAsText}>
      Edit as JSON
    </button>
  );
  return (
    <Titled title="New job" about="Start from a page, and check what is found on it." actions={asText}>
      <Card title="Start">
        <Form submit={load} class={text === undefined ? "inline-fields" : undefined}>
          {text === undefined ? (
            <Field label="Start URL" placeholder="https://shop.example/kettles" required {...bound("start")} />
          ) : (
            <JobText text={text} set={setText} />
          )}
          <div class="actions">
            <button type="submit">Preview</button>
          </div>
        </Form>
        <ErrorNotice error={preview.error} />
        {shown && !page && !preview.error && <Loading />}
      </Card>
      {page && text === undefined && (
        <Card title="Fields" about="Take the records that were found, or click on the values that you want.">
          <div class="job-picking">
            <Picker
              html={page.html}
              marked={fields.map(({ selector }) => `${each} ${selector === "." ? "" : selector}`)}
              picked={(element) => picking.run(async () => setDraft(withPick(draft, element)))}
            />
            <Fields draft={draft} change={change} />
          </div>
          <ErrorNotice error={picking.error} />
        </Card>
      )}
      {page && <Records preview={page} />}
      <Card title="Run">
        <Form submit={() => creating.run(create)}>
          {text === undefined && (
            <div class="fields">
              <Field label="Id" placeholder="Of the table" {...bound("id")} />
              <Field
                label="Next page"
                placeholder={mode === "One a page" ? "A selector" : "Found by itself"}
                {...bound("next")}
              />
              <Field
                label="Links to follow"
                placeholder={mode === "One a page" ? "All on the site" : "None"}
                {...bound("follow")}
              />
              <Field label="Most pages" pattern="\d*" {...bound("maxPages")} />
              <Field label="Runs" choices={SCHEDULES} {...bound("schedule")} />
              <Field label="Access" choices={ACCESS_CHOICES} {...bound("access")} />
            </div>
          )}
          <ErrorNotice error={creating.error} />
          <Submit disabled={creating.busy}>Create and run</Submit>
        </Form>
      </Card>
    </Titled>
  );
}
