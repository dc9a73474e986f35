"""Deciding whether a puzzle is unique, and having a second engine confirm it.

The reference is the best second engine, because it shares no parser with the others. It works
beside the first engine, in a process of its own. If it has not finished when the first has, the
compiled engines that did not come first race it.
"""

import math
import time
from dataclasses import replace

from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import EngineError
from cpcompile.core.moment import Moment
from cpcompile.core.outcome import Outcome, Progress
from cpcompile.engines import registry
from cpcompile.engines.instance import EngineOptions, Instance, Task
from cpcompile.engines.registry import LinkedOptions
from cpcompile.questions.beside import Beside
from cpcompile.questions.decision import Decision, Opinion
from cpcompile.questions.run import Run
from cpcompile.runtime.machine import usable_cores

CONFIRMATION_SECONDS = 1.0
MOMENT_SECONDS = 0.03
"""The processor time that the reference gets before it is worth a process."""
PATIENCE_SECONDS = 3.0
"""How long `auto` goes on after the reference has finished, before that verdict stands alone."""
_REFERENCE = EngineOptions(registry.RESERVE)


class Verification(Decision):
    def __init__(self, instance: Instance, options: EngineOptions, budget: Budget) -> None:
        self._tasks: list[Task] = []
        super().__init__(instance, LinkedOptions(**vars(options), tasks=self._tasks), budget)
        self._confirming: Decision | None = None
        """The confirming run in this process, once the first has ended."""
        self._first_moment: Opinion | None = None
        """How far the reference got in its first moment."""
        self._beside: Beside | None = None

    def verify(self, strict: bool = False, confirm: bool = True) -> Outcome:
        try:
            if confirm and CONFIRMATION_SECONDS:
                with self.running():
                    self._start_reference()
            if reference := self._decide_first(strict):
                return self._adopted(reference)
            if confirm and not self.stopped and self._needs_confirming():
                return self._confirmed(self.verdict(), strict)
            return self.verdict()
        finally:
            self._confirming = None
            if self._beside:
                self._beside.close()

    def progress(self) -> Progress:
        if self._confirming:
            return replace(self._confirming.progress(), doing="confirming")
        return super().progress()

    def _start_reference(self) -> None:
        if registry.entry(self.engine_name).is_reference:
            return
        registry.load_libraries(_REFERENCE, self.budget)
        early = Decision(self.instance, _REFERENCE, Moment(MOMENT_SECONDS, self.budget))
        early.decide()
        self._pass_on_a_stop(early)
        self._first_moment = early.opinion()
        if early.stopped and registry.suits_the_lister(self.instance):
            self.options = replace(self.options, favourite=registry.LISTER)
        has_a_core = (self.options.workers or usable_cores()) > 1
        if early.stopped and has_a_core and not self.instance.varied:
            self._beside = Beside(self.instance, _REFERENCE)

    def _reference(self) -> Opinion | None:
        """What the reference has found so far."""
        return (self._beside and self._beside.opinion) or self._first_moment

    def _decide_first(self, strict: bool) -> Opinion | None:
        """Run the first engine. Give the reference's opinion if only the reference finished."""
        outer, finished = self.budget, list[Opinion]()
        own = self.budget = Budget(parent=outer)

        def watch() -> None:
            if not finished and (reference := self._reference()) and reference.outcome:
                finished.append(reference)
                own.restart(PATIENCE_SECONDS)

        own.on_tick = watch if self.options.name == registry.AUTO and not strict else None
        try:
            if not self.stopped:
                self._search_ended = None
                self.decide()
        finally:
            self.budget = outer
        return finished[0] if finished and self.stopped == "time limit" else None

    def _adopted(self, reference: Opinion) -> Outcome:
        assert reference.outcome is not None
        outcome, found = reference.outcome, self.witnesses
        self.witnesses, self.objective = reference.witnesses, outcome.objective
        self.settled = outcome.status != "multiple"
        for row in filter(self.rules_out, found):
            raise self.fault(row, f"was missed by {reference.engine}")
        needs_confirming = self.settled or outcome.objective is not None
        waited = {"confirm": self.search_seconds} if needs_confirming else {}
        return replace(outcome, seconds=outcome.seconds | waited)

    def _needs_confirming(self) -> bool:
        """Two checked solutions speak for themselves. A claim about unseen ones does not."""
        return self.exhausted or self.optimal

    def _confirmed(self, outcome: Outcome, strict: bool) -> Outcome:
        started, name = time.perf_counter(), None
        clock = Run(self.instance, self.options, self.budget)
        with clock.running():
            name = self._confirmer(strict)
        seconds = outcome.seconds | {"confirm": time.perf_counter() - started}
        outcome = replace(outcome, confirmed_by=name, seconds=seconds)
        if clock.stopped == "interrupted":
            outcome = replace(outcome, stopped="interrupted")
        if name or not strict:
            return outcome
        return replace(
            outcome,
            status="solved" if self.count else "unknown",
            complete=False,
            as_expected=None,
            stopped=clock.stopped or "limit",
            reason=f"{self.engine_name} reached a verdict, but no second engine confirmed it",
        )

    def _confirmer(self, strict: bool) -> str | None:
        """The engine that reached the same verdict, if one does in time."""
        limit, beside = math.inf if strict else CONFIRMATION_SECONDS, self._beside
        if registry.entry(self.engine_name).is_reference:
            return self._ask(self._compiled_rivals(), limit)
        if name := self._agreeing(self._reference()):
            return name
        if beside and not beside.has_failed:
            allowance = beside.seconds + limit
            name = self._ask(self._compiled_rivals(), limit, beside)
            # The reference is preferred, so it gets its half of the time even if it comes second.
            beside.wait(CONFIRMATION_SECONDS / 2 if name else allowance, self.budget)
            name = self._agreeing(beside.opinion) or name
        else:
            name = self._ask(_REFERENCE, CONFIRMATION_SECONDS / 2)
            name = name or self._ask(self._compiled_rivals(), limit)
        return name or (self._ask(_REFERENCE, limit) if strict else None)

    def _compiled_rivals(self) -> EngineOptions:
        race = LinkedOptions(
            workers=self.options.workers, without=self.engine_name, tasks=self._tasks
        )
        likeliest = registry.first_try(race, self.instance)
        # A race might have the same engine list the candidates of a knowledge clue again.
        name = likeliest if self.instance.analysis.clues else registry.AUTO
        return replace(race, name=name)

    def _ask(
        self, options: EngineOptions, seconds: float, rival: Beside | None = None
    ) -> str | None:
        """Have another engine confirm the verdict in this process, unless the rival is quicker."""
        budget = Budget(seconds, parent=self.budget)
        second = self._confirming = Decision(self.instance, options, budget)
        if rival:
            rival.when_finished(lambda: budget.restart(0))
        try:
            second.decide()
        except EngineError:
            return None
        name = self._agreeing(second.opinion())
        self._pass_on_a_stop(second)
        return name

    def _pass_on_a_stop(self, other: Decision) -> None:
        """Ctrl-C and the caller's time limit end the whole verification."""
        if other.stopped == "interrupted":
            raise Stopped("interrupted")
        if other.stopped:
            self.budget.check()

    def _agreeing(self, second: Opinion | None) -> str | None:
        """The second engine's name, if it has finished. A disagreement is a fault."""
        if second is None:
            return None
        # Even an unfinished search may have found what the first engine says does not exist.
        for row in filter(self.rules_out, second.witnesses):
            raise self.fault(row, f"was missed by {self.engine_name}", engine=second.engine)
        if second.outcome is None:
            return None
        ours = self.status(), self.objective, self.total or 0
        theirs = second.outcome.status, second.outcome.objective, second.total or 0
        if ours != theirs:
            complaint = f"status, objective and count are {theirs}; {self.engine_name} has {ours}"
            raise self.fault(None, complaint, engine=second.engine)
        return second.engine
