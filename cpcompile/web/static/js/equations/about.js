// A puzzle's title, description and picture.

import { ask } from "../dialogs.js";
import { button, h, show } from "../dom.js";

/** More spaces and signs than letters. */
function looksDrawn(line) {
  return line.length > 4 && line.replace(/\P{L}/gu, "").length < line.length / 2;
}

export function aboutFor(puzzle, controls) {
  const [title, description] = [h("h1", puzzle.stem), h("p.description")];
  const rules = h("ul.genre-rules");
  const figure = h(".picture");
  let shownPicture = null;

  puzzle.addEventListener("reading", () => {
    const { settings, stated, genres = [], picture = null } = puzzle.facts;
    title.textContent = (stated?.includes("title") && settings.title) || puzzle.stem;
    const text = settings?.description ?? "";
    const isDrawn = text.split("\n").filter(looksDrawn).length > 1;
    description.classList.toggle("drawn", isDrawn);
    // The old program saved its narrow window's line breaks, in mid-sentence.
    description.textContent = isDrawn ? text : text.replace(/(?<=[^\s:]) *\n *(?=\p{Ll}+ )/gu, " ");
    // While the text cannot be read at all, the rules stay, so that the page does not jump.
    const described = genres.filter((genre) => genre.text);
    if (settings)
      show(
        rules,
        described.map(({ title, text }) =>
          h("li", described.length > 1 && h("b", title), ` ${text}`),
        ),
      );
    if (picture !== shownPicture) show(figure, picture && thumbnail(picture));
    shownPicture = picture;
  });

  function thumbnail(src) {
    const image = () => h("img", { src, alt: "The puzzle's picture" });
    const enlarge = () => ask(title.textContent, image(), [], "Close");
    return button(image(), enlarge, { class: "bare", title: "Enlarge the picture" });
  }

  return h("header.about", h(".words", title, description, rules, controls), figure);
}
