"""Making a set minimal."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def shrinking(items: Sequence[T], suffices: Callable[[list[T]], bool]) -> Iterator[list[T]]:
    """Ever smaller subsets that suffice, so that a stop keeps the best. The last is minimal.

    All the items must suffice, and so must any superset of a set that does. Later items are
    dropped first, in runs that double while they can be spared.
    """
    untried, run = list(items), 1
    needed: list[T] = []
    yield list(items)
    while untried:
        run = min(run, len(untried))
        if suffices(untried[:-run] + needed):
            del untried[-run:]
            run *= 2
            yield untried + needed
        elif run > 1:
            run //= 2
        else:
            needed.insert(0, untried.pop())


def minimal(items: Sequence[T], suffices: Callable[[list[T]], bool]) -> list[T]:
    *_, last = shrinking(items, suffices)
    return last
