import { type Attributes, SKIP } from "../containers/xml-events.ts";
import type { Story } from "../wordprocessing/story.ts";
import type { CellShape } from "../wordprocessing/table-writer.ts";
import { countOf } from "../wordprocessing/xml-parts.ts";
import { isOn, valueIn } from "./markup.ts";

/** The rows and cells of one `w:tbl` (ECMA-376 part 1, 17.4). */
export class TableMarkup {
  private isHeader = false;
  private isDeleted = false;
  private cell: CellShape = {};

  constructor(private readonly story: Story) {
    story.openTable();
  }

  open(name: string, attributes: Attributes): boolean | undefined {
    const { grid } = this.story;
    switch (name) {
      case "w:tr":
        this.isHeader = this.isDeleted = false;
        return;
      case "w:tc":
        this.cell = {};
        return this.isDeleted && SKIP;
      case "w:tblCaption":
        if (grid) grid.name = valueIn(attributes) || undefined;
        return;
      case "w:tblHeader":
        this.isHeader = isOn(valueIn(attributes));
        return;
      case "w:gridBefore":
        if (grid) grid.column += countOf(valueIn(attributes), 0);
        return;
      case "w:gridSpan":
        this.cell = { ...this.cell, colSpan: countOf(valueIn(attributes)) };
        return;
      case "w:vMerge":
      case "w:hMerge":
        if (name === "w:vMerge") this.cell = { ...this.cell, mergesDown: true };
        if (valueIn(attributes) === "restart" || this.cell.continues === "left") return;
        this.cell = { ...this.cell, continues: name === "w:vMerge" ? "above" : "left" };
        return;
    }
  }

  deleteRow(): void {
    this.isDeleted = true;
  }

  endCell(): void {
    this.story.endCell(this.cell);
  }

  endRow(): void {
    if (this.isDeleted) this.story.grid?.dropRow();
    else this.story.grid?.endRow(this.isHeader);
  }
}
