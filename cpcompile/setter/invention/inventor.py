"""Inventing word sums: checking what was asked for, then sieving candidates on all cores."""

import operator
import os
import re
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from cpcompile.compiler.frontend.fill import filled_in
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import Diagnostic, PuzzleError, shortened
from cpcompile.engines.instance import EngineOptions
from cpcompile.engines.registry import load_libraries
from cpcompile.questions.load import loaded
from cpcompile.questions.verify import Verification
from cpcompile.runtime.threads import in_order
from cpcompile.setter.invention.finds import Invention, full_difficulty
from cpcompile.setter.invention.words import (
    LARGEST_NUMBER,
    number_name,
    one_word,
    read_words,
    refusal,
)
from cpcompile.source.decode import read_file, read_text
from cpcompile.source.model import Document

if TYPE_CHECKING:
    from cpcompile.setter.invention.sieve import Batch, Candidate

CONFIRMING_ENGINE = EngineOptions(workers=1)
_BATCHES_AHEAD = 4
Words = Iterable[str] | str | os.PathLike[str]

MOST_ADDENDS = 100
_DOUBLY_TRUE_ADDENDS = range(2, 7)
_DOUBLY_TRUE_UP_TO = 100


def confirmed(
    candidate: "Candidate", budget: Budget, base: int, grade: str | None = None
) -> Invention | None:
    """The puzzle, if the text that will be saved verifies as unique, and has the grade."""
    equation = f"{' + '.join(candidate.addends)} = {candidate.total}"
    headers = [f"base: {base}"] * (base != 10)
    text = "\n".join([f"title: {equation}", *headers, "expect: unique", "", equation, ""])
    instance = loaded(read_text(text, "<invention>"), {}, budget)
    verification = Verification(instance, CONFIRMING_ENGINE, budget)
    # If the sieve has proved it unique, this is already the second engine.
    outcome = verification.verify(confirm=not candidate.is_unique)
    if outcome.stopped:
        raise Stopped("interrupted")
    if outcome.status != "unique":
        if candidate.is_unique:
            raise verification.fault(None, f"the status is {outcome.status}, not unique as sieved")
        return None
    (solution,) = outcome.solutions
    difficulty = full_difficulty(instance.analysis, solution, budget) if grade else None
    if difficulty and grade not in ("any", difficulty.grade):
        return None
    return Invention(
        equation=equation,
        addends=list(candidate.addends),
        total=candidate.total,
        base=base,
        ideal=len(solution) == base,
        solution=solution,
        filled=filled_in(instance.analysis, solution)[0],
        text=text,
        difficulty=difficulty and difficulty._asdict(),
    )


class Inventor:
    """What was asked for, checked. Bad values raise `PuzzleError`."""

    awaited = "the last candidate"

    def __init__(
        self,
        budget: Budget,
        base: int,
        total: str | None,
        addends: int | Iterable[int] | None,
        workers: int,
    ) -> None:
        self._budget, self._base, self._total = budget, between(base, 2, 36, "base"), total
        self._workers = workers
        sizes = [addends] if isinstance(addends, int) else addends or ()
        if isinstance(sizes, range) and sizes:
            between(sizes[-1], 2, MOST_ADDENDS, "addends")  # The error names what was typed.
        self._addends = sorted({between(size, 2, MOST_ADDENDS, "addends") for size in sizes})
        if addends is not None and not self._addends:
            raise refusal("the range of addends is empty", "addends")
        self._numbers: dict[str, int] = {}
        self.checked = 0
        """How many candidates have passed the filters and been decided."""
        self.words: list[str] = []
        self.warnings: list[Diagnostic] = []

    def take(self, words: Any, doubly_true: bool, up_to: int | None) -> None:
        """`words` is `Words`, a list of documents, or None."""
        are_read = isinstance(words, list) and words and isinstance(words[0], Document)
        documents = words if are_read or words is None else [document_of_words(words)]
        if bool(documents) == doubly_true:
            raise refusal("give either some words, or ask for doubly true sums", "words")
        if documents:
            if up_to is not None:
                raise refusal("a largest number applies only to doubly true sums", "up_to")
            self.words, self.warnings = read_words(documents, self._budget)
        else:
            self._take_numbers(up_to)
        if self._total is not None:
            self._total = one_word(read_text(self._total, "<total>").lines[0].strip(), "total")
            if (letters := len(set(self._total))) > self._base:
                message = f"{self._total} has {letters} different letters, too many for the base"
                raise refusal(message, "total", f"choose base {letters} or more")

    def choose(self, ideal: bool, reuse: bool, seed: int | None, grade: str | None) -> None:
        """With no `grade`, not even "any", the sums are not graded."""
        self._grade = grade
        load_libraries(CONFIRMING_ENGINE, self._budget)
        with self._budget.paused():
            from cpcompile.setter.invention.sieve import Recipe, Sieve

        recipe = Recipe(
            words=self.words,
            numbers=self._numbers,
            total=self._total,
            addends=self._addends or (_DOUBLY_TRUE_ADDENDS if self._numbers else [2]),
            base=self._base,
            ideal=ideal,
            reuse=reuse or bool(self._numbers),
            seed=seed,
        )
        self._sieve = Sieve(recipe, self._budget)

    def results(self) -> Generator[Invention | None, None, None]:
        """Their order does not depend on the threads. A stop raises after the last of them."""
        sieve, confirming, lock = self._sieve, Budget(), Lock()

        def work(batch: "Batch", worker: int, send: Callable[[Invention], bool]) -> None:
            decided, candidates = sieve.decide(batch)
            with lock:
                self.checked += decided
            for candidate in candidates:
                if invention := confirmed(candidate, confirming, self._base, self._grade):
                    send(invention)

        def stop(_: object) -> None:
            confirming.set()
            sieve.stop()

        return in_order(
            work, sieve.batches(), self._budget, stop, workers=self._workers, ahead=_BATCHES_AHEAD
        )

    def _take_numbers(self, up_to: int | None) -> None:
        names = {number_name(number): number for number in range(LARGEST_NUMBER, 0, -1)}
        largest = _DOUBLY_TRUE_UP_TO
        if self._total is not None:
            given = re.sub(r"[\s-]", "", self._total).upper()
            known = (name for name, number in names.items() if given in (name, str(number)))
            if (name := next(known, None)) is None:
                message = f"'{shortened(self._total)}' is not a number from 1 to {LARGEST_NUMBER}"
                raise refusal(message, "total", "write it as SIXTY or 60")
            self._total, largest = name, names[name]
        if up_to is not None:
            largest = between(up_to, 1, LARGEST_NUMBER, "up_to")
        self._numbers = names
        self.words = [name for name, number in names.items() if number <= largest]


def document_of_words(words: Words) -> Document:
    """One string names a file if it exists, or if it is one item with a dot or a slash."""
    if isinstance(words, str) and not names_a_file(words):
        return read_text(words, "<words>")
    if not isinstance(words, str | os.PathLike):
        return read_text("\n".join(words), "<words>")
    try:
        return read_file(Path(words))
    except PuzzleError as error:
        raise PuzzleError(_for_words(each) for each in error.diagnostics) from None


def names_a_file(text: str) -> bool:
    return os.path.isfile(text) or bool(re.fullmatch(r"[^\s,\0]*[./\\][^\s,\0]*", text))  # noqa: PTH113


def _for_words(found: Diagnostic) -> Diagnostic:
    message = found.message.replace("puzzle", "word list")
    return Diagnostic("error", message, found.file, found.span, "name a plain text file of words")


def between(value: int, low: int, high: int, name: str) -> int:
    if not low <= operator.index(value) <= high:
        raise refusal(f"give a number from {low} to {high:,}, not {value}", name)
    return value
