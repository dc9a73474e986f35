"""Preparing a search that counts: its symmetries, its order, its likely time and its jobs."""

import math
import time
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple, Self

from cpcompile.compiler.flat import Flat, Sum
from cpcompile.compiler.relations import Circuit, Connected, Loop
from cpcompile.compiler.symmetry.group import Group, orbit_of
from cpcompile.core.budget import Budget
from cpcompile.engines.jit.dynamic.kernel import DynamicKernel
from cpcompile.engines.jit.method import Method
from cpcompile.engines.jit.plan.assembly import counting_cost, planned
from cpcompile.engines.jit.plan.order import Planner
from cpcompile.engines.jit.plan.steps import Plan
from cpcompile.engines.jit.plan.system import RELATIONS, System, in_machine_words, support
from cpcompile.engines.jit.run import sampling
from cpcompile.engines.jit.run.checkpoint import Part, Rule, restricted
from cpcompile.engines.jit.run.kernel import Kernel, LoopKernel, Result
from cpcompile.engines.jit.run.sampling import Deal, Estimate, Sampler
from cpcompile.engines.jit.run.shortcuts import Piece, Shortcuts

FEW_VARIABLES = 32
"""With more, planning loops takes longer than trying the other methods."""
# By the model, in nanoseconds. A smaller search ends before its symmetries could be found.
WORTH_SYMMETRY = 3e7
WORTH_THOROUGHNESS = 2e8
_WORTH_A_SWEEP = 1e11
_LONG_SECONDS, _FAIRLY_SHORT_SECONDS, _LEAST_UNSAMPLED_SECONDS = 0.25, 2.0, 30.0
_USUAL_SIZE = 60
_SECONDS_OF_A_MODEL_UNIT = 4e-9
_MOST_PLANNING = 100_000
"""Loops times terms. Planning so many takes a second or two."""
_SHARE_FOR_TUNING = 0.05
_SECONDS_FOR_TUNING = (0.15, 30.0)
_HOPELESS_SECONDS = 1e9
_LARGEST_OPENING_ORBIT = 4


def in_order_of_promise(flat: Flat) -> tuple[Method, ...]:
    """The searches that are worth trying. Loops could test connectedness only at their end."""
    if any(isinstance(each, Connected | Loop | Circuit) for each in flat.constraints):
        return ("dynamic",)
    variables = {variable for _, total in flat.outputs for variable, _ in total.terms}
    loops = sum(flat.domains[variable].size > 1 for variable in variables)
    if loops <= FEW_VARIABLES:
        return ("loops", "dynamic")
    terms = sum(len(total.terms) for each in flat.constraints for total in each.sums())
    return ("dynamic", "loops") if loops * terms <= _MOST_PLANNING else ("dynamic",)


class PlannedPart(NamedTuple):
    """A part before it is dealt out."""

    weight: int
    rules: list[Rule]
    copies: int
    plan: Plan

    @property
    def cost(self) -> float:
        """The model takes each rule to halve the search, but together they may do far more."""
        if self.plan.remembers:
            return self.plan.cost
        halvings = sum(not rule.is_equal for rule in self.rules)
        return self.plan.cost * 2 ** min(halvings - math.log2(self.copies), 0)


class Measured(NamedTuple):
    piece: Piece
    order: list[str]
    kernel: Kernel
    estimate: Estimate


class Schedule:
    """Making one raises `EngineError` if its method cannot take the puzzle."""

    method: Method
    seems_short = False
    """Whether it is likely to end within a sample."""

    def __init__(self, flat: Flat, shortcuts: Shortcuts, workers: int, budget: Budget) -> None:
        self._flat, self._shortcuts, self._workers, self._budget = flat, shortcuts, workers, budget
        self.counted_whole: list[Result] = []

    @cached_property
    def measured(self) -> list[Measured]:
        raise NotImplementedError

    def reordered(self, avoided: list[str]) -> Self:
        """The same method, with the variables in another order."""
        raise NotImplementedError

    @property
    def seconds(self) -> float:
        """What is left of the count, on one core."""
        return sum(each.estimate.seconds for each in self.measured if not each.estimate.whole)

    def parts(self) -> list[tuple[Part, Kernel]]:
        """A part that was small enough to count while it was measured is already finished."""
        parts = []
        for piece, order, kernel, estimate in self.measured:
            if whole := estimate.whole:
                self.counted_whole.append(whole)
                part = Part(
                    piece.weight, piece.rules, order, Deal([], 1), 1, whole.solutions, self.method
                )
            else:
                deal = Sampler(kernel, self._budget).deal(estimate)
                part = Part(piece.weight, piece.rules, order, deal, method=self.method)
            parts.append((part, kernel))
        return parts


class DynamicSchedule(Schedule):
    method = "dynamic"

    def __init__(self, flat: Flat, shortcuts: Shortcuts, workers: int, budget: Budget) -> None:
        super().__init__(in_machine_words(flat, budget, RELATIONS), shortcuts, workers, budget)
        self._is_reversed = False
        self._plain = self._measure(shortcuts.plain)

    @cached_property
    def measured(self) -> list[Measured]:
        plain, seconds = self._plain, self._plain.estimate.seconds
        if plain.estimate.whole or not _LONG_SECONDS < seconds < _HOPELESS_SECONDS**2:
            return [plain]
        (piece,) = self._shortcuts.pieces(self._shortcuts.group(plain.kernel.split, seconds))
        return [plain if piece == plain.piece else self._measure(piece)]

    def reordered(self, avoided: list[str]) -> Self:
        self._is_reversed = True
        self._plain = self._measure(self._shortcuts.plain)
        return self

    def _measure(self, piece: Piece) -> Measured:
        flat = restricted(self._flat, piece.rules)
        kernel = DynamicKernel(flat, self._budget, is_reversed=self._is_reversed)
        return Measured(piece, [], *kernel.measured(sampling.QUICK_TRIALS))


class LoopSchedule(Schedule):
    method = "loops"

    def __init__(self, flat: Flat, shortcuts: Shortcuts, workers: int, budget: Budget) -> None:
        super().__init__(in_machine_words(flat, budget), shortcuts, workers, budget)
        self.flat = self._flat
        self._planner = planner = self._planner_for(shortcuts.plain.rules)
        self.order = planner.order(lambda each: counting_cost(planner, each.order)).order
        self._plain = PlannedPart(*shortcuts.plain, planned(planner, self.order))
        self._is_order_free = True
        self._effort = max(self._plain.plan.size / _USUAL_SIZE, 1)
        """A larger plan takes longer to improve, so its search must be longer to deserve that."""

    @cached_property
    def _first(self) -> PlannedPart:
        return (
            self.pieces(self.order)[0]
            if self._plain.plan.cost > WORTH_SYMMETRY * self._effort
            else self._plain
        )

    @property
    def seems_short(self) -> bool:  # type: ignore[override]
        """The model can be far too hopeful, so a sample has to bear it out."""
        quick = self._quick if self._plain.plan.cost < _WORTH_A_SWEEP else None
        return bool(
            quick and (quick.estimate.whole or quick.estimate.seconds < _FAIRLY_SHORT_SECONDS)
        )

    @cached_property
    def _quick(self) -> Measured | None:
        is_worth_it = self._first.cost <= WORTH_THOROUGHNESS * self._effort
        return self._measure(self._first, is_thorough=False) if is_worth_it else None

    @property
    def seconds(self) -> float:
        """If no fair sample could be taken, the search is long whatever the model says."""
        if (sampled := super().seconds) < math.inf:
            return sampled
        # A sample shares no sub-counts, so it overrates a search that would.
        trials = 0 if self._first.plan.remembers else self.measured[0].estimate.trials
        cost = max(self._first.cost, trials if trials < math.inf else 0)
        return max(cost * _SECONDS_OF_A_MODEL_UNIT, _LEAST_UNSAMPLED_SECONDS)

    @cached_property
    def measured(self) -> list[Measured]:
        quick = self._quick
        if quick and (
            quick.estimate.whole or quick.estimate.seconds <= _LONG_SECONDS * self._effort
        ):
            return [quick]
        rivals = (self.pieces(order, with_reflection=True) for order in self._orders_by_orbit())
        pieces = min(rivals, key=lambda pieces: sum(each.plan.cost for each in pieces))
        least = min(pieces[0].cost, WORTH_THOROUGHNESS)
        return [self._measure(each, is_thorough=each.cost >= least) for each in pieces]

    def parts(self) -> list[tuple[Part, Kernel]]:
        if self._is_order_free and self.seconds > _LONG_SECONDS:
            self.measured = self._tuned(self.measured)
        return super().parts()

    def reordered(self, avoided: list[str]) -> Self:
        """It starts from the second variable, or failing that goes backwards."""
        numbers = self._planner.system.numbers
        old = [numbers[name] for name in avoided if name in numbers]
        orders = (self._planner.following(x).order for x in ([*old[1:2], *old], old[::-1]))
        self.order = next((x for x in orders if self._names(x) != avoided), self.order)
        self._plain = self._plain._replace(plan=planned(self._planner, self.order))
        self._is_order_free = False
        return self

    def pieces(self, order: Sequence[int], with_reflection: bool = False) -> list[PlannedPart]:
        choose = partial(self._earliest, order=order) if with_reflection else None
        return [self._planned(x, order) for x in self._shortcuts.pieces(self._group(order), choose)]

    def _group(self, order: Sequence[int]) -> Group | None:
        return self._shortcuts.group(self._names(order), self._plain.plan.cost / 1e9)

    def _names(self, order: Sequence[int]) -> list[str]:
        names = self._planner.system.names
        return [names[variable] for variable in order if variable in names]

    def _orders_by_orbit(self) -> list[tuple[int, ...]]:
        """The planner knows no symmetry. An order that starts with a small orbit breaks it soon."""
        if not self._is_order_free or not (group := self._group(self.order)):
            return [self.order]
        numbers = self._planner.system.numbers
        orbits = dict.fromkeys(orbit_of(k, group.generators) for k in range(len(group.names)))
        starts = (
            [numbers[group.names[k]] for k in sorted(orbit) if group.names[k] in numbers]
            for orbit in orbits
            if 1 < len(orbit) <= _LARGEST_OPENING_ORBIT
        )
        forecasts = sorted(map(self._planner.following, starts), key=lambda each: each.cost)
        return [self.order, *(each.order for each in forecasts[:2])]

    def _earliest(self, rules: list[Rule], order: Sequence[int]) -> Rule | None:
        """The first that the loops can test, of those that the rules do not decide.

        One that waits for the last loop saves nothing, and its two parts would each take as long.
        """
        propagation, system = self._planner.root.propagation, self._planner.system
        sums = [Sum.total(system.outputs[name] for name in rule.weights) for rule in rules]
        for pool in system.pools:
            # A rule that uses up all its values fixes their sum.
            if len(pool.operands) == pool.values.size:
                whole = Sum.total(pool.operands)
                sums = [s - whole if set(whole.terms) <= set(s.terms) else s for s in sums]
        open_rules = [
            (rule, s)
            for rule, s in zip(rules, sums, strict=True)
            if support(propagation.reduced(s)) & propagation.unknown
        ]
        for variable in order[:-1] if open_rules else ():
            propagation = propagation.after(variable)
            for rule, total in open_rules:
                if not support(total) & propagation.unknown:
                    return rule
        return None

    def _planner_for(self, rules: list[Rule]) -> Planner:
        return Planner(System(restricted(self._flat, rules), self._budget), self._budget)

    def _planned(self, piece: Piece, order: Sequence[int]) -> PlannedPart:
        if piece.rules == self._plain.rules and order == self.order:
            return self._plain
        planner = self._planner_for(piece.rules)
        return PlannedPart(*piece, planned(planner, planner.following(order).order))

    def _measure(self, part: PlannedPart, is_thorough: bool) -> Measured:
        kernel, plan = LoopKernel(part.plan, self._budget, is_thorough), part.plan
        estimate = Sampler(kernel, self._budget).estimate(
            sampling.QUICK_TRIALS, part.cost, plan.remembers
        )
        order = self._names([level.variable for level in plan.levels])
        return Measured(Piece(part.weight, part.rules, part.copies), order, kernel, estimate)

    def _tuned(self, measured: list[Measured]) -> list[Measured]:
        """Time samples of other orders, for a small share of the time that the count will take."""
        best, best_pieces, started = measured[0], None, time.monotonic()

        def seconds_left() -> float:
            allowed = best.estimate.seconds / self._workers * _SHARE_FOR_TUNING
            return min(allowed, _SECONDS_FOR_TUNING[1]) - (time.monotonic() - started)

        if seconds_left() < _SECONDS_FOR_TUNING[0] or best.estimate.seconds > _HOPELESS_SECONDS:
            return measured
        for order in self._planner.rivals(self.order):
            pieces = self.pieces(order, with_reflection=True)
            rival = self._measure(pieces[0], True)
            if rival.estimate.seconds < best.estimate.seconds:
                best, best_pieces = rival, pieces
            if seconds_left() < 0:
                break
        return (
            [best, *(self._measure(each, True) for each in best_pieces[1:])]
            if best_pieces
            else measured
        )
