// A grid puzzle's picture, which the server draws, with the page's own layers on top of it.

import { h, show, svg } from "../dom.js";

/** A cell's side in the picture's units. Places are given in cells, from the top left corner. */
export const CELL = 40;
const LARGEST_CELL_PIXELS = 58;

/** The server's SVG as an element. It has no script, and all of its text is escaped. */
function parsed(picture) {
  const { documentElement } = new DOMParser().parseFromString(picture, "image/svg+xml");
  return document.importNode(documentElement, true);
}

export function isInACell({ x, y }) {
  return x % 1 !== 0 && y % 1 !== 0;
}

/** A square around a place: a whole cell, or a small one on a side. */
export function patch(place, attributes = {}) {
  const half = isInACell(place) ? CELL / 2 : CELL / 5;
  const [x, y] = [place.x * CELL - half, place.y * CELL - half];
  return svg("rect", { x, y, width: 2 * half, height: 2 * half, ...attributes });
}

export function words({ x, y }, text, size, attributes = {}) {
  const at = { x: x * CELL, y: (y + 0.36 * size) * CELL, "font-size": size * CELL };
  return svg("text", { ...at, ...attributes }, String(text));
}

export class Surface {
  #art = svg("g.art");
  #shown = null;
  #bounds = null;
  #extent = [];
  #lights = svg("g.lights");
  #outlines = svg("g.outlines");
  /** Small writing, and what follows the pointer and the keyboard. */
  notes = svg("g.notes");
  controls = svg("g.controls");
  svg = svg("svg", this.#lights, this.#art, this.#outlines, this.notes, this.controls);
  element = h(".grid-picture", this.svg);

  /** `extent` lists places that must be in sight, though nothing may be drawn there yet. */
  setPicture(picture, extent = this.#extent) {
    this.#extent = extent;
    if (picture !== this.#shown) {
      const root = parsed((this.#shown = picture));
      this.#bounds = root.getAttribute("viewBox").split(" ").map(Number);
      this.svg.setAttribute("font-family", root.getAttribute("font-family"));
      show(this.#art, [...root.querySelectorAll(":scope > g")]);
    }
    let [left, top, right, bottom] = this.#bounds;
    [right, bottom] = [left + right, top + bottom];
    for (const { x, y } of extent) {
      const reach = isInACell({ x, y }) ? 0.6 : 0.25;
      [left, right] = [Math.min(left, (x - reach) * CELL), Math.max(right, (x + reach) * CELL)];
      [top, bottom] = [Math.min(top, (y - reach) * CELL), Math.max(bottom, (y + reach) * CELL)];
    }
    const [width, height] = [right - left, bottom - top];
    this.svg.setAttribute("viewBox", [left, top, width, height].join(" "));
    this.element.style.setProperty("--widest", `${(width / CELL) * LARGEST_CELL_PIXELS}px`);
    this.element.style.setProperty("--shape", width / height);
  }

  /** A light's colour lies under the ink. Its outline lies on top, to show on a black cell too. */
  setLights(...patches) {
    show(this.#lights, patches);
    const strong = this.#lights.querySelectorAll(".clue, .hinted, .wrong");
    show(
      this.#outlines,
      [...strong].map((each) => each.cloneNode()),
    );
  }

  has(kind) {
    return this.#art.querySelector(`.${kind}`) !== null;
  }

  /** Where a pointer's event is, in cells. */
  pointOf({ clientX, clientY }) {
    const toPicture = this.svg.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
    return { x: x / CELL, y: y / CELL };
  }
}

/** A picture that is only looked at. */
export function stillPicture(picture, label) {
  const surface = new Surface();
  surface.setPicture(picture);
  Object.assign(surface.element, { role: "img", ariaLabel: label });
  return surface.element;
}

/** Each place of each field, as { name, x, y, field }. */
export function placesOf(fields) {
  return fields.flatMap((field) =>
    Object.entries(field.places).map(([name, [x, y]]) => ({ name, x, y, field })),
  );
}

/** A region's colour, which stays the same as long as its label does. */
export function regionTint(place, label) {
  const number = [...String(label).toUpperCase()].reduce((n, c) => n * 10 + c.codePointAt(0), 0);
  return patch(place, { class: "tint", fill: `hsl(${(number * 137.5) % 360} 75% 55%)` });
}
