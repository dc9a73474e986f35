"""A puzzle as a booklet shows it: solved, graded and drawn."""

import re
from typing import NamedTuple

from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.outcome import Outcome
from cpcompile.engines.instance import Instance
from cpcompile.questions.solutions import by_entry
from cpcompile.setter.deduction.deducer import Difficulty
from cpcompile.setter.deduction.rulebook import TooWide
from cpcompile.setter.drawing.picture import Picture
from cpcompile.setter.drawing.plan import Plan
from cpcompile.setter.invention.finds import full_difficulty
from cpcompile.source.included import named_rules

GRADING_SECONDS = 60


class Entry(NamedTuple):
    title: str
    rules: str
    """In words."""
    difficulty: Difficulty | None
    is_unique: bool
    puzzle: Picture
    answer: Picture


def entry_of(instance: Instance, verdict: Outcome, budget: Budget) -> Entry:
    """`verdict` is that of `verify`, and has a solution."""
    source, analysis = instance.source, instance.analysis
    solution, plan = by_entry(analysis, verdict.solutions[0]), Plan(analysis)
    is_unique, difficulty = verdict.status == "unique", None
    try:
        if is_unique and not analysis.clues:
            difficulty = full_difficulty(analysis, solution, Budget(GRADING_SECONDS, budget))
    except TooWide:
        pass
    except Stopped:
        budget.check()
    stated = (each.settings.get("description", "") for each in named_rules(source.document, budget))
    rules = " ".join(" ".join([*stated, source.settings.description]).split())
    size = analysis.declarations.expander.named.get("N")
    if type(size) is int and re.search(r"\bN\b", rules):
        rules += f" Here N is {size}."
    pictures = plan.picture(), plan.picture(solution)
    return Entry(source.settings.title, rules, difficulty, is_unique, *pictures)
