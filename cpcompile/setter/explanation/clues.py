"""The fewest added clues, each `A = 5` or `A < B`, that make a puzzle unique."""

import re
from collections.abc import Sequence
from typing import Any

from cpcompile.core.diagnostics import listed
from cpcompile.core.domain import Domain
from cpcompile.core.minimal import shrinking
from cpcompile.core.outcome import Row, Solution
from cpcompile.questions.solutions import solution_maker
from cpcompile.setter.explanation.check import Check
from cpcompile.setter.explanation.finding import Wording
from cpcompile.setter.explanation.hitting_set import Clue, Table, fits
from cpcompile.setter.explanation.outline import Variant, Within, one_of
from cpcompile.setter.explanation.possible_values import MOST_SOLUTIONS, SolutionList
from cpcompile.setter.explanation.variants import VariantSolver

_RIVALS_AT_ONCE = 40
_MOST_PAIRED_CLUES = 1_500


class Clues:
    """They keep the values in `aim`."""

    def __init__(
        self, solver: VariantSolver, whole: Variant, listing: SolutionList, aim: Check
    ) -> None:
        self._solver, self._whole, self._solutions = solver, whole, listing
        self._program = solver.outline.program
        self._names = self._program.names
        self._check = aim
        self._rivals: set[Row] = set()
        self._aim = [Clue(self._names.index(name), value) for name, value in aim.guesses.items()]
        self._best: list[Clue] | None = None
        self._target = listing.rows[0]
        self._is_fewest = self._is_fewest_for_target = False

    def work(self) -> None:
        if self._check.holds is False:
            return
        if self._check.solution:
            self._target = tuple(self._check.solution[name] for name in self._names)
        with self._solver.patiently():
            # A blank cannot be named in a statement, so it is given away only as a last resort.
            self._search([index for index, name in enumerate(self._names) if name[0] != "?"])
            if self._best is None:
                self._search(range(len(self._names)))
        if self._best:
            mended = self._whole.adding(*map(self._rule, self._best))
            self._solver.confirm(
                "some clues suffice", lambda it: not it.rivals(mended, self.intended)
            )

    def statements(self) -> list[str]:
        # An item of a category may need quotation marks.
        names = [
            n if re.fullmatch(r"[^\W\d]\w*(\[.*)?|\?\d+", n) else f'"{n}"' for n in self._names
        ]
        return [
            f"{names[index]} = {value}" if below is None else f"{names[index]} < {names[below]}"
            for index, value, below in self._best or ()
        ]

    def keys(self) -> dict[str, Any]:
        if self._best is None:
            return {}
        return {"clues": self.statements(), "intended": self.intended}

    @property
    def intended(self) -> Solution:
        return dict(zip(self._names, self._target, strict=True))

    def unproved(self) -> list[str]:
        return [] if self._is_fewest or self._check.holds is False else ["clues"]

    def text(self) -> list[str]:
        if self._check.holds is False:
            return ["No added clue can keep that aim."]
        if self._best is None:
            return ["No clues that make it unique were found in time."]
        count = len(self._best)
        heading = "One more clue makes" if count == 1 else f"{count} more clues make"
        claim = "" if count == 1 else ", and no fewer do"
        if not self._is_fewest:
            other = "another solution may need fewer"
            claim = f", though {other if self._is_fewest_for_target else 'fewer may do'}"
        lines = [f"{heading} it unique{claim}:", *(f"  {each}" for each in self.statements())]
        if blanks := [each.split()[0] for each in self.statements() if "?" in each]:
            lines.append(f"Blanks are numbered in reading order. Fill in {listed(blanks)}.")
        result = "One solution with its answer" if self._program.answer else "The solution"
        solution = solution_maker(self._solver.outline.analysis)(self._target)
        return [*lines, *Wording(self._solver.outline).solution(f"{result} is then", solution)]

    def _search(self, variables: Sequence[int]) -> None:
        listing, has_one_target = self._solutions, len(self._aim) == len(self._names)
        self._is_fewest = self._is_fewest_for_target = False
        if not listing.is_whole:
            self._give_values(variables)
            if not has_one_target and len(self._best or ()) != 1:
                listing.fill(MOST_SOLUTIONS, self._solver.budget)
        if listing.is_whole and fits(listing.rows, self._solver.budget):
            self._among(listing.rows, variables)
            self._is_fewest = True
        else:
            self._for_target(variables)
            self._is_fewest_for_target = True
            self._is_fewest = has_one_target or len(self._best or ()) == 1

    def _among(self, rows: list[Row], variables: Sequence[int]) -> None:
        """Over every solution that fits the aim."""
        table = self._table(rows, variables)
        fitting = [
            all(clue.holds(row) for clue in self._aim) for row in self._solver.budget.watching(rows)
        ]
        wanted = int("".join("01"[flag] for flag in reversed(fitting)), 2)
        least = 1
        while least == 1 or (least == 2 and len(table.clues) <= _MOST_PAIRED_CLUES):
            if found := table.one_or_two(least, wanted):
                self._best, self._target = found[0], rows[found[1]]
                return
            least += 1
        for index, row in enumerate(rows):
            most = len(table.clues) if self._best is None else len(self._best) - 1
            if most < least:
                return
            if fitting[index] and (clues := table.fewest(index, most)):
                self._best, self._target = clues, row

    def _give_values(self, variables: Sequence[int]) -> None:
        """A quick first answer: the target's values, less those that the others imply."""
        values = [Clue(index, self._target[index]) for index in variables]
        if self._best is None and self._suffice(values):
            for clues in shrinking(values, self._suffice):
                self._best = clues

    def _for_target(self, variables: Sequence[int]) -> None:
        """Without a list: cover the rivals known so far, and ask for more that slip through."""
        self._give_values(variables)
        while self._best and len(self._best) > 1:
            rows = sorted(self._rivals | {self._target})
            table = self._table(rows, variables, self._target)
            fewer = table.fewest(rows.index(self._target), len(self._best) - 1)
            if fewer is None or self._suffice(fewer):
                self._best = fewer or self._best
                return

    def _suffice(self, clues: list[Clue]) -> bool:
        variant = self._whole.adding(*map(self._rule, clues))
        limit = 2 if self._program.answer else _RIVALS_AT_ONCE
        found = self._solver.rivals(variant, self.intended, limit)
        self._rivals.update(tuple(solution.values()) for solution in found)
        return not found

    def _table(self, rows: list[Row], variables: Sequence[int], aim: Row | None = None) -> Table:
        program = self._program
        answers = program.values(program.answer, rows) if program.answer else None
        return Table(rows, answers, variables, self._solver.budget, aim)

    def _rule(self, clue: Clue) -> Within:
        name = self._names[clue.variable]
        if clue.below is None:
            return one_of(name, Domain.of([clue.value or 0]))
        other, domains = self._names[clue.below], self._program.domains
        gaps = Domain.between(1, domains[other].high - domains[name].low)
        return Within(((other, 1), (name, -1)), gaps)
