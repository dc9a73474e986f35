"""A solution as text, on its picture if the puzzle has one. Other puzzles load no drawing code."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.core.outcome import Solution
from cpcompile.questions.display import paragraphs_of
from cpcompile.questions.solutions import by_entry

if TYPE_CHECKING:
    from cpcompile.setter.drawing.plan import Plan


def plan_of(analysis: Analysis) -> "Plan | None":
    """How to draw its solutions, if it has `draw:` lines or is a grid of clues."""
    source = analysis.source
    if not (source.drawing or (source.data and analysis.declarations.arrays)):
        return None
    from cpcompile.setter.drawing.plan import Plan

    plan = Plan(analysis)
    return plan if plan.rows and (not plan.is_guessed or plan.shown & source.data.keys()) else None


def board_lines(plan: "Plan", solution: Solution, marked: Collection[str] = ()) -> list[str]:
    from cpcompile.setter.drawing.text import text_of

    return text_of(plan.picture(by_entry(plan.analysis, solution), marked), False)


def solution_paragraphs(
    analysis: Analysis, solution: Solution, plan: "Plan | None"
) -> list[list[str]]:
    board = board_lines(plan, solution) if plan else []
    rest = paragraphs_of(analysis, solution, plan.covered if plan else ())
    return list(filter(None, [board, *rest]))
