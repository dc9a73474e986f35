"""A puzzle's text with other clues on its board, or with a board of another size."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from cpcompile.core.diagnostics import shortened
from cpcompile.core.limits import MAX_DIGITS
from cpcompile.setter.drawing.plan import Plan
from cpcompile.setter.play.boards import MOST_CELLS, array_of, index_of
from cpcompile.setter.play.fields import Field, data_fields
from cpcompile.source.data import entry, read_setting
from cpcompile.source.data_editing import with_data
from cpcompile.source.model import Data, Entry, Label

_EMPTY = Label("")


def with_clues(text: str, plan: Plan, changes: Mapping[str, str]) -> str:
    """`changes` has the new text of entries, lines and paths, by name. An empty one is removed."""
    fields = {each.name: each for each in data_fields(plan)}
    for array in dict.fromkeys(map(array_of, changes)):
        if array not in fields:
            raise ValueError(f"the picture shows no data called {shortened(array)}")
        field = fields[array]
        own = {name: typed.strip() for name, typed in changes.items() if array_of(name) == array}
        if field.input == "path":
            text = with_data(text, array, _paths(field, own.get(array, "")))
            continue
        value: Any = deepcopy(_value_of(plan, field))
        for name, typed in own.items():
            if name not in field.places:
                raise ValueError(f"the picture has no place for {shortened(name)}")
            *outer, last = index_of(name)
            row = value[outer[0] - 1] if outer else value
            row[last - 1] = _line(typed) if field.input == "line" else _entry(typed)
        text = with_data(text, array, value)
    return text


def resized(text: str, plan: Plan, rows: int, columns: int, is_emptied: bool) -> str:
    """Rows and columns come and go at the bottom and the right. `is_emptied` clears every clue."""
    if min(rows, columns) < 2 or rows * columns > MOST_CELLS:
        raise ValueError(
            f"a grid has at least 2 rows and columns, and at most {MOST_CELLS:,} cells"
        )
    more_rows, more_columns = rows - plan.rows, columns - plan.columns

    def cut(items: Any, more: int, filler: Data) -> list[Any]:
        return [*([] if is_emptied else items), *[filler] * (rows + columns)][: len(items) + more]

    for field in data_fields(plan):
        if field.name not in plan.analysis.source.data:
            continue
        value: Any = _value_of(plan, field)
        name, (_, y) = next(iter(field.places.items()))
        if field.input == "path":
            kept = [path for path in value if all(r <= rows and c <= columns for r, c in path)]
            # A block cannot be empty.
            value = [[[1, 1], [1, 2]]] if is_emptied or not kept else kept
        elif field.input == "line" or len(index_of(name)) == 1:
            is_upright = 0 < y < plan.rows and len({x for x, _ in field.places.values()}) == 1
            blank: Data = [0] if field.input == "line" else _EMPTY
            value = cut(value, more_rows if is_upright else more_columns, blank)
        else:
            empty_row: Data = [_EMPTY] * (len(value[0]) + more_columns)
            value = cut([cut(row, more_columns, _EMPTY) for row in value], more_rows, empty_row)
        text = with_data(text, field.name, value)
    return text


def _value_of(plan: Plan, field: Field) -> Data:
    """The data's block, or else what its `given` default comes to."""
    if block := plan.analysis.source.data.get(field.name):
        return block.value
    rows: dict[tuple[int, ...], list[Data]] = {}
    for name in field.places:
        typed = field.values.get(name, "")
        value = _line(typed) if field.input == "line" else entry(typed)
        rows.setdefault(index_of(name)[:-1], []).append(value)
    return rows.get(()) or list(rows.values())


def _entry(typed: str) -> Entry:
    if not re.fullmatch(rf'[^\s,;|"]{{0,{MAX_DIGITS}}}', typed) or not typed.isprintable():
        raise ValueError(f"'{shortened(typed)}' is not one number or one word")
    if typed[1:] and "." in typed:
        raise ValueError(f"'{shortened(typed)}' has a dot in it, but numbers are whole")
    return entry(typed)


def _line(typed: str) -> Data:
    return [_entry(word) for word in typed.replace(",", " ").split()] or [0]


def _paths(field: Field, typed: str) -> Data:
    texts = typed.splitlines()
    if not texts:
        raise ValueError(f"{field.name.lower()} needs at least one line: draw another first")
    if not all(re.fullmatch(r"r\d+c\d+( r\d+c\d+)+", each) for each in texts):
        raise ValueError("a line needs at least two cells, as in r1c1 r1c2")
    return [read_setting(field.name, each).value for each in texts]
