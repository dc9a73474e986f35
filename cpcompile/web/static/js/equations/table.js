// The table of solutions. Only the rows in view exist as elements, so any number stays quick.

import { button, download, h, show } from "../dom.js";
import { inNameOrder, plural } from "../format.js";
import { withByteOrderMark } from "./values.js";

const ROW_HEIGHT = 28;
const ROWS_IN_VIEW = 12;
const MOST_COLUMNS = 200;
// Browsers refuse an element much taller, so past this the rows scroll faster than the bar.
const MOST_HEIGHT = 8_000_000;

export class SolutionTable {
  /** Each row is its line of CSV: the values are never turned into numbers. */
  rows = [];
  #isComplete = false;
  #selected = -1;
  #isDrawDue = false;
  #body = h("tbody");
  #caption = h("span.tally");

  constructor(names, stem, onSelect) {
    const places = new Map(names.map((name, place) => [name, place]));
    this.names = inNameOrder(names);
    /** Where each column's value stands in a row. */
    this.columns = this.names.map((name) => places.get(name));
    const shown = this.names.slice(0, MOST_COLUMNS);
    this.onSelect = onSelect;
    this.note = names.length > shown.length ? `, in the first ${MOST_COLUMNS} columns` : "";
    const heading = h(
      "thead",
      h(
        "tr",
        h("th", "#"),
        shown.map((name) => h("th", name)),
      ),
    );
    this.track = h(".track", h("table", heading, this.#body));
    this.scroller = h(
      ".solutions",
      {
        tabindex: 0,
        role: "region",
        "aria-label": "Solutions",
        style: { "--row": `${ROW_HEIGHT}px` },
        onscroll: () => this.#drawSoon(),
        onkeydown: (event) => this.#onKey(event),
      },
      this.track,
    );
    const save = button("Download CSV", () => this.#download(stem));
    this.element = h(".listing", { hidden: true }, this.scroller, h(".row", this.#caption, save));
    new ResizeObserver(() => this.#drawSoon()).observe(this.scroller);
  }

  add(lines) {
    for (const line of lines.split("\n")) this.rows.push(line);
    this.#drawSoon();
  }

  /** No more rows will come. `isComplete` is whether these are all the solutions. */
  finish(isComplete) {
    this.#isComplete = isComplete;
    this.#drawSoon();
  }

  #download(stem) {
    const inOrder = (values) => this.columns.map((at) => values[at]).join(",");
    const heading = withByteOrderMark(this.names.join(","));
    const lines = [heading, ...this.rows.map((row) => inOrder(row.split(","))), ""];
    const name = this.#isComplete ? stem : `${stem} (incomplete)`;
    download(`${name}.csv`, [lines.join("\n")], "text/csv");
  }

  select(index) {
    this.#selected = Math.max(0, Math.min(index, this.rows.length - 1));
    this.onSelect(this.rows[this.#selected], this.#selected);
    this.#drawSoon();
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const first = this.#firstInView();
    const isInView = this.#selected >= first && this.#selected < first + ROWS_IN_VIEW;
    this.select(isInView ? this.#selected + step : first);
    if (this.#selected < first || this.#selected >= first + ROWS_IN_VIEW) {
      this.scroller.scrollTop = (first + step) * this.#pixelsPerRow();
    }
  }

  #pixelsPerRow() {
    return Math.min(ROW_HEIGHT, MOST_HEIGHT / this.rows.length);
  }

  #firstInView() {
    const first = Math.round(this.scroller.scrollTop / this.#pixelsPerRow());
    return Math.max(0, Math.min(first, this.rows.length - ROWS_IN_VIEW));
  }

  #drawSoon() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#isDrawDue = false;
    const { length } = this.rows;
    const inView = Math.min(length, ROWS_IN_VIEW);
    const viewHeight = (inView + 1) * ROW_HEIGHT;
    this.element.hidden = !length;
    this.scroller.style.height = `${viewHeight}px`;
    this.track.style.height = `${viewHeight + (length - inView) * this.#pixelsPerRow()}px`;
    this.#caption.textContent =
      plural(length, "row") + (this.#isComplete ? "" : ", incomplete") + this.note;
    const first = this.#firstInView();
    // The elements stay while their rows do, or a click would be lost as solutions stream in.
    const view = [first, inView, this.#selected].join();
    if (view === this.drawn) return;
    this.drawn = view;
    show(
      this.#body,
      Array.from({ length: inView }, (_, offset) => this.#row(first + offset)),
    );
  }

  #row(index) {
    const values = this.rows[index].split(",");
    const state = { "aria-selected": index === this.#selected, onclick: () => this.select(index) };
    return h(
      "tr",
      state,
      h("th", index + 1),
      this.columns.slice(0, MOST_COLUMNS).map((at) => h("td", values[at])),
    );
  }
}
