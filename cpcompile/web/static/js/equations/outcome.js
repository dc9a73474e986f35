// The outcome of solve, all, count or verify in words that claim no more than was proved.

import { h } from "../dom.js";
import { duration, grouped, plural, sentence } from "../format.js";
import { stopText, verdict } from "../verdict.js";

const TABLE_IS_FULL = "The table is full: Count gives the total, and the command line lists them.";
const IGNORES_OBJECTIVE = "Count ignores the objective. All lists just the optimal solutions.";

export function outcomeVerdict(task, outcome) {
  const [tone, headline, meaning] = (task === "verify" ? uniqueness : tally)(outcome, task);
  const seconds = outcome.seconds.compile + outcome.seconds.search;
  const stop = outcome.stopped === "limit" ? TABLE_IS_FULL : stopText(outcome.stopped);
  const said = [stop, meaning, outcome.reason && sentence(outcome.reason)];
  const element = verdict(
    outcome.as_expected === false ? "bad" : tone,
    headline,
    said.filter(Boolean).join(" "),
    task === "count" && outcome.has_objective && IGNORES_OBJECTIVE,
    objective(outcome),
    knowledge(outcome),
    swaps(outcome),
    answers(outcome),
    task === "verify" && expectation(outcome),
  );
  element.prepend(h("small.credit", `${outcome.engine} · ${duration(seconds)}`));
  return element;
}

function tally({ status, complete, count, symmetry }, task) {
  const found = plural(count, status === "optimal" ? "optimal solution" : "solution");
  if (status === "none") return ["bad", "No solution", "The search ruled out every candidate."];
  if (status === "unknown") return ["unsure", "Unknown", "No solution was found so far."];
  if (symmetry) {
    const some = ["unsure", `At least ${grouped(count)} up to symmetry`, "There may be more."];
    return complete ? ["good", classes(symmetry, "solution")] : some;
  }
  if (task !== "solve") {
    return complete ? ["good", found] : ["unsure", `At least ${found}`, "There may be more."];
  }
  if (status === "optimal") return ["good", "Optimal"];
  if (status === "unique") return ["good", "Solved", "This is the only solution."];
  if (!complete) return ["unsure", "The best so far"];
  return ["good", "Solved", "There may be other solutions: Verify will tell."];
}

function uniqueness(outcome) {
  const thing =
    (outcome.has_objective ? "optimal " : "") + (outcome.answers ? "answer" : "solution");
  const counted = classes(outcome.symmetry, thing);
  const several = counted ? `are ${counted}` : `is more than one ${thing}`;
  const marks = outcome.differing?.length ? ", with their differences marked" : "";
  const meanings = {
    unique: ["good", "Unique", `Proved to have exactly one ${thing}. ${confirmation(outcome)}`],
    none: ["bad", "No solution", `Proved to have none. ${confirmation(outcome)}`],
    multiple: ["mixed", "Not unique", `There ${several}. Here are two${marks}.`],
    unknown: ["unsure", "Unknown", "No solution was found so far."],
  };
  return meanings[outcome.status] ?? ["unsure", "Not settled", "There may be other solutions."];
}

function classes(symmetry, noun) {
  if (symmetry?.solutions == null || symmetry.classes === null) return null;
  return `${plural(symmetry.solutions, noun)}, ${grouped(symmetry.classes)} up to symmetry`;
}

function swaps({ symmetry }) {
  if (!symmetry) return null;
  if (symmetry.order === 1) return "No symmetry was found.";
  const cycle = (names) => (names.length === 2 ? names.join("↔") : [...names, names[0]].join("→"));
  const lines = symmetry.swaps.map((cycles) => cycles.map(cycle).join("  "));
  const summary = h("summary", `${grouped(symmetry.order)} symmetries, made of these swaps`);
  return h("details", summary, h("pre.reasons", lines.join("\n")));
}

function confirmation({ confirmed_by }) {
  if (confirmed_by) return `The ${confirmed_by} engine confirms it.`;
  return "No second engine confirmed it in time.";
}

function objective({ objective, bound }) {
  if (objective === null) return null;
  if (bound === objective) return `Objective: ${objective}, proved optimal.`;
  return `Objective: ${objective}, the best so far.${bound === null ? "" : ` The bound is ${bound}.`}`;
}

function knowledge({ knowledge }) {
  return (knowledge ?? []).map(
    ({ line, before, after }) =>
      `Line ${line} leaves ${grouped(after)} of ${plural(before, "candidate")}.`,
  );
}

function answers({ answers, answer_count }) {
  if (!answers?.length) return null;
  const texts = answers.map((each) => (Array.isArray(each) ? `(${each.join(", ")})` : each));
  const more = answer_count > answers.length ? ` and ${answer_count - answers.length} more` : "";
  return h(
    "p.answers",
    answer_count > 1 ? "Answers: " : "Answer: ",
    h("b", texts.join(", ")),
    more,
  );
}

function expectation({ expected, as_expected }) {
  if (expected === null) return null;
  const wanted = /^\d/.test(expected) ? plural(expected, "solution") : expected;
  if (as_expected === null) return `The file expects ${wanted}, which is not settled.`;
  return as_expected ? `As the file expects: ${wanted}.` : `But the file expects ${wanted}.`;
}
