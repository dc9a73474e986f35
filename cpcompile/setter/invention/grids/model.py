"""One SAT solver for many sets of conditions on the same variables.

Effort is counted in conflicts and never in time, so the same questions get the same answers on
every machine. MiniSat suits this: the questions are many and small, and it starts each one quickly.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat

import pysolvers

from cpcompile.compiler.frontend import primitives
from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.frontend.statements import GroundRule
from cpcompile.compiler.frontend.translate import translate
from cpcompile.compiler.frontend.values import Unknown, Value, variables_in
from cpcompile.compiler.lower.passes import lower_exactly
from cpcompile.compiler.problem import Variable
from cpcompile.core.budget import Budget
from cpcompile.engines.sat import numbers
from cpcompile.engines.sat.cnf import FALSE, Clause, Cnf
from cpcompile.engines.sat.encoding import Encoding, new_number
from cpcompile.engines.sat.solver import Check
from cpcompile.engines.sat.sums import Sums
from cpcompile.setter.invention.grids.snapshot import Snapshot
from cpcompile.source.origin import ADDED

Assignment = dict[str, int]
"""A value for each variable, with the entries of an array named as CELL[2,3]."""
_SLICE = 500
_CONFLICTS_FOR_A_CUT = 10
_SPARE_SWITCHES = 60
_EQUAL = primitives.COMPARISONS["="]


class Undecided(Exception):
    """The question needs more effort than it was allowed."""


class Conflict(Exception):
    """These conditions cannot all hold."""

    def __init__(self, conditions: list[Value]) -> None:
        self.conditions = conditions


class _Solver:
    def __init__(self) -> None:
        self.handle, self.loaded = pysolvers.minisat22_new(), 0

    def __del__(self) -> None:
        if pysolvers:
            pysolvers.minisat22_del(self.handle)


class Model:
    """The `fixed` conditions always hold. Any other holds only in the questions that name it."""

    def __init__(self, analysis: Analysis, fixed: Sequence[Value], budget: Budget) -> None:
        self._analysis, self._budget = analysis, budget
        self.variables = {variable.name: variable for variable in analysis.variables}
        self._cnf = Cnf(budget)
        self._sums = Sums(self._cnf, analysis.source.settings.base)
        self._numbers = {v.name: new_number(self._sums, v.domain) for v in analysis.variables}
        self._fixed = set(fixed)
        self._fixed_checks = self._encoded(fixed, analysis.variables, ())
        self._start = Snapshot(self._cnf, self._sums)
        self.restart()

    def restart(self) -> None:
        """Forget all the questions so far."""
        self._start.restore()
        self._solver = _Solver()
        self._literals: dict[Value, int] = {False: FALSE}
        self._switches: dict[int, list[Check]] = {}

    def solution(
        self, conditions: Sequence[Value], wishes: Iterable[tuple[str, int]], effort: int
    ) -> Assignment:
        """One that grants each wish if it can, the earlier ones first.

        Raises `Conflict` if there is none.
        """
        rules, checks = self._assumed(conditions)
        wanted = [self._numbers[name].equals(self._cnf, value) for name, value in wishes]
        wanted = [literal for literal in dict.fromkeys(wanted) if literal != FALSE]
        while True:
            try:
                some = effort // 20 if wanted else effort
                if model := self._solve(rules + wanted, checks, some):
                    return self._read(model)
            except Undecided:
                if not wanted:
                    raise
                del wanted[len(wanted) * 2 // 3 :]
                continue
            core = set(pysolvers.minisat22_core(self._solver.handle) or ())
            last = next((k for k in reversed(range(len(wanted))) if wanted[k] in core), None)
            if last is None:
                raise Conflict([each for each in conditions if self._literals.get(each) in core])
            # Each later wish that the earlier ones rule out would take a question of its own.
            _, implied = pysolvers.minisat22_propagate(
                self._solver.handle, rules + wanted[:last], 0, 0
            )
            refused = {-literal for literal in implied}
            wanted[last:] = [each for each in wanted[last + 1 :] if each not in refused]

    def rivals(
        self, conditions: Sequence[Value], solution: Assignment, effort: int
    ) -> Iterator[list[str]]:
        """For some other solutions, the variables in which each is the first to differ."""
        rules, checks = self._assumed(conditions)
        same = {name: self._numbers[name].equals(self._cnf, v) for name, v in solution.items()}
        while same and (model := self._without(same.values(), rules, checks, effort)):
            yield (differing := [n for n, each in same.items() if model[abs(each) - 1] != each])
            for name in differing:
                del same[name]

    def needs(
        self, conditions: Sequence[Value], dropped: Sequence[Value], only: Assignment, effort: int
    ) -> bool:
        """Whether there is another solution without the conditions that made it the only one."""
        rules, checks = self._assumed(conditions)
        if all(map(_is_simple, dropped)):
            return bool(self._without(map(self._literal, dropped), rules, checks, effort))
        return next(self.rivals(conditions, only, effort), None) is not None

    def _without(
        self, literals: Iterable[int], rules: list[int], checks: Sequence[Check], effort: int
    ) -> numbers.Model | None:
        """A model in which some of the literals are false."""
        clause = tuple([-literal for literal in literals])
        if len(clause) == 1:
            return self._solve([*rules, *clause], checks, effort)
        self._cnf.require([clause], (-(switch := self._cnf.new()),))
        try:
            return self._solve([*rules, switch], checks, effort)
        finally:
            self._cnf.require([(-switch,)])

    def _assumed(self, conditions: Sequence[Value]) -> tuple[list[int], list[Check]]:
        if len(self._switches) > 2 * len(conditions) + _SPARE_SWITCHES:
            self.restart()
        known, fixed, switches = self._literals, self._fixed, self._switches
        literals = [known.get(c) or self._literal(c) for c in conditions if c not in fixed]
        if not switches:
            return literals, self._fixed_checks
        active = set(literals)
        checks = [check for s, each in switches.items() if s in active for check in each]
        # A rule that is left open would be tried, and might be hard.
        return [-s for s in switches if s not in active] + literals, self._fixed_checks + checks

    def _literal(self, condition: Unknown) -> int:
        if literal := self._literals.get(condition):
            return literal
        if _is_simple(condition):
            variable, value = condition.arguments
            literal = self._numbers[variable.data].equals(self._cnf, value)
        else:
            literal, names = self._cnf.new(), variables_in([condition])
            variables = [self.variables[name]._replace(pooled=False) for name in sorted(names)]
            self._switches[literal] = self._encoded([condition], variables, (-literal,))
        self._literals[condition] = literal
        return literal

    def _encoded(
        self, conditions: Sequence[Value], variables: Sequence[Variable], unless: Clause
    ) -> list[Check]:
        rules = tuple(GroundRule(ADDED, condition) for condition in conditions)
        analysis = replace(self._analysis, variables=tuple(variables), rules=rules, answer=())
        flat = lower_exactly(translate(analysis, self._budget), self._budget)
        shared = {s.terms[0][0]: self._numbers[name] for name, s in flat.outputs if s.terms}
        return Encoding(flat, self._sums, True, unless, shared).checks

    def _solve(
        self, assumptions: list[int], checks: Sequence[Check], effort: int
    ) -> numbers.Model | None:
        cnf, solver = self._cnf, self._solver
        handle = solver.handle
        while effort > 0:
            self._budget.check()
            if solver.loaded < len(cnf.clauses):
                fresh, solver.loaded = cnf.clauses[solver.loaded :], len(cnf.clauses)
                deque(map(pysolvers.minisat22_add_cl, repeat(handle), fresh), maxlen=0)
            pysolvers.minisat22_cbudget(handle, min(effort, _SLICE))
            if (result := pysolvers.minisat22_solve_lim(handle, assumptions, 0, 0)) is None:
                effort -= _SLICE
                continue
            if not result:
                return None
            model: list[int] = pysolvers.minisat22_model(handle) or []
            model += range(-len(model) - 1, -cnf.variables - 1, -1)
            if not (cuts := [cut for check in checks for cut in check(model)]):
                return model
            cnf.require(cuts)
            effort -= _CONFLICTS_FOR_A_CUT
        raise Undecided

    def _read(self, model: numbers.Model) -> Assignment:
        return {name: number.value(model) for name, number in self._numbers.items()}


def _is_simple(condition: Value) -> bool:
    """Whether it only gives a variable a value, so that it needs no clauses."""
    if type(condition) is not Unknown or condition.primitive is not _EQUAL:
        return False
    variable, value = condition.arguments
    return type(value) is int and type(variable) is Unknown and variable.primitive is None
