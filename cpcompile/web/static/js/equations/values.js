// A puzzle's values set out as its layout says: a logic grid's table, arrays as grids, and tiles.

import { button, download, h } from "../dom.js";
import { grouped, inNameOrder } from "../format.js";
import { stillPicture } from "../grids/surface.js";
import { columnSum, tile, tiles } from "./tiles.js";

const MOST_ENTRIES_SHOWN = 10_000;
const LONGEST_ROW = 20;

const range = ([low, high]) => Array.from({ length: high - low + 1 }, (_, k) => low + k);

/** The ways to fill one place of a logic grid's table: an `item`, if variable `name` has `value`. */
export function slotsOf({ items, array, variables }, row) {
  return items.map((item, k) =>
    array
      ? { item, name: `${array}[${row}]`, value: item }
      : { item, name: variables[k], value: `${row}` },
  );
}

function filledSlot(category, row, values) {
  return slotsOf(category, row).find(({ name, value }) => String(values[name]) === value);
}

/** The first category names the rows. `cell(category, row)` fills in the rest. */
export function logicTable(categories, cell) {
  const [first, ...others] = categories;
  const rows = first.items.map((item, k) =>
    h(
      "tr",
      h("th", item),
      others.map((category) => h("td", cell(category, k + 1))),
    ),
  );
  const headings = h(
    "tr",
    categories.map(({ name }) => h("th", name)),
  );
  return h(".scrolls", h("table.logic", h("thead", headings), h("tbody", rows)));
}

/** An array as grids of its entries' names. One of three or more indexes gives several. */
function gridsOf(name, spans, outer = []) {
  if (spans.length > 2) {
    return range(spans[0]).flatMap((index) => gridsOf(name, spans.slice(1), [...outer, index]));
  }
  const row = (...before) => range(spans.at(-1)).map((c) => `${name}[${[...outer, ...before, c]}]`);
  const rows = spans.length === 1 ? [row()] : range(spans[0]).map((r) => row(r));
  return [{ title: outer.length ? `${name}[${outer},*,*]` : name, rows }];
}

/** `cell(name)` gives what stands for an entry. A long list is wrapped. */
export function arrayGrids(arrays, cell) {
  return Object.entries(arrays).map(([name, spans]) => {
    const size = spans.reduce((product, [low, high]) => product * (high - low + 1), 1);
    if (size > MOST_ENTRIES_SHOWN) {
      return h("p.guide", `${name} has ${grouped(size)} entries, which are too many to show.`);
    }
    return gridsOf(name, spans).map(({ title, rows }) => {
      const wrapped = (row) =>
        row.length > LONGEST_ROW
          ? [row.slice(0, LONGEST_ROW), ...wrapped(row.slice(LONGEST_ROW))]
          : [row];
      const lines = (spans.length === 1 ? wrapped(rows[0]) : rows).map((row) =>
        h(
          "tr",
          row.map((entry) => h("td", { title: entry }, cell(entry))),
        ),
      );
      return h(".scrolls", h("table.array", h("caption", title), h("tbody", lines)));
    });
  });
}

/** `values` may lack some. `marked` names those to draw the eye to, and `pencil` has candidates. */
export function valuesView({ sum, categories, arrays, letters }, values, marked = [], pencil = {}) {
  const lit = new Set(marked);
  const text = (name, shown) => h("span", { class: lit.has(name) && "marked" }, shown);
  const slot = (category, row) => {
    const found = filledSlot(category, row, values);
    return found && text(found.name, found.item);
  };
  const letter = (name) => tile(name, values[name] ?? "\u00a0", lit.has(name));
  const own = Object.fromEntries(letters.map((name) => [name, values[name] ?? "\u00a0"]));
  const open = inNameOrder(letters).filter((name) => !(name in values) && pencil[name]);
  const candidates = open.map((name) => h("li", h("b", name), ` ${pencil[name].join(" ")}`));
  return h(
    ".values",
    categories.length > 0 && logicTable(categories, slot),
    arrayGrids(arrays, (name) => text(name, values[name] ?? "")),
    sum ? columnSum(sum, letter) : letters.length > 0 && tiles(own, marked),
    open.length > 0 && h("ul.candidates", { "aria-label": "Candidates" }, candidates),
  );
}

/** Each solution in `found` in full: its picture, its other values, and its equations. */
export function solutionCards(found, stem) {
  const { layout, csv_layout, values = [], differing, filled, pictures } = found;
  const cards = values.map((solution, k) => {
    const saveCsv = () => download(`${stem}.csv`, [csvOfGrids(csv_layout, [solution])], "text/csv");
    const saveSvg = () => download(`${stem}.svg`, [pictures[k]], "image/svg+xml");
    const downloads = [
      csv_layout && button("CSV", saveCsv, { title: "Download this solution as CSV" }),
      pictures[k] && button("SVG", saveSvg, { title: "Download this picture" }),
    ];
    return h(
      ".solution",
      pictures[k] && stillPicture(pictures[k], "A solution"),
      valuesView(layout, solution, differing),
      filled[k].length > 0 && h("pre.filled", filled[k].join("\n")),
      h(".row.downloads", downloads),
    );
  });
  return cards.length > 1 ? h(".pair", cards) : cards;
}

/** As the command line writes them: each table or grid in turn, with an empty line between. */
export function csvOfGrids({ categories, arrays, letters }, solutions) {
  const grids = Object.entries(arrays).map(([name, spans]) => [
    name,
    gridsOf(name, spans).flatMap(({ rows }) => rows),
  ]);
  grids.push(...inNameOrder(letters).map((name) => [name, [[name]]]));
  const blocks = (values) => {
    if (categories.length) {
      const item = (category, row) => {
        const { item } = filledSlot(category, row, values);
        return category.array ? item : csvText(item);
      };
      const rows = range([1, categories[0].items.length]).map((row) =>
        categories.map((each) => item(each, row)),
      );
      return [[categories.map(({ name }) => csvText(name)), ...rows]];
    }
    return grids.map(([name, rows]) => [
      ...(grids.length > 1 ? [[name]] : []),
      ...rows.map((row) => row.map((entry) => values[entry])),
    ]);
  };
  const texts = [];
  for (const values of solutions) texts.push(...blocks(values).map((rows) => rows.join("\n")));
  return withByteOrderMark(`${texts.join("\n\n")}\n`);
}

/** A spreadsheet would run a text such as =SUM(...) as a formula. */
function csvText(text) {
  const safe = /^\s*[=+@-]/.test(text) ? `'${text}` : text;
  return /[",\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Without this mark, Excel takes the letters of other alphabets for Windows-1252. */
export function withByteOrderMark(text) {
  return /[^\n -~]/.test(text) ? `\ufeff${text}` : text;
}
