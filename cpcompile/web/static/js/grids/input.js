// Filling in a board by mouse, keyboard or touch. Setters use it for clues, and players for values.
//
// The server describes each array or block of data as a field: see setter/play/fields.py.

import { button, h, show, switcher } from "../dom.js";
import { followPointer, neighbour } from "./pointer.js";
import { Surface, isInACell, patch, placesOf } from "./surface.js";

// Keys that come within this time of each other make one number.
const TYPING_MILLISECONDS = 1200;
const ALIKE = { "*": "×", x: "×", "/": "÷", "-": "−" };
const GUIDES = {
  entry: "Pick a cell, and type or tap its entry.",
  cycle: "Click or tap to change a mark, or drag over several. A right click goes backward.",
  line: "Pick a margin, and type its numbers with spaces between them.",
  region: "Drag from an empty cell to start a region, or from a region to extend it.",
  path: "Drag over cells to add a line. Erase removes those that pass through the chosen cell.",
};
const SIDES_GUIDE = "A click between two cells changes what is there.";

/** Fields that share no place are filled in together. Each such group is a tool. */
function toolsOf(fields) {
  const tools = [];
  for (const field of fields) {
    const spots = Object.values(field.places).map(String);
    const isAlone = ["region", "path"].includes(field.input);
    const fits = (tool) => !tool.isAlone && !spots.some((spot) => tool.spots.has(spot));
    const tool = (!isAlone && tools.find(fits)) || { isAlone, fields: [], spots: new Set() };
    if (!tool.fields.length) tools.push(tool);
    tool.fields.push(field);
    for (const spot of spots) tool.spots.add(spot);
  }
  const label = (tool) => tool.fields.map(({ name }) => name.toLowerCase()).join(", ");
  return new Map(tools.map((tool) => [label(tool), placesOf(tool.fields)]));
}

export class GridInput {
  surface = new Surface();
  /** The chosen place, and all the places of the chosen tool. */
  cursor = null;
  places = [];
  #model;
  #tools = new Map();
  #tool = null;
  #goal = {};
  #typed = { text: "", at: 0 };
  #hovered = null;
  #swept = [];
  #keys = null;
  #hasSides = false;
  #picker = h("div");
  #keypad = h(".keypad", { role: "group", "aria-label": "Entries" });
  #spoken = h("span.spoken", { "aria-live": "polite" });
  guide = h("p.guide");

  /**
   * `model` has `valueOf(name)`, which is "" for an empty place; `edit(changes)`; and `redraw()`.
   * It may have `isFixed(name)`; `enter(place, value, isAmended)`, for what is typed; `onSpace()`;
   * and `extras(field)`, which gives more controls for the keypad.
   */
  constructor(label, model) {
    this.#model = model;
    const { element } = this.surface;
    Object.assign(element, { tabIndex: 0, role: "application", ariaLabel: label });
    element.addEventListener("keydown", (event) => this.#onKey(event));
    // Until the board is used, its cursor would only look like a part of the puzzle.
    element.addEventListener("focus", () => element.classList.add("used"));
    followPointer(this.surface, {
      places: () => this.places,
      canDrag: () => this.#canDrag(),
      hover: (place) => place !== this.#hovered && ((this.#hovered = place), this.#drawCursor()),
      preview: (places) => ((this.#swept = places), this.#drawCursor()),
      tap: (place, isBackward) => this.#tap(place, isBackward),
      sweep: (places, isBackward) => this.#sweep(places, isBackward),
    });
    // A click on a key or a tool leaves the keyboard with the board.
    for (const buttons of [this.#keypad, this.#picker]) {
      buttons.addEventListener("mousedown", (event) => {
        if (!event.target.closest("button")) return;
        event.preventDefault();
        element.focus({ preventScroll: true });
      });
    }
    this.element = h(".grid-input", this.#picker, element, this.#keypad, this.#spoken);
  }

  setBoard({ picture, fields }, extent = placesOf(fields)) {
    const before = [...this.#tools.keys()].join("\n");
    this.#tools = toolsOf(fields);
    this.surface.setPicture(picture, extent);
    const labels = [...this.#tools.keys()];
    if (labels.join("\n") === before) return this.#choose(this.#tool);
    const choices = labels.map((label) => [label, label]);
    const picker = switcher(".segments", "What to fill in", choices, (tool) => this.#choose(tool));
    show(this.#picker, labels.length > 1 && picker.element);
    picker.choose(labels[0]);
  }

  #choose(tool) {
    [this.#tool, this.places] = [tool, this.#tools.get(tool)];
    const isHere = ({ x, y }) => x === this.cursor?.x && y === this.cursor?.y;
    const first = this.places.find(({ name }) => !this.#model.isFixed?.(name)) ?? this.places[0];
    const same = this.places.find(isHere);
    if (same) this.cursor = same;
    else this.#moveTo(first);
    this.#hasSides = !this.places.every(isInACell);
    this.surface.element.classList.toggle("drags", this.#canDrag());
    this.#model.redraw();
    this.draw();
  }

  #canDrag() {
    return this.places.every(({ field }) => ["cycle", "region", "path"].includes(field.input));
  }

  #moveTo(place, goal = { x: place.x, y: place.y }) {
    [this.cursor, this.#goal, this.#typed] = [place, goal, { text: "", at: 0 }];
  }

  /** For the owner to call when a value has changed. */
  draw() {
    if (!this.cursor) return;
    const { name, field } = this.cursor;
    const label = field.choices.find(([value]) => value === this.#model.valueOf(name))?.[1];
    this.#spoken.textContent = `${name}: ${label ?? (this.#model.valueOf(name) || "not filled in")}`;
    this.surface.element.dataset.cursor = name;
    const note = field.note && `“${field.name.toLowerCase()}” holds: ${field.note}.`;
    this.guide.textContent = [
      GUIDES[field.input],
      this.#hasSides && field.input !== "cycle" && SIDES_GUIDE,
      note,
    ]
      .filter(Boolean)
      .join(" ");
    this.#drawCursor();
    this.#drawKeypad(field);
  }

  #drawCursor() {
    show(
      this.surface.controls,
      this.#hovered && patch(this.#hovered, { class: "hovered" }),
      this.#swept.map((place) => patch(place, { class: "swept" })),
      this.cursor && patch(this.cursor, { class: "cursor", rx: isInACell(this.cursor) ? 2 : 8 }),
    );
  }

  #drawKeypad(field) {
    // Replacing a button would lose a click that has begun.
    const keys = JSON.stringify([field.input, field.choices, field.takes_numbers]);
    if (keys === this.#keys) return;
    this.#keys = keys;
    const key = (label, action) => button(label, action, { class: label.length < 3 && "short" });
    const digits = field.takes_numbers && field.input !== "region" ? [..."1234567890"] : [];
    show(
      this.#keypad,
      digits.map((digit) => key(digit, () => this.#type(digit))),
      field.input === "line" && key("Space", () => this.#type(" ")),
      field.choices.map(([value, label]) => key(label, () => this.#enter(value))),
      field.input === "region" && key("New region", () => this.#enter(this.#freshLabel())),
      key("Erase", () => this.#erase()),
      this.#model.extras?.(field),
    );
  }

  #edit(places, value) {
    const open = places.filter(({ name }) => !this.#model.isFixed?.(name));
    const changed = open.filter(({ name }) => this.#model.valueOf(name) !== value);
    if (changed.length) this.#model.edit(Object.fromEntries(changed.map((p) => [p.name, value])));
    this.draw();
  }

  #enter(value, isAmended = false) {
    if (this.#model.isFixed?.(this.cursor.name)) return;
    if (!this.#model.enter) return this.#edit([this.cursor], value);
    this.#model.enter(this.cursor, value, isAmended);
    this.draw();
  }

  #erase() {
    const { name, field } = this.cursor;
    this.#typed.text = "";
    if (field.input !== "path") return this.#enter("");
    const paths = this.#paths();
    this.#setPaths(paths.filter((path) => !path.includes(name)));
  }

  #paths() {
    const lines = this.#model.valueOf(this.cursor.field.name).split("\n");
    return lines.filter(Boolean).map((line) => line.split(" "));
  }

  #setPaths(paths) {
    this.#edit([{ name: this.cursor.field.name }], paths.map((path) => path.join(" ")).join("\n"));
  }

  /** A letter for each region, unless they are numbered. */
  #freshLabel() {
    const labels = this.places.map(({ name }) => this.#model.valueOf(name).toUpperCase());
    const taken = new Set(labels.filter(Boolean));
    const isNumbered = taken.size ? [...taken].every(Number) : !this.cursor.field.takes_numbers;
    const letters = (n) =>
      (n > 26 ? letters((n - 1) / 26) : "") + String.fromCharCode(65 + (Math.floor(n - 1) % 26));
    for (let n = 1; ; n++) {
      const label = isNumbered ? String(n) : letters(n);
      if (!taken.has(label)) return label;
    }
  }

  #following({ name, field }, isBackward) {
    const cycle = ["", ...field.choices.map(([value]) => value)];
    const at = cycle.findIndex((v) => v.toUpperCase() === this.#model.valueOf(name).toUpperCase());
    return at < 0 ? "" : cycle.at((at + (isBackward ? -1 : 1)) % cycle.length);
  }

  #tap(place, isBackward) {
    // A field that loses the focus enters its text, which is for the place that was chosen before.
    this.surface.element.focus({ preventScroll: true });
    this.#moveTo(place);
    if (place.field.input === "cycle") this.#edit([place], this.#following(place, isBackward));
    else if (isBackward) this.#erase();
    this.draw();
  }

  #sweep(places, isBackward) {
    const open = places.filter(({ name }) => !this.#model.isFixed?.(name));
    if (!open.length) return;
    const [{ name, field }] = open;
    const old = this.#model.valueOf(name);
    this.surface.element.focus({ preventScroll: true });
    this.#moveTo(places.at(-1));
    if (field.input === "cycle") {
      const alike = open.filter((place) => this.#model.valueOf(place.name) === old);
      this.#edit(alike, this.#following(open[0], isBackward));
    } else if (field.input === "region") {
      this.#edit(open, isBackward ? "" : old || this.#freshLabel());
    } else if (open.length > 1) {
      this.#setPaths([...this.#paths(), open.map((place) => place.name)]);
    }
  }

  /** Shift and an arrow carry a mark, a region or a line on to the next place. */
  #carry(from, to) {
    const { input } = from.field;
    if (input === "path") {
      const paths = this.#paths();
      const last = paths.at(-1)?.at(-1) === from.name ? paths.pop() : [from.name];
      this.#setPaths([...paths, [...last, to.name]]);
    } else if (input === "region") {
      this.#edit([from, to], this.#model.valueOf(from.name) || this.#freshLabel());
    } else if (input === "cycle" && to.field.input === "cycle") {
      this.#edit([to], this.#model.valueOf(from.name));
    }
  }

  #type(key) {
    const { field } = this.cursor;
    const isSoon = field.input === "line" || Date.now() - this.#typed.at < TYPING_MILLISECONDS;
    const longer = isSoon && this.#typed.text && this.#typed.text + key;
    const named = (text) => {
      const is = (...spellings) => spellings.includes(text.toLowerCase());
      const { choices } = field;
      const exact = choices.find(([value, label]) => is(value.toLowerCase(), label.toLowerCase()));
      const byInitial = /\D/.test(text) && choices.find(([value]) => is(value[0].toLowerCase()));
      return (exact ?? choices.find(([, label]) => label === ALIKE[text]) ?? (byInitial || []))[0];
    };
    const isLabel = field.input === "region" && field.takes_numbers;
    const pattern = isLabel ? /^\w+$/ : field.input === "line" ? /^\d[\d ]*$/ : /^-?\d+$/;
    const free = (text) => (field.takes_numbers && pattern.test(text) ? text.trim() : undefined);
    const startsOne = (text) => text === "-" || field.choices.some(([v]) => v.startsWith(text));
    for (const text of [longer, key].filter(Boolean)) {
      const value = named(text) ?? free(text) ?? (/^[x.]$/i.test(text) ? field.blank : null);
      if (value == null && !startsOne(text)) continue;
      const isAmended = text === longer && this.#typed.hasEntered;
      this.#typed = { text, at: Date.now(), hasEntered: value != null };
      if (value != null) this.#enter(value, isAmended);
      return true;
    }
    return false;
  }

  #onKey(event) {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    // After an Undo, the next digit starts a number of its own.
    if (ctrlKey || metaKey || altKey) return void (this.#typed.text = "");
    if (!this.cursor) return;
    const from = this.cursor;
    const { input } = from.field;
    const to = neighbour(this.places, from, key, this.#goal);
    if (to) {
      this.#moveTo(to, this.#goal);
      if (shiftKey) this.#carry(from, to);
      this.draw();
    } else if (key === "Backspace" || key === "Delete") {
      this.#erase();
    } else if (key === "Enter" || (key === " " && input !== "line")) {
      this.#typed.text = "";
      if (input === "cycle") this.#edit([from], this.#following(from, shiftKey));
      else if (input === "region") this.#enter(this.#freshLabel());
      else if (key === " ") this.#model.onSpace?.();
    } else if (to === undefined && !(key.length === 1 && this.#type(key))) {
      return;
    }
    event.preventDefault();
  }
}
