// One open puzzle of equations. All windows share its record, so each shows the same text.

import { Draft } from "../draft.js";
import { Refusal, job } from "../server.js";
import { guarded, sharedRecord } from "../storage.js";

const NO_FACTS = { variables: [] };

/**
 * The record holds:
 * - `text`, and `saved`, which is the text as it was opened or last saved, if that differs;
 * - `name`, and where it came from: a `path` in the folder, an `example`, or neither;
 * - `version`, which identifies the file's contents, and is null if the file has been deleted;
 * - `typed`, the values in Settings that are not yet written into the text, by setting;
 * - `guesses`, what a player has typed, by variable, and `isSolved` once a check has passed them;
 * - `pencil`, a list of a player's pencil marks for each variable that has some.
 *
 * Besides a Draft's events, it fires "remove" when another window has closed it.
 */
export class Puzzle extends Draft {
  /** Why a typed setting cannot go into the text, or null. */
  complaint = null;
  #turn = Promise.resolve();

  constructor(key) {
    super("inspect", { seconds: 20 });
    this.record = sharedRecord(key);
    const { signal } = this.lifetime;
    this.record.addEventListener("change", () => this.changed({ isTyping: true }), { signal });
    this.record.addEventListener("remove", () => this.dispatchEvent(new Event("remove")), {
      signal,
    });
  }

  /** The record, with what it may leave out filled in. */
  get state() {
    const { value } = this.record;
    const unsaid = { name: "Untitled", path: null, example: null, version: null };
    return {
      ...unsaid,
      typed: {},
      guesses: {},
      pencil: {},
      ...value,
      saved: value.saved ?? value.text,
    };
  }

  get text() {
    return this.record.value.text;
  }

  get fields() {
    const { text, path, name } = this.state;
    return { text, path, name };
  }

  get facts() {
    return this.reading.facts ?? NO_FACTS;
  }

  get stem() {
    return this.state.name.replace(/\.prb$/i, "");
  }

  get hasTyped() {
    return Object.keys(this.state.typed).length > 0;
  }

  get isEdited() {
    return this.text !== this.state.saved || this.hasTyped;
  }

  get isDeleted() {
    return this.state.path !== null && this.state.version === null;
  }

  /** Whether closing it would lose text that is in no file. */
  get isUnsaved() {
    return this.isEdited || this.isDeleted;
  }

  update(changes) {
    this.record.catchUp();
    if (this.isClosed) return;
    const { text, saved } = { ...this.state, ...changes };
    this.record.update({ ...changes, saved: saved === text ? undefined : saved });
  }

  write(text) {
    this.update({ text });
  }

  /** Note a value in Settings. It counts as part of the puzzle from now on: see `settle`. */
  type(setting, value) {
    this.update({ typed: { ...this.state.typed, [setting]: value } });
  }

  dropTyped() {
    this.complaint = null;
    this.update({ typed: {} });
  }

  /**
   * Write the typed settings into the text. Whatever uses the text waits for this first, and does
   * not go ahead if it fails.
   */
  settle() {
    return this.#inTurn(() => this.#writeTyped());
  }

  /** Have the server's `task` change the text, if it is still the text that `pen` belongs to. */
  rewrite(pen, task, fields = {}) {
    const write = async () => {
      if (pen?.isCurrent()) pen.write((await job(task, { ...this.fields, ...fields })).text);
    };
    return guarded(this.#inTurn(write));
  }

  /** Give up the unsaved changes, and close it in every window. */
  discard() {
    // Other windows put back a puzzle that is removed while it has unsaved changes.
    const { saved, path } = this.state;
    this.update({ text: saved, typed: {}, path: this.isDeleted ? null : path });
    this.close();
    this.record.remove();
  }

  #inTurn(action) {
    return (this.#turn = this.#turn.then(action, action));
  }

  async #writeTyped() {
    while (this.hasTyped) {
      const [[setting, value]] = Object.entries(this.state.typed);
      const { fields } = this;
      const { text, error } = await job("set", { ...fields, setting, value }).catch((error) => ({
        error,
      }));
      const { [setting]: latest, ...typed } = this.state.typed;
      if (latest !== value || !this.isAbout(fields)) continue;
      if (error?.isOffline) throw error;
      this.complaint = error ? `${setting.replace("_", " ")} in Settings: ${error.message}` : null;
      this.update(error ? {} : { text, typed });
      if (error) throw new Refusal({ message: this.complaint });
    }
  }
}
