"""solve, count, verify, solutions and compare."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, Unpack

from cpcompile.api.control import OnProgress, budget_for, ended, stream_error
from cpcompile.api.puzzle import PuzzleLike, instance_of
from cpcompile.core.budget import Budget, Cancel, Stopped
from cpcompile.core.outcome import Batch, Outcome, Row, Solution
from cpcompile.engines.instance import EngineOptions
from cpcompile.engines.registry import ENGINES, FINDER, EngineName, checked
from cpcompile.questions.count import Counting, counted, with_symmetry
from cpcompile.questions.load import Overrides
from cpcompile.questions.repairs import with_repair
from cpcompile.questions.run import Run, unread
from cpcompile.questions.solutions import solution_maker
from cpcompile.questions.verify import Verification

if TYPE_CHECKING:
    from cpcompile.questions.compare import Comparison

AnyRun = TypeVar("AnyRun", bound=Run)
COMPARE_SECONDS = 10.0


def solve(
    puzzle: PuzzleLike,
    *,
    all: bool = False,
    limit: int | None = None,
    engine: EngineName = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    keep_order: bool = False,
    on_solutions: Callable[[Batch], object] | None = None,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
    **settings: Unpack[Overrides],
) -> Outcome:
    """Find one solution, `limit` of them, or `all`. With an objective, they are optimal ones.

    `on_solutions` gets them as they are found, and the outcome then holds none.
    """
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}")

    def ask(run: Run) -> Outcome:
        kept: list[Row] = []
        with run.running(), closing(run.listing(limit or (None if all else 1))) as batches:
            for rows in batches:
                on_solutions(Batch(run.program.names, rows)) if on_solutions else kept.extend(rows)
        if all and not run.exhausted:
            run.stopped = run.stopped or "limit"
        return run.outcome(kept)

    # On a grid, CP-SAT is the quicker to find a solution, and sat to rule out a second.
    wants_one = limit == 1 or not (all or limit)
    options = EngineOptions(engine, workers, keep_order, favourite=FINDER if wants_one else None)
    return _asked(Run, ask, puzzle, settings, options, Budget(time_limit, cancel), progress)


def count(
    puzzle: PuzzleLike,
    *,
    up_to_symmetry: bool = False,
    strict: bool = False,
    symmetry: bool = True,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    engine: EngineName = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    keep_order: bool = False,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
    **settings: Unpack[Overrides],
) -> Outcome:
    """Count the solutions, whatever the objective. `count` is exact if `complete` is true.

    A `checkpoint` file lets a stopped count go on later. `scheduler` is a Dask cluster's address.
    `strict` counts a second time, by another method or in another order.
    """
    path = None if checkpoint is None else Path(checkpoint)
    options = EngineOptions(engine, workers, keep_order, symmetry, path, scheduler, wants_all=True)
    ask = partial(counted, up_to_symmetry=up_to_symmetry, strict=strict)
    return _asked(Counting, ask, puzzle, settings, options, Budget(time_limit, cancel), progress)


def verify(
    puzzle: PuzzleLike,
    *,
    strict: bool = False,
    proof: str | os.PathLike[str] | None = None,
    symmetry: bool = True,
    engine: EngineName = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    keep_order: bool = False,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
    **settings: Unpack[Overrides],
) -> Outcome:
    """Prove the puzzle "unique" or "none", or show two solutions.

    A second engine gets about a second to confirm the verdict. `strict` waits for it.
    `proof` names a folder for a proof that any DRAT checker can check.
    """
    if proof is not None:
        from cpcompile.questions import proof as proofs

        proofs.check_folder(Path(proof))

    def ask(verification: Verification) -> Outcome:
        outcome = with_symmetry(verification.verify(strict), verification)
        return outcome if proof is None else proofs.with_proof(outcome, verification, Path(proof))

    options = EngineOptions(engine, workers, keep_order, symmetry)
    return _asked(
        Verification, ask, puzzle, settings, options, Budget(time_limit, cancel), progress
    )


def solutions(
    puzzle: PuzzleLike,
    *,
    engine: EngineName = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    keep_order: bool = False,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
    **settings: Unpack[Overrides],
) -> Iterator[Solution]:
    """Yield what `solve(all=True)` lists, lazily and in constant memory.

    It ends only when there are no more solutions: a time limit raises `TimeoutError`.
    """
    options = checked(EngineOptions(engine, workers, keep_order))
    instance = instance_of(puzzle, settings)
    run: Run = Run(
        instance, options, budget_for(time_limit, cancel, progress, lambda _: run.progress())
    )

    def stream() -> Iterator[Solution]:
        solution = solution_maker(instance.analysis)
        with closing(run.listing(None)) as batches:
            for rows in batches:
                if run.best is None or run.optimal:
                    yield from map(solution, rows)
        if run.stopped:
            ended(run.outcome([]), run.budget)
            raise stream_error(run.stopped, "the last solution")

    return stream()


def compare(
    puzzle: PuzzleLike,
    *,
    engines: Sequence[str] = tuple(ENGINES),
    repeat: int = 1,
    first: bool = False,
    time_limit: float | None = COMPARE_SECONDS,
    workers: int | None = None,
    keep_order: bool = False,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
    **settings: Unpack[Overrides],
) -> "Comparison":
    """Have each engine list what `solve(all=True)` lists, or only the `first` solution.

    The time limit is for each run of each engine.
    """
    from cpcompile.questions.compare import Comparer

    options = [checked(EngineOptions(name, workers, keep_order), True) for name in engines]
    budget = budget_for(None, cancel, progress, lambda _: comparer.current.progress())
    comparer: Comparer = Comparer(options, repeat, first, time_limit, budget)
    comparison = comparer.run(instance_of(puzzle, settings))
    if budget.interrupted and not budget.is_cancelled:
        raise KeyboardInterrupt
    return comparison


def _asked(
    kind: type[AnyRun],
    ask: Callable[[AnyRun], Outcome],
    puzzle: PuzzleLike,
    settings: Overrides,
    options: EngineOptions,
    budget: Budget,
    progress: OnProgress,
) -> Outcome:
    checked(options)
    try:
        run = kind(instance_of(puzzle, settings, budget), options, budget)
    except Stopped as stop:
        return ended(unread(options, stop), budget)
    budget.on_tick = progress and (lambda: progress(run.progress()))
    return ended(with_repair(ask(run), run.instance, budget), budget)
