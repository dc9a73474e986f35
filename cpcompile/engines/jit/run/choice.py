"""Choosing how to count: by nested loops, by a search with propagation, or by a sweep.

Each search can estimate its own time from a sample. A sweep cannot, so it is simply run, for as
long as its forecast beats the searches' or it has cost a small share of their time.
"""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress

from cpcompile.compiler.flat import AllDifferent, Flat
from cpcompile.compiler.problem import Problem
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import EngineError
from cpcompile.engines.jit.frontier import sweep
from cpcompile.engines.jit.frontier.factors import Unsuitable
from cpcompile.engines.jit.frontier.race import Race
from cpcompile.engines.jit.method import Method, Used
from cpcompile.engines.jit.run import schedule
from cpcompile.engines.jit.run.schedule import DynamicSchedule, LoopSchedule, Schedule
from cpcompile.engines.jit.run.shortcuts import Shortcuts
from cpcompile.runtime.machine import Cores

SECONDS_OF_A_STATE = 2e-8
_SHORT_SECONDS = 0.5
"""A search that is expected to end sooner is not worth improving on."""
_FIRST_LOOK_SECONDS = 2.0
"""How long a search is taken to be before one has been measured."""
_NARROW_BOUND, _SMALLEST_GRID = 25, 12
_SHARE_FOR_TRYING = 0.02
_EARLY_TRY, _LONGEST_TRY = 1.0, 60.0
_HOPELESS_SECONDS = 1e15
_PATIENCE_FOR_A_RECOUNT = 4

Steps = Generator[Race, None, Race | None]
"""It yields the race whenever that has gone on, and returns it if it has ended."""


class Choice:
    def __init__(self, flat: Flat, problem: Problem | None, cores: Cores, budget: Budget) -> None:
        """Without the `problem`, it uses no symmetry."""
        self._flat, self._problem, self._cores, self._budget = flat, problem, cores, budget
        self._shortcuts: Shortcuts | None = None
        self._schedules: dict[Method, Schedule | None] = {}
        self._refusal: EngineError | None = None
        self._patience = Budget(parent=budget)
        self._race: Race | None = None
        self._can_sweep, self.swept_seconds = True, 0.0
        self._sorts_states = problem is not None
        self._avoided: list[str] | None = None
        self.prepare: Callable[[Race], object] = lambda race: None
        """It is called on a new race, which it may move on to where an earlier one stopped."""
        self.share_out: Callable[[sweep.Sweep], Iterator[None]] | None = None
        """It finishes a sweep that has outgrown this machine's memory."""

    def best(self) -> Generator[Race, None, Race | Schedule]:
        """A sweep that has ended, or else the search to run."""
        methods = schedule.in_order_of_promise(self._flat)
        is_promising = methods[0] != "loops"
        if not is_promising and is_like_a_grid(self._flat):
            is_promising = is_narrow(self._started(_SHORT_SECONDS))
        if not is_promising and (loops := self._schedule("loops")):
            if loops.seems_short and loops.seconds < _SHORT_SECONDS:
                return loops
            is_promising = is_narrow(self._started(_SHARE_FOR_TRYING * _FIRST_LOOK_SECONDS))
        if is_promising and (race := (yield from self._swept(_FIRST_LOOK_SECONDS, _EARLY_TRY))):
            return race
        best = None
        for method in methods:
            found = self._schedule(method)
            if found and (not best or found.seconds < best.seconds):
                best = found
            if best and best.seconds < _SHORT_SECONDS:
                return best
            longest = _LONGEST_TRY if method == methods[-1] else _EARLY_TRY
            if race := (yield from self._swept(best.seconds if best else math.inf, longest)):
                return race
        if best:
            self._race = None
            return best
        if race := (yield from self._swept(math.inf, math.inf)):
            return race
        assert self._refusal
        raise self._refusal

    def other_than(self, used: Used) -> Generator[Race, None, Race | Schedule]:
        """Another method if one is nearly as quick, or else the same in another order."""
        allowed = max(_PATIENCE_FOR_A_RECOUNT * used.seconds, 1.0)
        for method in schedule.in_order_of_promise(self._flat):
            is_wanted = method != used.method and used.solutions < allowed / SECONDS_OF_A_STATE
            if is_wanted and (found := self._schedule(method)) and found.seconds < allowed:
                return found
        self._avoided = used.order if used.method == "frontier" else None
        self._sorts_states = False
        if race := (yield from self._swept(2 * allowed, allowed, share=0.5)):
            return race
        if used.method != "frontier":
            found = self._schedule(used.method)
            assert found
            return found.reordered(used.order)
        self._sorts_states, self._race, self._can_sweep = self._problem is not None, None, True
        return (yield from self.best())

    def _schedule(self, method: Method) -> Schedule | None:
        if method not in self._schedules:
            self._schedules[method] = None
            self._shortcuts = self._shortcuts or Shortcuts(self._flat, self._problem, self._budget)
            kind = LoopSchedule if method == "loops" else DynamicSchedule
            try:
                found = kind(self._flat, self._shortcuts, self._cores.number, self._budget)
                self._schedules[method] = found
            except EngineError as refusal:
                self._refusal = refusal
        return self._schedules[method]

    def _started(self, seconds: float | None) -> Race | None:
        """Tables can be slow to make, so that has a time limit."""
        if not self._race and self._can_sweep:
            self._patience.restart(seconds)
            try:
                self._race = Race(
                    self._flat, self._sorts_states, self._cores, self._patience, self._avoided
                )
                self._patience.restart(None)
                self.prepare(self._race)
            except Unsuitable:
                self._can_sweep = False
            except Stopped:
                self._budget.check()
                self._race = None
        return self._race

    def _swept(self, rival: float, longest: float, share: float = _SHARE_FOR_TRYING) -> Steps:
        """Sweep on, while that looks better than a search of `rival` seconds."""
        rival = min(rival, _HOPELESS_SECONDS)
        trial = min(share * rival, longest) if longest < math.inf else math.inf
        race = self._started(trial if self._schedules.get("loops") else None)
        with suppress(Unsuitable, MemoryError):
            while race and race.total is None:
                if race.has_begun and trial < math.inf:
                    is_on_trial = (
                        self.swept_seconds < trial and not race.leader.sweep.has_overflowed
                    )
                    if not is_on_trial and max(self.swept_seconds, 2 * _seconds_left(race)) > rival:
                        return None
                started = time.perf_counter()
                for _ in self._advanced(race):
                    self.swept_seconds += time.perf_counter() - started
                    yield race
                    started = time.perf_counter()
            return race
        self._race, self._can_sweep = None, False
        return None

    def _advanced(self, race: Race) -> Iterator[None]:
        if self.share_out and race.has_begun and race.leader.sweep.has_overflowed:
            yield from self.share_out(race.leader.sweep)
        else:
            race.advance()
            yield


def is_like_a_grid(flat: Flat) -> bool:
    """If most variables must differ, a state has to hold the used values, and loops do better."""
    size = len(flat.outputs)
    sizes = (len(each.operands) for each in flat.constraints if isinstance(each, AllDifferent))
    return size >= _SMALLEST_GRID and 2 * max(sizes, default=0) <= size


def is_narrow(race: Race | None) -> bool:
    return bool(race and race.bound < _NARROW_BOUND)


def _seconds_left(race: Race) -> float:
    """Each halving of the states to fit the memory loses merges."""
    excess = max(2 * race.leader.peak_bytes / sweep.MOST_BYTES, 1.0)
    return race.leader.forecast * SECONDS_OF_A_STATE * min(excess, 1e30) ** 3
