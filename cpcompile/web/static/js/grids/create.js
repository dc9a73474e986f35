// The form that starts a grid puzzle: a genre, and where its clues come from.

import { Activity } from "../activity.js";
import { askUntil } from "../dialogs.js";
import { field, h, select, show, switcher } from "../dom.js";
import { job } from "../server.js";
import { guarded, recall, remember, remembering } from "../storage.js";
import { markText } from "../verdict.js";
import { stillPicture } from "./surface.js";

const SOURCES = [
  ["invent", "New puzzle"],
  ["example", "Example"],
  ["blank", "Empty grid"],
  ["paste", "Paste"],
];
const SECONDS_TO_INVENT = 90;

export function genreSelect(genres, attributes = {}) {
  const named = Object.entries(genres).map(([name, { title }]) => [name, title]);
  return select(
    named.toSorted(([, a], [, b]) => a.localeCompare(b)),
    attributes,
  );
}

/**
 * `desk` has `open({ example })`, and `add(name, text, mode)` for a puzzle that has no file.
 * `title` names the genre to offer first.
 */
export async function askForGrid(folder, desk, title) {
  const { genres } = folder.catalogue;
  const genre = genreSelect(genres);
  const titled = Object.keys(genres).find((name) => genres[name].own_title === title);
  genre.value = titled ?? recall("genre", "sudoku");
  if (!genre.value) genre.selectedIndex = 0;
  const [rule, preview] = [h("p.guide"), h(".preview")];
  const size = sizeFields();
  const grade = select([["", "any"]]);
  const gradeField = field("Grade", grade);
  const options = h(".row", size.fields, gradeField);
  const pasted = h("textarea", { rows: 7, spellcheck: "false", wrap: "off" });
  const paste = field("A bare grid, a game ID of Simon Tatham's, or a puzz.link address", pasted);
  let source = null;
  const sources = switcher(".segments", "Start from", SOURCES, (chosen) => {
    source = chosen;
    options.hidden = !["invent", "blank"].includes(source);
    gradeField.hidden = source !== "invent";
    paste.hidden = source !== "paste";
    preview.hidden = source === "paste";
  });
  sources.choose("invent");

  async function drawGenre() {
    const example = genre.value;
    rule.textContent = genres[example].description;
    size.offer(null);
    const { text } = await folder.open({ example });
    const [{ picture }, sizes] = await Promise.all([
      job("sketch", { text }),
      job("sizes", { genre: example }),
    ]);
    if (genre.value !== example) return;
    show(preview, stillPicture(picture, `An example of ${genres[example].title}`));
    size.offer(sizes);
    if (grade.length > 1) return;
    grade.append(...sizes.grades.map((value) => h("option", { value }, value)));
    remembering("grade", grade);
  }
  let drawn = drawGenre();
  genre.addEventListener("change", () => (drawn = drawGenre()));

  let outcome = {};
  const search = new Activity(() => ({
    draw: (found) => void (outcome = { found }),
    onFailure: (error) => void (outcome = { error }),
  }));

  async function made(fields) {
    if (source !== "invent") return job(source, { ...fields, text: pasted.value });
    outcome = {};
    const order = { ...fields, grade: grade.value, seconds: SECONDS_TO_INVENT };
    await guarded(search.ask({ ...order, task: "invent" }));
    if (outcome.error) throw outcome.error;
    return outcome.found;
  }

  async function start() {
    await drawn;
    remember("genre", genre.value);
    if (source === "example") return (await desk.open({ example: genre.value }), true);
    const [{ title }, mode] = [genres[genre.value], source === "invent" ? "play" : "work"];
    const found = await made({ genre: genre.value, ...size.value() }).catch((error) => {
      throw error.marks ? new Error(error.marks.slice(0, 3).map(markText).join(" ")) : error;
    });
    if (!found || !content.isConnected) return false;
    const name = genres[found.name]?.title ?? title;
    desk.add(found.difficulty ? `${name}, ${found.difficulty.grade}` : name, found.text, mode);
    return true;
  }

  const content = h(
    ".new-grid",
    field("Genre", genre),
    rule,
    sources.element,
    options,
    paste,
    preview,
    search.element,
  );
  const answer = askUntil("New grid puzzle", content, "Start", start);
  content.closest("dialog").addEventListener("close", () => search.clear());
  await answer;
}

/** One size for a genre that is always square, and otherwise the rows and the columns. */
function sizeFields() {
  const [rows, columns] = [select([]), select([])];
  const fields = [field("Size", rows), field("Columns", columns)];
  let hasOwnColumns = false;
  rows.addEventListener("change", () => hasOwnColumns || (columns.value = rows.value));
  columns.addEventListener("change", () => (hasOwnColumns = true));

  function offer(sizes) {
    for (const control of [rows, columns]) {
      control.disabled = !sizes;
      if (!sizes) continue;
      show(
        control,
        sizes.allowed.map((value) => h("option", { value }, value)),
      );
      control.value = sizes.usual;
    }
    if (!sizes) return;
    hasOwnColumns = false;
    fields[0].firstChild.textContent = sizes.is_square ? "Size" : "Rows";
    fields[1].hidden = sizes.is_square;
  }

  fields[1].hidden = true;
  return {
    fields,
    offer,
    value: () => ({ rows: Number(rows.value), columns: Number(columns.value) }),
  };
}
