// The Equations view: the list of puzzles, and those that are open in tabs.

import { isSearching, searches, wasSearching } from "../activity.js";
import { ask } from "../dialogs.js";
import { button, h, show } from "../dom.js";
import { askForGrid } from "../grids/create.js";
import { shortcuts } from "../keys.js";
import { adoptWindowCopies } from "../migration.js";
import { textOf } from "../picker.js";
import { call } from "../server.js";
import {
  ALL_WINDOWS,
  keysUnder,
  onOtherWindows,
  recall,
  remember,
  sharedRecord,
} from "../storage.js";
import { Folder } from "./files.js";
import { libraryFor } from "./library.js";
import { Puzzle } from "./puzzle.js";
import { TabStrip } from "./strip.js";
import { searchName, tabFor } from "./tab.js";

const FIRST_EXAMPLE = "send-more-money";
const DISK_CHECK_MILLISECONDS = 2000;

export async function equationsView() {
  const desk = new Desk(new Folder(await call("catalogue")));
  await desk.restore();
  return desk.element;
}

/** Every window has the same tabs: one for each of the folder's puzzle records. */
class Desk {
  /** Each open puzzle, by the key of its record. */
  #puzzles = new Map();
  /** Each puzzle's tab, which is built when it is first needed. */
  #tabs = new Map();
  #active = null;
  #sheet = h(".sheet");
  #strip = new TabStrip({
    choose: (puzzle) => this.#activate(puzzle),
    close: (puzzle) => this.#close(puzzle),
  });

  constructor(folder) {
    this.folder = folder;
    this.prefix = `${folder.catalogue.folder}\npuzzle `;
    this.activeKey = `${folder.catalogue.folder}\nactive`;
    const library = libraryFor(folder, {
      create: () => this.#create(),
      createGrid: () => this.#createGrid(),
      open: (origin) => this.#open(origin),
      openFromComputer: (file) => this.#openFromComputer(file),
    });
    const toggle = () => this.element.classList.toggle("browsing");
    const drawer = button("☰ Puzzles", toggle, { class: "drawer" });
    const top = h(".tab-bar", drawer, this.#strip.element);
    this.element = h(".equations", library, top, this.#sheet);
    this.#listen();
  }

  async restore() {
    adoptWindowCopies(this.prefix, () => this.#newKey());
    this.#addStored();
    const puzzles = [...this.#puzzles.values()];
    if (!puzzles.length) return this.#open({ example: FIRST_EXAMPLE });
    // Building a tab rejoins its search.
    for (const puzzle of puzzles) if (wasSearching(searchName(puzzle))) this.#tabOf(puzzle);
    this.#activate(this.#puzzles.get(recall(this.activeKey)) ?? puzzles[0]);
    this.#checkDisk();
  }

  #listen() {
    const inActiveTab = (name) => (event) => this.#tabs.get(this.#active)?.[name](event);
    const names = ["save", "run", "undo", "redo"];
    shortcuts(this.element, Object.fromEntries(names.map((name) => [name, inActiveTab(name)])));
    searches.addEventListener("change", () => this.#drawStrip());
    this.element.addEventListener("another", ({ detail }) => this.#createGrid(detail));
    onOtherWindows(() => this.#addStored());
    addEventListener("focus", () => {
      this.folder.relist().catch(() => {});
      this.#checkDisk();
    });
    setInterval(() => {
      const isInSight = this.element.isConnected && !document.hidden;
      if (isInSight && this.#active) this.folder.refresh(this.#active);
    }, DISK_CHECK_MILLISECONDS);
    const onFiles = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      for (const file of event.dataTransfer.files) this.#openFromComputer(file);
    };
    for (const type of ["dragover", "drop"]) this.element.addEventListener(type, onFiles, true);
  }

  async #checkDisk() {
    for (const puzzle of this.#puzzles.values()) await this.folder.refresh(puzzle);
  }

  async #open({ path = null, example = null }) {
    const isIt = ({ state }) => state.path === path && state.example === example;
    const already = () => [...this.#puzzles.values()].find(isIt);
    if (already()) return this.#activate(already());
    const { text, version } = await this.folder.open({ path, example });
    const name = path?.split("/").pop() ?? example;
    this.#activate(already() ?? this.#addNew({ name, text, path, example, version }));
  }

  async #openFromComputer(file) {
    const name = file.name.replace(/\.txt$/i, "");
    this.#activate(this.#addNew({ name, text: await textOf(file) }));
  }

  #create() {
    remember("mode", "work");
    this.#activate(this.#addNew({ name: "Untitled", text: "" }));
    this.#tabOf(this.#active).focus();
  }

  #createGrid(genre) {
    return askForGrid(
      this.folder,
      {
        open: (origin) => this.#open(origin),
        add: (name, text, mode) => {
          remember("mode", mode);
          // It is in no file, so closing it must ask first.
          this.#activate(this.#addNew({ name, text, saved: "" }));
        },
      },
      genre,
    );
  }

  #newKey() {
    return `${this.prefix}${Date.now()} ${Math.random()}`;
  }

  #addNew(state) {
    const key = this.#newKey();
    sharedRecord(key).update(state);
    return this.#add(key);
  }

  #addStored() {
    for (const key of keysUnder(ALL_WINDOWS, this.prefix)) {
      if (this.#puzzles.has(key)) continue;
      sharedRecord(key).catchUp();
      if (typeof sharedRecord(key).value.text === "string") this.#add(key);
    }
  }

  #add(key) {
    const puzzle = new Puzzle(key);
    this.#puzzles.set(key, puzzle);
    puzzle.addEventListener("change", () => this.#drawStrip());
    puzzle.addEventListener("remove", () => {
      const isWanted = puzzle.isUnsaved || isSearching(searchName(puzzle));
      if (isWanted) return puzzle.update({});
      this.#drop(puzzle);
      puzzle.close();
    });
    this.#drawStrip();
    return puzzle;
  }

  #tabOf(puzzle) {
    if (!this.#tabs.has(puzzle)) this.#tabs.set(puzzle, tabFor(puzzle, this.folder));
    return this.#tabs.get(puzzle);
  }

  #activate(puzzle) {
    if (puzzle !== this.#active) this.#sheet.scrollTop = 0;
    this.#active = puzzle;
    this.element.classList.remove("browsing");
    this.#drawStrip();
    if (!puzzle) return show(this.#sheet, h("p.empty", "Pick a puzzle, or start a new one."));
    remember(this.activeKey, puzzle.record.key);
    const { element } = this.#tabOf(puzzle);
    if (this.#sheet.firstChild !== element) show(this.#sheet, element);
    this.#strip.reveal(puzzle);
    // Another tab may have saved a rules file that it takes in.
    if (/^\s*rules\s*:/im.test(puzzle.text)) puzzle.reread();
    else puzzle.read();
    this.folder.refresh(puzzle);
  }

  async #close(puzzle) {
    if (!(await this.#mayClose(puzzle)) || puzzle.isClosed) return;
    this.#drop(puzzle);
    puzzle.discard();
  }

  async #mayClose(puzzle) {
    await this.folder.refresh(puzzle);
    // The second click of a double click finds the tab closed, or a question open.
    if (puzzle.isClosed || document.querySelector("dialog")) return false;
    if (!(await this.#tabOf(puzzle).mayStop())) return false;
    const { name, guesses, pencil } = puzzle.state;
    if (puzzle.isUnsaved) {
      const loss = puzzle.isDeleted
        ? "has been deleted from the folder, so this is the only copy"
        : "has changes that are not saved";
      const question = h("p", `${name} ${loss}.`);
      const choice = await ask("Save before closing?", question, ["Save", "Discard"]);
      return choice === "Save" ? this.folder.save(puzzle) : choice === "Discard";
    }
    if (!Object.keys({ ...guesses, ...pencil }).length || puzzle.state.isSolved) return true;
    const question = h("p", `You have not finished ${puzzle.stem}.`);
    return Boolean(await ask("Discard your guesses?", question, ["Discard"]));
  }

  #drop(puzzle) {
    const puzzles = [...this.#puzzles.values()];
    const index = puzzles.indexOf(puzzle);
    this.#tabs.get(puzzle)?.close();
    this.#tabs.delete(puzzle);
    this.#puzzles.delete(puzzle.record.key);
    if (puzzle === this.#active) this.#activate(puzzles[index + 1] ?? puzzles[index - 1]);
    else this.#drawStrip();
  }

  #drawStrip() {
    this.#strip.draw([...this.#puzzles.values()], this.#active);
  }
}
