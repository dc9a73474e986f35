"""The main jobs, in Firefox. Marionette drives it, since Playwright needs a build of its own."""

import shutil

import pytest

from tests.helpers import ENDLESS
from tests.web.workbench import PATIENCE_SECONDS, eventually, require

CONTROL, ENTER = "\ue009", "\ue006"
_VISIBLE = "[...document.querySelectorAll(arguments[0])].filter((each) => each.checkVisibility())"


class Firefox:
    """A few steps that wait for the page, and then act as a mouse or a keyboard does."""

    def __init__(self, driver):
        self.driver = driver

    def texts(self, selector):
        script = f"return {_VISIBLE}.map((each) => each.value ?? each.textContent)"
        return self.driver.execute_script(script, [selector])

    def shows(self, selector, text):
        eventually(lambda: any(text in each for each in self.texts(selector)))

    def find(self, selector, name=None):
        named = (
            "(each) => !arguments[1] || [each.textContent, each.ariaLabel].includes(arguments[1])"
        )
        script = f"return {_VISIBLE}.find({named}) ?? null"
        eventually(lambda: self.driver.execute_script(script, [selector, name]))
        return self.driver.execute_script(script, [selector, name])

    def press(self, name):
        self.find("dialog button, body:not(:has(dialog)) :is(button, a)", name).click()

    def choose(self, option):
        self.driver.find_element("css selector", f"option[value={option}]").click()

    def type(self, selector, text):
        """In place of what is there."""
        self.find(selector).click()
        self.control("a")
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.send_keys(text.replace("\n", ENTER)).perform()

    def control(self, key):
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.key_down(CONTROL).send_keys(key).key_up(CONTROL).perform()

    def drag(self, source, target):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=self.find(source)).pointer_down()
        mouse.pointer_move(0, 0, origin=self.find(target)).pointer_up().perform()


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    require("firefox-esr", "marionette_driver")
    from marionette_driver.marionette import Marionette

    driver = Marionette(
        bin=shutil.which("firefox-esr"),
        app="fxdesktop",
        headless=True,
        port=0,
        gecko_log=str(tmp_path_factory.mktemp("firefox") / "log"),
        startup_timeout=PATIENCE_SECONDS,
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield driver
    finally:
        driver.cleanup()


@pytest.fixture
def firefox(driver, workbench):
    driver.navigate(f"{workbench.url}icon.svg")
    driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    driver.navigate(workbench.url)
    return Firefox(driver)


def test_write_solve_save_and_play_in_two_windows(firefox, driver, workbench):
    firefox.press("Solve")
    firefox.shows(".filled", "9567 + 1085 = 10652")
    firefox.press("New")
    firefox.type(".cm-content", "valeus: 1-4\nA + B = 5")
    firefox.press("Fix")
    firefox.press("All")
    firefox.shows(".tally", "4 rows")

    firefox.find(".settings summary").click()
    firefox.type("input[name=values]", "2-3")
    firefox.control("s")
    firefox.type("dialog input", "mine\n")
    firefox.shows(".notice", "Saved mine.prb")
    assert (workbench.folder / "mine.prb").read_text() == "values: 2-3\nA + B = 5"
    firefox.control("z")
    firefox.shows(".cm-line", "values: 1-4")

    first = driver.current_window_handle
    driver.switch_to_window(driver.open(type="tab", focus=True)["handle"])
    driver.navigate(workbench.url)
    firefox.shows(".cm-line", "values: 1-4")
    firefox.press("Close mine")
    firefox.press("Discard")
    firefox.shows("h1", "Send more money")
    driver.close()
    driver.switch_to_window(first)
    firefox.shows("h1", "Send more money")

    firefox.press("Try it yourself")
    firefox.type("input[name=S]", "8")
    driver.refresh()
    firefox.press("Check")
    firefox.shows("[data-mark=wrong] small", "S")


def test_a_count_survives_a_reload(firefox, driver, workbench):
    firefox.type(".cm-content", ENDLESS)
    firefox.choose("incremental")
    firefox.press("Count")
    firefox.shows(".activity", "found")
    driver.refresh()
    firefox.shows(".activity", "found")
    firefox.press("Stop")
    firefox.shows(".verdict", "At least")


def test_a_grid_takes_a_clue_and_is_played(firefox):
    firefox.type(".cm-content", "rules: latin-square\ndata clue:\n. .\n. .")
    firefox.press("2")
    firefox.shows(".cm-line", "  2 .")
    firefox.press("Try it yourself")
    firefox.press("1")
    firefox.shows(".game .text", "1")
    firefox.press("Hint")
    firefox.shows(".outlines .hinted", "")


def test_the_boards(firefox, driver):
    firefox.press("Chess")
    firefox.drag("[data-piece=wK]", "[data-square='8']")
    driver.refresh()
    firefox.press("Check")
    firefox.shows(".verdict", "broken")
    firefox.press("Solve")
    firefox.shows(".verdict", "Found a solution")

    firefox.press("Sudoku")
    firefox.type(".cell input", "2")
    eventually(lambda: len(firefox.texts(".clash")) == 2)
    firefox.press("Undo")
    firefox.choose("exact")
    firefox.press("Solve")
    firefox.shows(".verdict", "Unique")

    firefox.press("Sliding")
    firefox.shows("h1", "Sliding")
    firefox.type("textarea", "1 2\n0 3")
    eventually(lambda: len(firefox.texts(".slider")) == 3)
    firefox.find(".slider[data-name='3'] text").click()
    firefox.shows(".verdict", "Solved!")
    for kind in ("Maze", "River", "Network", "Queens", "Crates"):
        firefox.press(kind)
        firefox.shows(f".scene.{kind.lower()} svg", "")
        firefox.press("Solve")
        firefox.shows(".verdict.good", "Solved in")
