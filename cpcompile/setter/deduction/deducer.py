"""Taking the easiest step again and again, and the difficulty that the steps add up to."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import Literal, NamedTuple

from cpcompile.setter.deduction import techniques
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.houses import LastCandidate
from cpcompile.setter.deduction.marks import Deduction, Premise, is_open
from cpcompile.setter.deduction.rulebook import Rulebook
from cpcompile.setter.deduction.suppose import Searched, Supposer
from cpcompile.setter.deduction.techniques import Broken, Finder, Techniques, chain_cost
from cpcompile.source.origin import Origin

Grade = Literal["easy", "medium", "hard", "expert"]
GRADES: dict[Grade, float] = {"easy": 3.2, "medium": 4.4, "hard": 5.7, "expert": math.inf}
"""Each grade is for the scores below its number."""


class Difficulty(NamedTuple):
    score: float
    grade: Grade


def difficulty_of(deductions: Iterable[Deduction]) -> Difficulty:
    """The hardest step, and a little more the more steps come near it."""
    costs = [deduction.cost + deduction.labour for deduction in deductions]
    hardest = max(costs, default=0)
    effort = sum(4 ** (cost - hardest) for cost in costs)
    score = round(hardest + 0.15 * math.log(effort or 1), 2)
    return Difficulty(score, next(grade for grade, top in GRADES.items() if score < top))


def grade(
    book: Rulebook,
    known: Mapping[str, int] | None = None,
    *,
    without: Collection[Origin] = (),
    at_most: Grade = "expert",
    solution: Mapping[str, int] | None = None,
) -> Difficulty | None:
    """The difficulty, with these values filled in and these rules left out.

    None if the steps do not reach a solution within that grade. Steps are never guesses, so any
    other result means that there is exactly one solution. `solution` only saves time.
    """
    deducer = Deducer(Board(book, known or {}, without), solution)
    found = difficulty_of(deducer.deductions(GRADES[at_most]))
    return found if deducer.is_solved() and found.score < GRADES[at_most] else None


class Deducer:
    """A queue holds every place to look, by the least that a step there could cost."""

    def __init__(self, board: Board, solution: Mapping[str, int] | None = None) -> None:
        self.board, book = board, board.book
        self._right = {
            book.numbers[name]: book.scale.bit[v] for name, v in (solution or {}).items()
        }
        self._techniques = Techniques(board)
        self._finders: list[Finder] = []
        self._watchers: list[list[int]] = [[] for _ in board.marks]
        self._queue: list[tuple[float, int, int, int, Deduction | bool]] = []
        """A cost, a tie-break, a finder, its version, and its step or else whether to estimate."""
        self._versions: list[int] = []
        self._is_waiting: list[bool] = []
        self._clock = count(0, -1)
        self._stages = self._techniques.stages()[::-1]
        self._stages[:0] = [(techniques.CHAIN, self._last_resorts)]
        self._changed(range(book.size))

    def is_solved(self) -> bool:
        board = self.board
        if board.left or board.is_broken:
            return False
        for part in board.parts:  # In this order, each carry is known when its column comes.
            if (changes := part.narrow(board.marks)) is None:
                return False
            board.apply(changes)
        return True

    def deductions(self, below: float = math.inf, may_search: bool = False) -> Iterator[Deduction]:
        """Each is applied when the next is asked for. They end when none costs less than `below`.

        With `may_search`, the solution is known to be the only one, and settles what they cannot.
        """
        while self.board.left:
            if not (found := self.easiest(below) or (may_search and self._searched())):
                return
            yield found
            self.apply(found)

    def _searched(self) -> Deduction:
        board = self.board
        empty = (each for each in range(board.book.size) if not board.is_filled[each])
        variable = max(empty, key=lambda each: len(self._watchers[each]))
        premises = dict.fromkeys(Premise(part.premises[0].origin) for part in board.parts)
        reason = Searched(list(premises), variable, self._right[variable])
        return Deduction(reason, {variable: self._right[variable]}, techniques.SEARCH)

    def apply(self, deduction: Deduction) -> None:
        crossed = self.board.apply(deduction.changes)
        self._changed({**deduction.changes, **crossed})

    def easiest(self, below: float = math.inf, must_fill: bool = False) -> Deduction | None:
        queue, stages, check = self._queue, self._stages, self.board.book.budget.check
        check()
        try:
            while not self.board.is_broken:
                least = queue[0][0] if queue else math.inf
                if stages and stages[-1][0] <= least and stages[-1][0] < below:
                    self._add(stages.pop()[1]())
                    continue
                if least >= below:
                    return None
                cost, turn, number, version, found = heappop(queue)
                if version != self._versions[number]:
                    continue
                if isinstance(found, Deduction):
                    if must_fill and not self.board.fills(found.changes):
                        continue
                    self._wake([number])
                    return found
                finder, self._is_waiting[number] = self._finders[number], False
                if cost > techniques.LAST_CANDIDATE:
                    check()
                if found and finder.estimate:
                    heappush(queue, (finder.estimate(), turn, number, version, False))
                elif step := finder.find():
                    heappush(queue, (step.cost, turn, number, version, step))
        except Broken:
            self.board.is_broken = True
        return None

    def _add(self, finders: Iterable[Finder]) -> None:
        first = len(self._finders)
        for finder in self.board.book.budget.watching(finders):
            for variable in finder.watches:
                self._watchers[variable].append(len(self._finders))
            self._finders.append(finder)
            self._versions.append(0)
            self._is_waiting.append(False)
        self._wake(range(first, len(self._finders)))

    def _wake(self, numbers: Iterable[int]) -> None:
        """Of two steps that cost the same, the one nearer the last change comes first."""
        turn, is_waiting, versions = next(self._clock), self._is_waiting, self._versions
        for number in numbers:
            if not is_waiting[number]:
                is_waiting[number] = True
                versions[number] += 1
                least = self._finders[number].least
                heappush(self._queue, (least, turn, number, versions[number], True))

    def _changed(self, variables: Collection[int]) -> None:
        marks, is_filled = self.board.marks, self.board.is_filled
        self._wake({number for variable in variables for number in self._watchers[variable]})
        if alone := [
            each
            for each in variables
            if not (is_open(marks[each]) or is_filled[each]) and each < self.board.book.size
        ]:
            self._add(Finder(techniques.LAST_CANDIDATE, (v,), self._last(v)) for v in alone)

    def _last(self, variable: int) -> Callable[[], Deduction | None]:
        def find() -> Deduction | None:
            if self.board.is_filled[variable]:
                return None
            changes = {variable: self.board.marks[variable]}
            return Deduction(LastCandidate(variable), changes, techniques.LAST_CANDIDATE)

        return find

    def _last_resorts(self) -> Iterator[Finder]:
        marks = self.board.marks
        supposer = Supposer(self.board, self._right)

        def find(has_cases: bool) -> Deduction | None:
            supposer.use(self._techniques.links())
            if not (chain := supposer.find(has_cases)):
                return None
            changes = {chain.variable: marks[chain.variable] ^ chain.bit}
            return Deduction(chain, changes, chain_cost(chain))

        yield Finder(techniques.CHAIN, range(len(marks)), lambda: find(False))
        yield Finder(techniques.CASES + 0.01, range(len(marks)), lambda: find(True))
