// Everything that one tab shows. Tabs share no element, so none can show another's puzzle.

import { button, h, show, switcher } from "../dom.js";
import { cluesFor } from "../grids/clues.js";
import { gameFor } from "../grids/game.js";
import { recall, remember } from "../storage.js";
import { undoButtons } from "../undo.js";
import { aboutFor } from "./about.js";
import { answersPane } from "./answers.js";
import { comparePane } from "./compare.js";
import { editorFor } from "./editor.js";
import { exportsPane } from "./exports.js";
import { hasGame, playFor } from "./play.js";
import { settingsFor } from "./settings.js";
import { stagesPane } from "./stages.js";
import { stepsPane } from "./steps.js";

const MODES = [
  ["work", "Edit and solve"],
  ["play", "Try it yourself"],
  ["steps", "Step by step"],
];

/** How the names of this puzzle's searches start. */
export function searchName(puzzle) {
  return `equations ${puzzle.record.key} `;
}

export function tabFor(puzzle, folder) {
  const { catalogue } = folder;
  const panes = {
    Answer: answersPane(puzzle, catalogue, `${searchName(puzzle)}answer`),
    Compare: comparePane(puzzle, `${searchName(puzzle)}compare`),
    Stages: stagesPane(puzzle, catalogue),
    Export: exportsPane(puzzle, catalogue),
  };
  const paneHolder = h("div");
  const paneNames = Object.keys(panes).map((name) => [name, name]);
  const panePicker = switcher(".underlined", "Results", paneNames, (name) => {
    if (paneHolder.firstChild !== panes[name].element) show(paneHolder, panes[name].element);
    panes[name].onShow?.();
  });
  for (const pane of Object.values(panes)) pane.resume();
  panePicker.choose(panes.Compare.activity.isRunning ? "Compare" : "Answer");

  const editor = editorFor(puzzle, catalogue);
  const history = undoButtons(editor.history, puzzle);
  const place = h("span.place");
  const save = () => folder.save(puzzle);
  const saveAs = () => folder.save(puzzle, { asNew: true });
  const bar = h(".bar", place, history, button("Save", save), button("Save as…", saveAs));
  const source = h(".card.source", bar, cluesFor(puzzle), editor.element, settingsFor(puzzle));
  const work = h(".work", source, h(".card.results", panePicker.element, paneHolder));
  const [boxes, game] = [playFor(puzzle), gameFor(puzzle)];
  const steps = stepsPane(puzzle);

  const body = h("div");
  let mode = null;
  const modes = switcher(".segments", "Mode", MODES, (chosen) => {
    mode = chosen;
    // The steps give the solution away, so no puzzle opens with them.
    if (mode !== "steps") remember("mode", mode);
    steps.onHide();
    drawMode();
    if (mode === "steps") steps.onShow();
  });

  const play = () => (hasGame(puzzle) ? game : boxes);

  function drawMode() {
    const element = { work, play: play().element, steps: steps.element }[mode];
    if (body.firstChild === element) return;
    show(body, element);
    if (element === game.element) game.onShow();
  }
  puzzle.addEventListener("reading", drawMode);
  // Someone who is trying puzzles must not be shown the next one's equations.
  modes.choose(recall("mode", "work"));

  function drawPlace() {
    const { path, example } = puzzle.state;
    const where = path ?? (example ? "Example" : "No file yet");
    const note = puzzle.isDeleted
      ? "deleted from the folder"
      : puzzle.isEdited && "unsaved changes";
    show(place, h("span", where), note && h("em", note));
  }
  puzzle.addEventListener("change", drawPlace);
  drawPlace();

  /** Ctrl-Z is left to the browser in other fields, and in a setting that is being typed. */
  const onHistory =
    (step) =>
    ({ target }) => {
      if (game.element.isConnected) return game.history[step]();
      const isInField =
        target.matches("input, textarea") && (puzzle.hasTyped || !work.contains(target));
      return work.isConnected && !isInField && editor.history[step]();
    };

  const everyPane = [...Object.values(panes), boxes, game, steps];
  return {
    element: h("article.puzzle", { role: "tabpanel" }, aboutFor(puzzle, modes.element), body),
    focus: editor.focus,
    save,
    run() {
      if (mode === "steps") return steps.onShow();
      if (mode === "play") return play().check();
      panePicker.choose("Answer");
      return panes.Answer.ask("solve");
    },
    undo: onHistory("undo"),
    redo: onHistory("redo"),
    async mayStop() {
      for (const { activity } of everyPane) if (!(await activity.mayStop())) return false;
      return true;
    },
    close() {
      for (const { activity } of everyPane) activity.clear();
      steps.onHide();
      editor.destroy();
    },
  };
}
