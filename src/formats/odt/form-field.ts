import type { Attributes } from "../containers/xml-events.ts";
import { checkbox } from "../wordprocessing/symbols.ts";

/** A check box or a drop-down list of a Word form, as LibreOffice keeps it in `field:fieldmark`. */
export class FormField {
  private readonly entries: string[] = [];
  private state = "0";

  constructor(private readonly type = "") {}

  addParameter(attributes: Attributes): void {
    const [name, value = ""] = [attributes.get("field:name"), attributes.get("field:value")];
    if (name === "Dropdown_ListEntry") this.entries.push(value);
    else if (name === "Dropdown_Selected" || name === "Checkbox_Checked") this.state = value;
  }

  get shown(): string {
    return this.type.endsWith("FORMCHECKBOX")
      ? checkbox(this.state === "true")
      : (this.entries[Number(this.state)] ?? "");
  }
}
