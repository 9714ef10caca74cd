import type { Attributes } from "../containers/xml-events.ts";
import { checkbox } from "../wordprocessing/symbols.ts";
import { isOn, valueIn } from "./markup.ts";

/** The content of `w:ffData`, where a check box or a drop-down list keeps its state (ECMA-376 part 1, 17.16.17). */
export class FormField {
  private isCheckbox = false;
  private readonly entries: string[] = [];
  private initial?: string;
  private chosen?: string;

  open(name: string, attributes: Attributes): undefined {
    const value = valueIn(attributes);
    if (name === "w:checkBox") this.isCheckbox = true;
    else if (name === "w:listEntry") this.entries.push(value ?? "");
    else if (name === "w:default") this.initial = value ?? "1";
    else if (name === "w:checked" || name === "w:result") this.chosen = value ?? "1";
  }

  get shown(): string | undefined {
    const state = this.chosen ?? this.initial ?? "0";
    return this.isCheckbox ? checkbox(isOn(state)) : this.entries[Number(state)];
  }
}
