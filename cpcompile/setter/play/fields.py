"""What can be filled in on a board, and by what kind of input. The `draw:` lines decide both."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from cpcompile.compiler.frontend.values import Value
from cpcompile.setter.drawing.layers import MARK_SHAPES, SIDES, SIGNATURES, Item, Layer
from cpcompile.setter.drawing.picture import Place
from cpcompile.setter.drawing.plan import Plan
from cpcompile.setter.play.boards import array_of, entry_name, index_of
from cpcompile.source.data import entry
from cpcompile.source.data_editing import spelled
from cpcompile.source.grammar import QUOTED
from cpcompile.source.grids.needs import needs_of
from cpcompile.source.model import Label, Source

Input = Literal["entry", "cycle", "line", "region", "path"]
"""An entry is typed. A click goes through a cycle of choices. A line is several entries in a
margin. A region and a path are drawn by dragging."""

_MOST_CHOICES = 25
_MARKS = {**MARK_SHAPES, "lines": "line"}


@dataclass
class Field:
    """One array of variables, or one block of data."""

    name: str
    input: Input
    places: dict[str, tuple[float, float]]
    choices: list[tuple[str, str]] = field(default_factory=list)
    """Each value that gets a button, and what it is called there."""
    blank: str | None = None
    """The one value of a variable for which nothing is drawn, so that a player may leave it out."""
    takes_numbers: bool = False
    """Whether it takes any number besides the choices."""
    note: str = ""
    unseen: list[str] = field(default_factory=list)
    """The values for which the picture shows nothing, though they are not empty."""
    values: dict[str, str] = field(default_factory=dict)
    """Of the entries of data that are not empty. Paths are one value, with a line for each."""


def variable_fields(plan: Plan, open_values: Mapping[str, Sequence[int]]) -> list[Field]:
    """`open_values` has the values that a player may choose from, where those are known."""
    fields = []
    for name, places in _places(plan, "variable").items():
        layers = _layers(plan, name)
        known = (open_values.get(each.name, each.choices) for each in places)
        values = sorted({int(value) for some in known for value in some})
        words = {value: _called(layers, value) for value in values}
        undrawn = [value for value in values if words[value] is None]
        blank = undrawn[0] if len(undrawn) == 1 else None
        found = Field(name, "entry", _points(places), blank=None if blank is None else str(blank))
        if all(layer.shape in ("borders", "cages") for layer in layers):
            found.input, found.blank = "region", None
        elif 0 < len(values) <= _MOST_CHOICES:
            is_marks = all(layer.shape in _MARKS for layer in layers)
            found.input = "cycle" if is_marks or len(values) <= 2 else "entry"
            found.choices = [(str(v), words[v] or str(v)) for v in values if v != blank]
            found.choices += [(str(blank), "empty")] * (blank is not None)
        else:
            found.takes_numbers = True
        fields.append(found)
    return fields


def data_fields(plan: Plan) -> list[Field]:
    source = plan.analysis.source
    notes = {need.name.upper(): need.note for need in needs_of(source)}
    fields = [
        *(_data_field(plan, name, places) for name, places in _places(plan, "data").items()),
        *_path_fields(plan),
    ]
    for each in fields:
        each.note = notes.get(each.name, "")
    order = [*notes, *source.data]
    return sorted(
        fields, key=lambda each: (each.input in ("region", "path"), order.index(each.name))
    )


def _data_field(plan: Plan, name: str, places: list[Place]) -> Field:
    layers, source = _layers(plan, name), plan.analysis.source
    items = {item.name: item.value for layer in layers for item in _items(layer.arguments)}
    values = {each.name: spelled(items[each.name]) for each in places if items[each.name] != ""}
    found = Field(name, "entry", _points(places), values=values, takes_numbers=True)
    shapes = {layer.shape for layer in layers}
    if shapes <= {"borders", "cages"}:
        found.input = "region"
    elif shapes <= set(SIDES) and len(index_of(places[0].name)) > 1:
        found.input, found.places, found.values = "line", {}, {}
        # The place of a whole line is that of its entry beside the board.
        for place in places if shapes & {"top", "left"} else places[::-1]:
            found.places[entry_name(name, index_of(place.name)[:1])] = place.x, place.y
        for each, value in values.items():
            line = entry_name(name, index_of(each)[:1])
            found.values[line] = f"{found.values.get(line, '')} {value}".strip()
    else:
        written = [each for layer in layers for each in (layer.wanted or ())[:1]]
        written += (*_compared_with(source, name), *(items[each] for each in values))
        is_marks = shapes <= {*_MARKS, "signs"}
        labels = [
            each
            for each in dict.fromkeys(written)
            if each != "" and (is_marks or type(each) is Label)
        ]
        # Both spell a wall.
        labels = [each for each in labels if each != "#" or "X" not in labels]
        labels = (labels or [Label("x")] * bool(shapes & _MARKS.keys()))[:_MOST_CHOICES]
        found.choices = [(spelled(each), _called(layers, each) or spelled(each)) for each in labels]
        found.unseen = [spelled(each) for each in labels if not _called(layers, each)]
        is_worded = len(labels) > 1 and all(each in layers[0].renamed for each in labels)
        found.input = "cycle" if is_marks and labels else "entry"
        found.takes_numbers = found.input == "entry" and not is_worded
    return found


def _path_fields(plan: Plan) -> Iterator[Field]:
    data = plan.analysis.source.data
    cells = [(r, c) for r in range(1, plan.rows + 1) for c in range(1, plan.columns + 1)]
    for layer in plan.layers:
        paths = layer.arguments[0] if SIGNATURES[layer.shape] == "paths" else []
        if paths and (name := array_of(paths[0].name)) in data:
            lines = (" ".join(f"r{r}c{c}" for r, c in each.value) for each in paths)
            places = {f"r{r}c{c}": (c - 0.5, r - 0.5) for r, c in cells}
            yield Field(name, "path", places, values={name: "\n".join(lines)})


def _compared_with(source: Source, name: str) -> Iterator[Label]:
    """The labels that the rules compare the data with, as in `clue[r, c] in ["w", "b"]`."""
    test = re.compile(
        rf"(?i)\b{name}\[[^\]]*\]\s*(?:=|<>|(?:not\s+)?in)\s*({QUOTED.pattern}|\[[^\]]*|\{{[^}}]*)"
    )
    for statement in source.statements:
        for found in test.finditer(statement.text):
            labels = (entry(quoted[1:-1]) for quoted in QUOTED.findall(found[1]))
            yield from (each for each in labels if isinstance(each, Label))


def _called(layers: Sequence[Layer], value: Value) -> str | None:
    """What a value looks like, in a word or as its own text. None if nothing is drawn for it."""
    for layer in layers:
        if layer.shape in _MARKS and (value in layer.wanted if layer.wanted is not None else value):
            mark = "cell" if layer.shape == "cells" else _MARKS[layer.shape]
            return f"{layer.style or 'black' * (mark == 'cell')} {mark}".strip()
    texts = (
        layer.renamed.get(value, spelled(value)) for layer in layers if layer.shape not in _MARKS
    )
    return next(texts, None)


def _places(plan: Plan, holds: str) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = {}
    for place in plan.picture().places:
        if place.holds == holds and (holds == "variable" or index_of(place.name)):
            found.setdefault(array_of(place.name), []).append(place)
    return found


def _points(places: Sequence[Place]) -> dict[str, tuple[float, float]]:
    return {place.name: (place.x, place.y) for place in places}


def _layers(plan: Plan, name: str) -> list[Layer]:
    return [
        layer
        for layer in plan.layers
        if any(array_of(item.name) == name for item in _items(layer.arguments))
    ]


def _items(argument: Value) -> Iterator[Item]:
    if isinstance(argument, Item):
        yield argument
    elif isinstance(argument, list):
        for part in argument:
            yield from _items(part)
