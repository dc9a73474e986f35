"""How the page sets out a puzzle's values: as a sum, a table, grids or a picture."""

import re
from collections.abc import Sequence
from contextlib import suppress

from cpcompile.api.drawing import Plan
from cpcompile.api.engines import Instance
from cpcompile.api.grids import boards
from cpcompile.api.puzzle import Puzzle, by_entry
from cpcompile.core.diagnostics import PuzzleError
from cpcompile.core.outcome import Solution
from cpcompile.source.grammar import upper_case

_MOST_WORDS_DRAWN = 12
_MOST_COLUMNS_DRAWN = 12


def layout_of(instance: Instance, plan: Plan | None = None) -> dict[str, object]:
    """With a `plan`, it leaves out what the picture shows. An array has each index's ends."""
    analysis, categories = instance.analysis, instance.source.categories
    taken = {upper_case(str(name)) for each in categories for name in (each.name, *each.items)}
    taken |= plan.covered if plan else set()
    return {
        "sum": _column_sum(instance),
        "categories": [
            {
                "name": name,
                "items": list(map(str, items)),
                "array": upper_case(name) if isinstance(items[0], int) else None,
                "variables": [upper_case(item) for item in items if isinstance(item, str)],
            }
            for name, items, _ in categories
        ],
        "arrays": {
            name: [(span.start, span.stop - 1) for span in spans]
            for name, spans in analysis.declarations.arrays.items()
            if name not in taken
        },
        "letters": [name for name in analysis.scope.variables if name not in taken],
    }


def picture_plan(instance: Instance) -> Plan | None:
    """How to draw its solutions, unless they are better shown as their numbers."""
    with suppress(PuzzleError):
        plan = boards.board_of(instance.analysis)
        return plan if plan and boards.says_more_than_numbers(plan) else None
    return None


def shown(instance: Instance, solutions: Sequence[Solution]) -> dict[str, object]:
    """All that the page needs to show one solution in full, or two with their differences."""
    plan = picture_plan(instance) if solutions else None
    values = [by_entry(instance.analysis, each) for each in solutions]
    differing = (
        [name for name in values[0] if values[0][name] != values[-1][name]] if values else []
    )
    return {
        "layout": layout_of(instance, plan),
        "csv_layout": csv_layout(instance, plan),
        "values": values,
        "differing": differing,
        "filled": [Puzzle(instance).fill(each) for each in solutions],
        "pictures": [plan and boards.drawn(plan, each, differing) for each in values],
    }


def csv_layout(instance: Instance, plan: Plan | None) -> dict[str, object] | None:
    """For a puzzle whose solution is no mere row of values: all of it but its rules' helpers."""
    arrays = instance.analysis.declarations.arrays
    if not (instance.source.categories or any(spans[1:] for spans in arrays.values())):
        return None
    layout = layout_of(instance)
    helpers = plan.covered - plan.shown if plan else set()
    assert isinstance(layout["arrays"], dict)
    return layout | {"arrays": {n: v for n, v in layout["arrays"].items() if n not in helpers}}


def _column_sum(instance: Instance) -> list[list[str]] | None:
    """The words' letters, if the whole puzzle is one sum that is small enough to draw."""
    source = instance.source
    if len(source.statements) != 1 or source.settings.names != "letters":
        return None
    text = re.sub(r"\s*([+=])\s*", r"\1", source.statements[0].text.upper())
    words = re.split("[+=]", text)
    is_sum = re.fullmatch(r"\w+(\+\w+)+=\w{2,}", text)
    fits = len(words) <= _MOST_WORDS_DRAWN and max(map(len, words)) <= _MOST_COLUMNS_DRAWN
    if is_sum and fits and set("".join(words)) == set(instance.program.names):
        return list(map(list, words))
    return None
