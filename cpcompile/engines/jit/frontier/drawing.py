"""Drawing a constraint graph in the plane, by its two slowest modes of vibration.

Any grid comes out as a grid, whatever its rules and names. The modes are the lowest eigenvectors
of the graph's Laplacian, and Chebyshev's recurrence damps all the others.
"""

import cmath
import math
import random
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, chain
from operator import mul

from cpcompile.core.budget import Budget
from cpcompile.engines.jit.code.kept import kept_library
from cpcompile.runtime.native.routine import Module
from cpcompile.runtime.native.values import F64, I64, POINTER, Array

_SIGNATURE = (POINTER, POINTER, POINTER, I64, I64, I64, F64, F64)
_ROUNDS, _DAMPING = 4, 6.0
_MOST_WORK = 10_000_000
_NEARLY_EQUAL = 1.1


def drawn(size: int, links: Sequence[Sequence[int]], budget: Budget) -> list[complex]:
    """A point for each node of a connected graph, with a grid's longer sides along the real axis.

    The nodes should be numbered roughly from one end to the other.
    """
    members = array("q", chain.from_iterable(links))
    ends = array("q", accumulate(map(len, links), initial=0))
    highest = max(Counter(members).values())

    def recur(values: list[float], steps: int, own: float, pull: float) -> list[float]:
        budget.check()
        memory = array("d", values * 2)
        addresses = (each.buffer_info()[0] for each in (members, ends, memory))
        _routine()(*addresses, len(links), size, steps, own, pull)
        return memory[steps % 2 * size :][:size].tolist()

    modes: list[list[float]] = []
    energies = [0.0, 0.0]
    chance = random.Random(0)
    for k, start in enumerate((range(size), [chance.random() for _ in range(size)])):
        mode = _normalised(start, modes)
        for turn in range(_ROUNDS + 1):
            energies[k] = max(sum(map(mul, mode, recur(mode, 1, 1.0, 1.0))), 1e-12)
            if turn < _ROUNDS:
                # This maps each energy from twice the present one upwards into -1..1.
                least = min(2 * energies[k], 0.9 * highest)
                steps = min(_DAMPING * math.sqrt(highest / least), _MOST_WORK / len(members))
                own, pull = 2 * (highest + least) / (highest - least), -4 / (highest - least)
                mode = _normalised(recur(mode, int(steps) + 1, own, pull), modes)
        modes.append(mode)
    points = list(map(complex, modes[0], modes[1]))
    if max(energies) > _NEARLY_EQUAL * min(energies):
        return points if energies[0] < energies[1] else [point * 1j for point in points]
    # In a square, any mixture of the two is as slow. The fourth powers point to its corners.
    turning = cmath.rect(1, (math.pi - cmath.phase(sum(point**4 for point in points))) / 4)
    return [point * turning for point in points]


def _normalised(values: Sequence[float], others: list[list[float]]) -> list[float]:
    """Of length 1, and at right angles to the others and to a constant."""
    mean = sum(values) / len(values)
    values = [value - mean for value in values]
    for other in others:
        overlap = sum(map(mul, values, other))
        values = [value - overlap * part for value, part in zip(values, other, strict=True)]
    length = math.hypot(*values) or 1.0
    return [value / length for value in values]


@cache
def _routine() -> Callable[..., int]:
    return kept_library("drawing", _write, {"recur": _SIGNATURE})["recur"]


def _write(module: Module) -> None:
    """A step sets `older` to `own * newer + pull * Laplacian * newer - older`, and swaps them."""
    code = module.routine("recur", *_SIGNATURE)
    members, ends = (Array(each, I64) for each in code.arguments[:2])
    memory, (links, size, steps, own, pull) = Array(code.arguments[2], F64), code.arguments[3:]
    with code.each(0, steps) as step:
        newer, older = memory.after((step & 1) * size), memory.after((~step & 1) * size)
        with code.each(0, size) as node:
            older[node] = own * newer[node] - older[node]
        with code.each(0, links) as link:
            first, stop, total = ends[link], ends[link + 1], code.variable(0.0, F64)
            with code.each(first, stop) as place:
                total.value += newer[members[place]]
            mean = total.value / (stop - first).to(F64)
            with code.each(first, stop) as place:
                older[members[place]] += pull * (newer[members[place]] - mean)
    code.give(0)
