// A board with values in it: those of a player, or those that the steps have reached.

import { h, show, svg } from "../dom.js";
import { job } from "../server.js";
import { CELL, isInACell, patch, placesOf, regionTint, words } from "./surface.js";

const MOST_IN_FIXED_POSITIONS = 16;

export class Progress {
  #surface;
  #board;
  #fields;
  #places;
  /** The values in the server's picture, and the latest state that was asked for. */
  #drawn = null;
  #state = null;
  #isAsking = false;

  /** `fields` are the puzzle's own, as its tasks take them. */
  constructor(surface, board, fields) {
    [this.#surface, this.#board, this.#fields] = [surface, board, fields];
    this.#places = placesOf(board.fields);
  }

  /** The surface has been given to another. */
  close() {
    this.#state = null;
  }

  /**
   * `values`, `pencil` and `struck` are by name, the last two as lists. `lit` has a list of names
   * for each tone, the weakest first. `numbersRegions` writes each region's number in its cells.
   */
  draw(state) {
    this.#state = { pencil: {}, struck: {}, lit: {}, ...state };
    this.#drawLayers();
    this.#catchUp();
  }

  async #catchUp() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      while (this.#state && JSON.stringify(this.#drawn) !== JSON.stringify(this.#state.values)) {
        const { values } = this.#state;
        const { picture } = await job("sketch", { ...this.#fields, values });
        if (!this.#state) return;
        this.#drawn = values;
        this.#surface.setPicture(picture);
        this.#drawLayers();
      }
    } finally {
      this.#isAsking = false;
    }
  }

  #drawLayers() {
    const { values, pencil, struck, lit, numbersRegions } = this.#state;
    const inRegions = this.#places.filter((p) => p.field.input === "region" && p.name in values);
    const strongest = new Map();
    for (const [tone, names] of Object.entries(lit)) {
      for (const name of names) {
        for (const [x, y] of this.#board.spots[name] ?? []) {
          strongest.set(`${x} ${y}`, patch({ x, y }, { class: tone, "data-name": name }));
        }
      }
    }
    const tints = inRegions.map((place) => regionTint(place, values[place.name]));
    this.#surface.setLights(tints, [...strongest.values()]);
    const hasCorners = this.#surface.has("corner");
    const note = (place) => {
      const { name, field, x, y } = place;
      if (!(name in values)) {
        return pencilMarks(place, pencil[name] ?? [], struck[name] ?? [], hasCorners);
      }
      if (field.input === "region") {
        return numbersRegions && words({ x: x + 0.28, y: y + 0.3 }, values[name], 0.25);
      }
      if (String(values[name]) === field.blank) return !this.#isGiven(place) && blankMark(place);
      const isLate = this.#drawn && this.#drawn[name] !== values[name] && field.input === "entry";
      return isLate && words(place, values[name], 0.55, { class: "late" });
    };
    show(this.#surface.notes, this.#places.map(note));
  }

  #isGiven({ name }) {
    return name in (this.#state.fixed ?? {});
  }
}

/** Says that a place is known to have no mark. It keeps clear of a clue in the cell's middle. */
function blankMark(place) {
  const [x, y] = [place.x * CELL, place.y * CELL];
  const attributes = { class: "blank", "data-name": place.name };
  if (isInACell(place)) return svg("circle", { cx: x + 13, cy: y + 13, r: 2.6, ...attributes });
  return svg("path", { d: `M${x - 3} ${y - 3}l6 6m0-6l-6 6`, ...attributes });
}

/** With few enough values, each has its own position in the cell. */
function pencilMarks({ name, x, y, field }, marks, struck, hasCorners) {
  const all = [...marks, ...struck].map(String).sort((a, b) => a - b);
  if (!all.length || field.input !== "entry") return null;
  const choices = field.choices.map(([value]) => value);
  const isFixed =
    choices.length <= MOST_IN_FIXED_POSITIONS && all.every((v) => choices.includes(v));
  const order = isFixed ? choices : all;
  const columns = Math.max(Math.ceil(Math.sqrt(order.length)), 2);
  const rows = Math.max(Math.ceil(order.length / columns), 2);
  const [width, height, top] = hasCorners ? [0.74, 0.6, -0.2] : [0.78, 0.78, -0.39];
  const digits = Math.max(...order.map((value) => value.length));
  const size = Math.min(0.28, (1.05 * height) / rows, (1.6 * width) / columns / digits);
  const written = all.map((value) => {
    const k = order.indexOf(value);
    const at = {
      x: x + width * (((k % columns) + 0.5) / columns - 0.5),
      y: y + top + (height * (Math.floor(k / columns) + 0.5)) / rows,
    };
    const label = field.choices.find(([each]) => each === value)?.[1] ?? value;
    return words(at, label, size, { class: struck.map(String).includes(value) && "struck" });
  });
  return svg("g.pencil", { "data-name": name }, written);
}

/** What a step lights up: its rules' cells, the cells it uses, its clues, and what it changes. */
export function litBy(steps) {
  const all = (part) => steps.flatMap(part);
  return {
    ruled: all((step) => step.region),
    used: all((step) => step.variables),
    clue: all((step) => step.clues),
    narrowed: all((step) => Object.keys(step.removes)),
    hinted: all((step) => Object.keys(step.sets)),
  };
}

/** The rules that the steps use, by name. */
export function rulesOf(steps) {
  const rules = [...new Set(steps.flatMap((step) => step.rules))];
  return h(
    "ul.cited",
    { "aria-label": "Rules used" },
    rules.map((rule) => h("li", rule)),
  );
}

/** What a step's words stand for, where the board shows something other than numbers. */
export function legendOf({ fields }) {
  const marked = fields.filter((field) => field.blank !== null);
  const lines = marked.filter((field) => field.choices[0][1] === "line");
  if (lines.length === 2) {
    const [across, down] = lines.map(({ name }) => `${name}[r,c]`);
    return `${across} is the line from point (r, c) to the right, and ${down} is the line down from it.`;
  }
  const meanings = marked.flatMap(({ choices }) =>
    choices.map(([v, label]) => `${v} is “${label}”`),
  );
  if (fields.some(({ input }) => input === "region")) meanings.push("a number is a region");
  return meanings.length ? `In the steps, ${[...new Set(meanings)].join(" and ")}.` : "";
}

/** Every place that a step may light up. */
export function extentOf({ spots }) {
  return Object.values(spots).flatMap((points) => points.map(([x, y]) => ({ x, y })));
}
