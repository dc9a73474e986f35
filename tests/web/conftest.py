import shutil

import pytest

from tests.web.workbench import PATIENCE_SECONDS, Workbench, chromium, require

_STORE = """(stored) => {
  for (const [area, values] of Object.entries(stored))
    for (const [key, value] of Object.entries(values))
      window[area].setItem(key, JSON.stringify(value));
}"""


@pytest.fixture(scope="session")
def shared_workbench(tmp_path_factory, cache_of_its_own):
    folder = tmp_path_factory.mktemp("outside") / "folder"
    folder.mkdir()
    # So that even on a busy machine a stopped job reports what it found, and a reload is in time.
    limits = dict.fromkeys(("grace", "overtime", "linger"), PATIENCE_SECONDS)
    with Workbench(folder, **limits) as workbench:
        yield workbench


@pytest.fixture
def workbench(shared_workbench):
    """A running server whose folder is empty, inside another that it must not touch."""
    yield shared_workbench
    shutil.rmtree(shared_workbench.folder.parent)
    shared_workbench.folder.mkdir(parents=True)


# Not for the session: Playwright holds this thread's event loop while it runs.
@pytest.fixture(scope="package")
def window(shared_workbench):
    require("chromium", "playwright")
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium("--process-per-site") as browser:
        # One window for all the tests, since opening one costs more than most of them.
        window = browser.new_context(
            reduced_motion="reduce",
            has_touch=True,
            permissions=["clipboard-read", "clipboard-write"],
        )
        window.set_default_timeout(PATIENCE_SECONDS * 1000)
        # This tab keeps alive the process that the others share, with its compiled scripts.
        window.new_page().goto(f"{shared_workbench.url}icon.svg")
        yield window


@pytest.fixture
def visit(window, workbench):
    """Opens a window. A script error, or a request to anywhere else, fails the test.

    The first window finds nothing in the browser's storage but `stored`.
    """
    pages, faults = [], []

    def visit(view="", on_a_phone=False, stored=None):
        pages.append(page := window.new_page())
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: workbench.url in asked.url or faults.append(asked.url))
        if on_a_phone:
            page.set_viewport_size({"width": 360, "height": 700})
        if len(pages) == 1:
            storage = {"origin": workbench.url.rstrip("/"), "storageTypes": "local_storage"}
            window.new_cdp_session(page).send("Storage.clearDataForOrigin", storage)
        if stored:
            page.goto(f"{workbench.url}icon.svg")
            page.evaluate(_STORE, stored)
        page.goto(f"{workbench.url}#{view}")
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []
