// Equations (ECMA-376 part 1, 22.1) on one line, so that a half is 1/2 and not 12.
import type { Attributes } from "../containers/xml-events.ts";

interface Term {
  readonly name: string;
  text: string;
  /** Its arguments and properties, by element name. */
  readonly parts: [name: string, text: string][];
}

const SIMPLE = /^([\p{L}\p{N}.]*|\([^()]*\))$/u;

const grouped = (text: string) => (SIMPLE.test(text) ? text : `(${text})`);

function linear({ name, text, parts }: Term): string {
  const all = (wanted: string) => parts.filter(([part]) => part === wanted).map(([, content]) => content);
  const part = (wanted: string, otherwise = "") => all(wanted)[0] ?? otherwise;
  const script = (mark: string, wanted: string) => part(wanted) && mark + grouped(part(wanted));
  const scripts = script("_", "m:sub") + script("^", "m:sup");
  switch (name) {
    case "m:f":
      return `${grouped(part("m:num"))}/${grouped(part("m:den"))}`;
    case "m:sSub":
    case "m:sSup":
    case "m:sSubSup":
      return part("m:e") + scripts;
    case "m:sPre":
      return `${scripts} ${part("m:e")}`;
    case "m:limLow":
      return part("m:e") + script("_", "m:lim");
    case "m:limUpp":
      return part("m:e") + script("^", "m:lim");
    case "m:nary":
      return `${part("m:chr", "∫")}${scripts} ${part("m:e")}`;
    case "m:acc":
      return part("m:e") + part("m:chr", "\u0302");
    case "m:rad":
      return `√${grouped(part("m:deg") ? `${part("m:deg")}&${part("m:e")}` : part("m:e"))}`;
    case "m:func":
      return `${part("m:fName")} ${part("m:e")}`;
    case "m:d":
      return part("m:begChr", "(") + all("m:e").join(part("m:sepChr", "|")) + part("m:endChr", ")");
    case "m:mr":
      return all("m:e").join(", ");
    case "m:m":
    case "m:eqArr":
      return [...all("m:mr"), ...all("m:e")].join("; ");
    default:
      return text;
  }
}

export class Equation {
  private readonly terms: Term[] = [];

  get isOpen(): boolean {
    return this.terms.length > 0;
  }

  open(name: string, attributes: Attributes): void {
    this.terms.push({ name, text: /chr$/i.test(name) ? (attributes.get("m:val") ?? "") : "", parts: [] });
  }

  write(text: string): void {
    this.terms[this.terms.length - 1].text += text;
  }

  /** Returns the equation when its outermost element closes. */
  close(): string {
    const term = this.terms.pop();
    const parent = this.terms.at(-1);
    if (!term) return "";
    if (!parent) return linear(term);
    if (term.name.endsWith("Pr")) {
      for (const property of term.parts) parent.parts.push(property);
    } else {
      const text = linear(term);
      parent.text += text;
      parent.parts.push([term.name, text]);
    }
    return "";
  }
}
