"""Steps and places that the browser tests share."""

import pytest

from tests.web.workbench import eventually, press

expect = pytest.importorskip("playwright.sync_api").expect

# The free pieces' squares in the chess puzzle's one solution, counted in reading order.
SOLUTION = {"wK": 0, "wR": 5, "bN": 6, "bP": 10, "wQ": 11, "wB": 12}
# The example in Wikipedia's article on Sudoku, and its solution there.
GRID = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
_ON_THE_SCREEN = """(svg, [x, y]) => {
  const at = new DOMPoint(40 * x, 40 * y).matrixTransform(svg.getScreenCTM());
  return [at.x, at.y];
}"""


def opened(visit, workbench, text, name="puzzle", **options):
    path = workbench.folder / f"{name}.prb"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    page = visit(**options)
    press(page, name)
    expect(page.get_by_role("tab", selected=True)).to_have_text(path.stem)
    return page


def type_at_the_end(page, text):
    page.locator(".cm-content").press("Control+End")
    page.keyboard.insert_text(text)


def lines(page):
    return page.locator(".cm-line")


def headline(page):
    return page.locator(".verdict strong")


def downloaded(page, control):
    with page.expect_download() as waiting:
        control.click()
    return waiting.value.suggested_filename, waiting.value.path().read_text(encoding="utf-8")


def point(page, x, y):
    """Where a place of the board that can be filled in is on the screen. A cell is 1 by 1."""
    board = page.locator("[role=application] > svg")
    board.scroll_into_view_if_needed()
    return board.evaluate(_ON_THE_SCREEN, [x, y])


def click_cell(page, row, column, **options):
    page.mouse.click(*point(page, column - 0.5, row - 0.5), **options)


def drag(page, *points):
    page.mouse.move(*point(page, *points[0]))
    page.mouse.down()
    for each in points[1:]:
        page.mouse.move(*point(page, *each))
    page.mouse.up()


def shows_names(scope, selector, names):
    """Waits until the elements that match are those of exactly these variables or entries."""
    read = "all => all.map((each) => each.dataset.name)"
    eventually(lambda: set(scope.locator(selector).evaluate_all(read)) == set(names))


def board_text(page):
    return page.get_by_role("textbox", name="The puzzle's text")


def go_to(page, kind):
    page.get_by_role("link", name=kind).click()
    expect(page.locator(f".scene.{kind}")).to_be_visible()


def paste_on_the_grid(page, text):
    page.get_by_label("Row 1, column 1").focus()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")


def piece(page, name):
    return page.locator(f"[data-piece={name}]")


def square(page, at):
    return page.locator(f"[data-square='{at}']")


def stands(page, name, at):
    place = page.locator(".tray") if at is None else square(page, at)
    expect(place.locator(f"[data-piece={name}]")).to_have_count(1)


def solve_and_go_to_the_end(page, result):
    press(page, "Solve")
    expect(headline(page)).to_have_text(result)
    page.get_by_role("slider").press("End")
