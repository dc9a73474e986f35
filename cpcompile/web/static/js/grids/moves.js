// A player's moves, which go into the puzzle's record and can be taken back.

const PARTS = ["guesses", "pencil"];

/** A move has new `guesses` and `pencil` marks by name. An empty one is removed. */
export class Moves {
  #puzzle;
  #done = [];
  #undone = [];
  /** Called after each new move. */
  onMove = null;

  constructor(puzzle) {
    this.#puzzle = puzzle;
  }

  make(move) {
    this.#undone = [];
    this.#apply(move, this.#done);
    this.onMove?.();
  }

  clear() {
    const emptied = (part) => Object.keys(this.#puzzle.state[part]).map((name) => [name, ""]);
    this.make(Object.fromEntries(PARTS.map((part) => [part, Object.fromEntries(emptied(part))])));
  }

  undo() {
    if (this.canUndo()) this.#apply(this.#done.pop(), this.#undone);
  }

  redo() {
    if (this.canRedo()) this.#apply(this.#undone.pop(), this.#done);
  }

  canUndo() {
    return this.#done.length > 0;
  }

  canRedo() {
    return this.#undone.length > 0;
  }

  /** Only the names in the move change, so what another window has filled in stays. */
  #apply(move, history) {
    this.#puzzle.record.catchUp();
    const [changes, inverse] = [{ isSolved: false }, {}];
    for (const part of PARTS) {
      const old = this.#puzzle.state[part];
      const names = Object.keys(move[part] ?? {});
      inverse[part] = Object.fromEntries(names.map((name) => [name, old[name] ?? ""]));
      const kept = Object.entries({ ...old, ...move[part] }).filter(([, value]) => value.length);
      changes[part] = Object.fromEntries(kept);
    }
    history.push(inverse);
    this.#puzzle.update(changes);
  }
}
