// What survives a reload: records of work, and preferences.
//
// Each piece of work lives in one Record, and nowhere else. A view reads `record.value`, changes it
// with `record.update`, and redraws on "change", whichever window made the change.

function attempt(action, fallback) {
  try {
    return action();
  } catch {
    return fallback; // Storage may be full, or switched off.
  }
}

const NO_STORAGE = Object.create({
  getItem: () => null,
  removeItem() {},
  setItem() {
    throw new Error("storage is switched off");
  },
});
export const ALL_WINDOWS = attempt(() => localStorage) ?? NO_STORAGE;
export const THIS_WINDOW = attempt(() => sessionStorage) ?? NO_STORAGE;

export function read(area, key) {
  return attempt(() => JSON.parse(area.getItem(key)), null);
}

export function keysUnder(area, prefix) {
  return Object.keys(area)
    .filter((key) => key.startsWith(prefix))
    .sort();
}

/** A preference as this window last set it, or else as any window did. */
export function recall(key, fallback = null) {
  return read(THIS_WINDOW, key) ?? read(ALL_WINDOWS, key) ?? fallback;
}

export function remember(key, value) {
  for (const area of [THIS_WINDOW, ALL_WINDOWS]) {
    attempt(() => area.setItem(key, JSON.stringify(value)));
  }
}

/** Make a select or a checkbox keep its choice as a preference. Gives the control. */
export function remembering(key, control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  const usual = control[property];
  control[property] = recall(key, usual);
  if (control.selectedIndex === -1) control.value = usual;
  control.addEventListener("change", () => remember(key, control[property]));
  return control;
}

/** An object in storage. Fires "change", and "remove" if it is removed from outside this window. */
export class Record extends EventTarget {
  value = {};
  /** False while storage has refused the latest value, which is then only in memory. */
  isKept = true;
  #area;
  #stored = null;

  constructor(area, key) {
    super();
    [this.#area, this.key] = [area, key];
    this.catchUp();
  }

  /** Changes only the given fields, so that it cannot undo what another window did to the rest. */
  update(changes) {
    this.catchUp();
    this.value = { ...this.value, ...changes };
    const text = JSON.stringify(this.value);
    this.isKept = attempt(() => (this.#area.setItem(this.key, text), true), false);
    if (this.isKept) this.#stored = text;
    this.dispatchEvent(new Event("change"));
  }

  remove() {
    this.#area.removeItem(this.key);
    [this.value, this.#stored, this.isKept] = [{}, null, true];
  }

  /** Take in what another window has stored. After a removal, `value` is the last one it had. */
  catchUp(text = this.#area.getItem(this.key)) {
    if (text === this.#stored) return;
    this.#stored = text;
    if (text === null) return this.dispatchEvent(new Event("remove"));
    const value = attempt(() => JSON.parse(text));
    if (!this.isKept || value?.constructor !== Object) return;
    this.value = value;
    this.dispatchEvent(new Event("change"));
  }
}

const shared = new Map();
const listeners = [];

/** The record that all windows share under this key. */
export function sharedRecord(key) {
  if (!shared.has(key)) shared.set(key, new Record(ALL_WINDOWS, key));
  return shared.get(key);
}

/** `listener()` is called whenever another window may have added a record. */
export function onOtherWindows(listener) {
  listeners.push(listener);
}

let unfinished = 0;

/** Until this promise has put its work in a record, the page asks before it is closed or reloaded. */
export function guarded(promise) {
  unfinished++;
  return promise.finally(() => unfinished--);
}

function catchUp() {
  for (const record of shared.values()) record.catchUp();
  for (const listener of listeners) listener();
}

addEventListener("storage", ({ key, newValue }) => {
  if (key === null) return catchUp();
  // A record may be changed and then removed, and its last value decides what the removal means.
  shared.get(key)?.catchUp(ALL_WINDOWS.getItem(key) ?? newValue);
  for (const listener of listeners) listener();
});
// A window that the browser has put to sleep misses those events.
for (const type of ["focus", "pageshow"]) addEventListener(type, catchUp);
addEventListener("beforeunload", (event) => {
  if (unfinished || [...shared.values()].some((record) => !record.isKept)) event.preventDefault();
});
