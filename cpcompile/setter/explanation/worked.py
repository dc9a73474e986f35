"""The worked solution, and the difficulty that comes from it."""

import math
from collections.abc import Sequence
from typing import Any

from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import listed
from cpcompile.core.outcome import Solution
from cpcompile.engines.instance import Instance
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.deducer import Deducer, Difficulty, difficulty_of, grade
from cpcompile.setter.deduction.rulebook import Rulebook, TooWide
from cpcompile.setter.deduction.techniques import CASES
from cpcompile.setter.deduction.walkthrough import Step, Walkthrough
from cpcompile.setter.deduction.wording.phrases import Phrases, counted

_SECONDS_TO_GRADE, _SECONDS_FOR_EQUATIONS = 2.0, 0.25
_MOST_NAMED = 8


def numbered(steps: Sequence[Step]) -> list[str]:
    width = len(str(len(steps)))
    return [f"{number:{width}}. {step.text}" for number, step in enumerate(steps, 1)]


class Grading:
    """The difficulty of a puzzle with one solution, if it takes only a moment."""

    def __init__(self, instance: Instance, solution: Solution, budget: Budget) -> None:
        self._instance, self._solution, self._budget = instance, solution, budget
        self._difficulty: Difficulty | None = None

    def work(self) -> None:
        analysis = self._instance.analysis
        if analysis.clues or not analysis.variables:
            return
        # Bare equations that are slow to grade are not for solving by hand.
        source, has_words = analysis.source, self._instance.program.has_words
        is_usual = analysis.declarations.arrays or source.categories or has_words
        seconds = _SECONDS_TO_GRADE if is_usual else _SECONDS_FOR_EQUATIONS
        try:
            book = Rulebook(analysis, Budget(seconds, parent=self._budget))
            self._difficulty = grade(book, solution=self._solution)
        except TooWide:
            pass
        except Stopped as stop:
            if stop.reason == "interrupted":
                raise
            self._budget.check()

    def keys(self) -> dict[str, Any]:
        return {"difficulty": self._difficulty and self._difficulty._asdict()}

    def unproved(self) -> list[str]:
        return []

    def text(self) -> list[str]:
        found = self._difficulty
        return [f"Difficulty: {found.grade} (score {found.score:.2f})."] if found else []


class WorkedSolution(Grading):
    """The steps from the `known` values. `is_only` says that no other solution has those."""

    def __init__(
        self, instance: Instance, solution: Solution, budget: Budget, known: Solution, is_only: bool
    ) -> None:
        super().__init__(instance, solution, budget)
        self._known, self._is_only = known, is_only
        self._steps: list[Step] | None = None
        self._phrases: Phrases | None = None
        self._closing: list[str] | None = None

    def work(self) -> None:
        analysis = self._instance.analysis
        try:
            start = Board(Rulebook(analysis, self._budget), self._known)
        except TooWide as error:
            self._closing = [f"There are no steps, because {error}."]
            return
        deducer = Deducer(start.copy(), self._solution)
        is_forced = self._is_only and not (analysis.objective or analysis.answer)
        deductions = list(
            deducer.deductions(math.inf if self._is_only or self._known else CASES, is_forced)
        )
        walkthrough, self._steps = Walkthrough(start, self._instance.program), []
        for step in walkthrough.steps(deductions):
            self._steps.append(step)
            self._phrases = walkthrough.phrases
        board, self._closing = walkthrough.board, []
        book = board.book
        left = book.without_helpers(v for v in range(book.size) if not board.is_filled[v])
        if analysis.clues:
            self._closing.append(
                "A knowledge clue speaks of all the solutions of the lines above it. "
                "Those were listed by a search, so there is no grade."
            )
        elif not (left or self._known):
            self._difficulty = difficulty_of(deductions)
        if left:
            self._closing.append(self._unfinished([book.names[each] for each in left]))
        elif not self._steps:
            self._closing.append("Every value is given, so there is nothing to work out.")

    def _unfinished(self, names: Sequence[str]) -> str:
        analysis = self._instance.analysis
        left = counted(len(names), "variable") if names[_MOST_NAMED:] else listed(names)
        stop = (
            f"The steps stop here, with {left} still open"
            if self._steps
            else "No step leads to a value"
        )
        if analysis.objective:
            return f"{stop}. Steps use only the rules, and not the objective."
        if self._is_only:
            return f"{stop}. Only the answer is known to be the same in every solution."
        if self._known:
            return f"{stop}. These values may leave several solutions."
        return f"{stop}. Without --steps, explain says which clues would make the puzzle unique."

    def keys(self) -> dict[str, Any]:
        steps = None if self._steps is None else [step.to_dict() for step in self._steps]
        return super().keys() | {"steps": steps}

    def unproved(self) -> list[str]:
        is_sure = self._closing is not None and all(step.is_checked for step in self._steps or ())
        return [] if is_sure else ["steps"]

    def text(self) -> list[str]:
        steps = self._steps or []
        unchecked = [number for number, step in enumerate(steps, 1) if not step.is_checked]
        closing = ["The steps were not finished."] if self._closing is None else [*self._closing]
        if unchecked:
            closing.append(f"The reference gave up on checking step {listed(unchecked)}.")
        closing += super().text()
        named = (name for step in steps for name in step.variables)
        legend = self._phrases.legend(named) if self._phrases else []
        return [*legend, *numbered(steps), *[""] * bool(steps and closing), *closing]
