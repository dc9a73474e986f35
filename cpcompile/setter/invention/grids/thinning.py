"""Taking clues out while the solution stays the only one, and the puzzle within its grade."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from random import Random

from cpcompile.compiler.frontend.statements import GroundRule
from cpcompile.compiler.frontend.values import Value, variables_in
from cpcompile.core.diagnostics import PuzzleError
from cpcompile.setter.deduction.deducer import GRADES, Difficulty
from cpcompile.setter.deduction.rulebook import Rulebook
from cpcompile.setter.invention.grids.bench import Bench, Steps, conditions_of, steps_of
from cpcompile.setter.invention.grids.drafts import Clue, without
from cpcompile.setter.invention.grids.entries import Values
from cpcompile.setter.invention.grids.model import Assignment, Undecided

_EFFORT = 200
"""A clue stays if it takes more conflicts than this to show that it can go."""
_CLUES_FOR_A_RETURN = 20
_MOST_FAILURES = 12


class Thinning:
    """A set of clues is given by the numbers of the groups that are out."""

    def __init__(
        self,
        bench: Bench,
        data: Values,
        groups: Sequence[list[Clue]],
        solution: Assignment,
        rng: Random,
    ) -> None:
        self._bench, self._data, self._solution, self._rng = bench, data, solution, rng
        self._groups = sorted(rng.sample(groups, len(groups)), key=lambda g: not g[0].is_given)
        self._full = bench.rules(data)
        self._grounding = bench.grounding
        self._owners = self._owners_of_rules()
        self._is_minimal = True
        self._holds = dict.fromkeys(conditions_of(self._full), True)

    def run(
        self, low: float, high: float, own_steps: Callable[[Values, Assignment], Steps]
    ) -> tuple[Values, Difficulty] | None:
        """None if it is too hard even with every clue."""
        out, solution = self._most_out(), self._solution
        if self._is_minimal:
            steps = own_steps(self._data_without(out), solution)
            if steps.are_within(high):
                return self._data_without(out), steps.difficulty
        # Steps are slow to fail at a hard puzzle, so it is made easy, and then harder again.
        returned, quick = list[int](), min(high, GRADES["medium"])
        while not (steps := self._steps(out, quick)).are_within(quick) and out:
            returned += (helpful := self._helpful(out, steps.open))
            out.difference_update(helpful)
        if not (
            steps.are_within(quick) or (steps := own_steps(self._data, solution)).are_within(high)
        ):
            return None
        rest = [k for k in range(len(self._groups)) if k not in out and k not in returned]
        failures = 0
        for number in [*returned, *rest[::-1]]:
            is_enough = steps.difficulty.score >= (low or quick * (high > quick))
            if failures > _MOST_FAILURES or (is_enough and (high > quick or number in rest)):
                break
            if self._can_go([number], out):
                fewer = self._steps(out | {number}, quick)
                if high > quick and not fewer.are_within(quick):
                    fewer = own_steps(self._data_without(out | {number}), solution)
                if fewer.are_within(high):
                    out, steps = out | {number}, fewer
                else:
                    failures += 1 if high == quick else _MOST_FAILURES // 3
        steps = own_steps(self._data_without(out), solution)
        return None if steps.open else (self._data_without(out), steps.difficulty)

    def _most_out(self) -> set[int]:
        """As if each were tried in turn. At first, many can go at once."""
        out, first, size = set[int](), 0, max(len(self._groups) // 3, 1)
        while first < len(self._groups):
            some = range(first, min(first + size, len(self._groups)))
            if can_go := self._can_go(some, out):
                out.update(some)
            first += len(some) if can_go or size == 1 else 0
            size = max(size // 3, 1)
        return out

    def _can_go(self, numbers: Collection[int], out: set[int]) -> bool:
        if (rules := self._rules(out.union(numbers))) is None:
            return False
        model, conditions = self._bench.model, conditions_of(rules)
        try:
            if self._owners is None:
                return not any(model.rivals(conditions, self._solution, _EFFORT))
            dropped = [condition for number in numbers for condition in self._own[number]]
            return not model.needs(conditions, dropped, self._solution, _EFFORT)
        except Undecided:
            self._is_minimal &= len(numbers) > 1
            return False

    def _helpful(self, out: set[int], stuck: list[str]) -> list[int]:
        """Some clues to put back. The best are about a few variables at which the steps stop."""
        names = set(stuck)

        def rank(number: int) -> tuple[bool, bool, float]:
            is_idle = self._owners is not None and names.isdisjoint(variables_in(self._own[number]))
            return is_idle, self._groups[number][0].is_given, self._rng.random()

        share = len(out) * len(stuck) // len(self._solution)
        return sorted(sorted(out), key=rank)[: share // _CLUES_FOR_A_RETURN + 1]

    def _steps(self, out: set[int], below: float) -> Steps:
        if self._owners is not None:
            pairs = zip(self._full, self._owners, strict=True)
            gone = {rule.origin for rule, owner in pairs if owner in out}
            return steps_of(self._book, self._solution, below, gone)
        if (rules := self._rules(out)) is None:
            return Steps.none(self._solution)
        return steps_of(self._bench.book(rules), self._solution, below)

    @cached_property
    def _book(self) -> Rulebook:
        return self._bench.book(self._full)

    def _data_without(self, out: Collection[int]) -> Values:
        return without(self._data, [clue for number in out for clue in self._groups[number]])

    def _rules(self, out: set[int]) -> list[GroundRule] | None:
        """None if the solution does not meet them, since a missing clue says something too."""
        if self._owners is not None:
            return [rule for rule, k in zip(self._full, self._owners, strict=True) if k not in out]
        try:
            rules = self._bench.rules(self._data_without(out), checks=True)
        except PuzzleError:
            return None
        analysis = self._bench.grounding.analysis
        if analysis.variables != self._grounding.analysis.variables:
            return None
        new = [each for each in conditions_of(rules) if each not in self._holds]
        self._holds.update(zip(new, analysis.values(new, self._solution), strict=True))
        return rules if all(self._holds[rule.condition] for rule in rules) else None

    def _owners_of_rules(self) -> list[int | None] | None:
        """The group that each rule comes from, if taking clues out does no more than drop those.

        Otherwise the rules are expanded again for each set of clues.
        """
        numbers = {clue[:2]: k for k, group in enumerate(self._groups) for clue in group}
        owners = [rule.origin.clue and numbers.get(rule.origin.clue) for rule in self._full]
        self._own: list[list[Value]] = [[] for _ in self._groups]
        for rule, owner in zip(self._full, owners, strict=True):
            if owner is not None:
                self._own[owner].append(rule.condition)
        for out in range(len(self._groups)), range(0, len(self._groups), 2):
            left = {
                rule.condition for rule, k in zip(self._full, owners, strict=True) if k not in out
            }
            try:
                if set(conditions_of(self._bench.rules(self._data_without(out)))) != left:
                    return None
            except PuzzleError:
                return None
        return owners
