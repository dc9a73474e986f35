// The code editor of one puzzle, with its errors underlined and listed.

import * as cm from "../../vendor/codemirror.js";
import { button, h, show } from "../dom.js";
import { genreSelect } from "../grids/create.js";
import { markText } from "../verdict.js";
import { puzzleLanguage } from "./syntax.js";

export function editorFor(puzzle, { grammar, genres }) {
  const view = new cm.EditorView({
    doc: puzzle.text,
    extensions: [
      cm.lineNumbers(),
      cm.history(),
      cm.highlightActiveLine(),
      cm.highlightSpecialChars({ render: specialCharacter }),
      cm.bracketMatching(),
      cm.placeholder("Write a puzzle, such as SEND + MORE = MONEY"),
      puzzleLanguage(grammar),
      cm.EditorView.clipboardInputFilter.of(indentedLikeItsLine),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.keymap.of([...cm.defaultKeymap, ...cm.lintKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "The puzzle's text" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && state.doc.toString() !== puzzle.text) puzzle.write(state.doc.toString());
      }),
    ],
  });
  const problems = h("ul.problems", { "aria-label": "Problems" });

  puzzle.addEventListener("change", () => replaceText(view, puzzle.text));
  puzzle.addEventListener("reading", () => {
    const { marks } = puzzle.reading;
    const placed = marks.filter((mark) => (mark.line || mark.file) && puzzle.text);
    view.dispatch(
      cm.setDiagnostics(
        view.state,
        placed.map((mark) => underline(mark, fixer(mark))),
      ),
    );
    show(problems, puzzle.text.trim() && marks.map((mark) => listed(mark, view, remedy(mark))));
  });

  function remedy(mark) {
    if (!mark.needs_rules) return mark.fix && button("Fix", fixer(mark));
    const [{ text }, pen] = [puzzle, puzzle.pen()];
    const genre = genreSelect(genres, { "aria-label": "Its genre" });
    genre.prepend(h("option", { value: "" }, "Choose its genre"));
    genre.value = "";
    genre.addEventListener("change", () =>
      pen.write(`rules: ${genres[genre.value].rules}\n${text}`),
    );
    return genre;
  }

  function fixer({ from, to, fix }) {
    const [{ text }, pen] = [puzzle, puzzle.pen()];
    return () => pen.write(text.slice(0, from) + fix + text.slice(to));
  }

  // A value in Settings that is not yet in the text is the latest change, so it is undone first.
  const history = {
    undo: () => void (puzzle.hasTyped ? puzzle.dropTyped() : cm.undo(view)),
    redo: () => void cm.redo(view),
    canUndo: () => puzzle.hasTyped || cm.undoDepth(view.state) > 0,
    canRedo: () => cm.redoDepth(view.state) > 0,
  };
  return {
    element: h(".editor", view.dom, problems),
    history,
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

/** Changes only the part that differs, so that the cursor stays and Undo goes back. */
function replaceText(view, text) {
  const old = view.state.doc.toString();
  if (old === text) return;
  let from = 0;
  while (from < old.length && old[from] === text[from]) from++;
  let kept = 0;
  const most = Math.min(old.length, text.length) - from;
  while (kept < most && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
  view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
}

/** Rows that are pasted on an indented line, as below `data clue:`, all get its indent. */
function indentedLikeItsLine(text, state) {
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  return /^[ \t]+$/.test(before) ? text.replace(/\n(?=.)/g, `\n${before}`) : text;
}

function underline({ from, to, severity, file, line, message, hint, fix }, apply) {
  return {
    from,
    to,
    severity: severity === "note" ? "info" : severity,
    message: markText({ file, line: file && line, message, hint: fix ? null : hint }),
    actions: fix ? [{ name: `Change to ${fix}`, apply }] : [],
  };
}

function listed(mark, view, remedy) {
  function goThere() {
    const [anchor, head] = [mark.from, mark.to].map((at) => Math.min(at, view.state.doc.length));
    view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    view.focus();
  }
  const message = button(markText(mark), goThere, { class: "bare" });
  return h("li", { class: mark.severity }, message, remedy);
}

/** The bytes 1 to 8 start the sections of a classic file. */
function specialCharacter(code, description, placeholder) {
  const startsSection = code >= 1 && code <= 8;
  const title = startsSection ? "The start of a section" : description;
  return h("span.special", { title }, startsSection ? "§" : placeholder);
}
