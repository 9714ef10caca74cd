import { useState } from "preact/hooks";
import { withQuery } from "../api.ts";
import { CopyButton } from "../parts/copy.tsx";
import { Switch } from "../parts/fields.tsx";
import { Scrolling } from "../parts/layout.tsx";

const LANGUAGES = ["curl", "JavaScript", "Python", "DuckDB"] as const;

type Language = (typeof LANGUAGES)[number];

export interface Wanted {
  readonly url: string;
  readonly isPrivate: boolean;
  /** What to take from the answer. */
  readonly gives: "value" | "values" | "document";
  /** Whether CSV holds it as one table. */
  readonly isTable: boolean;
}

/** With these encoded, the address is safe between quotes in every language here, and curl does not expand it. */
const quotable = (url: string) =>
  url.replace(/(?<!^https?:\/\/[^/]*)['"\\[\]{}*`]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

function snippetOf(language: Language, { isPrivate, gives, isTable, ...wanted }: Wanted): string {
  const url = quotable(wanted.url);
  const own = (text: string) => (isPrivate ? text : "");
  if (language === "curl") return `curl ${own('-H "Authorization: Bearer $LOCUS_TOKEN" ')}'${url}'`;
  if (language === "JavaScript") {
    const taken = {
      value: "answer.values[0].value",
      values: "answer.values.map(({ value }) => value)",
      document: "answer",
    };
    return [
      `const response = await fetch("${url}"${own(', {\n  headers: { authorization: "Bearer " + process.env.LOCUS_TOKEN },\n}')});`,
      "const answer = await response.json();",
      `console.log(${taken[gives]});`,
    ].join("\n");
  }
  if (language === "Python") {
    const taken = {
      value: 'answer["values"][0]["value"]',
      values: '[item["value"] for item in answer["values"]]',
      document: "answer",
    };
    return [
      `import json, ${own("os, ")}urllib.request\n`,
      `request = urllib.request.Request("${url}")`,
      ...(isPrivate ? ['request.add_header("Authorization", "Bearer " + os.environ["LOCUS_TOKEN"])'] : []),
      "answer = json.load(urllib.request.urlopen(request))",
      `print(${taken[gives]})`,
    ].join("\n");
  }
  const secret = own("CREATE SECRET (TYPE http, BEARER_TOKEN 'your token');\n");
  if (gives === "document") return `${secret}SELECT * FROM read_json('${url}');`;
  return `${secret}SELECT * FROM read_csv('${withQuery(url, { format: "csv", shape: isTable ? undefined : "values", escape: "none" })}');`;
}

export function Snippets(wanted: Wanted) {
  const [language, setLanguage] = useState<Language>("curl");
  const text = snippetOf(language, wanted);
  return (
    <>
      <Switch label="Language" names={LANGUAGES} value={language} set={setLanguage} />
      <Scrolling class="snippet" label={`${language} code`}>
        <pre>{text}</pre>
      </Scrolling>
      <CopyButton text={text} what="the code" />
    </>
  );
}
