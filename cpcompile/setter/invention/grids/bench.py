"""Where data is tried out: its rules, its solutions, and how far a person's steps would get."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.frontend.statements import GroundRule
from cpcompile.compiler.frontend.values import Value
from cpcompile.core.budget import Budget
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.deducer import Deducer, Difficulty, difficulty_of
from cpcompile.setter.deduction.marks import Deduction, freedom
from cpcompile.setter.deduction.rulebook import Rulebook, TooWide
from cpcompile.setter.deduction.techniques import CASES
from cpcompile.setter.invention.grids.entries import Values
from cpcompile.setter.invention.grids.grounding import Grounding, Reshaped
from cpcompile.setter.invention.grids.model import Assignment, Model, Undecided
from cpcompile.setter.invention.grids.snapshot import Snapshot
from cpcompile.setter.invention.words import refusal
from cpcompile.source.model import Source
from cpcompile.source.origin import Origin

_FEW_VARIABLES = 40
_LOOKS_FOR_A_VARIABLE = 150
"""A puzzle that needs more has too many long chains to be a pleasure. Cases get more."""


class Steps(NamedTuple):
    """Where the steps ended."""

    difficulty: Difficulty
    open: list[str]
    """The variables that still have several candidates."""
    doubt: float
    """The logarithm of the number of ways to fill those."""

    @staticmethod
    def none(solution: Assignment) -> "Steps":
        return Steps(difficulty_of([]), list(solution), math.inf)

    def are_within(self, high: float) -> bool:
        return not self.open and self.difficulty.score < high


class _Patience(Budget):
    """It runs out by the places that were looked at, so every machine stops at the same step."""

    def __init__(self, looks: int, parent: Budget) -> None:
        super().__init__(parent=parent)
        self._looks, self._outer = looks, parent

    def check(self) -> None:
        self._looks -= 1
        if self._looks < 0:
            raise Undecided
        self._outer.check()


def book_of(analysis: Analysis, budget: Budget) -> Rulebook:
    try:
        return Rulebook(analysis, budget)
    except TooWide as error:
        raise refusal(f"steps cannot grade these puzzles, since {error}", "rules") from None


def steps_of(
    book: Rulebook, solution: Assignment, below: float, without: Collection[Origin] = ()
) -> Steps:
    """Take every step that costs less than `below`. They hold in every solution."""
    board = Board(book, {}, without)
    taken, marks, bit = _taken(board, solution, below), board.marks, book.scale.bit
    left = [k for k in range(book.size) if marks[k] != bit[solution[book.names[k]]]]
    left = left or [k for k in range(book.size) if not board.is_filled[k]]
    return Steps(difficulty_of(taken), [book.names[k] for k in left], freedom(marks, left))


def doubt_of(book: Rulebook, below: float) -> float:
    """As in `Steps`, for rules that may have any number of solutions."""
    _taken(board := Board(book, {}), {}, below)
    return 0 if board.is_broken else freedom(board.marks, range(book.size))


def _taken(board: Board, solution: Assignment, below: float) -> list[Deduction]:
    book, taken = board.book, list[Deduction]()
    budget, looks = book.budget, _LOOKS_FOR_A_VARIABLE * max(book.size, _FEW_VARIABLES)
    book.budget = _Patience(looks * (3 if below > CASES else 1), budget)
    with suppress(Undecided):
        taken.extend(Deducer(board, solution).deductions(below))
    book.budget = budget
    return taken


def conditions_of(rules: Sequence[GroundRule]) -> list[Value]:
    return [rule.condition for rule in rules]


class Bench:
    """What happens after `restart` does not depend on what happened before it."""

    def __init__(self, source: Source, budget: Budget) -> None:
        self.source, self.budget = source, budget
        self.varying: Collection[str] = ()
        """The data that changes."""
        self._current: tuple[Grounding, Model] | None = None
        self._first: tuple[Values, Grounding, Model, Snapshot] | None = None
        """The first data of the last try. The next is likely to start from the same."""
        self._blank: tuple[object, Values, list[GroundRule]] | None = None

    @property
    def grounding(self) -> Grounding:
        assert self._current
        return self._current[0]

    @property
    def model(self) -> Model:
        """For the variables of the data that `rules` was last given."""
        assert self._current
        return self._current[1]

    def restart(self) -> None:
        self._current = self._blank = None

    def rules(self, data: Values, checks: bool = False) -> list[GroundRule]:
        """Raises `PuzzleError` if the rules refuse the data."""
        if not self._current:
            if not self._first or self._first[0] != data:
                grounding, model = self._built(data)
                self._first = data, grounding, model, Snapshot(grounding, grounding.g)
            _, grounding, model, snapshot = self._first
            snapshot.restore()
            model.restart()
            self._current = grounding, model
        try:
            return self.grounding.rules(data, checks)
        except Reshaped:
            self._current = self._built(data)
            return self.grounding.rules(data, checks)

    def blank_rules(self, data: Values) -> list[GroundRule]:
        """The same, for data that is often what it was last time."""
        if not (self._blank and self._blank[:2] == (self._current, data)):
            rules = self.rules(data)
            self._blank = self._current, data, rules
        return self._blank[2]

    def book(self, rules: Sequence[GroundRule]) -> Rulebook:
        return book_of(self.grounding.analysis_of(rules), self.budget)

    def _built(self, data: Values) -> tuple[Grounding, Model]:
        grounding = Grounding(self.source, data, self.varying, self.budget)
        return grounding, Model(grounding.analysis, conditions_of(grounding.fixed), self.budget)
