"""Which solutions are mere symmetric copies of each other."""

from typing import Any

from cpcompile.compiler.symmetry.finder import Finder
from cpcompile.compiler.symmetry.group import Group
from cpcompile.core.diagnostics import listed
from cpcompile.core.outcome import Row
from cpcompile.setter.explanation.finding import spelled
from cpcompile.setter.explanation.possible_values import FIRST_LOOK, SolutionList
from cpcompile.setter.explanation.variants import VariantSolver

_MOST_SHOWN = 10


class Copies:
    def __init__(self, solver: VariantSolver, listing: SolutionList) -> None:
        self._solver, self._solutions = solver, listing
        self._names = solver.outline.program.names
        self._rows = listing.rows
        self._is_whole = False
        self._group: Group | None = None
        self._families: list[list[int]] | None = None

    def work(self) -> None:
        self._rows, self._is_whole = self._solutions.rows[:FIRST_LOOK], self._solutions.is_whole
        with self._solver.patiently():
            budget = self._solver.budget
            self._group = Finder(self._solver.problem(), budget, with_questions=True).group()
            families: dict[Row, list[int]] = {}
            for index, row in enumerate(self._rows):
                budget.check()
                families.setdefault(self._group.canonical(row, budget), []).append(index)
            self._families = list(families.values())

    def keys(self) -> dict[str, Any]:
        solutions = [dict(zip(self._names, row, strict=True)) for row in self._rows]
        return {"solutions": solutions, "count": len(self._solutions), "copies": self._families}

    def unproved(self) -> list[str]:
        return ["copies"] if self._families is None else []

    def text(self) -> list[str]:
        group, families = self._group, self._families
        if group is None or families is None:
            return []
        if group.order == 1:
            return ["No exchange of letters was found that keeps the lines as they are."]
        lines = ["Each of these exchanges turns a solution into a symmetric copy:"]
        lines += _first([listed(map(_exchange, cycles)) for cycles in group.swaps()])
        if not self._is_whole:
            return [*lines, "`count --up-to-symmetry` counts those that really differ."]
        if any("[" in name for name in self._names):  # Grids are too large to list.
            return [*lines, f"Apart from copies, there {_are(len(families))}."]
        lines.append(f"Apart from copies, there {_are(len(families))}:")
        shown = []
        for first, *others in families:
            copies = {0: "", 1: " and 1 copy"}.get(len(others), f" and {len(others)} copies")
            shown.append(spelled(dict(zip(self._names, self._rows[first], strict=True))) + copies)
        return lines + _first(shown)


def _exchange(cycle: list[str]) -> str:
    return " with ".join(cycle) if len(cycle) == 2 else " to ".join([*cycle, cycle[0]])


def _are(count: int) -> str:
    return "is one solution" if count == 1 else f"are {count} solutions"


def _first(lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_SHOWN} more"] if lines[_MOST_SHOWN:] else []
    return [f"  {line}" for line in lines[:_MOST_SHOWN] + more]
