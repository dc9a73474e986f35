// The pane that solves, lists, counts, verifies and explains.

import { button, field, h, select, show } from "../dom.js";
import { grouped } from "../format.js";
import { job } from "../server.js";
import { failure } from "../verdict.js";
import { conflictOf, explanation } from "./explanation.js";
import { outcomeVerdict } from "./outcome.js";
import { SolutionPager } from "./pager.js";
import { Pane } from "./pane.js";
import { SolutionTable } from "./table.js";
import { solutionCards } from "./values.js";

const TIME_LIMITS = [
  [60, "1 minute"],
  [600, "10 minutes"],
  [3600, "1 hour"],
];
const QUESTIONS = [
  ["solve", "Solve", "finds one solution, or the best."],
  ["all", "All", "lists every solution."],
  ["count", "Count", "says how many there are."],
  ["verify", "Verify", "proves that there is just one."],
  ["explain", "Explain", "says why there are none or several, and what to change."],
];

export function answersPane(puzzle, { engines }, name) {
  const engine = select(engines);
  const seconds = select(TIME_LIMITS);
  const symmetry = h("input", { type: "checkbox" });
  const buttons = QUESTIONS.map(([task, label]) =>
    button(label, () => ask(task), { class: task === "solve" && "primary" }),
  );
  const options = h(
    ".row.options",
    field("Engine", engine),
    field("Time limit", seconds),
    field("Count up to symmetry", symmetry),
  );
  const pane = new Pane(puzzle, {
    controls: [h(".row.questions", buttons), options],
    present,
    name,
  });
  const guide = QUESTIONS.map(([, label, meaning]) => h("li", h("b", label), ` ${meaning}`));
  show(pane.output, h("ul.guide", guide));

  const asked = pane.activity.question;
  if (asked) {
    [engine.value, seconds.value, symmetry.checked] = [asked.engine, asked.seconds, asked.symmetry];
  }

  function ask(task) {
    const limit = Number(seconds.value);
    return pane.run(task, { engine: engine.value, seconds: limit, symmetry: symmetry.checked });
  }

  function present(question) {
    const { task } = question;
    if (task === "all") return listing(pane, question);
    const draw =
      task === "explain"
        ? (found) => explanation(found, puzzle, question)
        : (outcome) => [
            outcomeVerdict(task, outcome),
            conflictOf(outcome),
            solutionCards(outcome, puzzle.stem),
          ];
    return { draw, keepsResult: true };
  }

  return Object.assign(pane, { ask });
}

function listing(pane, { text, path, name }) {
  const detail = h(".detail");
  let table = null;
  let wanted = null;

  async function showInFull(row, index) {
    wanted = index;
    const found = await job("fill", { text, path, name, row });
    const heading = h("h3", `Solution ${grouped(index + 1)}`);
    if (wanted === index) show(detail, heading, solutionCards(found, pane.puzzle.stem));
  }

  function onMessage({ columns, csv_layout, rows }) {
    if (columns) {
      const Listing = csv_layout ? SolutionPager : SolutionTable;
      table = new Listing(columns, pane.puzzle.stem, showInFull, csv_layout);
      show(pane.output, table.element, detail);
    }
    if (rows != null) table.add(rows);
  }

  function above(summary, isComplete) {
    table?.finish(isComplete);
    if (table?.rows.length && wanted === null) table.select(0);
    // Moving the table would lose its scroll position.
    const scrolled = table?.scroller?.scrollTop;
    requestAnimationFrame(() => table?.scroller?.scrollTo({ top: scrolled }));
    return [summary, table?.element, detail];
  }

  const onFailure = (error) => above(failure(error), false);
  const draw = (outcome) => above(outcomeVerdict("all", outcome), outcome.complete);
  return { draw, onMessage, onFailure };
}
