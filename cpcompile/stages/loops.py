"""The `jit` stage: a count's first plan, as nested loops or a sweep, for a person to read."""

import textwrap
from collections.abc import Iterator
from functools import reduce
from operator import or_

from cpcompile.compiler.flat import Flat, Sum
from cpcompile.compiler.frontend.translate import translate
from cpcompile.core.budget import Budget
from cpcompile.core.domain import Domain
from cpcompile.engines.instance import Instance
from cpcompile.engines.jit.frontier.factors import Unsuitable
from cpcompile.engines.jit.frontier.race import Race
from cpcompile.engines.jit.plan import steps
from cpcompile.engines.jit.plan.propagation import Solved
from cpcompile.engines.jit.plan.system import support
from cpcompile.engines.jit.run.choice import is_like_a_grid, is_narrow
from cpcompile.engines.jit.run.schedule import LoopSchedule, PlannedPart, in_order_of_promise
from cpcompile.engines.jit.run.shortcuts import Shortcuts
from cpcompile.exporters.lowering import Export
from cpcompile.exporters.model import NamedModel
from cpcompile.runtime.machine import Cores
from cpcompile.stages.models import condition, described, listed

_SEARCH = "a search with propagation, which takes next the variable with the fewest values"


def jit_stage(instance: Instance) -> str:
    export = Export(instance.analysis, Budget())
    flat, budget = export.exact, export.budget
    if in_order_of_promise(flat)[0] != "loops":
        return "\n".join(_sweep_lines(_begun(flat, budget), _SEARCH))
    if is_like_a_grid(flat) and is_narrow(race := _begun(flat, budget)):
        return "\n".join(_sweep_lines(race, "nested loops"))
    shortcuts = Shortcuts(flat, translate(export.analysis, budget), budget)
    schedule = LoopSchedule(flat, shortcuts, 1, budget)
    (piece,) = schedule.pieces(schedule.order)
    model = NamedModel(schedule.flat, export.source, lambda name: True)
    return "\n".join(_Printer(model, piece).lines())


def _begun(flat: Flat, budget: Budget) -> Race | None:
    try:
        race = Race(flat, True, Cores(1), budget)
        race.advance()
    except Unsuitable:
        return None
    return race


def _sweep_lines(race: Race | None, search: str) -> Iterator[str]:
    if not race:
        yield f"# {search}"
        return
    program = race.leader.sweep.program
    sortings, bits = program.variables.count(None), reduce(or_, program.changed).bit_count()
    yield f"# a sweep of {len(program) - sortings:,} steps, with states of {bits} bits"
    if sortings:
        yield f"# after {sortings:,} of the steps, interchangeable lines and values are sorted"
    yield f"# if the states are too many: {search}"
    yield from textwrap.wrap(
        ", ".join(race.names()), 100, initial_indent="sweep ", subsequent_indent="      "
    )


class _Printer:
    def __init__(self, model: NamedModel, piece: PlannedPart) -> None:
        self._model, self._piece = model, piece
        self._plan, self._system = piece.plan, piece.plan.system

    def lines(self) -> Iterator[str]:
        plan, (weight, rules, *_) = self._plan, self._piece
        if rules:
            orders = ", ".join(" < ".join(x.weights) + f" = {x.number}" * x.is_equal for x in rules)
            yield f"# by symmetry, one solution in {weight:,} has {orders}"
        for index, pool in enumerate(self._system.pools):
            yield f"{self._pool(index)} = {{{listed(pool.values)}}}"
        yield from map(self._step, plan.opening)
        for depth, level in enumerate(plan.levels):
            indent, name = "  " * depth, self._model.names[level.variable]
            if level.memo:
                key = [*map(self._pool, level.memo.pools), *map(self._text, level.memo.sums)]
                yield f"{indent}# remembered {'by ' + ', '.join(key) if key else 'once'}"
            yield f"{indent}for {name} in {listed(self._system.domains[level.variable])}"
            for rule in level.filters:
                yield f"{indent}    where {self._filter(rule, level.variable)}"
            yield from (f"{indent}  {self._step(step)}" for step in level.steps)
        yield f"{'  ' * len(plan.levels)}count += {weight}"

    def _text(self, total: Sum) -> str:
        """With its positive terms first."""
        negative = Sum(tuple(term for term in total.terms if term[1] < 0), min(total.constant, 0))
        if negative in (Sum(), total):
            return self._model.text(total)
        return " ".join([self._model.text(total - negative), *self._model.terms(negative)])

    def _condition(self, total: Sum, allowed: Domain) -> str:
        if self._model.relation(total, allowed) or allowed.intervals[1:]:
            return condition(self._model, total, allowed)
        low, high = allowed.low - total.constant, allowed.high - total.constant
        return f"{low} <= {self._text(Sum(total.terms))} <= {high}"

    def _pool(self, index: int) -> str:
        return f"unused_{index + 1}" if self._system.pools[1:] else "unused"

    def _filter(self, rule: steps.Filter, variable: int) -> str:
        total = rule.rest + Sum.of(variable) * rule.factor
        match rule:
            case steps.Within():
                return self._condition(total, Domain.between(rule.low, rule.high))
            case steps.Multiple():
                return f"{self._text(total)} is a multiple of {rule.modulus}"
            case steps.Outside():
                return f"{self._text(total)} is not in {{{listed(rule.values)}}}"
            case steps.Unused():
                return f"{self._text(total)} is in {self._pool(rule.pool)}"
        other = f"^{rule.degree}" if rule.degree > 1 else f" * {self._model.factor(rule.other)}"
        return f"{self._model.factor(total)}{other} can be {self._text(rule.target)}"

    def _step(self, step: steps.Step) -> str:
        match step:
            case steps.Check(total, allowed) if len(total.terms) == 1:
                return f"need {self._text(total)} in {{{listed(allowed)}}}"
            case steps.Check(total, allowed):
                return f"need {self._condition(total, allowed)}"
            case steps.Take(pool, operand, is_checked):
                return (
                    f"{'need and ' * is_checked}take {self._text(operand)} from {self._pool(pool)}"
                )
            case Solved(variable):
                rest, divisor = step.fraction()
                value = (
                    self._text(rest)
                    if divisor == 1
                    else f"{self._model.factor(rest)} / {divisor}, exactly"
                )
                return f"{self._model.names[variable]} = {value}"
        is_checked = support(*step.function.targets) != step.defines or not step.defines
        return "need " * is_checked + described(self._model, step.function.constraint)
