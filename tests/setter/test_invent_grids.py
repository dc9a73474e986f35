import json
import os
import threading

import psutil
import pytest

import cpcompile
from cpcompile.api.setter import sizes_of
from cpcompile.core.budget import Budget
from cpcompile.setter.invention.grids import inventor
from cpcompile.setter.invention.grids.setter import Order, Setter
from cpcompile.setter.invention.grids.workers import Worker
from cpcompile.source.rules import example_of, shipped_rules
from tests.helpers import run

MOSAIC = """given clue
let cell[height(clue), width(clue)] in 0..1
for r, c in clues(clue): cell[r, c] + sum(around(cell, r, c)) = clue[r, c]
"""
MOSAIC_GRID = "data clue:\n  . 2 . .\n  . . . .\n  4 . 5 .\n  . . . .\n"
MOSAIC_RECIPE = """invent: size H, W = 4 in 3..12
invent: clues clue[H, W] = cell[r, c] + sum(around(cell, r, c))
"""
NORINORI = """given area
let cell[height(area), width(area)] in 0..1
for part in regions(cell, area): sum(part) = 2
for r, c in cells(cell): cell[r, c] = 1 -> sum(beside(cell, r, c)) = 1
data area:
  A A B B C
  D B B C C
  D E E C C
  D E E E E
  E E E E E
"""
PRODUCTS = """given top, left
let a[3, 3] in 1..9
distinct(a)
for r in 1..3: product(a[r]) = left[r]
for c in 1..3: sum(a[*, c]) = top[c]
data left: 6 120 504
data top: 12 15 18
"""
WALLS = """given wall, clue
let cell[4, 4] in 0..4
for r, c in cells(cell): cell[r, c] = 0 <-> wall[r, c] = "x"
for line in lines(cell), v in 1..4: occurs(v, line) <= 1
for r, c in clues(clue): cell[r, c] = clue[r, c]
data wall:
  x . . .
  . . . .
  . . x .
  . . . .
data clue:
  . 1 . .
  . . 2 .
  3 . . .
  . . . 4
"""


def finds(**options):
    return list(cpcompile.invent(**{"seed": 1, "limit": 1, "workers": 1} | options))


def sound(**options):
    """A find, which the ordinary `verify` must confirm."""
    (found,) = finds(**options)
    verdict = cpcompile.verify(found.text)
    assert (verdict.status, verdict.solutions) == ("unique", [found.solution])
    return found


def invented(arguments, *paths):
    return run("invent", "--workers", 1, *arguments.split(), *paths)


def block(text, name):
    first, *rows = text.partition(f"data {name}:")[2].partition("data ")[0].split("\n")
    return [row.split() for row in (first, *rows) if row.strip()]


def count_sudokus(grid):
    """Of 6 by 6, by plain backtracking."""
    for r, c in ((r, c) for r in range(6) for c in range(6) if grid[r][c] == "."):
        box = (grid[r - r % 2 + i][c - c % 3 + j] for i in range(2) for j in range(3))
        total = 0
        for digit in set("123456") - {*grid[r], *(row[c] for row in grid), *box}:
            grid[r][c] = digit
            total += count_sudokus(grid)
        grid[r][c] = "."
        return total
    return 1


@pytest.mark.parametrize(
    "rules", [*shipped_rules("genre"), *(f"sudoku, {name}" for name in shipped_rules("variant"))]
)
def test_every_genre_and_variant_at_its_least_size(rules):
    found = sound(rules=rules, size=sizes_of(rules).allowed[0])
    assert cpcompile.explain(found.text, steps=True).difficulty == found.difficulty


def test_with_no_grade_every_clue_is_needed():
    for found in finds(rules="sudoku", size=6, limit=2):
        grid = block(found.text, "clue")
        assert count_sudokus(grid) == 1
        for row, c in [(row, c) for row in grid for c in range(6) if row[c] != "."]:
            clue, row[c] = row[c], "."
            assert count_sudokus(grid) > 1
            row[c] = clue


@pytest.mark.parametrize("grade", ["easy", "medium", "hard", "expert"])
def test_a_find_has_the_grade_that_was_asked_for(grade):
    found = sound(rules="sudoku", difficulty=grade)
    assert cpcompile.explain(found.text, steps=True).difficulty["grade"] == grade


def test_a_grade_that_is_not_reached_is_reported(monkeypatch):
    monkeypatch.setattr(inventor, "PATIENCE", ((5, 0),))
    result = invented("--rules latin-square --size 3 --difficulty expert")
    assert (result.exit_code, result.stdout) == (3, "")
    assert "gave up before the next expert puzzle was found (its tries: 5 easy)" in result.stderr


def test_a_time_limit_and_a_cancel_never_look_like_the_end():
    with pytest.raises(TimeoutError, match="time limit"):
        finds(rules="latin-square", size=3, difficulty="expert", time_limit=0.1)
    cancel = cpcompile.Cancel()
    stream = cpcompile.invent(rules="latin-square", size=3, difficulty="expert", cancel=cancel)
    threading.Timer(0.05, cancel.set).start()
    with pytest.raises(InterruptedError):
        next(stream)


def test_symmetric_clues_on_an_oblong_grid():
    grid = block(sound(rules="binairo", size="4x6", symmetric=True).text, "clue")
    assert (len(grid), len(grid[0])) == (4, 6)
    places = [entry != "." for row in grid for entry in row]
    assert places == places[::-1]
    with pytest.warns(UserWarning, match="does nothing"):
        finds(rules="kakurasu", size=4, symmetric=True)


def test_a_seed_gives_the_same_puzzles_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(inventor, "_SECONDS_ALONE", 0)
    children = set(psutil.Process().children())
    alone = finds(rules="kenken", size=3, limit=4)
    assert len({each.text for each in alone}) == 4
    assert finds(rules="kenken", size=3, limit=4, workers=2) == alone
    assert finds(rules="kenken", size=3, limit=4, seed=2) != alone
    assert set(psutil.Process().children()) <= children


def test_a_try_is_the_same_in_another_process_and_after_other_tries(monkeypatch):
    monkeypatch.setitem(os.environ, "PYTHONHASHSEED", "123")
    order = Order(inventor.document_naming("kenken", Budget()), size=(4,))
    setter, worker = Setter(order, Budget()), Worker(order)
    try:
        assert worker.is_ready()
        here = [setter.attempt(number) for number in range(3)]
        assert [worker.attempt(number) for number in (2, 1, 0)] == here[::-1]
        assert any(each.text for each in here)
    finally:
        worker.close()


@pytest.mark.parametrize(
    ("genre", "vary", "kept", "varied"),
    [
        ("jigsaw-sudoku", None, "area", "clue"),
        ("suguru", None, "area", "clue"),
        ("kenken", None, "area", "clue"),
        ("jigsaw-sudoku", "area,clue", "", "area"),
    ],
)
def test_like_keeps_the_structure_and_varies_the_clues(genre, vary, kept, varied):
    sample, text = example_of(genre).read_text("utf-8"), sound(like=genre, vary=vary).text
    assert block(text, kept) == block(sample, kept)
    assert block(text, varied) != block(sample, varied)
    assert len(block(text, varied)) == len(block(sample, varied))


@pytest.mark.parametrize(
    ("sample", "kept", "varied"),
    [(WALLS, "wall", "clue"), (PRODUCTS, "", "left"), (NORINORI, "", "area")],
    ids=["walls", "products", "regions"],
)
def test_like_a_genre_with_no_invent_lines(sample, kept, varied):
    text = sound(like=sample).text
    assert block(text, kept) == block(sample, kept)
    assert block(text, varied) != block(sample, varied)


def test_a_find_does_not_need_the_samples_rules_file(tmp_path):
    (rules := tmp_path / "mosaic.prb").write_text(MOSAIC)
    (sample := tmp_path / "first.prb").write_text(f"rules: mosaic.prb\n{MOSAIC_GRID}")
    (found,) = finds(like=sample)
    rules.unlink()
    assert cpcompile.verify(found.text).solutions == [found.solution]
    cell = found.solution["CELL"]
    for r, row in enumerate(block(found.text, "clue")):
        for c, clue in enumerate(row):
            near = (sum(line[max(c - 1, 0) : c + 2]) for line in cell[max(r - 1, 0) : r + 2])
            assert clue in (".", str(sum(near)))


def test_a_samples_overridden_settings_are_written_into_its_finds():
    text = "values: 0-9\ngiven s\nA + B = s[1]\nB + C = s[2]\nA * C = s[3]\ndata s: 23 25 143"
    found = sound(like=cpcompile.load(text, values="11-20", leading_zeros=True))
    assert min(found.solution.values()) > 10
    assert found.text.startswith("title: New puzzle\n")


def test_a_users_own_invent_lines(tmp_path):
    (rules := tmp_path / "mosaic.prb").write_text(MOSAIC + MOSAIC_RECIPE)
    assert [len(row) for row in sound(rules=rules, size=(3, 4)).solution["CELL"]] == [4, 4, 4]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("clues clue[H, W]", "this invent: line cannot be read"),
        ("clue[H, W] = cell[r, c] > 0", "must come to a whole number"),
        ("cell[H, W] = 1", "CELL is one of the puzzle's variables"),
        ("clue[H, W] = cel[r, c]", "cel"),
    ],
)
def test_a_bad_invent_line_is_an_error_at_its_place(tmp_path, line, message):
    (rules := tmp_path / "mine.prb").write_text(
        f"{MOSAIC}invent: size H, W = 3 in 3..5\ninvent: {line}\n"
    )
    result = invented("--rules", rules)
    assert result.exit_code == 2
    assert "mine.prb:5:" in result.stderr
    assert message in result.stderr


def test_a_sample_with_too_many_values_for_steps_is_refused():
    with pytest.raises(cpcompile.PuzzleError, match="more than 10,000 values"):
        cpcompile.invent(like="given s\nlet x[2] in 1..100000\nsum(x) = s[1]\ndata s: 2,")


def test_json_and_saved_files(tmp_path):
    texts = {}
    for seed in 1, 2, 1:
        result = invented(
            f"--rules futoshiki --size 4 --limit 2 --json --seed {seed} --save", tmp_path
        )
        assert result.exit_code == 0
        for found in map(json.loads, result.stdout.splitlines()):
            assert found.keys() == {"text", "solution", "difficulty", "file"}
            assert found["difficulty"].keys() == {"score", "grade"}
            texts[found["file"]] = found["text"]
    assert len(texts) == 4
    assert {str(path): path.read_text("utf-8") for path in tmp_path.iterdir()} == texts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--rules sudoku --size 7", "the sizes are 4, 6, 8, 9, 10, 12, 16"),
        ("--rules sudoku --size 4x6", "these puzzles are square"),
        ("--rules sudoku --size nine", "'nine' is not a size"),
        ("--rules sudokku", "did you mean 'sudoku'"),
        ("--rules sudoku --size 4 --set box_height=3", "boxes of 3 rows do not fit"),
        ("--rules sudoku --size 4 --set boxheight=2", "no statement uses the data BOXHEIGHT"),
        ("--rules diagonal", "is a variant"),
        ("--rules sudoku --vary clue", "give one with --like"),
        ("--rules sudoku --base 8", "only to word sums"),
        ("--like kenken --size 4", "have the sample's size"),
        ("--like kenken --vary clu", "did you mean 'clue'"),
        ("--like send-more-money", "no clues in its data"),
        ("send more money --symmetric", "only to puzzles from rules"),
    ],
)
def test_bad_requests(arguments, message):
    result = invented(arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_word_sums_are_sorted_and_filtered_by_their_grades():
    words = "to go out up us send more money a i"
    every = finds(words=words, limit=None, sort=True)
    told = [cpcompile.explain(each.text, steps=True).difficulty for each in every]
    assert [each.difficulty for each in every] == sorted(told, key=lambda each: each["score"])
    grades = {each["grade"] for each in told}
    assert len(grades) > 1
    for grade in grades:
        wanted = {each.equation for each in every if each.difficulty["grade"] == grade}
        assert {
            each.equation for each in finds(words=words, limit=None, difficulty=grade)
        } == wanted
