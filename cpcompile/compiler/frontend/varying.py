"""Running over and comparing the lists whose length depends on the solution, such as digits."""

from collections.abc import Callable

from cpcompile.compiler.frontend.ground import Grounder
from cpcompile.compiler.frontend.indexing import chosen, select
from cpcompile.compiler.frontend.lists import length, written_out
from cpcompile.compiler.frontend.values import (
    LISTS,
    Derived,
    Maybe,
    Mixed,
    Value,
    Varying,
    is_condition,
    misuse,
)
from cpcompile.source.model import Label


def varies(value: Value) -> bool:
    """Not for a row that a variable selects, which may hold labels and lists."""
    return type(value) is Derived or (type(value) is Varying and not value.choice)


def mapped(g: Grounder, items: Value, function: Callable[[Value], Value]) -> Varying:
    """The function of each entry. For one that is absent, its result does not matter."""
    items = written_out(g, items) if type(items) is Derived else items
    g.take_steps(len(items.entries))
    results = []
    for value, is_present in items.entries:
        if isinstance(result := function(value), (Label, Mixed, *LISTS)):
            raise misuse(result, "a number")
        filler = False if is_condition(result) else 0
        results.append(Maybe(chosen(g, g.count(is_present), [filler, result]), is_present))
    return Varying(results, items.guard)


def same(g: Grounder, left: Value, right: Value) -> tuple[Value, Value]:
    """Whether two lists of numbers are equal, and the condition that both are wholly defined."""
    one, other = (_numbers(g, items) for items in (left, right))
    size = length(g, one)
    alike = []
    for k in range(1, min(len(one.entries), len(other.entries)) + 1):
        is_equal = g.relation("=", select(g, one, [k]), select(g, other, [k]))
        alike.append(g.any_of([g.relation("<", size, k), is_equal]))
    values = [entry.value for entry in (*one.entries, *other.entries)]
    guard = g.all_of([one.guard, other.guard, g.defined(*values)])
    return g.all_of([g.relation("=", size, length(g, other)), *alike]), guard


def _numbers(g: Grounder, items: Value) -> Varying:
    if not varies(items):
        entries = [Maybe(entry, True) for entry in g.walked(items)]
        items = Varying(entries, getattr(items, "guard", True))
    return mapped(g, items, lambda value: g.count(value) if is_condition(value) else value)
