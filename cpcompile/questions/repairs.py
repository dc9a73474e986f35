"""For a puzzle with no solution, a change of setting that suggests that it was misread.

A change is tried only if the text gives a reason for it, so most puzzles cost no search at all.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cpcompile.compiler.frontend.analysis import Analysis, analyse
from cpcompile.compiler.frontend.syntax import Clause, Node, walk
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import Diagnostic, EngineError, PuzzleError, shortened
from cpcompile.core.outcome import Outcome, Row, name_order
from cpcompile.engines import registry
from cpcompile.engines.instance import EngineOptions, Instance, reference_for
from cpcompile.questions.run import Run
from cpcompile.source.reader import read

SECONDS = 0.5
"""For all the tries together."""
_MOST_VARIABLES = 100
_MOST_RULES = 500
_WIDEST = 10**9
_OPTIONS = EngineOptions(registry.FINDER, workers=1)


class Repair(NamedTuple):
    settings: Mapping[str, str]
    """Each changed setting, as a header would give it."""
    solution: Mapping[str, int]
    """One that the reference has checked. An objective is not taken into account."""

    @property
    def headers(self) -> str:
        return " and ".join(f"'{name}: {text}'" for name, text in self.settings.items())


class _Try(NamedTuple):
    settings: dict[str, str]
    must_be_unique: bool = False


def with_repair(outcome: Outcome, instance: Instance, budget: Budget) -> Outcome:
    """The same verdict. If it is none, a change that gives a solution is in its reason."""
    is_asked = outcome.status == "none" and instance.source.settings.expect != "none"
    if not (is_asked and (repair := find_repair(instance, budget))):
        return outcome
    values = " ".join(f"{name}={repair.solution[name]}" for name in name_order(repair.solution))
    message = f"with {repair.headers} there is a solution: {shortened(values, 80)}"
    hint = "if that is what the puzzle means, put it in the file"
    warning = Diagnostic("warning", message, instance.source.document.name, hint=hint)
    reason = "; ".join(filter(None, [outcome.reason, f"with {repair.headers} there is one"]))
    return replace(outcome, reason=reason, warnings=[*outcome.warnings, warning])


def find_repair(instance: Instance, budget: Budget) -> Repair | None:
    """None means only that no change was found in time."""
    analysis, budget = instance.analysis, Budget(SECONDS, parent=budget)
    is_small = len(analysis.variables) <= _MOST_VARIABLES and len(analysis.rules) <= _MOST_RULES
    with suppress(Stopped):
        for settings, must_be_unique in _tries(analysis) if is_small else ():
            with suppress(PuzzleError, EngineError):
                changed = _read_with(instance, settings, budget)
                if len(rows := _solutions(changed, 1 + must_be_unique, budget)) == 1:
                    return Repair(settings, dict(zip(changed.program.names, rows[0], strict=True)))
    return None


def _tries(analysis: Analysis) -> Iterator[_Try]:
    source, settings = analysis.source, analysis.source.settings
    nodes = [node for clause in analysis.clauses for body in clause.bodies for node in walk(body)]
    numbers = [node.value for node in nodes if node.kind == "number"]
    if "division" not in source.stated and any(node.kind == "/" for node in nodes):
        yield _Try({"division": "rational"})
    if not analysis.scope.variables.keys() - analysis.scope.declared.keys() or source.layouts:
        return
    values = settings.values.domain
    top = 10 ** len(str(max(*numbers, 10 * len(analysis.variables), values.high, 10)))
    ranges = [f"{min(values.low, 1)}..{top}", f"-{top}..{top}"] if top <= _WIDEST else []
    words = [node for node in nodes if node.kind == "word" and node.value[1:]]
    if not words:
        # Values that the puzzle lists are its own, unless its numbers are far beyond them.
        is_listed = "values" in source.stated
        if not is_listed or max(numbers, default=0) > 2 * values.high:
            yield from (_Try({"values": wider}) for wider in ranges[: 2 - is_listed])
    elif "names" not in source.stated and (numbers or analysis.rules[1:]):
        # Nearly any alphametic can be solved with its words as variables, but in many ways.
        looks_named = any(_has_names(clause) for clause in analysis.clauses)
        wider = [] if "values" in source.stated else [{"values": each} for each in ranges[:1]]
        changes = [{}, *wider] if looks_named else wider or [{}]
        yield from (_Try({"names": "words", **more}, not looks_named) for more in changes)


def _has_names(clause: Clause) -> bool:
    """Whether it has a number, and a word that is in small letters or too long to equal it."""
    nodes = [node for body in clause.bodies for node in walk(body)]
    words = [node for node in nodes if node.kind == "word" and node.value[1:]]
    if not any(node.kind == "number" for node in nodes):
        return False
    return any(_is_small(clause, word) for word in words) or any(
        side.kind == "number" and len(word.value) > len(str(side.value))
        for node in nodes
        if node.kind == "compare"
        for side in node.children
        for word in words
    )


def _is_small(clause: Clause, word: Node) -> bool:
    text = clause.statement.text[word.start : word.end]
    return text != text.upper()


def _read_with(instance: Instance, settings: Mapping[str, str], budget: Budget) -> Instance:
    supplied = replace(instance.supplied, settings={**instance.supplied.settings, **settings})
    analysis = analyse(read(instance.source.document, supplied, budget), budget)
    return Instance(analysis, reference_for(analysis, budget), supplied, 0.0)


def _solutions(instance: Instance, limit: int, budget: Budget) -> list[Row]:
    run = Run(instance, _OPTIONS, budget)
    return [row for rows in run.tallied(run.start().solutions(limit), limit) for row in rows]
