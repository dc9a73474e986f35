// The puzzle at each stage of the compiler.

import { h, switcher } from "../dom.js";
import { Pane } from "./pane.js";

const MEANINGS = {
  source: "The settings and statements, as they were read.",
  expanded: "The statements that the loops and the rules files come to.",
  sympy: "The statements as algebra, with the words spelled out.",
  postfix: "What the independent checker runs on every solution.",
  flat: "Bounded integers and a few primitives, for the compiled engines.",
  cpsat: "The model that CP-SAT gets.",
  jit: "The nested loops that are compiled to machine code.",
};

export function stagesPane(puzzle, { stages }) {
  let chosen = stages.includes("postfix") ? "postfix" : stages[0];
  const choices = stages.map((stage) => [stage, stage]);
  const picker = switcher(".segments", "Stage", choices, (stage) => {
    chosen = stage;
    pane.run("stage", { stage });
  });
  const present = ({ stage }) => ({
    draw: ({ text, is_cut }) => [
      h("p.guide", MEANINGS[stage]),
      h("pre.stage", { tabindex: 0 }, text),
      is_cut && h("p.guide", "This is only the start. The show command prints it all."),
    ],
  });
  const pane = new Pane(puzzle, { controls: picker.element, present });
  return Object.assign(pane, { onShow: () => pane.isCurrent || picker.choose(chosen) });
}
