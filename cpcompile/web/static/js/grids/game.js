// "Try it yourself" on a picture, or in a logic grid's table.

import { button, h, select, show } from "../dom.js";
import { Pane } from "../equations/pane.js";
import { logicTable, slotsOf } from "../equations/values.js";
import { plural, sentence } from "../format.js";
import { job } from "../server.js";
import { undoButtons } from "../undo.js";
import { verdict } from "../verdict.js";
import { GridInput } from "./input.js";
import { Moves } from "./moves.js";
import { Progress, extentOf, legendOf, litBy, rulesOf } from "./progress.js";

const NOT_JUDGED = { guesses: null, wrong: [], steps: [] };

export function gameFor(puzzle) {
  const moves = new Moves(puzzle);
  /** What the server says of the game, and `about`, the puzzle's fields that it is for. */
  let game = null;
  let view = null;
  /** The latest check: the `guesses` that it is about, the `wrong` ones, and a hint's `steps`. */
  let judged = NOT_JUDGED;
  const [holder, notes] = [h(".game-board"), h(".game-notes")];
  const buttons = h(
    ".row",
    button("Check", () => check(false), { class: "primary" }),
    button("Hint", () => check(true)),
    button("Clear", () => moves.clear()),
    undoButtons(moves, puzzle),
  );
  const pane = new Pane(puzzle, { controls: buttons, present });
  const element = h(".card.game", holder, h(".game-side", pane.element, notes));
  const board = boardView(puzzle, moves, () => draw());
  const isCurrent = () => puzzle.isAbout(game?.about) && game.rules === puzzle.facts.rules_version;

  async function load() {
    if (!element.parentElement || !puzzle.isRead || isCurrent()) return;
    const [about, rules] = [puzzle.fields, puzzle.facts.rules_version];
    const found = await job("game", about).catch((error) => ({ error }));
    if (!puzzle.isAbout(about) || isCurrent()) return;
    if (found.error) return show(holder, h("p.complaint", sentence(found.error.message)));
    game = { ...found, about, rules };
    view = game.board ? board : tableView(moves);
    view.start(game, guesses);
    if (holder.firstChild !== view.element) show(holder, view.element);
    const detail = puzzle.facts.genres.at(-1)?.title;
    const another = () =>
      element.dispatchEvent(new CustomEvent("another", { bubbles: true, detail }));
    const offer = game.board && detail && h(".row", button("New puzzle…", another));
    show(notes, statedRules(puzzle.facts, game), view.guide, offer);
    draw();
  }

  /** Values for places that the text has lost are kept, since an edit may bring them back. */
  function guesses() {
    const isOpen = ([name]) => view.names.has(name) && !(name in game.fixed);
    return Object.fromEntries(Object.entries(puzzle.state.guesses).filter(isOpen));
  }

  function isSame(one, other) {
    const names = Object.keys({ ...one, ...other });
    return one && names.every((name) => String(one[name]) === String(other[name]));
  }

  function draw() {
    holder.inert = Boolean(game) && !isCurrent();
    if (!view) return;
    if (!isSame(judged.guesses, guesses()) || !pane.isCurrent) {
      judged = NOT_JUDGED;
      if (pane.activity.question) pane.activity.clear();
    }
    element.classList.toggle("won", Boolean(judged.isSolved));
    view.draw(judged);
  }

  async function check(hint) {
    await puzzle.settle();
    await puzzle.read();
    await load();
    if (!isCurrent()) return;
    await pane.run("judge", { guesses: guesses(), hint });
    // On a narrow screen, a long hint would push what it lights up out of sight.
    if (judged.steps.length) holder.scrollIntoView({ block: "nearest" });
  }

  function present(question) {
    judged = { ...NOT_JUDGED, guesses: question.guesses };
    function drawAnswer(found) {
      const { steps, wrong, is_solved: isSolved } = found;
      judged = { guesses: found.guesses, wrong, steps, isSolved };
      const changed = Object.entries(found.guesses)
        .map(([name, value]) => [name, String(value)])
        .filter(([name, value]) => question.guesses[name] !== value);
      if (changed.length) moves.make({ guesses: Object.fromEntries(changed) });
      puzzle.update({ isSolved });
      // Of several steps, the one under the pointer or the focus is lit alone.
      return response(found, question, game, (step) =>
        view.draw({ ...judged, steps: step ? [step] : steps }),
      );
    }
    return { draw: drawAnswer };
  }

  // A move that fills the last place is checked at once.
  moves.onMove = () => {
    const filled = Object.keys({ ...game.fixed, ...guesses() });
    if (filled.length >= view.names.size && !judged.guesses) check(false);
  };
  puzzle.addEventListener("reading", () => (load(), draw()));
  puzzle.addEventListener("change", draw);
  return {
    element,
    activity: pane.activity,
    history: moves,
    onShow: load,
    check: () => check(false),
  };
}

function boardView(puzzle, moves, redraw) {
  let [game, guesses, progress, isPencil] = [null, null, null, false];
  const pencil = button("Pencil", switchPencil, { "aria-pressed": false, title: "Space" });
  const input = new GridInput("The puzzle's grid", {
    valueOf: (name) => String(game.fixed[name] ?? puzzle.state.guesses[name] ?? ""),
    isFixed: (name) => name in game.fixed,
    edit: (changes) => moves.make({ guesses: changes }),
    enter,
    redraw,
    onSpace: switchPencil,
    extras: (field) => field.input === "entry" && pencil,
  });

  function switchPencil() {
    pencil.ariaPressed = isPencil = !isPencil;
  }

  function enter({ name, field }, value, isAmended) {
    // The 1 of 12 was no move of its own.
    if (isAmended) moves.undo();
    const {
      guesses,
      pencil: { [name]: marks = [] },
    } = puzzle.state;
    if (!value) {
      if (guesses[name]) moves.make({ guesses: { [name]: "" } });
      else if (marks.length) moves.make({ pencil: { [name]: [] } });
    } else if (isPencil && field.input === "entry") {
      const toggled = marks.includes(value) ? marks.filter((v) => v !== value) : [...marks, value];
      moves.make({ guesses: { [name]: "" }, pencil: { [name]: toggled } });
    } else {
      moves.make({ guesses: { [name]: value } });
    }
  }

  const view = { element: input.element, guide: input.guide, names: new Set() };
  view.start = (...given) => {
    [game, guesses] = given;
    view.names = new Set(game.board.fields.flatMap((field) => Object.keys(field.places)));
    progress?.close();
    progress = new Progress(input.surface, game.board, game.about);
    input.setBoard(game.board, extentOf(game.board));
  };
  view.draw = ({ wrong, steps }) => {
    const [{ fixed }, lit, struck] = [game, { ...litBy(steps), wrong }, {}];
    for (const [name, lost] of steps.flatMap((step) => Object.entries(step.removes))) {
      struck[name] = [...(struck[name] ?? []), ...lost];
    }
    const marks = Object.entries(puzzle.state.pencil).map(([name, values]) => [
      name,
      values.filter((value) => !struck[name]?.includes(Number(value))),
    ]);
    const state = { values: { ...guesses(), ...fixed }, pencil: Object.fromEntries(marks) };
    progress.draw({ ...state, fixed, lit, struck, numbersRegions: steps.length > 0 });
    input.draw();
  };
  return view;
}

function tableView(moves) {
  const view = { element: h("div"), names: new Set() };
  let [slots, guesses] = [[], null];

  view.start = ({ layout, fixed }, given) => {
    [slots, guesses] = [[], given];
    const cell = (category, row) => {
      const slot = slotsOf(category, row);
      const label = `${category.name} of ${layout.categories[0].items[row - 1]}`;
      const options = slot.map(({ item }, index) => [index, item]);
      const control = select([["", "?"], ...options], { "aria-label": label });
      control.addEventListener("change", () => {
        const old = slot.filter(({ name, value }) => guesses()[name] === value);
        const changes = Object.fromEntries(old.map(({ name }) => [name, ""]));
        const chosen = slot[control.value];
        moves.make({ guesses: { ...changes, ...(chosen && { [chosen.name]: chosen.value }) } });
      });
      slots.push({ slot, control });
      return control;
    };
    show(view.element, logicTable(layout.categories, cell));
    const names = slots.flatMap(({ slot }) => slot.map(({ name }) => name));
    view.names = new Set([...names, ...Object.keys(fixed)]);
  };
  view.draw = ({ wrong, steps }) => {
    const [values, lit] = [guesses(), { ...litBy(steps), wrong }];
    for (const { slot, control } of slots) {
      const at = slot.findIndex(({ name, value }) => values[name] === value);
      const mark = ["wrong", "hinted"].find((tone) => lit[tone]?.includes(slot[at]?.name));
      control.value = at < 0 ? "" : at;
      control.ariaInvalid = mark === "wrong";
      control.dataset.mark = mark ?? "";
    }
  };
  return view;
}

/** The rules in words if there are any, and always a way to the statements themselves. */
function statedRules({ statements, clues, rules, genres, settings }, { board, layout }) {
  const unasked = board?.unasked ?? [];
  const isDescribed = board && (genres.some(({ text }) => text) || settings.description);
  const own = board ? (isDescribed ? [] : rules) : [...rules, ...clues.map(sentence)];
  const rest =
    unasked.length > 0 &&
    `The grid does not show ${unasked.join(", ")}: any values that fit will do.`;
  const isOpen = board ? !isDescribed : clues.length === 0;
  return [
    h(
      "ul.rules",
      { class: layout.categories.length > 0 && "listed" },
      [...own, rest].map((rule) => rule && h("li", rule)),
    ),
    h(
      "details.revealed",
      { open: isOpen },
      h("summary", "The rules as statements"),
      h("pre", statements.join("\n")),
    ),
  ];
}

function response({ holds, wrong, certainty, steps, is_solved }, question, { board }, light) {
  const item = (step) => {
    const [on, off] = [() => light(step), () => light(null)];
    const alone = { tabindex: 0, onmouseenter: on, onfocus: on, onmouseleave: off, onblur: off };
    return h("li", steps.length > 1 ? alone : {}, step.text);
  };
  const told = steps.length > 0 && [
    h("ol.told", steps.map(item)),
    rulesOf(steps),
    board && h("p.guide", legendOf(board)),
  ];
  if (is_solved) return [verdict("good", "Solved!", "Every rule holds."), told];
  if (told) return [verdict("mixed", "Hint", "It is filled in, and Undo takes it back."), told];
  if (holds === null) return verdict("unsure", "Unknown", "The check was stopped before it ended.");
  if (!holds) return verdict("bad", "That cannot work", advice(wrong.length, certainty));
  if (question.hint) {
    return verdict("unsure", "No hint", "Nothing more follows: the puzzle has several solutions.");
  }
  const hasBegun = Object.keys(question.guesses).length > 0;
  if (!hasBegun) return h("p.guide", "Nothing is filled in yet.");
  return verdict("good", "So far, so good", "What you have filled in fits a solution.");
}

function advice(count, certainty) {
  const these = plural(count, "entry", "entries");
  return {
    "no solution": "This puzzle has no solution, so no entry can be right.",
    "only solution": `${these} ${count === 1 ? "is" : "are"} wrong, and marked in red.`,
    nearest: `The nearest solution differs in ${these}, marked in red.`,
    near: `The rest fit a solution if you change the ${these} marked in red. Fewer changes may do.`,
    unknown: "There was not enough time to find which entries are wrong.",
  }[certainty];
}
