// The picture above a grid puzzle's text. Filling in a clue on it rewrites the text.

import { askUntil } from "../dialogs.js";
import { button, field, h, show } from "../dom.js";
import { markText } from "../verdict.js";
import { GridInput } from "./input.js";
import { isInACell, patch, placesOf, regionTint, words } from "./surface.js";

export function cluesFor(puzzle) {
  let [board, pen] = [null, null];
  /** Entries that are on their way into the text, and how many such edits are not done. */
  let [pending, underWay] = [{}, 0];
  const written = (name) => board.fields.find((each) => name in each.values)?.values[name] ?? "";
  const valueOf = (name) => pending[name] ?? written(name);
  const other = h("input.other", { "aria-label": "Another entry", placeholder: "Other" });
  const input = new GridInput("The puzzle's clues", {
    valueOf,
    edit,
    redraw,
    extras: ({ input }) => ["entry", "line", "region"].includes(input) && other,
  });
  other.addEventListener("change", () => {
    edit({ [input.cursor.name]: other.value.trim() });
    other.value = "";
  });
  const complaint = h("p.complaint");
  const size = button("", askForSize);
  const clear = button("Clear the grid", () => resize(board.rows, board.columns, true));
  const body = h(".clues", input.element, complaint, input.guide, h(".row", size, clear));
  const element = h(
    "details.grid-editor",
    { open: true, hidden: true },
    h("summary", "Grid"),
    body,
  );

  async function rewrite(task, fields) {
    underWay++;
    try {
      await puzzle.rewrite(pen, task, fields);
    } finally {
      if (--underWay === 0) await puzzle.read();
      if (underWay === 0) pending = {};
      redraw();
    }
  }

  function edit(changes) {
    if (!pen?.isCurrent()) return;
    Object.assign(pending, changes);
    redraw();
    rewrite("clues", { changes });
  }

  function resize(rows, columns, emptied = false) {
    const done = rewrite("resize", { rows, columns, emptied });
    // This picture is of the grid as it was, so it must wait for the next reading.
    pen = null;
    drawStaleness();
    return done.finally(() => puzzle.reread());
  }

  function askForSize() {
    const [rows, columns] = [board.rows, board.columns].map((value) =>
      h("input", { type: "number", min: 2, max: 100, required: true, value }),
    );
    const fields = h(".row", field("Rows", rows), field("Columns", columns));
    askUntil("The grid's size", fields, "Change", async () => {
      await resize(rows.valueAsNumber, columns.valueAsNumber);
      return true;
    });
  }

  function redraw() {
    if (!board) return;
    const faulty = new Set(board.faulty.flatMap((name) => [name, name.replace(/,\d+]$/, "]")]));
    const isRegion = input.cursor?.field.input === "region";
    const labelled = isRegion ? input.places.filter(({ name }) => valueOf(name)) : [];
    const isOutside = ({ x, y }) => x < 0 || y < 0 || x > board.columns || y > board.rows;
    const unseen = input.places.filter(
      (place) => !valueOf(place.name) && (isOutside(place) || !isInACell(place)),
    );
    input.surface.setLights(
      labelled.map((place) => regionTint(place, valueOf(place.name))),
      unseen.map((place) => patch(place, { class: "vacant" })),
      placesOf(board.fields)
        .filter(({ name }) => faulty.has(name))
        .map((place) => patch(place, { class: "wrong", "data-name": place.name })),
    );
    const isUndrawn = ({ name, field }) =>
      valueOf(name) !== written(name) || field.unseen.includes(valueOf(name));
    show(
      input.surface.notes,
      (isRegion ? labelled : input.places.filter(isUndrawn)).map(({ name, x, y }) =>
        words({ x: x + 0.24, y: y + 0.26 }, valueOf(name), 0.27),
      ),
    );
    input.draw();
  }

  function drawStaleness() {
    // Not inert, which would take the keyboard's focus away at each Undo.
    body.classList.toggle("outdated", !pen?.isCurrent());
  }

  puzzle.addEventListener("change", drawStaleness);
  puzzle.addEventListener("reading", () => {
    const { facts, marks } = puzzle.reading;
    // The old picture stays while the text cannot be read, so that the editor does not jump.
    element.hidden = !facts?.board && (!board || Boolean(facts?.layout) || !puzzle.text.trim());
    if (facts?.board) {
      // Edits that wait their turn hold the old pen, so it stays in use for as long as it writes.
      if (!pen?.isCurrent()) pen = puzzle.pen();
      if (underWay === 0) pending = {};
      board = facts.board;
      size.textContent = `Size: ${board.rows} × ${board.columns}`;
      input.setBoard(board);
    } else {
      pen = null;
      if (element.hidden) board = null;
    }
    const error = facts?.board && marks.find(({ severity }) => severity === "error");
    complaint.textContent = error ? markText({ message: error.message }) : "";
    drawStaleness();
  });
  return element;
}
