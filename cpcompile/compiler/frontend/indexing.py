"""Indexes and slices, known or not."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from cpcompile.compiler.frontend import primitives
from cpcompile.compiler.frontend.ground import Grounder, worked_out
from cpcompile.compiler.frontend.values import (
    LISTS,
    UNDEFINED,
    Choice,
    Derived,
    Indexed,
    Maybe,
    Misuse,
    Mixed,
    Primitive,
    Unknown,
    Value,
    Varying,
    bounds_of,
    is_condition,
    shown,
)
from cpcompile.core.domain import Domain, Interval
from cpcompile.source.model import Label

EVERY = object()
"""The index `*`."""
_NOTHING = object()


def select(g: Grounder, value: Value, wanted: Sequence[Value]) -> Value:
    """`value[wanted]`: an entry, or a slice."""
    is_slice = False
    for index in wanted:
        is_slice = is_slice or (type(index) is not int and isinstance(index, LISTS))
    found = _select(g, value, wanted, is_slice)
    return [] if found is _NOTHING else found


def _select(g: Grounder, value: Value, wanted: Sequence[Value], is_slice: bool) -> Value:
    if not wanted or value is UNDEFINED:
        return value
    index, rest = wanted[0], wanted[1:]
    if choice := getattr(value, "choice", None):
        # Each row has its own indexes, and a slice of no row is undefined.
        return _selected_in_each(g, choice, wanted, is_slice)
    if (
        type(value) is Indexed
        and not value.block
        and type(index) is int
        and 0 <= (at := index - value.first) < len(value)
    ):
        return _select(g, value[at], rest, is_slice) if rest else value[at]
    if type(value) in (Varying, Derived) and not (rest or is_slice or index is EVERY):
        return _nth(g, value, index)
    if not isinstance(value, LISTS):
        raise Misuse(
            f"{shown(value)} is not a list, so it takes no index", "it has too many indexes"
        )
    items = value if isinstance(value, list | range) else g.walked(value)
    first = getattr(items, "first", 1)
    if type(index) is int:
        stop = first + (items.stop - items.start if type(items) is range else len(items))
        if first <= index < stop:
            if type(items) is Indexed:
                items.reach = max(items.reach, index - first + 1)
                g.last_read = (items, index) if items.block else g.last_read
            return _select(g, items[index - first], rest, is_slice)
        if is_slice:
            return _NOTHING
        raise _out_of_range(items, index, first, stop)
    if index is EVERY:
        if not rest:
            return list(g.walked(items))
        check_even(items)
        found = [_select(g, row, rest, is_slice) for row in g.walked(items)]
    elif type(index) is range and isinstance(items, list):
        low, high = max(index.start - first, 0), max(index.stop - first, 0)
        if type(items) is Indexed:
            items.reach = max(items.reach, min(high, len(items)))
        if not rest:
            return items[low:high]
        found = [_select(g, row, rest, True) for row in items[low:high]]
    elif isinstance(index, LISTS):
        found = [_select(g, items, (each, *rest), True) for each in g.walked(index)]
    else:
        return _selected_in_each(g, Choice(g.plus(index, -first), g.walked(items)), rest, is_slice)
    return [each for each in found if each is not _NOTHING]


def _selected_in_each(
    g: Grounder, choice: Choice, wanted: Sequence[Value], is_slice: bool
) -> Value:
    found = [_if_present(g, row, wanted, is_slice) for row in choice.rows]
    if wanted and found and all(each is UNDEFINED for each in found):
        _select(g, choice.rows[0], wanted, is_slice)  # This raises if the index fits no row.
    return chosen(g, choice.index, found)


class _OutOfRange(Misuse):
    pass


def _if_present(g: Grounder, row: Value, wanted: Sequence[Value], is_slice: bool) -> Value:
    try:
        found = _select(g, row, wanted, is_slice)
    except _OutOfRange:
        return UNDEFINED
    return [] if found is _NOTHING else found


def _out_of_range(items: Value, index: int, first: int, stop: int) -> Misuse:
    name = getattr(items, "name", "") or "the list"
    if place := getattr(items, "place", ()):
        name = f"row {', '.join(map(str, place))} of {name}"
    extent = f"runs from {first} to {stop - 1}" if stop > first else "is empty"
    hint = "a slice such as a[i - 1..i + 1] leaves out what lies beyond the edge"
    if getattr(items, "block", None):
        hint = "check the size of this data"
    return _OutOfRange(f"the index {index} is out of range: {name} {extent}", hint).blaming(items)


def check_even(rows: Value) -> None:
    """Data that is used as a grid must be one."""
    if type(rows) is Indexed and rows.block and all(type(row) is Indexed for row in rows):
        sizes = list(map(len, rows))
        usual = max(sizes, key=sizes.count, default=0)
        for row in rows:
            if len(row) != usual:
                message = f"this row of {rows.name} has {len(row)} entries, but others have {usual}"
                raise Misuse(message, "write . for an empty entry").blaming(row)


def _nth(g: Grounder, value: Varying | Derived, index: Value) -> Value:
    if type(index) is int and index < 1:
        raise _OutOfRange(f"the index {index} is out of range: the list starts at 1")
    if isinstance(value, Varying) and any(is_condition(entry.value) for entry in value.entries):
        raise Misuse("these conditions take no index", "put them in all, any or count")
    if isinstance(value, Derived):
        pick = replace(
            primitives.SUM,
            value=lambda k, *xs: xs[k - 1] if 1 <= k <= len(xs) else UNDEFINED,
            bounds=primitives.hull,
        )
        whole = g.apply(primitives.QUOTIENT, (index, 1)) if index.denominator > 1 else index
        return tabulated(g, pick, [whole, value])
    ranks = accumulate((g.count(entry.is_present) for entry in value.entries), g.plus)
    hits = [
        g.all_of([entry.is_present, g.relation("=", rank, index)])
        for entry, rank in zip(value.entries, ranks, strict=True)
    ]
    position = g.plus(*(g.times(k, g.count(hit)) for k, hit in enumerate(hits, 1)))
    found = chosen(g, position, [UNDEFINED, *(entry.value for entry in value.entries)])
    return found if value.guard is True else chosen(g, g.count(value.guard), [UNDEFINED, found])


def chosen(g: Grounder, index: Value, entries: Sequence[Value]) -> Value:
    """`entries[index]`, counting from 0. Only the entry that is chosen need be defined."""
    if type(index) is not Unknown:
        return entries[index] if type(index) is int and 0 <= index < len(entries) else UNDEFINED
    kinds = {type(entry) for entry in entries if entry is not UNDEFINED}
    if not kinds:
        return UNDEFINED
    if any(issubclass(kind, LISTS) for kind in kinds):
        return _chosen_list(g, index, entries)
    if kinds & {Label, Mixed}:
        pairs = [_as_mixed(g, entry) for entry in entries]
        return Mixed(*(chosen(g, index, part) for part in zip(*pairs, strict=True)))
    if any(map(is_condition, entries)):
        return g.relation("=", chosen(g, index, [g.count(entry) for entry in entries]), 1)
    low, high = index.bounds
    fits = low >= 0 and high < len(entries) and index.denominator == 1
    guard = fits or g.apply(primitives.WITHIN, (index,), Domain.between(0, len(entries) - 1))
    if index.denominator > 1:
        index = g.apply(primitives.QUOTIENT, (index, 1))
    defined = list(map(g.defined, entries))
    if not all(holds is True for holds in defined):
        guard = g.all_of([guard, chosen(g, index, defined)])
        entries = list(map(g.unguarded, entries))
    if all(type(entry) is int for entry in entries):
        return g.guarded(g.apply(primitives.ELEMENT, (index,), tuple(entries)), guard)
    return g.guarded(g.apply(primitives.LOOKUP, (index, *entries)), guard)


def _as_mixed(g: Grounder, entry: Value) -> tuple[Value, Value]:
    if type(entry) is Mixed:
        return entry.code, entry.number
    if type(entry) is Label:
        return g.label_code(entry), 0
    return g.guarded(0, g.defined(entry)), entry


def _chosen_list(g: Grounder, index: Unknown, entries: Sequence[Value]) -> Value:
    rows = [
        row
        if type(row) is Varying
        else Varying([], False)
        if row is UNDEFINED
        else Varying([Maybe(each, True) for each in g.walked(row)], getattr(row, "guard", True))
        for row in entries
    ]
    guard = chosen(g, index, [row.guard for row in rows])
    sizes = {len(row.entries) for row in rows if row.guard is not False}
    is_even = len(sizes) == 1 and 0 not in sizes and Varying not in map(type, entries)
    has_conditions = any(is_condition(entry.value) for row in rows for entry in row.entries)
    filler = Maybe(False if has_conditions else UNDEFINED if is_even else 0, False)
    columns = [
        [row.entries[k] if k < len(row.entries) else filler for row in rows]
        for k in range(max(sizes, default=0))
    ]
    values = [chosen(g, index, [entry.value for entry in column]) for column in columns]
    if is_even:
        firsts = {getattr(row, "first", 1) for row in entries if row is not UNDEFINED}
        found = Indexed(values, first=min(firsts) if len(firsts) == 1 else 1)
        found.guard, found.choice = guard, Choice(index, entries)
        return found
    presences = (chosen(g, index, [entry.is_present for entry in column]) for column in columns)
    return Varying(list(map(Maybe, values, presences)), guard, Choice(index, entries))


def tabulated(g: Grounder, primitive: Primitive, entries: Sequence[Value]) -> Value:
    """The primitive of whole numbers, among which are the divisors or factors of unknowns."""
    if primitive.takes == "condition":
        raise Misuse("divisors and factors cannot be used here", "see docs/language.md")
    listings = [entry.listing if type(entry) is Derived else None for entry in entries]
    operands = [entry.source if type(entry) is Derived else entry for entry in entries]
    g.plus(*operands)  # This refuses entries of the wrong kind.

    def function(*numbers: int) -> Value:
        parts = [each(n) if each else [n] for each, n in zip(listings, numbers, strict=True)]
        if any(part is UNDEFINED for part in parts):
            return UNDEFINED
        value = worked_out(primitive, [n for part in parts for n in part], None)
        return value if value is UNDEFINED else int(value)

    ends: list[Interval] = []
    for entry, operand in zip(entries, operands, strict=True):
        low, high = bounds_of(operand)
        ends += [(0, max(high, 1))] * entry.longest if type(entry) is Derived else [(low, high)]
    try:
        result = g.apply(primitives.TABULATED, operands, (function, primitive.bounds(*ends)))
    except OverflowError:
        raise Misuse("this can be too large to work out") from None
    return g.relation("=", result, 1) if primitive.gives == "condition" else result
