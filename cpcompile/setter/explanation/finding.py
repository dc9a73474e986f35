"""An explanation, and what its parts share: their shape, and ways to say things."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Protocol

from cpcompile.compiler.frontend.syntax import Clause, walk
from cpcompile.core.diagnostics import PuzzleError, shortened
from cpcompile.core.outcome import Outcome, Solution, name_order
from cpcompile.setter.boards import plan_of, solution_paragraphs
from cpcompile.setter.explanation.outline import Outline, Setting, Variant
from cpcompile.source.origin import Origin

_FEW_INSTANCES = 8
_WIDEST_QUOTE = 200


@dataclass(frozen=True, kw_only=True)
class Explanation(Outcome):
    """An `Outcome` with its reasons. A field that does not apply is None. `str()` gives `text`."""

    conflict: list[int] | None = None
    """Lines that cannot all hold, none of which can be left out."""
    conflict_rules: list[str] | None = None
    """The settings that the conflict needs to be off: `leading_zeros`, `repeats`."""
    repairs: list[dict[str, Any]] | None = None
    """Single changes that make it solvable, each with `setting`, `value` and a `solution`."""
    fixed: Solution | None = None
    """The variables that are the same in every solution."""
    possible: dict[str, list[int]] | None = None
    """The values that each other variable takes."""
    copies: list[list[int]] | None = None
    """Indexes into `solutions`, in groups that are symmetric copies of each other."""
    clues: list[str] | None = None
    """The fewest statements that make it unique."""
    intended: Solution | None = None
    """The solution that the clues leave."""
    conflict_clues: list[str] | None = None
    """The names of the clues in the conflict, if the puzzle has clues in its data."""
    redundant_clues: list[str] | None = None
    """The clues of which any one can be deleted."""
    redundant: list[int] | None = None
    """Lines of which any one can be deleted."""
    sufficient: list[int] | None = None
    """Lines that give the same solution alone, none of which can be left out."""
    holds: bool | None = None
    """Whether the values in `check` or `aim` are a solution, or part of one."""
    broken: int | None = None
    """The first line that those values break."""
    wrong: Solution | None = None
    """Some of those values that no solution has together, none of which can be left out."""
    hint: dict[str, Any] | None = None
    """A `variable` and its `value`, and the `lines`, `columns` and `rules` that force it."""
    steps: list[dict[str, Any]] | None = None
    """The worked solution. Each step has `text`, `rules`, `sets` and `removes`."""
    difficulty: dict[str, Any] | None = None
    """A `score` that rises with difficulty, and a `grade`."""
    unproved: list[str] = field(default_factory=list)
    """The fields that may be missing, not exhaustive, or not minimal."""
    text: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self.text


class Finding(Protocol):
    """One question. `work` may be stopped at any point, and what it had proved still stands."""

    def work(self) -> None: ...

    def keys(self) -> dict[str, Any]:
        """Fields of the explanation."""

    def unproved(self) -> list[str]:
        """The fields that may be missing, not exhaustive or not minimal."""

    def text(self) -> list[str]: ...


@dataclass(frozen=True)
class Wording:
    outline: Outline

    def conditions(self, origins: Iterable[Origin]) -> list[str]:
        """All the instances of a loop are quoted as their statement, and only some one by one."""
        outline, lines = self.outline, list[str]()
        instances = Counter(outline.conditions.values())
        for clause, group in groupby(outline.in_order(origins), key=outline.conditions.__getitem__):
            chosen = list(group)
            if outline.clues and chosen[0].clue:
                lines += (f"  {clue_name(origin)}" for origin in chosen)
            elif len(chosen) == instances[clause] > 1 and not _has_own_names(chosen):
                lines.append(quoted(clause))
            else:
                lines += map(described, chosen)
        return lines

    def rules(self, rules: Iterable[Setting]) -> list[str]:
        values = self.outline.settings.values
        is_plain = values.listings == values.domain.size
        meanings = {
            "repeats": "no two letters have the same value"
            if is_plain
            else "no value is used more often than it is listed",
            "leading_zeros": "no word starts with 0",
        }
        return [f"  rule: {meaning}" for rule, meaning in meanings.items() if rule in set(rules)]

    def solution(self, opening: str, solution: Solution) -> list[str]:
        """A few letters follow the opening in its line, and a grid or a table stands below it."""
        analysis = self.outline.analysis
        if not (analysis.declarations.arrays or analysis.source.categories):
            return [f"{opening} {spelled(solution) or 'the empty one'}"]
        plan = None
        with suppress(PuzzleError):  # A bad `draw:` line is for `draw` to report.
            plan = plan_of(analysis)
        parts = solution_paragraphs(analysis, solution, plan)
        return [opening.rstrip(":") + ":", *(f"  {line}" for lines in parts for line in lines)]

    def clue_names(self, origins: Iterable[Origin]) -> list[str] | None:
        """None if the puzzle has no clues in its data."""
        chosen = self.outline.in_order(origins)
        return [clue_name(each) for each in chosen if each.clue] if self.outline.clues else None

    def background(self, variant: Variant) -> list[str]:
        """The `let`s, the objective and the answer, where they bear on the variant."""
        outline = self.outline
        if outline.clues or outline.analysis.source.included:
            return []
        names = {name for origin in variant.kept for name in outline.uses(origin)}
        used = list({outline.conditions[origin] for origin in variant.kept})
        for clause in used:
            nodes = (node for node in walk(clause.bodies[0]) if node.kind == "defined")
            named = (outline.declarations.get(node.value) for node in nodes)
            used += {each for each in named if each and each.bodies} - set(used)
        used += (outline.declarations[name] for name in names & outline.declarations.keys())
        relevant = [
            clause
            for clause in outline.others
            if clause.kind != "block" and (clause in used or not variant.kept or not clause.names)
        ]
        return list(map(quoted, relevant))


def _has_own_names(instances: Sequence[Origin]) -> bool:
    """Whether a few instances are each named, which tells more than their statement does."""
    return len({each.name for each in instances}) > 1 and len(instances) <= _FEW_INSTANCES


def quoted(clause: Clause, text: str | None = None) -> str:
    return described(Origin("stated", clause.statement), text)


def described(origin: Origin, text: str | None = None) -> str:
    assert origin.statement
    if origin.name and (origin.statement.file or "").startswith("<") and not text:
        return f"  {shortened(origin.name, _WIDEST_QUOTE)}"  # Few read the shipped rules.
    text = text or origin.name or origin.statement.text
    return f"  {origin.place}: {shortened(text, _WIDEST_QUOTE)}"


def clue_name(origin: Origin) -> str:
    name, place = origin.clue or ("", ())
    return shortened(origin.name or f"the clue {name}[{','.join(map(str, place))}]", _WIDEST_QUOTE)


def spelled(values: Mapping[str, int]) -> str:
    return " ".join(f"{name}={values[name]}" for name in name_order(values))
