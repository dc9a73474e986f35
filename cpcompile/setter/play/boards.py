"""Which puzzles have a board, and where on it each variable and each clue stands."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from cpcompile.compiler.frontend.analysis import Analysis, analyse
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import PuzzleError
from cpcompile.setter.drawing.picture import KINDS, Picture, Point, Shape
from cpcompile.setter.drawing.plan import Plan
from cpcompile.setter.drawing.svg import svg_of
from cpcompile.source.drawing import draw_line
from cpcompile.source.model import Source, Statement

MOST_CELLS = 10_000

_DECLARATION = re.compile(r"(?i)(let|given)\s")


def entry_name(array: str, index: Iterable[int]) -> str:
    return f"{array}[{','.join(map(str, index))}]".removesuffix("[]")


def array_of(entry: str) -> str:
    return entry.partition("[")[0]


def index_of(entry: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"-?[0-9]+", entry.partition("[")[2])))


def board_of(analysis: Analysis) -> Plan | None:
    """How it is drawn, if it has a board that is not too large. A bad `draw:` line raises."""
    arrays = analysis.declarations.entries.values()
    if not analysis.source.drawing and not 0 < sum(map(len, arrays)) <= 2 * MOST_CELLS:
        return None
    try:
        plan = Plan(analysis)
    except PuzzleError:
        if analysis.source.drawing:
            raise
        return None
    return plan if 0 < plan.rows * plan.columns <= MOST_CELLS else None


def says_more_than_numbers(plan: Plan) -> bool:
    """Whether its picture of a solution is better than the arrays' own values."""
    has_loop = any(layer.shape == "lines" for layer in plan.layers)
    return not plan.is_guessed or has_loop or bool(plan.shown & plan.analysis.source.data.keys())


def playing_board(analysis: Analysis) -> Plan | None:
    """The board to play on. One that was only guessed must have clues, or every variable."""
    with suppress(PuzzleError):
        if not analysis.source.categories and (plan := board_of(analysis)):
            arrays = {array_of(variable.name) for variable in analysis.variables}
            if arrays & plan.shown and (says_more_than_numbers(plan) or arrays <= plan.shown):
                return plan
    return None


def sketch_of(source: Source, budget: Budget) -> Plan | None:
    """The board from the declarations alone.

    That is quick, and it works while the clues are half entered and the rules refuse them.
    """
    outermost = source.outermost
    declarations = [each for each in outermost if _DECLARATION.match(each.text)]
    attempts = [declarations, list(source.statements)]
    if any(draw_line(line).shape.text.lower().startswith("statement") for line in source.drawing):
        own = (each for each in outermost if not each.file and each not in source.blocks)
        attempts.insert(0, list(dict.fromkeys([*declarations, *own])))
    # Without the rules, nothing else may use the data, which would be an error.
    mention = Statement.at(f"caption {', '.join(source.data)}", 1)
    for statements in attempts:
        blocks = source.blocks if statements is attempts[-1] else {}
        part = replace(source, statements=tuple(statements), blocks=blocks, errors=())
        with suppress(PuzzleError):
            analysis = analyse(replace(part, drawing=(*part.drawing, mention)), budget)
            return board_of(replace(analysis, source=source))
    return None


def drawn(plan: Plan, values: Mapping[str, int], marked: Collection[str] = ()) -> str:
    """The board as SVG. `marked` may name a whole line of clues, or a path."""
    picture = plan.picture(values)
    spots = spots_of(picture) if marked else {}
    lit = {point: name for name in marked for point in spots.get(name, ())}
    shapes = [shape for shape in picture.shapes if shape.kind != "code"]
    shapes += (Shape("highlight", x, y, name=name) for (x, y), name in lit.items())
    shapes.sort(key=lambda shape: KINDS.index(shape.kind))
    return svg_of(replace(picture, shapes=tuple(shapes)))


def spots_of(picture: Picture) -> dict[str, list[Point]]:
    """Where each name is shown. A row of data in a margin is at all of its entries."""
    spots: dict[str, list[Point]] = {}
    for name, point in _spots(picture):
        spots.setdefault(name, []).append(point)
    return spots


def _spots(picture: Picture) -> Iterator[tuple[str, Point]]:
    for name, holds, _, x, y, _ in picture.places:
        yield name, (x, y)
        is_outside = not (0 <= x <= picture.columns and 0 <= y <= picture.rows)
        if holds == "data" and is_outside and len(index := index_of(name)) > 1:
            yield entry_name(array_of(name), index[:1]), (x, y)
    for shape in picture.shapes:
        if shape.kind in ("thermometer", "arrow", "path") and shape.name:
            yield from ((shape.name, point) for point in shape.points)
