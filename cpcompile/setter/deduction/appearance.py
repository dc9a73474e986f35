"""What a puzzle's picture and comments say about its variables, so that steps can say it too."""

from contextlib import suppress
from typing import NamedTuple

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.frontend.values import Unknown
from cpcompile.core.diagnostics import PuzzleError
from cpcompile.core.domain import Domain

SHADE = "shade"


class Appearance(NamedTuple):
    helpers: set[str]
    """The arrays that the rules need and the picture leaves out. A solver does not fill them in."""
    marks: dict[str, str]
    """For a variable that is 0 or 1, what is drawn for 1: `SHADE`, or a thing such as "star"."""


def appearance_of(analysis: Analysis) -> Appearance:
    if analysis.source.drawing:
        from cpcompile.setter.drawing.layers import MARK_SHAPES
        from cpcompile.setter.drawing.plan import Plan

        # A bad `draw:` line is for `draw` to report.
        with suppress(PuzzleError):
            plan, domains = Plan(analysis), analysis.declarations.domains
            marks = {
                item.name: MARK_SHAPES[layer.shape]
                for layer in plan.layers
                if layer.shape in MARK_SHAPES and layer.wanted is None and layer.style != "white"
                for row in layer.arguments[0]
                for item in row
                if type(item.value) is Unknown and domains.get(item.name) == Domain.between(0, 1)
            }
            return Appearance(plan.covered - plan.shown, marks)
    return Appearance(set(), {})


def note_on(analysis: Analysis, array: str) -> str:
    """The comment on the line above an array's `let`, if that is in a file of rules."""
    declared = analysis.scope.declared.get(array)
    statement = declared and declared.clause and declared.clause.statement
    if not (statement and statement.file and statement.line > 1):
        return ""
    above = analysis.source.included[statement.file].lines[statement.line - 2].strip()
    return above.lstrip("# ") if above.startswith("#") else ""
