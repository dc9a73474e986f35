// Why a puzzle has no solution, several or one, with buttons that make the suggested changes.

import { button, h } from "../dom.js";
import { stillPicture } from "../grids/surface.js";
import { verdict } from "../verdict.js";
import { solutionCards } from "./values.js";

const HEADLINES = {
  unique: ["good", "Unique"],
  multiple: ["mixed", "Not unique"],
  none: ["bad", "No solution"],
};
const STOPS = {
  "time limit": "The time limit came before the explanation was complete.",
  interrupted: "Stopped before the explanation was complete.",
  limit: "Not all of this is proved, as the text says.",
};

/** The grid with the clues that cannot all hold marked on it, and unless `isNamed`, their names. */
export function conflictOf({ conflict, conflicting_rules }, isNamed = false) {
  if (!conflict) return conflicting_rules ? h("pre.reasons", conflicting_rules) : null;
  const { clues, picture } = conflict;
  const claim = clues.length > 1 ? "These clues cannot all hold:" : "This clue cannot hold:";
  const names = [
    h("p", claim),
    h(
      "ul.cited",
      clues.map((clue) => h("li", clue)),
    ),
  ];
  return h(
    ".solution.conflict",
    stillPicture(picture, "The clues that conflict"),
    !isNamed && names,
  );
}

export function explanation(found, puzzle, question) {
  const { status, stopped, text, clues, repairs } = found;
  const [tone, headline] = HEADLINES[status] ?? ["unsure", "Not settled"];
  // Each click takes a pen for the explained text, so no change is made twice.
  const change = (label, task, fields) =>
    button(label, () => puzzle.rewrite(puzzle.pen(question.text), task, fields));
  const settings = (repairs ?? []).map(({ setting, value }) => {
    const spelled = value === true ? "yes" : value === false ? "no" : String(value);
    const label = `Set ${setting.replace("_", " ")}: ${spelled}`;
    return change(label, "repair", { setting, value: spelled });
  });
  // A clue such as ?3 = 5 is no statement: it says which blank to fill in.
  const canAdd = clues?.length > 0 && !clues.some((clue) => clue.includes("?"));
  const addition = canAdd && change(`Add ${clues.join(", ")}`, "add", { lines: clues.join("\n") });
  return [
    verdict(tone, headline, STOPS[stopped]),
    h("pre.reasons", text),
    h(".row.changes", addition, settings),
    conflictOf(found, true),
    solutionCards(found, puzzle.stem),
  ];
}
