// Stepping through frames: play, pause, a slider, a speed, and a list of the steps.

import { button, field, h, select, show, svg } from "../dom.js";
import { grouped } from "../format.js";
import { remembering } from "../storage.js";

const SPEEDS = [
  [1200, "Slow"],
  [450, "Normal"],
  [120, "Fast"],
  [20, "Very fast"],
];
// A long list is shown a page at a time, around the present step.
const STEPS_ON_A_PAGE = 300;
const ICONS = {
  Back: "M13 2 5 8l8 6zM2 2h2v12H2z",
  Play: "M4 2l10 6-10 6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  Forward: "M3 2l8 6-8 6zM12 2h2v12h-2z",
  "Close the replay":
    "M3.5 2 8 6.5 12.5 2 14 3.5 9.5 8l4.5 4.5-1.5 1.5L8 9.5 3.5 14 2 12.5 6.5 8 2 3.5z",
};

const icon = (name) => svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICONS[name] }));
const control = (name, onclick) => button(icon(name), onclick, { "aria-label": name });

export class Player {
  index = 0;
  list = h("ol.steps", { hidden: true, "aria-label": "Steps" });
  #frames = null;
  #timer = null;
  #page = null;
  #toggle = control("Play", () => (this.#timer ? this.pause() : this.play()));
  #slider = h("input", { type: "range", min: 0, "aria-label": "Step" });
  #position = h("span.position");
  #speed = select(SPEEDS);

  /** `onClose()` is for the button that leaves the replay, if there is to be one. */
  constructor(kind, speed = "Normal", onClose) {
    this.#speed.selectedIndex = SPEEDS.findIndex(([, name]) => name === speed);
    this.#slider.addEventListener("input", () => this.#jump(Number(this.#slider.value)));
    this.element = h(
      ".player",
      { hidden: true },
      control("Back", () => this.#jump(this.index - 1)),
      this.#toggle,
      control("Forward", () => this.#jump(this.index + 1)),
      this.#slider,
      this.#position,
      onClose && control("Close the replay", onClose),
    );
    this.speedField = field("Speed", remembering(`speed ${kind}`, this.#speed));
  }

  /**
   * `draw(index, milliseconds)` shows frame 0 to `last`, and may take that long over it.
   * `describe(index)`, if given, makes the list's entry for that frame: { text, tone }.
   */
  load(frames) {
    this.#frames = frames;
    this.#page = null;
    this.#slider.max = frames.last;
    this.element.hidden = false;
    this.list.hidden = !frames.describe;
    this.#goTo(0);
    this.play();
  }

  get isLoaded() {
    return this.#frames !== null;
  }

  clear() {
    this.pause();
    this.#frames = null;
    this.element.hidden = this.list.hidden = true;
  }

  play() {
    if (this.index === this.#frames.last) this.#goTo(0);
    const advance = () => {
      if (this.index === this.#frames.last) return this.pause();
      this.#timer = setTimeout(() => {
        this.#goTo(this.index + 1);
        advance();
      }, this.#speed.value);
    };
    this.pause();
    this.#label("Pause");
    advance();
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#label("Play");
  }

  #label(name) {
    show(this.#toggle, icon(name)).setAttribute("aria-label", name);
  }

  #jump(index) {
    this.pause();
    this.#goTo(Math.max(0, Math.min(index, this.#frames.last)));
  }

  #goTo(index) {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const isNextDoor = Math.abs(index - this.index) === 1;
    this.#slider.value = this.index = index;
    this.#position.textContent = `${grouped(index)} / ${grouped(this.#frames.last)}`;
    this.#frames.draw(index, isNextDoor && !isStill ? this.#speed.value * 0.85 : 0);
    if (this.#frames.describe) this.#drawList();
  }

  #drawList() {
    const first = this.index - (this.index % STEPS_ON_A_PAGE);
    if (this.#page !== first) {
      this.#page = first;
      const length = Math.min(STEPS_ON_A_PAGE + 1, this.#frames.last + 1 - first);
      show(
        this.list,
        Array.from({ length }, (_, offset) => this.#entry(first + offset)),
      );
    }
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.list.children[this.index - first];
    current.setAttribute("aria-current", "step");
    // Not scrollIntoView, which on a phone would drag the page away from the picture.
    const { scrollTop, clientHeight } = this.list;
    const lowest = current.offsetTop + current.offsetHeight - clientHeight;
    this.list.scrollTop = Math.min(Math.max(scrollTop, lowest), current.offsetTop);
  }

  #entry(index) {
    const { text, tone } = index ? this.#frames.describe(index) : { text: "The start" };
    const label = [h("small", index || ""), h("span", text)];
    return h(
      "li",
      { class: tone },
      button(label, () => this.#jump(index), { class: "bare" }),
    );
  }
}
