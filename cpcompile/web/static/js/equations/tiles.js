// Letters and their values as tiles, and a sum of words set out in columns.

import { h } from "../dom.js";
import { inNameOrder } from "../format.js";

const MOST_TILES = 300;

export function tile(name, value, isMarked = false) {
  const attributes = { class: isMarked && "marked", "data-name": name };
  return h("span.tile", attributes, h("small", name), h("b", value));
}

/** `marked` is a list of names to draw the eye to. */
export function tiles(solution, marked = []) {
  const names = inNameOrder(Object.keys(solution));
  const shown = names.slice(0, MOST_TILES);
  return h(
    ".tiles",
    shown.map((name) => tile(name, solution[name], marked.includes(name))),
    names.length > shown.length && h("span", `and ${names.length - shown.length} more`),
  );
}

/** `words` are lists of letters, the total last. `cell(letter)` makes each place's element. */
export function columnSum(words, cell) {
  const width = Math.max(...words.map((word) => word.length));
  const rows = words.map((word, index) => [
    index === words.length - 1 && h("hr"),
    h("span.sign", index === words.length - 2 ? "+" : ""),
    Array.from({ length: width - word.length }, () => h("span")),
    word.map((letter) => cell(letter)),
  ]);
  return h(".column-sum", { style: { "--columns": width } }, rows);
}
