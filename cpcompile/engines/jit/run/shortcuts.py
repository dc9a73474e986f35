"""Rules that leave a known fraction of the solutions, so that a search has less to count."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cpcompile.compiler.flat import Constraint, Flat
from cpcompile.compiler.problem import Problem
from cpcompile.compiler.symmetry.finder import Balance, Finder
from cpcompile.compiler.symmetry.group import Group
from cpcompile.compiler.symmetry.values import interchangeable
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.domain import Domain
from cpcompile.core.outcome import Row
from cpcompile.engines.jit.frontier.factors import Unsuitable
from cpcompile.engines.jit.frontier.race import Race
from cpcompile.engines.jit.frontier.tabulation import MOST_VALUES
from cpcompile.engines.jit.run.checkpoint import Rule
from cpcompile.runtime.machine import Cores

_SECONDS_FOR_SYMMETRY = (0.3, 5.0)
_SHARE_FOR_SYMMETRY = 0.05
_WIDEST = 1 << 48
_MOST_WORK_APART = 20_000_000


class Piece(NamedTuple):
    """Each solution that keeps the rules stands for `weight` of the puzzle's."""

    weight: int
    rules: list[Rule]
    copies: int = 1
    """The part of the weight that is due to inequalities."""


class Shortcuts:
    """Without the `problem`, it uses no symmetry."""

    def __init__(self, flat: Flat, problem: Problem | None, budget: Budget) -> None:
        self._flat, self._budget = flat, budget
        self.names = [name for name, _ in flat.outputs]
        self._named = {s.terms[0][0]: name for name, s in flat.outputs if s.is_variable}
        is_narrow = all(total.reach(flat.domains) < _WIDEST for _, total in flat.outputs)
        self._problem = problem if is_narrow else None
        self._fixed: dict[str, int] = {}
        self._weight, self._is_relabelled = 1, False
        self._fix_independent_parts()
        if self._problem:
            self._fix_interchangeable_values()
        self.plain = Piece(self._weight, [Rule({x: 1}, True, n) for x, n in self._fixed.items()])
        """What needs no search for symmetries."""
        self._patience = Budget(parent=budget)
        self._finder: Finder | None = None
        self._balances: list[Balance] | None = None

    def group(self, order: Sequence[str], seconds: float) -> Group | None:
        """None if finding it would take longer than a search of so many seconds deserves.

        Its chain follows the order, so that each rule prunes as early as it can.
        """
        if not self._problem:
            return None
        least, most = _SECONDS_FOR_SYMMETRY
        self._patience.restart(min(least + seconds * _SHARE_FOR_SYMMETRY, most))
        place = {name: k for k, name in enumerate(self.names)}
        try:
            self._finder = self._finder or Finder(self._problem, self._patience)
            return self._finder.group([place[x] for x in order], [place[x] for x in self._fixed])
        except Stopped:
            self._budget.check()
            self._problem = None
            return None

    def pieces(
        self, group: Group | None, choose: Callable[[list[Rule]], Rule | None] | None = None
    ) -> list[Piece]:
        """`choose` picks one of the rules that a reflection of the values offers."""
        if not group:
            return [self.plain]
        names, (pairs, copies) = self.names, group.breaking()
        rules = [Rule({names[less]: 1, names[more]: -1}, False, 0) for less, more in pairs]
        weight, rules = self._weight * copies, self.plain.rules + rules
        if not choose or not (side := choose(self._sides(group))):
            return [Piece(weight, rules, copies)]
        return [
            Piece(2 * weight, [*rules, side], 2 * copies),
            Piece(weight, [*rules, side._replace(is_equal=True)], copies),
        ]

    def _sides(self, group: Group) -> list[Rule]:
        """A reflection would not keep the values that were chosen for a clique."""
        if self._balances is None and self._finder and not self._is_relabelled:
            try:
                self._balances = self._finder.balances(group)
            except Stopped:
                self._budget.check()
                self._balances = []
        sides = (
            Rule({self.names[k]: 2 for k in sorted(variables)}, False, middle)
            for variables, middle in self._balances or ()
        )
        return [side for side in sides if self._fixed.keys().isdisjoint(side.weights)]

    def _fix_independent_parts(self) -> None:
        """A free variable, or a part with long ranges, is counted apart and given one solution."""
        flat, parts = self._flat, _independent_parts(self._flat, self._budget)
        for variables, constraints in parts:
            names = [self._named[variable] for variable in variables if variable in self._named]
            if names and not constraints and (domain := flat.domains[variables[0]]).size > 1:
                self._fixed[names[0]] = domain.low
                self._weight *= domain.size
            elif parts[1:] and any(flat.domains[v].size > MOST_VALUES for v in variables):
                own = set(variables)
                domains = (
                    d if v in own else Domain.of([d.low]) for v, d in enumerate(flat.domains)
                )
                part = replace(flat, domains=tuple(domains), constraints=tuple(constraints))
                if swept := _swept(part, self._budget):
                    values = dict(zip(self.names, swept[1], strict=True))
                    self._fixed |= {name: values[name] for name in names}
                    self._weight *= swept[0]

    def _fix_interchangeable_values(self) -> None:
        for variables, values in interchangeable(self._flat, self._budget):
            names = [self._named[each] for each in variables if each in self._named]
            if not self._fixed.keys().isdisjoint(names):
                continue
            self._fixed |= zip(names, islice(values, len(names)), strict=True)
            self._weight *= math.perm(values.size, len(names))
            self._is_relabelled = True


def _independent_parts(flat: Flat, budget: Budget) -> list[tuple[list[int], list[Constraint]]]:
    """Sets of variables that share no constraint, each with its constraints."""
    scopes = [{v for total in each.sums() for v, _ in total.terms} for each in flat.constraints]
    users: list[list[int]] = [[] for _ in flat.domains]
    for number, scope in enumerate(budget.watching(scopes)):
        for variable in scope:
            users[variable].append(number)
    parts, left = [], set(range(len(flat.domains)))
    while left:
        variables, numbers = [left.pop()], set[int]()
        for variable in variables:
            for number in set(users[variable]) - numbers:
                numbers.add(number)
                variables += scopes[number] & left
                left -= scopes[number]
        parts.append((variables, [flat.constraints[number] for number in sorted(numbers)]))
    return parts


def _swept(flat: Flat, budget: Budget) -> tuple[int, Row] | None:
    """Its count and one solution, if both come quickly."""
    with suppress(Unsuitable):
        race = Race(flat, False, Cores(1), budget)
        while race.total is None and race.work < _MOST_WORK_APART:
            race.advance()
        if race.total and (rows := race.witnesses()):
            return race.total, rows[0]
    return None
