// The list of the folder's files and of the examples.

import { button, h, show } from "../dom.js";
import { arrowKeys } from "../keys.js";
import { pickFiles } from "../picker.js";

const MOST_LISTED = 500;

/** `actions` holds create, createGrid, open and openFromComputer. */
export function libraryFor(folder, actions) {
  const filter = h("input", { type: "search", placeholder: "Find a puzzle", oninput: draw });
  filter.ariaLabel = filter.placeholder;
  const lists = h(".lists");
  const browse = () => pickFiles(actions.openFromComputer, { accept: ".prb,.txt", multiple: true });
  const buttons = h(".row", button("New", actions.create), button("Open…", browse));
  const grid = button("New grid puzzle…", actions.createGrid);
  let listed = null;
  arrowKeys(lists, "button", ["ArrowUp", "ArrowDown"]);

  function group(title, entries, whenEmpty, isTabStop = true) {
    const wanted = folded(filter.value)
      .split(/[\s_-]+/)
      .filter(Boolean);
    const found = entries.filter(([label, { path, example }]) => {
      const names = folded(`${label} ${path ?? `${example}.prb`}`);
      return wanted.every((word) => names.includes(word));
    });
    const items = found.slice(0, MOST_LISTED).map(([label, origin], index) => {
      const attributes = { class: "bare", title: label, tabindex: index || !isTabStop ? -1 : 0 };
      return h(
        "li",
        button(label, () => actions.open(origin), attributes),
      );
    });
    const remark = wanted.length ? "Nothing by that name." : whenEmpty;
    return h(
      "section",
      { "aria-label": title },
      h("h2", title),
      items.length ? h("ul", items) : h("p.guide", remark),
      found.length > items.length && h("p.guide", "Type part of a name to find the others."),
    );
  }

  function draw() {
    const { folder: root, files, listed_all, examples, genres } = folder.catalogue;
    const own = files.map((path) => [path.replace(/\.prb$/i, ""), { path }]);
    const shipped = Object.entries(examples).map(([example, title]) => [title, { example }]);
    const grids = Object.entries(genres).map(([example, { title }]) => [title, { example }]);
    for (const entries of [shipped, grids]) entries.sort(([a], [b]) => a.localeCompare(b));
    show(
      lists,
      group("Your folder", own, `Puzzles that you save go in ${root}`),
      !listed_all && h("p.guide", "The folder is too large to search in full."),
      group("Examples", shipped, ""),
      // The arrow keys lead on to these from the examples.
      group("Grid puzzles", grids, "", filter.value !== ""),
    );
  }

  function update() {
    if (listed === JSON.stringify(folder.catalogue)) return;
    listed = JSON.stringify(folder.catalogue);
    draw();
  }

  folder.addEventListener("change", update);
  update();
  return h("aside.library", { "aria-label": "Puzzles" }, buttons, grid, filter, lists);
}

/** In lower case and without accents, so that "enigme" finds "Énigme". */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
