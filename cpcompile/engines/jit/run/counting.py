"""Running a count, here or on a cluster, and keeping its checkpoint."""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

from cpcompile.compiler.flat import Flat
from cpcompile.compiler.problem import Problem
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import InternalError
from cpcompile.core.engine import Checker, Tallies
from cpcompile.engines.jit.frontier.race import Race
from cpcompile.engines.jit.frontier.saved import SavedSweep
from cpcompile.engines.jit.method import Used
from cpcompile.engines.jit.run import cluster
from cpcompile.engines.jit.run.checkpoint import Checkpoint, Part
from cpcompile.engines.jit.run.choice import Choice
from cpcompile.engines.jit.run.kernel import Kernel, Result
from cpcompile.engines.jit.run.sampling import Deal
from cpcompile.engines.jit.run.workers import Workers
from cpcompile.runtime.collector import without_collecting
from cpcompile.runtime.machine import Cores

Work = list[tuple[Part, Kernel | None]]

# Until then a sweep may only be on trial, and its progress would mislead.
_SETTLING_SECONDS = 0.1
_WORTH_A_BOUND = 5e6


@dataclass
class Meter:
    """How far a search is. Another thread may read it."""

    trials: int = 0
    compile_seconds: float = 0.0
    progress: float | None = None
    """None while it is still being planned and compiled."""

    @contextmanager
    def compiling(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.compile_seconds += time.perf_counter() - started


@dataclass(frozen=True)
class Count:
    flat: Flat
    problem: Problem | None
    """For its symmetries. None turns them off."""
    cores: Cores
    budget: Budget
    meter: Meter
    checkpoint: Checkpoint | None
    scheduler: str | None
    history: list[Used] | None
    """Earlier counts, whose way this one avoids. It adds itself."""

    def tallies(self, check: Checker) -> Tallies:
        """A sweep's lower bound still holds if a search takes over, and is a check on the total."""
        most = latest = 0
        with closing(self._tallies(check)) as tallies:
            for latest in tallies:
                yield (most := max(most, latest))
        if latest < most:
            raise InternalError(f"jit: counted {latest} solutions, but had found {most}")

    def _tallies(self, check: Checker) -> Tallies:
        saved = self.checkpoint.load() if self.checkpoint else None
        started = time.perf_counter()
        with ExitStack() as stack:
            client = self.scheduler and stack.enter_context(
                cluster.connected(self.scheduler, self.budget)
            )
            work: Work = [(part, None) for part in saved or ()]
            if not saved:
                work = yield from self._chosen(check, client)
            parts = [part for part, _ in work]
            if self.checkpoint:
                self.checkpoint.save(parts)
                stack.callback(self.checkpoint.save, parts)
                _states_beside(self.checkpoint).discard()
            yield from self._searched(work, check, client)
        self.meter.progress = 1.0
        seconds = time.perf_counter() - started
        if self.history is not None:
            self.history.append(Used(parts[0].method, parts[0].order, seconds, _total(parts)))

    def _chosen(self, check: Checker, client: Any) -> Generator[int, None, Work]:
        """A sweep runs while the method is chosen, and so is a part that is already finished."""
        choice, meter = Choice(self.flat, self.problem, self.cores, self.budget), self.meter
        states = self.checkpoint and _states_beside(self.checkpoint)
        if self.checkpoint and states:
            self.checkpoint.save([Part(1, [], [], Deal([], 1))])
            choice.prepare = states.restore
        if client:
            choice.share_out = lambda sweep: cluster.swept(client, sweep, self.budget)
        has_bound = False
        with closing(
            choice.other_than(self.history[-1]) if self.history else choice.best()
        ) as steps:
            while True:
                try:
                    with meter.compiling(), without_collecting():
                        searched = choice.swept_seconds
                        race = next(steps)
                except StopIteration as ended:
                    chosen = ended.value
                    break
                meter.compile_seconds -= choice.swept_seconds - searched
                meter.trials = race.work
                is_long = race.total is None and race.leader.forecast > _WORTH_A_BOUND
                if not has_bound and is_long and choice.swept_seconds > _SETTLING_SECONDS:
                    has_bound = True
                    yield max(_witnessed(race, check), race.lower_bound())
                if has_bound:
                    meter.progress = race.leader.progress
                    yield race.leader.sweep.total
                if states:
                    states.save_now_and_then(race)
        if isinstance(chosen, Race):
            yield 0 if has_bound else _witnessed(chosen, check)
            total = chosen.leader.sweep.total
            return [(Part(1, [], chosen.names(), Deal([], 1), 1, total, "frontier"), None)]
        meter.progress = None
        with meter.compiling():
            work: Work = list(chosen.parts())
        for result in chosen.counted_whole:
            check(result.witnesses)
            meter.trials += result.trials
            meter.compile_seconds -= result.seconds
        return work

    def _searched(self, work: Work, check: Checker, client: Any) -> Tallies:
        parts = [part for part, _ in work]
        jobs_at_start, self.meter.progress = _jobs_left(parts), 0.0
        yield _total(parts)
        for part, kernel in work:
            if part.finished == part.deal.jobs:
                continue
            if client:
                results = cluster.results(client, self.flat, part, self.budget)
            else:
                results = self._results_here(part, kernel)
            unfinished = 0
            with closing(results):
                for result in results:
                    if result:
                        check(result.witnesses)
                    if result and result.is_complete:
                        # One step, so that Ctrl-C cannot come between the two.
                        vars(part).update(
                            finished=part.finished + 1, solutions=part.solutions + result.solutions
                        )
                        self.meter.progress = 1 - _jobs_left(parts) / jobs_at_start
                        if self.checkpoint:
                            self.checkpoint.save_now_and_then(parts)
                    elif result:
                        unfinished += result.solutions
                    self.meter.trials += result.trials if result else 0
                    yield _total(parts) + part.weight * unfinished

    def _results_here(
        self, part: Part, kernel: Kernel | None
    ) -> Generator[Result | None, None, None]:
        with self.meter.compiling():
            kernel = kernel or part.kernel(self.flat, self.budget)
        workers = Workers(kernel, self.cores, self.budget)
        with closing(
            workers.run(map(part.deal.job, range(part.finished, part.deal.jobs)))
        ) as items:
            for item in items:
                yield item if isinstance(item, Result) else None


def _witnessed(race: Race, check: Checker) -> int:
    check(rows := race.witnesses())
    return len(rows)


def _states_beside(checkpoint: Checkpoint) -> SavedSweep:
    path = checkpoint.path
    return SavedSweep(path.with_name(f"{path.name}.states"), checkpoint.puzzle)


def _total(parts: list[Part]) -> int:
    return sum(part.weight * part.solutions for part in parts)


def _jobs_left(parts: list[Part]) -> int:
    return sum(part.deal.jobs - part.finished for part in parts)
