"""Candidates as bit masks, and the reasons that narrow them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import itemgetter, or_
from typing import NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.source.origin import Origin

Marks = list[int]
"""Each variable's candidates. Variables are numbered, and a `Scale` gives each value its bit."""
Changes = dict[int, int]
"""The candidates that are left, for the variables that lose some."""

_MOST_REMEMBERED = 2_000


class Scale:
    """All the values of a puzzle, upwards. Puzzles with the same values share one."""

    def __init__(self, values: tuple[int, ...]) -> None:
        self.values = values
        self.bit = {value: 1 << rank for rank, value in enumerate(values)}
        self.is_unbroken = not values or values[-1] - values[0] + 1 == len(values)

    def mask(self, values: Iterable[int]) -> int:
        return sum(self.bit.get(value, 0) for value in set(values))

    def listed(self, mask: int) -> list[int]:
        return [self.values[rank] for rank in ranks(mask)]

    def value(self, mask: int) -> int:
        """The greatest."""
        return self.values[mask.bit_length() - 1]


scale_of = lru_cache(maxsize=16)(Scale)


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (bit := mask & -mask)
        mask ^= bit


@lru_cache(maxsize=4096)
def ranks(mask: int) -> tuple[int, ...]:
    return tuple(bit.bit_length() - 1 for bit in bits(mask))


def is_open(mask: int) -> bool:
    """Whether there are several candidates."""
    return mask & (mask - 1) != 0


def lost_by(marks: Marks, changes: Changes) -> int:
    """The values that some variable loses."""
    return reduce(or_, (marks[each] & ~mask for each, mask in changes.items()), 0)


def union(marks: Marks, variables: Iterable[int]) -> int:
    found = 0
    for variable in variables:
        found |= marks[variable]
    return found


def freedom(marks: Marks, variables: Iterable[int]) -> float:
    """The logarithm to base 2 of the number of ways to fill these variables."""
    return math.log2(math.prod([marks[variable].bit_count() for variable in variables]) or 1)


class Shelf:
    """What the reasons of one puzzle share."""

    def __init__(self, scale: Scale, declared: Marks, budget: Budget) -> None:
        self.scale, self.declared, self.budget = scale, declared, budget
        self.work = 0.0
        """About the microseconds spent. It is counted, so that a busy machine changes no grade."""
        self.paid_for: set[object] = set()
        """The shared tables whose work has been counted."""


class Premise(NamedTuple):
    """A rule, or the part of it that a step uses."""

    origin: Origin
    column: int | None = None
    """One column of a sum of words, from 0 at the right."""
    digits: int | None = None
    """Only this many last digits of an equation."""


class Reason:
    """Something that rules out candidates. It looks only at the variables in its scope.

    With fewer candidates to start from, it never leaves more.
    """

    premises: tuple[Premise, ...]
    scope: tuple[int, ...]

    def narrow(self, marks: Marks) -> Changes | None:
        """None if the premises cannot hold."""
        raise NotImplementedError

    def reads(self, marks: Marks, changes: Changes | None) -> tuple[Sequence[int], int]:
        """Variables, and values, whose absence is enough for these changes. It may name extras."""
        return self.scope, -1


class Remembering(Reason):
    """A reason that keeps its results, since suppositions meet the same candidates many times."""

    def __init__(self, premises: tuple[Premise, ...], scope: Iterable[int]) -> None:
        self.premises, self.scope = premises, tuple(scope)
        self._key = itemgetter(*self.scope) if self.scope else len
        self._results: dict[object, Changes | None] = {}

    def narrow(self, marks: Marks) -> Changes | None:
        key, results = self._key(marks), self._results
        if key not in results:
            if len(results) * len(self.scope) > 8 * _MOST_REMEMBERED:
                results.clear()
            results[key] = self.work_out(marks)
        return results[key]

    def work_out(self, marks: Marks) -> Changes | None:
        raise NotImplementedError


class Deduction(NamedTuple):
    reason: Reason
    changes: Changes
    cost: float = 0
    """How hard it is to see."""
    labour: float = 0
    """What long arithmetic adds to its difficulty. This does not put it after other steps."""
