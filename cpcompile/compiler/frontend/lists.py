"""Functions of whole lists, and the cells of a grid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from cpcompile.compiler.frontend import primitives
from cpcompile.compiler.frontend.ground import Grounder
from cpcompile.compiler.frontend.indexing import check_even, chosen, select, tabulated
from cpcompile.compiler.frontend.values import (
    LISTS,
    UNDEFINED,
    Derived,
    Indexed,
    Maybe,
    Misuse,
    Mixed,
    Primitive,
    Value,
    Varying,
    bounds_of,
    misuse,
)
from cpcompile.source.model import Label


def indexes(g: Grounder, value: Value) -> range:
    if type(value) is Indexed:
        g.measured.add(value.name)
        return range(value.first, value.first + len(value))
    size = value.stop - value.start if type(value) is range else len(g.walked(value))
    return range(1, size + 1)


def length(g: Grounder, value: Value) -> Value:
    if value is UNDEFINED or type(value) is Derived:
        return over_all(g, _LENGTH, [value])
    if type(value) is Varying:
        return g.guarded(g.count(*(entry.is_present for entry in value.entries)), value.guard)
    span = indexes(g, value)
    return g.guarded(max(span.stop - span.start, 0), getattr(value, "guard", True))


def written_out(g: Grounder, items: Derived) -> Varying:
    """With an entry for each place that the list may have."""
    size, places = length(g, items), range(1, items.longest + 1)
    entries = [Maybe(select(g, items, [k]), g.relation("<=", k, size)) for k in places]
    return Varying(entries, g.defined(size))


_LENGTH = replace(primitives.SUM, value=lambda *xs: len(xs), bounds=lambda *xs: (0, len(xs)))


def over_all(
    g: Grounder,
    primitive: Primitive,
    arguments: Sequence[Value],
    apply: Callable[[Sequence[Value]], Value] | None = None,
    takes_labels: bool = False,
) -> Value:
    """A primitive of any number of arguments, with the lists among them opened."""
    guards: list[Value] = []
    entries: Sequence[Value] = g.opened(arguments, guards)
    kinds = set(map(type, entries))
    if Derived in kinds:
        others = [each for each in entries if type(each) is not Derived]
        if Maybe not in kinds and all(getattr(each, "denominator", 1) <= 1 for each in others):
            return g.guarded(tabulated(g, primitive, entries), g.all_of(guards))
        # A table holds only whole numbers that are always there.
        written = [written_out(g, each) if type(each) is Derived else each for each in entries]
        entries, kinds = g.opened(written, guards), {Maybe}
    if Maybe in kinds:
        assert primitive.neutral
        presences = [each.is_present if type(each) is Maybe else True for each in entries]
        values = [each.value if type(each) is Maybe else each for each in entries]
        values = list(g.coded(values)) if takes_labels else values
        g.apply(primitive, values)  # This refuses entries of the wrong kind.
        low, high = primitives.hull(*map(bounds_of, values))
        entries = [
            chosen(g, g.count(is_present), [primitive.neutral(position, low, high), value])
            for position, (value, is_present) in enumerate(zip(values, presences, strict=True))
        ]
        if primitive.name in ("min", "max"):
            guards.append(g.any_of(presences))
    elif takes_labels and kinds & {Label, Mixed}:
        entries = g.coded(entries)
    result = apply(entries) if apply else g.apply(primitive, entries)
    return g.guarded(result, g.all_of(guards)) if guards else result


def cells(g: Grounder, grid: Value) -> list[tuple[Value, Value]]:
    """Each entry with its place: `[r, c]` in a grid, and its index in a list of single values."""
    rows, first = g.walked(grid), getattr(grid, "first", 1)
    if not any(isinstance(row, LISTS) for row in rows):
        return list(enumerate(rows, first))
    check_even(grid)
    if type(grid) is Indexed and grid.block:
        g.scanned[grid.name] = grid
    return [
        ([r, c], entry)
        for r, row in enumerate(rows, first)
        for c, entry in enumerate(g.walked(row), getattr(row, "first", 1))
    ]


def is_known(g: Grounder, value: Value, or_label: bool = True) -> Value:
    """`known`, or without `or_label`, `numeric`."""
    g.clue = None
    if type(value) is Mixed:
        return g.relation(*(("<>", value.code, 1) if or_label else ("=", value.code, 0)))
    if isinstance(value, LISTS):
        raise misuse(value, "one entry")
    return or_label and bool(value) if type(value) is Label else value is not UNDEFINED


def known_entries(g: Grounder, values: Sequence[Value], function: str) -> list[Value]:
    entries = g.opened(values)
    if not set(map(type, entries)) <= {int, Label, Fraction}:
        raise Misuse(f"{function} needs values that are known before solving")
    return entries


def where(g: Grounder, grid: Value, wanted: Value) -> list[Value]:
    g.clue = None
    places = g.places.get(id(grid))
    if places is None:
        known_entries(g, [grid], "where")
        places = g.places[id(grid)] = grid, {}
        for place, entry in cells(g, grid):
            places[1].setdefault(entry, []).append(place)
    if isinstance(wanted, LISTS):
        raise misuse(wanted, "one entry")
    return places[1].get(known_entries(g, [wanted], "where")[0], [])
