// A puzzle's text, and what the server reads in it. Equations and boards both build on this.

import { connection, job } from "./server.js";

const TYPING_PAUSE_MILLISECONDS = 200;

/**
 * A subclass keeps its state in a Record, and calls `changed()` when that changes. It provides:
 * `text`; `fields`, which is all that a task needs to know of the puzzle; and `write(text)`.
 *
 * Fires "change" at once on any change, and "reading" when the server has read the present text.
 */
export class Draft extends EventTarget {
  /** The latest reading: `facts` if the server gave any, `error` if not, and `marks` either way. */
  reading = { facts: null, error: null, marks: [] };
  /** Whether `reading` is about the present text. */
  isRead = false;
  /** Aborted when it is closed. */
  lifetime = new AbortController();
  #task;
  #limits;
  #fields = null;
  #request = null;
  #timer = null;

  /** `task` is the one that reads the text, and `limits` are further fields for it. */
  constructor(task, limits = {}) {
    super();
    [this.#task, this.#limits] = [task, limits];
    connection.addEventListener("back", () => this.#fields && this.read(), {
      signal: this.lifetime.signal,
    });
  }

  get isClosed() {
    return this.lifetime.signal.aborted;
  }

  close() {
    this.lifetime.abort();
  }

  /** Whether these `fields`, which may have others among them, describe the puzzle as it is now. */
  isAbout(fields) {
    return Object.entries(this.fields).every(([name, value]) => fields?.[name] === value);
  }

  /**
   * The only way for a picture, a result or a button to change the text. A pen belongs to the text
   * that it was made for, and then to each text that it writes. Over any other, it writes nothing.
   */
  pen(own = this.text) {
    const isCurrent = () => own === this.text;
    const write = (text) => {
      if (!isCurrent()) return false;
      this.write((own = text));
      return true;
    };
    return { isCurrent, write };
  }

  changed({ isTyping = false } = {}) {
    if (this.#fields && !this.isAbout(this.#fields)) {
      [this.#fields, this.isRead] = [this.fields, false];
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.read(), isTyping ? TYPING_PAUSE_MILLISECONDS : 0);
    }
    this.dispatchEvent(new Event("change"));
  }

  /** Read the same text again, because something else that it depends on may have changed. */
  reread() {
    this.isRead = false;
    return this.read();
  }

  /** Resolves once `reading` is about the present text, or the server has failed to answer. */
  read() {
    return (this.#request ??= this.#catchUp().finally(() => (this.#request = null)));
  }

  async #catchUp() {
    while (!this.isRead && !this.isClosed) {
      const fields = (this.#fields = this.fields);
      const reading = await job(this.#task, { ...fields, ...this.#limits }).then(
        (facts) => ({ facts, error: null, marks: facts.marks ?? [] }),
        (error) => ({ facts: null, error, marks: error.marks ?? [asMark(error)] }),
      );
      if (reading.error?.isOffline || this.isClosed) return;
      if (!this.isAbout(fields)) continue;
      [this.reading, this.isRead] = [reading, true];
      this.dispatchEvent(new Event("reading"));
    }
  }
}

function asMark({ stopped, message }) {
  const reason = stopped ? "this puzzle is too large to check as you type" : message;
  return { severity: stopped ? "note" : "error", message: reason, from: 0, to: 0 };
}
