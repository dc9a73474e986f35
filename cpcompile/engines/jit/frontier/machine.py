"""The compiled routines, and the memory with which one thread runs a program on them."""

import ctypes
import math
import mmap
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from cpcompile.engines.jit.code.kept import kept_library
from cpcompile.engines.jit.frontier import layer_code
from cpcompile.engines.jit.frontier.layer_code import BLOCK, Slot
from cpcompile.engines.jit.frontier.program import Program
from cpcompile.engines.jit.frontier.tabulation import MOST_VALUES

MOST_BUCKETS = 4_096
BYTES_AT_ONCE = 4 << 20
CAPACITY = 1 << 17
"""The most states that one call can hold."""
QUOTA = 1_000_000
"""A call ends after the step in which it has done this much work."""

_MOST_TRIES = 8_000_000
_SPARE_COUNT_BITS = 16
_BYTES_OF_A_UNIT = 128
"""A longer record takes more than one unit of work's time."""


@cache
def routines() -> dict[str, Callable[..., Any]]:
    library = kept_library("frontier", layer_code.write, layer_code.SIGNATURES)
    return {name: library[name] for name in layer_code.SIGNATURES}


class States(NamedTuple):
    """Some states before one step. A state may come again in other `States` of that step."""

    step: int
    data: bytes
    number: int
    count_bits: int
    """No count is longer than this."""

    @property
    def record_bytes(self) -> int:
        return len(self.data) // self.number

    def part(self, first: int, stop: int) -> "States":
        size = self.record_bytes
        return self._replace(data=self.data[first * size : stop * size], number=stop - first)


class Machine:
    def __init__(self, program: Program) -> None:
        self._program, self._routines, self.work = program, routines(), 0
        self._slots = slots = (ctypes.c_int64 * Slot.SIZE)()
        slots[Slot.CODE], slots[Slot.TABLES], slots[Slot.STARTS] = (
            each.buffer_info()[0] for each in (program.code, program.tables, program.starts)
        )
        slots[Slot.STEPS], slots[Slot.KEY_WORDS] = len(program), program.key_words
        self._slowness = 3 if program.is_slow else 1
        self._memory: dict[Slot, Any] = {}
        self._reserve(Slot.CHOSEN, 8 * BLOCK)
        self._reserve(Slot.INDEX, max(16 * CAPACITY, 8 * MOST_BUCKETS, 16 * MOST_VALUES))

    def start(self) -> States:
        """One empty state, reached in one way."""
        words = (ctypes.c_int64 * (self._program.key_words + 1))()
        words[-1] = 1
        return States(0, bytes(words), 1, 1)

    def most_at_once(self, step: int, record_bytes: int) -> int:
        """So that a call fits its memory, and ends soon enough for a stop."""
        tries = _MOST_TRIES // max(self._program.values(step), 1)
        return max(min(CAPACITY // self._slowness, tries, 4 * BYTES_AT_ONCE // record_bytes), 1)

    def advanced(self, states: States, last_step: int, quota: int = QUOTA) -> States:
        """Merged, and taken towards that step: not at all, if the first step overflows."""
        program, slots, step = self._program, self._slots, states.step
        # Each step multiplies the sum of the counts by at most its number of values.
        bits = states.count_bits + math.log2(states.number)
        words = math.ceil((bits + _SPARE_COUNT_BITS) / 64)
        stop, widest = step, step
        while (
            stop < last_step
            and (bits := bits + math.log2(program.values(stop) or 1)) < 64 * words - 1
        ):
            widest = stop if program.values(stop) > program.values(widest) else widest
            stop += 1
        old_words = states.record_bytes // 8 - program.key_words
        size = 8 * (program.key_words + max(words, old_words))
        capacity = max(self.most_at_once(widest, size), states.number, program.values(step))
        quota //= self._slowness + size // _BYTES_OF_A_UNIT
        self._reserve(Slot.KEYS, BLOCK * size)
        self._reserve(Slot.SPARE, capacity * size)
        self._reserve(Slot.RESULT, capacity * size)
        slots[Slot.CAPACITY], slots[Slot.QUOTA], slots[Slot.RECORDS] = (
            capacity,
            quota,
            states.number,
        )
        slots[Slot.STEP], slots[Slot.LAST_STEP] = step, stop
        slots[Slot.COUNT_WORDS], slots[Slot.NEW_COUNT_WORDS] = old_words, max(words, old_words)
        self._routines["advance"](slots, states.data)
        self.work += slots[Slot.WORK]
        number = slots[Slot.RECORDS]
        data = ctypes.string_at(slots[Slot.RESULT], number * size)
        return States(slots[Slot.STEP], data, number, slots[Slot.COUNT_BITS])

    def scattered(self, states: States, mask: int, buckets: int) -> list[States]:
        """Two states that agree on the mask's bits go to the same bucket."""
        slots, words, size = self._slots, self._program.key_words, states.record_bytes
        self._reserve(Slot.SPARE, 4 * states.number)
        self._reserve(Slot.RESULT, len(states.data))
        slots[Slot.RECORDS], slots[Slot.COUNT_WORDS] = states.number, size // 8 - words
        slots[Slot.BUCKETS] = buckets
        masks = (ctypes.c_uint64 * words)(*(mask >> 64 * k for k in range(words)))
        self._routines["scatter"](slots, states.data, masks)
        ends = (ctypes.c_int64 * buckets).from_address(slots[Slot.INDEX])[:]
        data, step, bits = memoryview(self._memory[Slot.RESULT]), states.step, states.count_bits
        return [
            States(step, data[first * size : stop * size].tobytes(), stop - first, bits)
            for first, stop in zip([0, *ends], ends, strict=False)
        ]

    def total(self, states: States) -> int:
        """The sum of their counts."""
        if not states.number:
            return 0
        size, first = states.record_bytes, 8 * self._program.key_words
        counts = (states.data[k + first : k + size] for k in range(0, len(states.data), size))
        return sum(int.from_bytes(count, sys.byteorder) for count in counts)

    def solution(self, seed: int, quota: int) -> dict[int, int] | None:
        """Each variable's value, by its place. None if so many tries find no solution."""
        size = self._program.key_words + 2
        path = (ctypes.c_int64 * (size * (len(self._program) + 1)))()
        self._slots[Slot.SEED], self._slots[Slot.QUOTA] = seed, quota
        if not self._routines["wander"](self._slots, path):
            return None
        steps = zip(self._program.variables, path[::size], strict=False)
        return {variable: value for variable, value in steps if variable is not None}

    def _reserve(self, slot: Slot, size: int) -> None:
        """Mapped memory costs nothing until it is touched."""
        if len(self._memory.get(slot, b"")) < size:
            private: dict[str, Any] = {"flags": mmap.MAP_PRIVATE} if os.name == "posix" else {}
            try:
                self._memory[slot] = mmap.mmap(-1, 2 * size, **private)
            except OSError as error:
                raise MemoryError from error
        self._slots[slot] = ctypes.addressof(ctypes.c_char.from_buffer(self._memory[slot]))
