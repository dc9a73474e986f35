"""A puzzle with several solutions: a list of them, and the values that each letter takes."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import shortened
from cpcompile.core.domain import Domain
from cpcompile.core.engine import Batches
from cpcompile.core.outcome import Row, name_order
from cpcompile.setter.explanation.finding import spelled
from cpcompile.setter.explanation.outline import Variant, one_of
from cpcompile.setter.explanation.variants import VariantSolver

Lister = Callable[[int, Budget], Batches]
"""Up to so many checked solutions: optimal ones, if there is an objective."""

FIRST_LOOK = 1_000
MOST_SOLUTIONS = 100_000
_MOST_FREE = 10
_MOST_KEPT = 4_000_000
MOST_VALUES = 1_000
"""The search for a letter's values ends once it has more than this."""


class SolutionList:
    def __init__(self, lister: Lister, witnesses: list[Row]) -> None:
        self._lister = lister
        self._found = dict.fromkeys(witnesses)
        self._most = max(_MOST_KEPT // len(witnesses[0]), 2)
        self._sorted: list[Row] = []
        self.is_whole = False

    @property
    def rows(self) -> list[Row]:
        if len(self._sorted) < len(self._found):
            self._sorted = sorted(self._found)
        return self._sorted

    def __len__(self) -> int:
        return len(self._found)

    def fill(self, most: int, budget: Budget) -> None:
        most, count = min(most, self._most), 0
        if self.is_whole or len(self) > most:
            return
        with closing(self._lister(most + 1, budget)) as batches:
            for rows in batches:
                self._found.update(dict.fromkeys(rows))
                count += len(rows)
        self.is_whole = count <= most


class PossibleValues:
    def __init__(self, solver: VariantSolver, whole: Variant, listing: SolutionList) -> None:
        self._solver, self._whole, self._solutions = solver, whole, listing
        self._names = solver.outline.program.names
        self._values: dict[str, set[int]] = {name: set() for name in self._names}
        self._settled: set[str] = set()
        self._add(listing.rows)

    def work(self) -> None:
        with self._solver.patiently():
            try:
                self._solutions.fill(FIRST_LOOK, self._solver.budget)
            finally:
                self._add(self._solutions.rows)
            if self._solutions.is_whole:
                self._settled.update(self._names)
            # Those that look fixed go first, because they matter most.
            for name in sorted(self._names, key=lambda name: len(self._values[name])):
                self._explore(name)

    def _explore(self, name: str) -> None:
        seen = self._values[name]
        while name not in self._settled and len(seen) <= MOST_VALUES:
            unseen = self._solver.outline.program.domains[name] - Domain.of(seen)
            if found := unseen and self._solver.solutions(
                self._whole.adding(one_of(name, unseen)), 10
            ):
                self._add(tuple(solution.values()) for solution in found)
            else:
                self._settled.add(name)

    def keys(self) -> dict[str, Any]:
        fixed = self._fixed()
        return {
            "fixed": fixed,
            "possible": {n: sorted(self._values[n]) for n in self._names if n not in fixed},
        }

    def unproved(self) -> list[str]:
        sizes = [len(self._values[name]) for name in self._names if name not in self._settled]
        return ["fixed"] * (1 in sizes) + ["possible"] * bool(sizes)

    def text(self) -> list[str]:
        fixed = self._fixed()
        outline = self._solver.outline
        has_arrays = bool(outline.analysis.declarations.arrays)
        thing = "variable" if has_arrays else "letter"
        none = [] if "fixed" in self.unproved() else [f"No {thing} is fixed."]
        lines = [f"Fixed: {spelled(fixed)}"] if fixed else none
        others, domains = name_order(self._values.keys() - fixed.keys()), outline.program.domains
        free = {name for name in others if len(self._values[name]) == domains[name].size}
        free = free if has_arrays and len(free) > _MOST_FREE else set()
        if len(free) < len(others):
            lines.append("The others can be:" if fixed else f"The {thing}s can be:")
        for name in (each for each in others if each not in free):
            values = shortened(str(Domain.of(self._values[name])), 200)
            lines.append(
                f"  {name}: {values}{'' if name in self._settled else ' and perhaps more'}"
            )
        rest = f"Each of the {len(free):,} variables not named here can have any of its values."
        return lines + [rest] * bool(free)

    def _fixed(self) -> dict[str, int]:
        settled = (name for name in self._names if name in self._settled)
        return {name: min(self._values[name]) for name in settled if len(self._values[name]) == 1}

    def _add(self, rows: Iterable[Row]) -> None:
        for name, column in zip(self._names, zip(*rows, strict=True), strict=False):
            self._values[name].update(column)
