"""What a unique puzzle can do without."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cpcompile.core.outcome import Solution
from cpcompile.setter.explanation.finding import Wording, quoted
from cpcompile.setter.explanation.outline import Standard, Variant
from cpcompile.setter.explanation.shrink import fewer_conditions
from cpcompile.setter.explanation.variants import VariantSolver
from cpcompile.source.origin import Origin

_LONGEST_RUN = 4


class Redundancy:
    def __init__(self, solver: VariantSolver, whole: Variant, solution: Solution) -> None:
        self._solver, self._outline = solver, solver.outline
        self._whole = self.smallest = whole
        self._solution = solution
        self._spare: set[frozenset[Origin]] = set()
        """Sets of conditions that can be deleted together."""
        self._needed: set[frozenset[Origin]] = set()
        self._open = ["redundant", "sufficient"]

    def work(self) -> None:
        # Redundancy comes first: a nearly whole puzzle is far easier than a barely unique one.
        lines = self._outline.lines
        self._try_each([line.conditions for line in lines])
        self._try_each([(i,) for line in lines if not line.is_one_piece for i in line.conditions])
        self._open.remove("redundant")
        with self._solver.patiently():
            for smaller in fewer_conditions(self._outline, self._whole, self._suffices):
                self.smallest = smaller
            self._open.remove("sufficient")
        if (enough := self.smallest) != self._whole:
            self._solver.confirm(
                "some lines suffice", lambda it: not it.rivals(enough, self._solution)
            )

    def keys(self) -> dict[str, Any]:
        lines = (line for line in self._outline.lines if line.is_deletable)
        fixed = (clause.statement.line for clause in self._outline.fixed)
        return {
            "redundant": [line.number for line in lines if self._is_spare(line.conditions)],
            "redundant_clues": Wording(self._outline).clue_names(
                clue for clue in self._outline.clues if self._is_spare([clue])
            ),
            "sufficient": sorted({*self._outline.line_numbers(self.smallest.kept), *fixed}),
        }

    def unproved(self) -> list[str]:
        return self._open

    def text(self) -> list[str]:
        wording = Wording(self._outline)
        spare = {
            origin
            for line in self._outline.lines
            for origin in line.conditions
            if self._is_spare(line.conditions if line.is_one_piece else [origin])
        }
        lines, thing = [], "clue" if self._outline.clues else "line"
        if len(spare) > 1:
            lines += ["Any one of these is redundant:", *wording.conditions(spare)]
        elif spare:
            lines += ["This is redundant:", *wording.conditions(spare)]
        if "redundant" in self._open:
            lines.append(f"Other {thing}s may be redundant: not all of them were tested.")
        elif not spare:
            lines.append(f"No {'tested ' * bool(self._outline.fixed)}{thing} is redundant.")
        if len(spare) > 1 or (self.smallest != self._whole and not spare):
            claim = "though fewer may be" if "sufficient" in self._open else "and each is needed"
            kept = wording.conditions(self.smallest.kept)
            lines += [f"These are enough, {claim}:", *kept] if kept else ["No condition is needed."]
        if fixed := list(map(quoted, self._outline.fixed)):
            lines += [
                "A knowledge clue depends on these, so they were kept and not tested:",
                *fixed,
            ]
        return lines

    def _is_spare(self, conditions: Iterable[Origin]) -> bool:
        return any(each.issuperset(conditions) for each in self._spare)

    def _try_each(self, groups: list[tuple[Origin, ...]]) -> None:
        """If a run of them can go together, each can go alone."""
        run = 1
        while groups:
            self._solver.budget.check()
            gone = {origin for group in groups[-run:] for origin in group}
            if (can_go := self._suffices(self._whole.keeping(self._whole.kept - gone))) or run == 1:
                del groups[-run:]
            run = min(2 * run if can_go else 1, len(groups), _LONGEST_RUN)

    def _suffices(self, variant: Variant) -> bool:
        gone = self._whole.kept - variant.kept
        if self._is_spare(gone) or any(each <= gone for each in self._needed):
            return self._is_spare(gone)
        can_go = self._gives_the_same(variant)
        (self._spare if can_go else self._needed).add(gone)
        return can_go

    def _gives_the_same(self, variant: Variant) -> bool:
        solver, program = self._solver, self._outline.program
        if not program.answer:
            keeps_letters = self._outline.names(variant) == program.names
            return keeps_letters and not solver.rivals(variant, self._solution)
        if solver.rivals(variant, self._solution):
            return False
        # A better solution with the same answer is no rival, but it changes the optimum.
        better = variant.standard and Standard(variant.standard.value, beaten=True)
        return not better or solver.is_impossible(replace(variant, standard=better))
