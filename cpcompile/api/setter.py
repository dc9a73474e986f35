"""explain and invent."""

import os
import warnings
from collections.abc import Generator, Iterable, Mapping, Sequence
from typing import Unpack

from cpcompile.api.control import OnProgress, budget_for, ended, stream_error
from cpcompile.api.puzzle import Puzzle, PuzzleLike, instance_of
from cpcompile.core.budget import Cancel, Stopped
from cpcompile.core.outcome import Progress
from cpcompile.engines.instance import EngineOptions
from cpcompile.engines.registry import EngineName, checked
from cpcompile.questions.load import Overrides
from cpcompile.setter.explanation.explainer import Explainer, unread_explanation
from cpcompile.setter.explanation.finding import Explanation
from cpcompile.setter.explanation.guesses import Guesses
from cpcompile.setter.invention.finds import Invention
from cpcompile.setter.invention.inventor import Words, document_of_words, names_a_file
from cpcompile.setter.invention.orders import Maker, Wanted, finds_of, maker_for, sizes_of
from cpcompile.source.model import Document

__all__ = [
    "Explanation",
    "Invention",
    "Wanted",
    "document_of_words",
    "explain",
    "invent",
    "names_a_file",
    "sizes_of",
    "unread_explanation",
]


def explain(
    puzzle: PuzzleLike,
    *,
    aim: Guesses | None = None,
    check: Guesses | None = None,
    hint: bool = False,
    steps: bool = False,
    engine: EngineName = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
    **settings: Unpack[Overrides],
) -> Explanation:
    """Say which lines conflict, which clues are missing, or which lines are redundant.

    `aim` is the solution that added clues must keep. `check` instead tests some values, and
    `hint` gives the next value that follows from them. `steps` gives the whole worked solution.
    Values are a mapping, or text such as "S=9 E=5", and may leave letters out.
    """
    if aim is not None and (check is not None or hint or steps):
        raise ValueError("aim cannot be combined with check, hint or steps")
    if hint and steps:
        raise ValueError("hint cannot be combined with steps")
    options = checked(EngineOptions(engine, workers))
    budget = budget_for(
        time_limit, cancel, progress, lambda seconds: Progress(doing="explaining", seconds=seconds)
    )
    try:
        explainer = Explainer(instance_of(puzzle, settings, budget), options, budget)
    except Stopped as stop:
        return ended(unread_explanation(options, stop), budget)
    return ended(explainer.explain(aim, check, hint, steps, time_limit is not None), budget)


def invent(
    words: Words | list[Document] | None = None,
    *,
    addends: int | Iterable[int] | None = None,
    total: str | None = None,
    base: int = 10,
    ideal: bool = False,
    reuse: bool = False,
    doubly_true: bool = False,
    up_to: int | None = None,
    rules: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    size: int | str | tuple[int, int] | None = None,
    like: PuzzleLike | None = None,
    vary: str | Iterable[str] | None = None,
    data: Mapping[str, object] | None = None,
    symmetric: bool = False,
    difficulty: Wanted | None = None,
    sort: bool = False,
    seed: int | None = None,
    limit: int | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    progress: OnProgress = None,
    cancel: Cancel | None = None,
) -> Generator[Invention, None, None]:
    """Yield new puzzles that have one solution: word sums, or puzzles from `rules` or `like` one.

    `words` is a list, a text or a file. The iterator ends only after `limit` puzzles or the last
    one. A time limit raises `TimeoutError`, and so does giving up on a grade that is not reached.
    """
    asked = locals() | {"like": like._instance if isinstance(like, Puzzle) else like}
    maker: Maker | None = None

    def status(seconds: float) -> Progress:
        return Progress(doing="inventing", seconds=seconds, trials=maker.checked if maker else 0)

    budget = budget_for(time_limit, cancel, progress, status)
    try:
        maker = maker_for(asked, budget)
    except Stopped as stop:
        read = "the rules were read" if rules or like else "the words were read"
        raise stream_error(stop.reason, read) from None
    for warning in maker.warnings:
        warnings.warn(str(warning), stacklevel=2)

    def stream(maker: Maker) -> Generator[Invention, None, None]:
        try:
            yield from finds_of(maker, limit, sort)
        except Stopped as stop:
            raise stream_error(stop.reason, maker.awaited) from None
        finally:
            if budget.on_tick:
                budget.on_tick()

    return stream(maker)
