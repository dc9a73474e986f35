"""Taking the states through a program, on every core and within a bound on memory.

Two states can merge in a step only if they agree on the bits that it leaves alone. So a large
layer is dealt into buckets by the bits that the next few steps leave alone, and each bucket goes
through those steps by itself, in one thread and in the processor's cache.

The count is a sum over the states. So when memory runs short, some of them wait on a stack while
the others are taken to the end. That loses merges, and costs time.
"""

import math
import random
import sys
import threading
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import accumulate
from typing import NamedTuple, TypeVar

from cpcompile.core.budget import Budget
from cpcompile.engines.jit.frontier.machine import (
    BYTES_AT_ONCE,
    MOST_BUCKETS,
    QUOTA,
    Machine,
    States,
)
from cpcompile.engines.jit.frontier.program import Program
from cpcompile.runtime.machine import Cores
from cpcompile.runtime.threads import in_order

T = TypeVar("T")

MOST_BYTES = 2 << 30
_LEAST_ROOM = 1 << 18
_LARGEST_WHOLE, _BUCKET = 40_000, 6_000
_LONGEST_STAGE, _MOST_GROWTH = 64, 4
_SLICES = 4


def memory_limit() -> int:
    """For the states alone. Gaps between them can take over half as much again."""
    import psutil  # type: ignore[import-untyped]

    return min(MOST_BYTES, int(psutil.virtual_memory().available) // 3)


class Block(NamedTuple):
    """States before one step, to be taken on together."""

    pieces: list[States]
    share: float
    """The part of the whole sweep that it stands for, from its step on."""

    @property
    def step(self) -> int:
        return self.pieces[0].step

    @property
    def number(self) -> int:
        return sum(piece.number for piece in self.pieces)

    @property
    def size(self) -> int:
        return sum(len(piece.data) for piece in self.pieces)


class Sweep:
    """Between calls of `advance`, the count is `total` plus what the blocks will come to."""

    def __init__(
        self, program: Program, cores: Cores, budget: Budget, blocks: list[Block] | None = None
    ) -> None:
        self.program, self._cores, self._budget = program, cores, budget
        self._machines = {0: Machine(program)}
        self.blocks = [Block([self._machines[0].start()], 1.0)] if blocks is None else blocks
        self.total = self.work_elsewhere = 0
        self.has_overflowed = False
        self._limit: int | None = None
        self._random = random.Random(0)
        self._check: Callable[[], None] = budget.check

    @property
    def work(self) -> int:
        """About how many states it has made."""
        return self.work_elsewhere + sum(each.work for each in self._machines.values())

    def advance(self, quota: int = QUOTA) -> None:
        """Take the top block some steps on. If this raises, the sweep is of no further use."""
        self._budget.check()
        block, machine = self.blocks.pop(), self._machines[0]
        step, number = block.step, block.number
        if step == len(self.program):
            self.total += sum(map(machine.total, block.pieces))
            return
        is_alike = len({piece.record_bytes for piece in block.pieces}) == 1
        most = min(_LARGEST_WHOLE, machine.most_at_once(step, block.pieces[0].record_bytes))
        if number <= most and is_alike:
            after = machine.advanced(_joined(block.pieces), len(self.program), quota)
            if after.step > step:
                self._push([after], block.share)
                return
        self._limit = self._limit or memory_limit()
        room = max(self._limit - sum(each.size for each in self.blocks), _LEAST_ROOM)
        if 2 * block.size > room and number > _SLICES:
            self.has_overflowed = True
            self.blocks += self.sliced(block, _SLICES)
        else:
            self._stage(block, max(room - block.size, _LEAST_ROOM))

    def sliced(self, block: Block, slices: int) -> list[Block]:
        """Parts whose states stay apart for as long as possible. The block is emptied."""
        number, (mask, _) = block.number, self._lasting(block, block.number / slices)
        parts = [Block(pieces, 0) for pieces in self._dealt(block, mask, slices) if pieces]
        if len(parts) == 1:
            halves = [half for piece in parts[0].pieces for half in _halves(piece)]
            parts = [Block(halves[k::2], 0) for k in range(min(len(halves), 2))]
        return [part._replace(share=block.share * part.number / number) for part in parts]

    def _stage(self, block: Block, room: int) -> None:
        """Once the states have grown by `room` bytes, the rest wait where they are."""
        step, number = block.step, block.number
        mask, last = self._lasting(block, 2 * _BUCKET)
        buckets = self._dealt(block, mask, min(number // _BUCKET + 2, MOST_BUCKETS))
        buckets = [each for each in buckets if each]
        grown, lock = 0, threading.Lock()

        def run(pieces: list[States], machine: Machine, is_first: bool = False) -> list[States]:
            nonlocal grown, last
            size = pieces[0].record_bytes
            waiting = list(_batches(pieces, size * machine.most_at_once(step, size) // 2))
            pieces.clear()
            done, growth = list[States](), 1.0
            # Each stage finishes some states, so that the sweep ends whatever the room.
            while waiting and (grown < room or (is_first and not done)):
                self._check()
                before = waiting.pop()
                after = machine.advanced(before, last)
                growth *= after.number / before.number
                # Until some states are done, these are the furthest on.
                if is_first and not done and before.step < after.step and growth > _MOST_GROWTH:
                    last = after.step
                with lock:
                    grown += len(after.data) - len(before.data)
                if after.step == last:
                    done.append(after)
                elif after.number:
                    is_stuck = after.step == before.step
                    waiting += (
                        _halves(after) if is_stuck or after.number > _LARGEST_WHOLE else [after]
                    )
            return done + waiting

        # If the states multiply quickly, the first bucket shows it and the stage is cut short.
        results = run(buckets.pop(), self._machines[0], is_first=True)
        for each in self._in_parallel(run, buckets):
            results += each
        by_step: dict[int, list[States]] = defaultdict(list)
        for states in results:
            by_step[states.step].append(states)
        left = sum(states.number for states in by_step[step]) / number
        later = [each for each in sorted(by_step) if each > step]
        self._push(by_step[step], block.share * left)
        for reached in later:
            self._push(by_step[reached], block.share * (1 - left) / len(later))
        self.has_overflowed |= any(reached < last for reached in by_step if by_step[reached])

    def _push(self, pieces: list[States], share: float) -> None:
        if pieces := [each for each in pieces if each.number]:
            self.blocks.append(Block(pieces, share))

    def _lasting(self, block: Block, most: float) -> tuple[int, int]:
        """Bits that deal the block into groups of about that size, and the step that ends them.

        If even the next step changes too many, it gives all the bits and that step alone.
        """
        number, pieces, changed = block.number, block.pieces, self.program.changed
        ends, size = list(accumulate(piece.number for piece in pieces)), 8 * self.program.key_words
        keys = []
        for index in self._random.sample(
            range(number), min(int(8 * math.sqrt(number / most)) + 24, number)
        ):
            piece = pieces[place := bisect_right(ends, index)]
            start = (index - ends[place] + piece.number) * piece.record_bytes
            keys.append(int.from_bytes(piece.data[start : start + size], sys.byteorder))
        mask, last = (1 << 8 * size) - 1, block.step
        while last < min(len(self.program), block.step + _LONGEST_STAGE):
            groups = Counter([key & mask & ~changed[last] for key in keys])
            pairs = sum(each * (each - 1) for each in groups.values())
            if pairs * number > most * len(keys) * (len(keys) - 1):
                break
            mask, last = mask & ~changed[last], last + 1
        last = max(last, block.step + 1)
        # What sorting makes equal is merged when the next stage deals it.
        is_sorting = last < len(self.program) and self.program.variables[last] is None
        return mask, last + is_sorting

    def _dealt(self, block: Block, mask: int, number: int) -> list[list[States]]:
        buckets: list[list[States]] = [[] for _ in range(number)]
        groups: list[list[States]] = [[]]
        size = 0
        while block.pieces:
            if size >= BYTES_AT_ONCE:
                groups.append([])
                size = 0
            groups[-1].append(block.pieces.pop())
            size += len(groups[-1][-1].data)

        def deal(pieces: list[States], machine: Machine) -> list[list[States]]:
            batches = list(_batches(pieces, 2 * BYTES_AT_ONCE))
            pieces.clear()
            return [machine.scattered(batch, mask, number) for batch in batches]

        for dealt in self._in_parallel(deal, groups):
            for pieces in dealt:
                for bucket, piece in zip(buckets, pieces, strict=True):
                    if piece.number:
                        bucket.append(piece)
        return buckets

    def _in_parallel(self, work: Callable[..., T], tasks: Sequence[list[States]]) -> Iterator[T]:
        workers = min(self._cores.number - self._cores.are_shared, len(tasks))
        if workers <= 1:
            for task in tasks:
                self._budget.check()
                yield work(task, self._machines[0])
            return
        for worker in range(len(self._machines), workers):
            self._machines[worker] = Machine(self.program)
        # Only this thread may look at the budget, which also reports progress.
        queue, halt = iter(tasks), Budget()
        self._check = halt.check

        def serve(_: int, worker: int, send: Callable[[list[T]], bool]) -> None:
            results = []
            while (task := next(queue, None)) is not None:
                halt.check()
                results.append(work(task, self._machines[worker]))
            send(results)

        items = in_order(serve, range(workers), self._budget, lambda _: halt.set(), workers=workers)
        with closing(items):
            for results in items:
                yield from results or ()
        self._check = self._budget.check


def _joined(pieces: Sequence[States]) -> States:
    """Their records must be equally long."""
    _, datas, numbers, bits = zip(*pieces, strict=True)
    return States(pieces[0].step, b"".join(datas), sum(numbers), max(bits))


def _batches(pieces: Iterable[States], most_bytes: int) -> Iterator[States]:
    by_length = defaultdict(list)
    for piece in pieces:
        by_length[piece.record_bytes].append(piece)
    for length, alike in by_length.items():
        whole, most = _joined(alike), max(most_bytes // length, 1)
        for first in range(0, whole.number, most):
            yield whole.part(first, min(first + most, whole.number))


def _halves(states: States) -> list[States]:
    middle = states.number // 2
    return [states.part(0, middle), states.part(middle, states.number)] if middle else [states]
