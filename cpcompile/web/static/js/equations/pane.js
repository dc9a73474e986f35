// A pane that runs tasks on a puzzle, and says so when the puzzle has changed since.

import { Activity } from "../activity.js";
import { h } from "../dom.js";

export class Pane {
  #warning = h("p.stale", { hidden: true }, "The puzzle has changed since this result.");

  /** `present` and `name` are as for an Activity. `controls` stand above the result. */
  constructor(puzzle, { controls, present, name }) {
    this.puzzle = puzzle;
    this.activity = new Activity(present, name);
    this.output = this.activity.output;
    this.element = h(".pane", controls, this.activity.element, this.#warning, this.output);
    for (const type of ["change", "reading"]) puzzle.addEventListener(type, () => this.#compare());
    this.activity.addEventListener("change", () => this.#compare());
  }

  /** Whether the result is about the puzzle as it is now. */
  get isCurrent() {
    const { question } = this.activity;
    const versions = [question?.rules_version, this.puzzle.facts.rules_version];
    const hasOtherRules = versions.every(Boolean) && versions[0] !== versions[1];
    return question?.text === this.puzzle.text && !this.puzzle.hasTyped && !hasOtherRules;
  }

  async run(task, fields = {}) {
    await this.puzzle.settle();
    if (this.puzzle.facts.rules_version) await this.puzzle.reread();
    const { rules_version } = this.puzzle.facts;
    const answered = this.activity.ask({ ...this.puzzle.fields, ...fields, rules_version, task });
    // On a narrow screen, the progress and the result may be below the edge.
    this.activity.element.scrollIntoView({ block: "nearest" });
    if ((await answered) && this.isCurrent) this.output.scrollIntoView({ block: "nearest" });
  }

  resume() {
    if (this.activity.question) this.activity.resume();
    this.#compare();
  }

  #compare() {
    this.#warning.hidden = !this.activity.question || this.isCurrent;
  }
}
