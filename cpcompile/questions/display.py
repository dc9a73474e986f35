"""A solution as text: a logic grid as its table, and an array as a grid."""

import textwrap
from collections.abc import Collection
from typing import Any

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.core.diagnostics import printable
from cpcompile.core.outcome import Solution, name_order
from cpcompile.core.tables import table
from cpcompile.questions.solutions import table_of
from cpcompile.source.grammar import upper_case


def assignment(solution: Solution) -> list[str]:
    pairs = (f"{name}={solution[name]}" for name in name_order(solution))
    return textwrap.wrap("  ".join(pairs), 80, break_long_words=False, break_on_hyphens=False)


def paragraphs_of(
    analysis: Analysis, solution: Solution, without: Collection[str] = ()
) -> list[list[str]]:
    """The table, each array, and then the other variables. Some paragraphs may be empty."""
    categories = analysis.source.categories
    hidden = {upper_case(str(name)) for each in categories for name in (each.name, *each.items)}
    rest = {n: value for n, value in solution.items() if n not in hidden and n not in without}
    rows = [[each.name for each in categories], *(table_of(analysis, solution) or ())]
    return [
        table([[printable(str(cell)) for cell in row] for row in rows]) if categories else [],
        *(_grid_lines(name, value) for name, value in rest.items() if isinstance(value, list)),
        assignment({name: value for name, value in rest.items() if not isinstance(value, list)}),
    ]


def _grid_lines(name: str, array: list[Any]) -> list[str]:
    if not (array and isinstance(array[0], list)):
        return [f"{name} = {' '.join(map(str, array))}"]
    if array[0] and isinstance(array[0][0], list):
        return [
            line
            for k, part in enumerate(array, 1)
            for line in _grid_lines(f"{name}, part {k}", part)
        ]
    width = max((len(str(value)) for row in array for value in row), default=0)
    return [f"{name} =", *("  " + " ".join(f"{value:{width}}" for value in row) for row in array)]
