"""The score against another program's levels, and the grading that a generator uses."""

import json
import statistics

import pytest

import cpcompile
from cpcompile.core.budget import Budget
from cpcompile.questions.load import loaded
from cpcompile.setter.deduction import suppose
from cpcompile.setter.deduction.deducer import grade
from cpcompile.setter.deduction.rulebook import Rulebook
from tests.helpers import CORPUS, needs_corpus

GRID = ["1...", "..2.", ".3..", "...4"]
NEEDS_CHAINS = "DONALD + GERALD = ROBERT"


def book_of(puzzle):
    return Rulebook(loaded(puzzle, {}, Budget()).analysis, Budget())


def sudoku(rows):
    return "rules: sudoku\ndata clue:" + "".join(f"\n  {' '.join(row)}" for row in rows)


def ranks(values):
    return [sorted(values).index(each) + (values.count(each) - 1) / 2 for each in values]


@needs_corpus
@pytest.mark.parametrize("genre", ["sudoku", "kenken", "skyscrapers"])
def test_the_score_follows_tathams_levels(genre):
    answers = json.loads((CORPUS / "graded/answers.json").read_text(encoding="utf-8"))
    levels = {name: each["level"] for name, each in answers.items() if each["genre"] == genre}
    found = [grade(book_of(CORPUS / "graded" / name)) for name in levels]
    scores = [each.score for each in found]
    assert statistics.correlation(ranks(list(levels.values())), ranks(scores)) >= 0.8
    assert min(found).grade == "easy"
    assert max(found).grade == "expert"


def test_a_given_digit_makes_a_word_sum_easier():
    """The puzzle is usually set with D = 5 for that reason."""
    alone, helped = (cpcompile.explain(NEEDS_CHAINS + more).difficulty for more in ("", "; D = 5"))
    assert helped["score"] < alone["score"]
    assert cpcompile.explain("TO + GO = OUT").difficulty["grade"] == "easy"


def test_explain_gives_one_difficulty_with_and_without_steps():
    found = cpcompile.explain("SEND + MORE = MONEY")
    assert found.steps is None
    assert found.difficulty == cpcompile.explain("SEND + MORE = MONEY", steps=True).difficulty
    assert f"Difficulty: {found.difficulty['grade']}" in found.text
    assert cpcompile.explain("A < B").difficulty is None


def test_clues_may_be_filled_in_or_left_out():
    full, empty = book_of(sudoku(GRID)), book_of(sudoku(["...."] * 4))
    clues = {"CELL[1,1]": 1, "CELL[2,3]": 2, "CELL[3,2]": 3, "CELL[4,4]": 4}
    assert grade(empty, clues) == grade(full)
    assert grade(full).grade == "easy"
    # No 4 by 4 Sudoku with three clues has just one solution.
    assert grade(full, without={full.stated_values()["CELL[1,1]"]}) is None
    assert grade(empty, clues | {"CELL[1,4]": 1}) is None


def test_grading_stops_before_a_step_that_is_too_hard(monkeypatch):
    book = book_of(NEEDS_CHAINS)
    assert grade(book).grade == "expert"
    assert grade(book, at_most="hard") is None
    monkeypatch.delattr(suppose.Supposer, "find")
    assert grade(book, at_most="medium") is None
