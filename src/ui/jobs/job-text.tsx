export function parseJob(text: string): object {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`the job is not valid JSON: ${(error as Error).message}`);
  }
}

export const JobText = ({ text, set }: { text: string; set: (text: string) => void }) => (
  <textarea
    class="job-text"
    aria-label="The job as JSON"
    rows={14}
    spellcheck={false}
    value={text}
    onInput={(event) => set(event.currentTarget.value)}
  />
);
