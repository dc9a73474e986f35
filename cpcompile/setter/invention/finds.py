"""What `invent` finds, and how hard that is."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.core.budget import Budget
from cpcompile.core.outcome import Solution

if TYPE_CHECKING:
    from cpcompile.setter.deduction.deducer import Difficulty


@dataclass(frozen=True, kw_only=True)
class Invention:
    """A puzzle with exactly one solution. Its fields are the keys of `--json`.

    Only a word sum has more than `solution`, `text` and `difficulty`.
    """

    equation: str = ""
    addends: list[str] = field(default_factory=list)
    total: str = ""
    base: int = 10
    ideal: bool = False
    """Whether it uses every digit."""
    solution: Solution
    filled: str = ""
    """The equation with the solution's digits written in."""
    text: str
    """The puzzle as a .prb file."""
    difficulty: dict[str, Any] | None = None
    """A `score` and a `grade`. A word sum has one only if a difficulty or sorting is asked for."""

    def to_dict(self) -> dict[str, object]:
        keys = vars(self) if self.equation else ("solution", "text", "difficulty")
        return {key: getattr(self, key) for key in keys}


def full_difficulty(analysis: Analysis, only: Solution, budget: Budget) -> "Difficulty | None":
    """As `explain --steps` gives it, however long that takes. `only` is the solution, by entry."""
    from cpcompile.setter.deduction.board import Board
    from cpcompile.setter.deduction.deducer import Deducer, difficulty_of
    from cpcompile.setter.deduction.rulebook import Rulebook

    board, is_forced = (
        Board(Rulebook(analysis, budget), {}),
        not (analysis.objective or analysis.answer),
    )
    difficulty = difficulty_of(Deducer(board, only).deductions(may_search=is_forced))
    return None if board.left else difficulty


def easiest_first(finds: Iterable[Invention]) -> Generator[Invention, None, None]:
    """If the search is stopped, what it has found comes before the error."""
    found: list[Invention] = []
    try:
        for each in finds:
            found.append(each)
    finally:
        yield from sorted(found, key=lambda each: (each.difficulty or {})["score"])
