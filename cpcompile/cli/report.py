"""An outcome in words."""

import shutil
import sys
import textwrap
from itertools import zip_longest
from typing import TYPE_CHECKING

from cpcompile.api.engines import Instance, entry
from cpcompile.api.puzzle import Puzzle, solution_paragraphs
from cpcompile.cli.terminal import coloured, duration, plural, warn
from cpcompile.core.diagnostics import Diagnostic, display_width, printable
from cpcompile.core.outcome import Answer, Outcome, Solution, Symmetry
from cpcompile.core.tables import padded

if TYPE_CHECKING:
    from cpcompile.api.drawing import Plan

_MOST_ANSWERS = 20
_MOST_SWAPS = 8
_LATER = ("confirm", "proof")
_STOPS = {
    "time limit": "stopped by the time limit",
    "interrupted": "interrupted",
    "limit": "stopped at the limit",
}


def for_screen(lines: list[str]) -> list[str]:
    try:
        "".join(lines).encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        from cpcompile.api.drawing import in_ascii

        return list(map(in_ascii, lines))
    return lines


def side_by_side(one: list[str], other: list[str]) -> list[str]:
    """Or one above the other, if the screen is too narrow."""
    width = max(map(display_width, one)) + 4
    if width + max(map(display_width, other)) > shutil.get_terminal_size((100, 24)).columns:
        return [*one, "", *other]
    return [(padded(a, width) + b).rstrip() for a, b in zip_longest(one, other, fillvalue="")]


def solution_lines(instance: Instance, solution: Solution, plan: "Plan | None" = None) -> list[str]:
    """Paragraphs: the board or a logic grid's table, other arrays and variables, the equations."""
    paragraphs = solution_paragraphs(instance.analysis, solution, plan)
    paragraphs.append(Puzzle(instance).fill(solution))
    lines = [line for lines in paragraphs if lines for line in (*lines, "")]
    return for_screen(lines) if plan else lines


def about(instance: Instance, describe: bool) -> list[str]:
    """The title if the file has one, and on request the description and the picture."""
    source = instance.source
    settings = source.settings
    lines = [settings.title] if describe or "title" in source.stated else []
    if describe:
        lines += settings.description.splitlines()
        lines += [f"picture: {source.picture}"] if source.picture else []
        if settings.image and not source.picture:
            message = f"the picture '{settings.image}' was not found"
            warn(str(Diagnostic("warning", message, source.document.name)))
    return [*map(printable, lines), ""] if lines else []


def answer_text(answer: Answer) -> str:
    return f"({', '.join(map(str, answer))})" if isinstance(answer, tuple) else str(answer)


def symmetry_lines(symmetry: Symmetry) -> list[str]:
    if symmetry["order"] == 1:
        return ["no symmetry was found"]
    lines = [f"{symmetry['order']:,} symmetries, from these swaps and their combinations:"]
    for cycles in symmetry["swaps"][:_MOST_SWAPS]:
        moves = ("<->".join(c) if len(c) == 2 else "->".join([*c, c[0]]) for c in cycles)
        lines += textwrap.wrap(
            "  ".join(moves),
            80,
            initial_indent="  ",
            subsequent_indent="      ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    more = len(symmetry["swaps"]) - _MOST_SWAPS
    return lines + [f"  and {more} more"] * (more > 0)


def classes_in_words(symmetry: Symmetry | None, noun: str = "solution") -> str | None:
    if not symmetry or symmetry["solutions"] is None or symmetry["classes"] is None:
        return None
    return f"{plural(symmetry['solutions'], noun)}, {symmetry['classes']:,} up to symmetry"


def count_in_words(outcome: Outcome, up_to_symmetry: bool) -> str:
    if outcome.complete:
        return classes_in_words(outcome.symmetry) or plural(outcome.count, "solution")
    if up_to_symmetry and outcome.count:
        return f"at least {outcome.count:,} up to symmetry"
    return tally(outcome, exact=False)


def closing_lines(outcome: Outcome, meaning: str) -> list[str]:
    """The objective, the answers, and the status with what it means and which engine said so."""
    lines = symmetry_lines(outcome.symmetry) if outcome.symmetry else []
    for clue in outcome.knowledge or ():
        lines.append(
            f"line {clue['line']} leaves {clue['after']:,} of {clue['before']:,} candidates"
        )
    if outcome.objective is not None:
        proof = "proved optimal" if outcome.bound == outcome.objective else "the best so far"
        if outcome.bound not in (None, outcome.objective):
            proof += f"; the bound is {outcome.bound}"
        lines.append(f"objective: {outcome.objective} ({proof})")
    if answers := outcome.answers:
        shown = ", ".join(map(answer_text, answers[:_MOST_ANSWERS]))
        more = f" and {len(answers) - _MOST_ANSWERS} more" if answers[_MOST_ANSWERS:] else ""
        lines.append(f"answer{'s' * (len(answers) > 1)}: {shown}{more}")
    clauses = [meaning, outcome.reason, _STOPS.get(outcome.stopped or "")]
    seconds = duration(
        sum(spent for stage, spent in outcome.seconds.items() if stage not in _LATER)
    )
    trials = f", {outcome.trials:,} trials" * entry(outcome.engine).counts_trials
    said = "; ".join(filter(None, clauses))
    return [*lines, f"{coloured(outcome.status)}: {said} ({outcome.engine}, {seconds}{trials})"]


def tally(outcome: Outcome, exact: bool) -> str:
    """How many solutions there are, claiming no more than is known."""
    noun = "optimal solution" if outcome.status == "optimal" else "solution"
    if exact:
        return plural(outcome.count, noun) if outcome.count else "no solution exists"
    if not outcome.count:
        return "no solution found so far"
    return f"{plural(outcome.count, noun)} found, and there may be more"
