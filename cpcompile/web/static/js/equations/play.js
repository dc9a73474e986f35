// "Try it yourself": a box for each variable, with checks and hints. The puzzle keeps the guesses.

import { button, h, show } from "../dom.js";
import { inNameOrder, plural } from "../format.js";
import { verdict } from "../verdict.js";
import { Pane } from "./pane.js";
import { columnSum } from "./tiles.js";
import { arrayGrids } from "./values.js";

/** Whether it is played on a picture or in a table, and not in these boxes. */
export function hasGame({ facts }) {
  return Boolean(facts.has_board || facts.layout?.categories.length);
}

export function playFor(puzzle) {
  const [rules, letters, equations] = [h("ul.rules"), h(".tiles.guesses"), h(".revealed")];
  const grids = h(".values");
  /** Whether the player has asked to see the equations or to hide them. Null until then. */
  let choice = null;
  const isRevealed = () => choice ?? !puzzle.facts.is_described;
  const reveal = button("", () => {
    choice = !isRevealed();
    draw();
  });
  const buttons = h(
    ".row",
    button("Check", () => check(false), { class: "primary" }),
    button("Hint", () => check(true)),
    button("Clear", () => setGuesses({})),
    reveal,
  );
  const pane = new Pane(puzzle, { controls: [rules, grids, letters, equations, buttons], present });
  pane.element.classList.add("card", "play");
  /** What the latest check said: the `guesses` that it is about, and a mark for some of them. */
  let judged = { guesses: {}, marks: {} };

  function draw() {
    const { variables, statements = [], layout } = puzzle.facts;
    const canPlay = variables.length > 0 && !hasGame(puzzle);
    const sum = layout?.sum;
    buttons.hidden = !canPlay;
    const stated = canPlay ? puzzle.facts.rules : [whyNot(puzzle)];
    show(
      rules,
      stated.map((rule) => h("li", rule)),
    );
    reveal.textContent = isRevealed() ? "Hide the equations" : "Show the equations";
    const isShown = canPlay && isRevealed();
    show(letters, canPlay && !(isShown && sum) && inNameOrder(layout.letters).map(box));
    show(grids, canPlay && arrayGrids(layout.arrays, box));
    show(equations, isShown && (sum ? columnSum(sum, box) : h("pre", statements.join("\n"))));
    drawGuesses();
  }

  function box(name) {
    const input = h("input", {
      name,
      autocomplete: "off",
      inputmode: puzzle.facts.takes_digits_only && "numeric",
      onfocus: () => input.select(),
      onkeydown: (event) => event.key === "Enter" && check(false),
      oninput: () => setGuesses({ ...puzzle.state.guesses, [name]: input.value.trim() }),
    });
    return h("label.tile", h("small", name), input);
  }

  function setGuesses(guesses) {
    const filled = Object.entries(guesses).filter(([, value]) => value);
    puzzle.update({ guesses: Object.fromEntries(filled), isSolved: false });
  }

  /** Guesses for letters that the text has lost are kept, since an edit may bring them back. */
  function currentGuesses() {
    const known = new Set(puzzle.facts.variables);
    return Object.fromEntries(Object.entries(puzzle.state.guesses).filter(([n]) => known.has(n)));
  }

  function drawGuesses() {
    const guesses = currentGuesses();
    const isJudged = JSON.stringify(judged.guesses) === JSON.stringify(guesses) && pane.isCurrent;
    if (!isJudged) {
      judged = { guesses, marks: {} };
      if (pane.activity.question || pane.output.firstChild) pane.activity.clear();
    }
    for (const input of pane.element.querySelectorAll("input")) {
      const [guess, mark] = [guesses[input.name] ?? "", judged.marks[input.name] ?? ""];
      if (input.value !== guess) input.value = guess;
      input.style.width = `${Math.max(guess.length, 2) + 0.5}ch`;
      input.ariaInvalid = mark === "wrong";
      input.parentElement.dataset.mark = mark;
    }
  }

  async function check(hint) {
    await puzzle.settle();
    await puzzle.read();
    const guesses = currentGuesses();
    if (Object.keys(guesses).length || hint) return pane.run("guess", { guesses, hint });
    show(pane.output, h("p.guide", "Type a value for a letter."));
  }

  function present(question) {
    judged = { guesses: question.guesses, marks: {} };
    function draw(found) {
      const { hint, wrong, is_solved } = found;
      const hinted = hint ? { [hint.variable]: String(hint.value) } : {};
      const guesses = { ...question.guesses, ...hinted };
      const marked = (names, mark) => Object.fromEntries(names.map((name) => [name, mark]));
      const marks = {
        ...marked(Object.keys(hinted), "hinted"),
        ...marked(is_solved ? Object.keys(guesses) : [], "right"),
        ...marked(wrong, "wrong"),
      };
      judged = { guesses, marks };
      puzzle.update({ guesses: { ...puzzle.state.guesses, ...hinted }, isSolved: is_solved });
      const left = puzzle.facts.variables.length - Object.keys(guesses).length;
      return response(found, left, question.hint, isRevealed());
    }
    return { draw };
  }

  puzzle.addEventListener("reading", draw);
  puzzle.addEventListener("change", drawGuesses);
  buttons.hidden = true;
  return Object.assign(pane, { check: () => check(false) });
}

function whyNot({ facts }) {
  if (facts.has_too_many) return "This puzzle has too many variables to fill in by hand.";
  return "There is nothing to guess until the puzzle can be read. Edit and solve shows why.";
}

function response(found, left, wantsHint, isRevealed) {
  const { holds, hint, text, quotes_equations, is_solved } = found;
  const reasons = text && h("pre.reasons", text);
  const why = quotes_equations
    ? h("details", { open: isRevealed }, h("summary", "Why? (This shows equations.)"), reasons)
    : reasons;
  const hinted = hint && `${hint.variable} = ${hint.value}`;
  if (is_solved) {
    const last = hint && `The last hint was ${hinted}.`;
    return [verdict("good", "Solved!", last, "Every equation holds."), hint && why];
  }
  if (hint) return [verdict("mixed", `Hint: ${hinted}`), why];
  if (holds === null) return verdict("unsure", "Unknown", "The check was stopped before it ended.");
  if (!holds) return [verdict("bad", left ? "That cannot work" : "Not quite", advice(found)), why];
  if (wantsHint) return verdict("unsure", "No hint", text);
  return verdict("good", "So far, so good", `These fit a solution. ${left} to go.`);
}

function advice({ wrong, certainty }) {
  const [names, these] = [inNameOrder(wrong).join(", "), plural(wrong.length, "guess", "guesses")];
  const verb = wrong.length === 1 ? "is" : "are";
  return {
    "no solution": "This puzzle has no solution, so no guess can be right.",
    "only solution": `${these} ${verb} wrong: ${names}.`,
    nearest: `The nearest solution differs in ${these}: ${names}.`,
    near: `The rest fit a solution if you change ${these}: ${names}. Fewer changes may do.`,
    unknown: "There was not enough time to find which guesses are wrong.",
  }[certainty];
}
