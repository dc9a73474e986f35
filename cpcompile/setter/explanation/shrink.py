"""Leaving out as many of a puzzle's conditions as can be."""

from collections.abc import Callable, Iterator, Sequence

from cpcompile.core.minimal import shrinking
from cpcompile.setter.explanation.outline import Outline, Variant
from cpcompile.source.origin import Origin


def fewer_conditions(
    outline: Outline, whole: Variant, suffices: Callable[[Variant], bool]
) -> Iterator[Variant]:
    """Whole lines go first, so that the result is minimal in lines as well as in statements."""
    # Lines with few letters are kept for longest: they are easier for people and solvers alike.
    groups = [line.conditions for line in outline.lines]
    groups.sort(key=lambda group: len({name for origin in group for name in outline.uses(origin)}))

    def joined(chosen: Sequence[Sequence[Origin]]) -> Variant:
        return whole.keeping(origin for group in chosen for origin in group)

    for chosen in shrinking(groups, lambda chosen: suffices(joined(chosen))):
        yield joined(chosen)
    alone = [group for group in chosen if len(group) == 1]
    shared = [(origin,) for group in chosen if len(group) > 1 for origin in group]
    for parts in shrinking(shared, lambda parts: suffices(joined([*alone, *parts]))):
        yield joined([*alone, *parts])
