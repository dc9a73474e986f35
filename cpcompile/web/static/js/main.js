// The page's frame: the list of views, which one is showing, the theme and the connection's state.

import { isSearching, searches, wasSearching } from "./activity.js";
import { complain } from "./dialogs.js";
import { h, show } from "./dom.js";
import { capitalised } from "./format.js";
import { Refusal, connection, lostServer } from "./server.js";
import { recall, remember } from "./storage.js";
import { failure } from "./verdict.js";

const moves = async (kind) => {
  const [{ movesView }, drawing] = await Promise.all([
    load("./boards/moves.js"),
    load(`./boards/pictures/${kind}.js`),
  ]);
  return movesView(kind, drawing);
};
const VIEWS = {
  equations: async () => (await load("./equations/desk.js")).equationsView(),
  chess: async () => (await load("./boards/chess.js")).chessView(),
  sudoku: async () => (await load("./boards/sudoku.js")).sudokuView(),
  maze: moves,
  river: moves,
  network: moves,
  queens: moves,
  crates: moves,
  sliding: moves,
};

const views = new Map();
const links = new Map(
  Object.keys(VIEWS).map((name) => [name, h("a", { href: `#${name}` }, capitalised(name))]),
);
const byId = (id) => document.getElementById(id);

function load(module) {
  return import(module).catch((error) => {
    if (!(error instanceof TypeError)) throw error;
    // A browser never fetches a module again once it has failed to.
    connection.addEventListener("back", () => location.reload());
    throw lostServer();
  });
}

function viewCalled(name) {
  if (!views.has(name)) views.set(name, VIEWS[name](name));
  return views.get(name).catch((error) => {
    views.delete(name);
    if (!(error instanceof Refusal)) throw error;
    return failure(error);
  });
}

function chosenView() {
  const name = location.hash.slice(1);
  return Object.hasOwn(VIEWS, name) ? name : "equations";
}

async function route() {
  const name = chosenView();
  for (const [each, link] of links) link.ariaCurrent = each === name ? "page" : null;
  // Not scrollIntoView, after which Tab would start from this link, and not from the top.
  const [link, list] = [links.get(name), byId("views")];
  list.scrollLeft = link.offsetLeft - list.offsetLeft - (list.clientWidth - link.offsetWidth) / 2;
  const element = await viewCalled(name);
  if (name === chosenView() && !element.isConnected) show(byId("view"), element);
}

function markSearches() {
  for (const [name, link] of links) link.classList.toggle("running", isSearching(name));
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (recall("theme") || system) === "dark" ? "light" : "dark";
  remember("theme", (document.documentElement.style.colorScheme = next === system ? "" : next));
}

function skipToThePuzzle() {
  byId("view")
    .querySelector(".cm-content, .play input, .game :is([tabindex], select), .board textarea")
    ?.focus();
}

document.documentElement.style.colorScheme = recall("theme", "");
byId("theme").addEventListener("click", switchTheme);
byId("skip").addEventListener("click", skipToThePuzzle);
show(byId("views"), [...links.values()]);
searches.addEventListener("change", markSearches);
connection.addEventListener("lost", () => (byId("offline").hidden = false));
connection.addEventListener("back", () => ((byId("offline").hidden = true), route()));
addEventListener("unhandledrejection", (event) => {
  complain(event.reason);
  if (event.reason instanceof Refusal) event.preventDefault(); // It is no fault of the page.
});
addEventListener("hashchange", route);
route();
// The server stops a search that nobody rejoins, so those of the other views cannot wait.
for (const name of links.keys()) if (wasSearching(name)) viewCalled(name);
