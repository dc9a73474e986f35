// Solutions that are grids or tables, shown one at a time. It stands in for a SolutionTable.

import { button, download, h } from "../dom.js";
import { plural } from "../format.js";
import { csvOfGrids } from "./values.js";

export class SolutionPager {
  /** Each row is a line of values with commas between them. */
  rows = [];
  #isComplete = false;
  #number = h("input", { type: "number", min: 1, value: 1, "aria-label": "Solution" });
  #caption = h("span.tally");

  constructor(names, stem, onSelect, layout) {
    Object.assign(this, { names, onSelect, layout });
    const step = (label, name, by) =>
      button(label, () => this.select(this.#index + by), { "aria-label": name });
    this.#number.addEventListener("change", () => this.select(this.#index));
    this.element = h(
      ".row.pager",
      { hidden: true },
      step("‹", "Previous solution", -1),
      this.#number,
      step("›", "Next solution", 1),
      this.#caption,
      button("Download CSV", () => this.#download(stem)),
    );
  }

  get #index() {
    return Math.floor(this.#number.valueAsNumber || 1) - 1;
  }

  add(lines) {
    const isFirst = !this.rows.length;
    for (const line of lines.split("\n")) this.rows.push(line);
    this.#draw();
    if (isFirst) this.select(0);
  }

  finish(isComplete) {
    this.#isComplete = isComplete;
    this.#draw();
  }

  select(wanted) {
    const index = Math.max(0, Math.min(wanted, this.rows.length - 1));
    this.#number.value = index + 1;
    this.onSelect(this.rows[index], index);
  }

  #draw() {
    const { length } = this.rows;
    this.element.hidden = !length;
    this.#number.max = length;
    this.#caption.textContent = `of ${plural(length, "solution")}${this.#isComplete ? "" : ", incomplete"}`;
  }

  *#solutions() {
    for (const row of this.rows) {
      yield Object.fromEntries(row.split(",").map((value, k) => [this.names[k], value]));
    }
  }

  #download(stem) {
    const name = this.#isComplete ? stem : `${stem} (incomplete)`;
    download(`${name}.csv`, [csvOfGrids(this.layout, this.#solutions())], "text/csv");
  }
}
