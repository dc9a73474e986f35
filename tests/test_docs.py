import doctest
import re

import pytest

import cpcompile
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_PYTHON = [page for page in PAGES if ">>> " in page.read_text(encoding="utf-8")]
PUZZLES = [
    puzzle
    for page in PAGES
    for puzzle in re.findall(r"(?s)```prb\n(.*?)```", page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("engine", ["cpsat", "incremental"])
@pytest.mark.parametrize("text", PUZZLES, ids=range(len(PUZZLES)))
def test_each_puzzle_is_as_the_page_says(text, engine):
    assert cpcompile.verify(text, engine=engine).as_expected is True


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_python_examples(page):
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, section in re.findall(r"\]\(([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if section else [""]
        assert section in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^python3 .*pytest.*$", PAGES[0].read_text(encoding="utf-8"))
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
