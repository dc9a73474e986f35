"""Inventing puzzles from rules: checking what was asked for, then making tries on all cores."""

import operator
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import count
from threading import Lock
from typing import Any

from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import Diagnostic, shortened
from cpcompile.engines.instance import EngineOptions, Instance
from cpcompile.questions.load import Given, loaded, rule_names, supplied_data
from cpcompile.questions.solutions import by_entry
from cpcompile.questions.verify import Verification
from cpcompile.runtime.threads import in_order
from cpcompile.setter.deduction.deducer import GRADES, Grade
from cpcompile.setter.invention.finds import Invention
from cpcompile.setter.invention.grids.bench import book_of
from cpcompile.setter.invention.grids.entries import Place
from cpcompile.setter.invention.grids.model import Assignment
from cpcompile.setter.invention.grids.setter import Order, Result, Setter
from cpcompile.setter.invention.grids.workers import Worker
from cpcompile.setter.invention.words import refusal
from cpcompile.source.decode import read_text
from cpcompile.source.grids.paste import completed
from cpcompile.source.model import Document
from cpcompile.source.reader import Supplied

_TRIES_AHEAD = 8
_REFUSALS = 20
"""If the rules refuse so many first tries for one reason, the request is at fault."""
_SECONDS_ALONE = 0.3
"""A child process takes longer to start than many orders take to fill."""
PATIENCE = ((1_000, 0), (20, 60), (0, 600))
"""With no time limit, it gives up after so many tries and seconds since the last find."""


class GridInventor:
    """What was asked for, checked. Bad values raise `PuzzleError`."""

    def __init__(self, budget: Budget, workers: int, is_timed: bool) -> None:
        self._budget, self._workers, self._is_timed = budget, workers, is_timed
        self.checked = 0
        """How many tries have ended."""
        self.warnings: list[Diagnostic] = []
        self._misses = Counter[str]()
        """What came of the tries since the last find."""
        self._own = Budget()

    def take(
        self,
        rules: Any,
        like: Given | None,
        size: int | str | Sequence[int] | None,
        vary: str | Iterable[str] | None,
        data: Mapping[str, object] | None,
        grade: Grade | None,
        is_symmetric: bool,
        seed: int | None,
    ) -> None:
        budget, names = self._budget, [vary] if isinstance(vary, str) else list(vary or ())
        if like is None:
            if names:
                raise refusal("this chooses among a sample's data", "vary", "give one with --like")
            document = document_naming(rules, budget)
            supplied, solution = Supplied({}, supplied_data(data)), None
        else:
            if size is not None:
                raise refusal("the new puzzles have the sample's size", "size", "use --rules")
            sample = loaded(like, {"rules": rules, "data": data}, budget)
            document, supplied, solution = (
                sample.source.document,
                sample.supplied,
                self._solved(sample),
            )
        self._order = Order(
            document,
            supplied,
            solution,
            _sides(size),
            tuple(name.strip() for each in names for name in each.split(",")),
            grade,
            is_symmetric,
            random.randrange(10**9) if seed is None else operator.index(seed),
        )
        self._own.on_tick = budget.check
        self._setter = Setter(self._order, self._own)
        self._own.on_tick = None
        if is_symmetric and not self._setter.has_symmetry:
            message = "these puzzles have no clues or regions whose places could be chosen"
            self.warnings.append(
                Diagnostic("warning", f"{message}, so this does nothing", "<symmetric>")
            )

    def results(self) -> Generator[Invention | None, None, None]:
        """In the order of the tries. Raises `TimeoutError` if it gives up."""
        texts, since = set[str](), time.monotonic()
        with closing(self._tries()) as tries:
            for result in tries:
                if result and result.text and result.text not in texts:
                    assert result.solution and result.difficulty
                    texts.add(result.text)
                    self._misses.clear()
                    self.checked += 1
                    yield Invention(
                        solution=result.solution,
                        text=result.text,
                        difficulty=result.difficulty._asdict(),
                    )
                    since = time.monotonic()
                elif result:
                    self._misses[_miss(result)] += 1
                    self.checked += 1
                    if (
                        result.complaint
                        and self._misses[_miss(result)] == self.checked == _REFUSALS
                    ):
                        raise refusal(result.complaint, "rules", "every try was refused for this")
                missed, waited = self._misses.total(), time.monotonic() - since
                if not self._is_timed and any(missed >= n and waited >= s for n, s in PATIENCE):
                    raise TimeoutError(f"it gave up before {self.awaited}")

    @property
    def awaited(self) -> str:
        """What it is looking for, and what it has found in its place."""
        grade, misses = self._order.grade, self._misses
        wanted = f"the next {grade} puzzle" if grade else "the next puzzle"
        order = sorted(misses, key=lambda miss: ([*GRADES, miss].index(miss), miss not in _MISSES))
        told = ", ".join(f"{misses[miss]:,} {miss}" for miss in order[: len(GRADES) + len(_MISSES)])
        return f"{wanted} was found (its tries: {told})" if misses else f"{wanted} was found"

    def _tries(self) -> Generator[Result | None, None, None]:
        workers, lock, started = dict[int, Worker](), Lock(), time.monotonic()

        def is_resting(worker: int) -> bool:
            with lock:
                is_due = time.monotonic() - started > _SECONDS_ALONE and not self._own.interrupted
                if worker and is_due and worker not in workers:
                    workers[worker] = Worker(self._order)
            return bool(worker) and not (worker in workers and workers[worker].is_ready())

        def work(number: int, worker: int, send: Callable[[Result], bool]) -> None:
            send((workers[worker] if worker else self._setter).attempt(number))

        def stop(_: object) -> None:
            with lock:
                self._own.set()
                for worker in workers.values():
                    worker.close()

        try:
            yield from in_order(
                work,
                count(),
                self._budget,
                stop,
                workers=self._workers,
                ahead=_TRIES_AHEAD,
                is_resting=is_resting,
            )
        finally:
            stop(None)

    def _solved(self, sample: Instance) -> Assignment:
        """A solution of the sample, which shows what a good one looks like."""
        analysis, name = sample.analysis, sample.source.document.name
        if analysis.objective or analysis.clues:
            thing = "an objective" if analysis.objective else "a knowledge clue"
            raise refusal(f"{shortened(name, 200)} has {thing}, so steps cannot grade it", "like")
        book_of(analysis, self._budget)  # It refuses variables that have too many values.
        outcome = Verification(sample, EngineOptions(workers=1), self._budget).verify(confirm=False)
        if outcome.stopped:
            raise Stopped("time limit" if outcome.stopped == "time limit" else "interrupted")
        if not outcome.solutions:
            raise refusal(
                f"{shortened(name, 200)} has no solution", "like", "see cpcompile explain"
            )
        self.warnings += analysis.warnings
        return by_entry(analysis, outcome.solutions[0])


_MISSES = ("found before", "without one solution or too hard")


def document_naming(rules: Any, budget: Budget) -> Document:
    if not (names := rule_names(rules)) or not all(names):
        raise refusal("a name is missing", "rules", "`cpcompile rules` lists the shipped ones")
    return completed(read_text("", "<rules>"), names, (), budget).document


def _miss(result: Result) -> str:
    if result.text:
        return _MISSES[0]
    if result.complaint:
        return f"refused, as {result.complaint}"
    return result.difficulty.grade if result.difficulty else _MISSES[1]


def _sides(size: int | str | Sequence[int] | None) -> Place:
    if size is None:
        return ()
    text = "x".join(map(str, size)) if isinstance(size, list | tuple) else str(size)
    if not (found := re.fullmatch(r"(?i)\s*([0-9]{1,6})(?:\s*[x×*,]\s*([0-9]{1,6}))?\s*", text)):
        raise refusal(f"'{shortened(text)}' is not a size", "size", "write 9, or 8x12 for 8 rows")
    return tuple(int(side) for side in found.groups() if side)
