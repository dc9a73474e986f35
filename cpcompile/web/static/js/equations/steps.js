// "Step by step": the worked solution on a slider, with the puzzle's grade.

import { Player } from "../boards/player.js";
import { button, field, h, show } from "../dom.js";
import { capitalised, plural } from "../format.js";
import { Progress, extentOf, legendOf, litBy, rulesOf } from "../grids/progress.js";
import { Surface } from "../grids/surface.js";
import { stopText, verdict } from "../verdict.js";
import { Pane } from "./pane.js";
import { valuesView } from "./values.js";

export function stepsPane(puzzle) {
  const player = new Player("steps", "Slow");
  const again = button("Work out the steps", () => pane.run("steps"), { class: "primary" });
  const present = (question) => ({ draw: (found) => walkthrough(found, question, player) });
  const pane = new Pane(puzzle, { controls: h(".row", again), present });
  pane.element.classList.add("card", "worked");

  function drawButton() {
    const isShown = pane.activity.isRunning || pane.output.querySelector(".walkthrough.whole");
    again.parentElement.hidden = pane.isCurrent && Boolean(isShown);
  }
  puzzle.addEventListener("change", drawButton);
  new MutationObserver(drawButton).observe(pane.output, { childList: true });
  pane.activity.addEventListener("change", () => (player.pause(), drawButton()));
  const onShow = () => pane.isCurrent || pane.run("steps").catch(() => {});
  return Object.assign(pane, { onShow, onHide: () => player.pause() });
}

function walkthrough(found, { text, path, name }, player) {
  const { steps, board, layout, fixed } = found;
  if (!steps.length) return summary(found);
  const [picture, current] = [h("div"), h(".current", { "aria-live": "polite" })];
  const hasCandidates = board?.fields.some(({ input }) => input === "entry");
  const wantsCandidates = h("input", { type: "checkbox", onchange: () => draw(player.index) });
  wantsCandidates.checked = steps.some((step) => Object.keys(step.removes).length);
  let progress = null;
  if (board) {
    const surface = new Surface();
    surface.setPicture(board.picture, extentOf(board));
    progress = new Progress(surface, board, { text, path, name });
    show(picture, surface.element);
  }

  function draw(index) {
    const step = steps.slice(0, index).slice(-1);
    const { values, pencil } = stateAfter(found, index);
    const lit = litBy(step);
    show(current, step.length ? [h("p", step[0].text), rulesOf(step)] : h("p", "The start."));
    if (!progress) return show(picture, valuesView(layout, values, lit.hinted, pencil));
    const marks = wantsCandidates.checked && { pencil, struck: step[0]?.removes ?? {} };
    progress.draw({ values, fixed, lit, numbersRegions: true, ...marks });
  }

  player.load({ last: steps.length, draw, describe: (index) => steps[index - 1] });
  player.pause();
  const options = h(
    ".row.options",
    player.speedField,
    hasCandidates && field("Pencil marks", wantsCandidates),
  );
  return h(
    ".walkthrough",
    { class: !found.stopped && "whole" },
    h(".shown", picture, player.element, current),
    h(
      ".told-side",
      summary(found),
      player.list,
      options,
      board && !found.remarks.join().includes("[r,c]") && h("p.guide", legendOf(board)),
    ),
  );
}

function summary({ status, stopped, difficulty, remarks, steps }) {
  const said = [stopped !== "limit" && stopText(stopped), ...remarks];
  if (difficulty) {
    const size = `${plural(steps.length, "step")}, and a score of ${difficulty.score.toFixed(2)}.`;
    return verdict("good", `Grade: ${difficulty.grade}`, size, said);
  }
  const tone = status === "none" ? "bad" : stopped ? "unsure" : "mixed";
  const headline =
    status === "none" ? "No solution" : `${plural(steps.length, "step")}, and no grade`;
  return verdict(tone, capitalised(headline), said);
}

/** The values and the candidates once this many steps are taken. */
function stateAfter({ givens, fixed, candidates, steps }, count) {
  const [values, pencil] = [{ ...fixed, ...givens }, { ...candidates }];
  for (const { sets, removes, crossed_off } of steps.slice(0, count)) {
    Object.assign(values, sets);
    for (const [name, lost] of [...Object.entries(removes), ...Object.entries(crossed_off)]) {
      if (pencil[name]) pencil[name] = pencil[name].filter((value) => !lost.includes(value));
    }
  }
  return { values, pencil };
}
