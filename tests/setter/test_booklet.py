import importlib.util
import re

import pytest

from tests.helpers import run

pypdf = pytest.importorskip("pypdf")

LATIN = "rules: latin-square\ndata clue:\n  1 . .\n  . 3 .\n  . . .\n"
LATIN_ANSWER = "1 2 3 2 3 1 3 1 2"


def booklet(folder, files, *options):
    """The result of the command, and the words on each page."""
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    result = run("draw", folder, "-o", path := folder / "book.pdf", *options)
    pages = pypdf.PdfReader(path).pages if path.exists() else []
    return result, [" ".join(page.extract_text().split()) for page in pages]


def test_puzzles_have_grades_and_the_answers_are_at_the_back(tmp_path):
    files = {f"grid-{n}.prb": f"title: Grid {n}\n{LATIN}" for n in (10, 2)}
    result, pages = booklet(tmp_path, files | {"sum.prb": "title: Sum\nTO + GO = OUT"})
    assert result.exit_code == 0
    front, back = " ".join(pages[:-1]), pages[-1]
    assert re.findall(r"\d\. (Grid \d+|Sum)", front) == ["Grid 2", "Grid 10", "Sum"]
    assert front.count(f"Easy · answer on page {len(pages)}") == 3
    assert "each row and each column" in front
    assert "Here N is 3." in front
    assert back.startswith("Answers")
    assert "21 + 81 = 102" in back
    assert "102" not in front
    first = back.partition("Grid 2")[2].partition("2. Grid 10")[0]
    assert sorted(re.findall(r"\d", first)) == sorted(LATIN_ANSWER.split())


def test_titles_stay_text(tmp_path):
    title, heading = r"<b>Tom</b> &amp; (Zoë) \) Tj", "<img src='x'/> %s {0} Ω"
    result, pages = booklet(tmp_path, {"a.prb": f"title: {title}\n{LATIN}"}, "--title", heading)
    assert result.exit_code == 0
    assert all(title in page for page in pages)
    assert heading[:-2] in pages[0]
    assert pypdf.PdfReader(tmp_path / "book.pdf").metadata.title == heading


def test_sorting_and_paper(tmp_path):
    files = {"a.prb": "title: Money\nSEND + MORE = MONEY", "b.prb": f"title: Grid\n{LATIN}"}
    _, pages = booklet(tmp_path, files, "--sort", "--paper", "letter")
    assert re.findall(r"\d\. (Grid|Money)", pages[0]) == ["Grid", "Money"]
    assert list(pypdf.PdfReader(tmp_path / "book.pdf").pages[0].mediabox) == [0, 0, 612, 792]


def test_a_faulty_puzzle_is_left_out_or_marked(tmp_path):
    files = {"none.prb": "A > 9", "two.prb": "TWO + TWO = FOUR", "typo.prb": "A + = B"}
    result, pages = booklet(tmp_path, files)
    assert result.exit_code == 2
    assert "none.prb: warning: it has no solution" in result.stderr
    assert "typo.prb:1:" in result.stderr
    assert "wrote 1 puzzle" in result.stderr
    assert "Several solutions" in pages[0]
    assert "one solution of several" in pages[1]


def test_nothing_is_written_with_nothing_to_draw(tmp_path):
    result, pages = booklet(tmp_path, {"none.prb": "A > 9"})
    assert (result.exit_code, pages) == (1, [])


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: n != "reportlab" and find(n))
    result, pages = booklet(tmp_path, {"a.prb": LATIN})
    assert (result.exit_code, pages) == (2, [])
    assert "pdf extra" in result.stderr
