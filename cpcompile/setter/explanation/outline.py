"""A puzzle as parts that can be deleted, and the variants that deleting them makes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from cpcompile.compiler.frontend.analysis import Analysis, words_of
from cpcompile.compiler.frontend.syntax import Clause
from cpcompile.compiler.frontend.values import variables_in
from cpcompile.core.domain import Domain
from cpcompile.core.outcome import Number, Solution
from cpcompile.engines.instance import Instance
from cpcompile.reference.machine import Code
from cpcompile.source.grammar import masked
from cpcompile.source.model import Statement
from cpcompile.source.origin import Origin

Setting = Literal["repeats", "leading_zeros"]
"""A setting that is a rule while it is off."""


class Within(NamedTuple):
    """A weighted sum of variables lies in a set."""

    terms: tuple[tuple[str, int], ...]
    allowed: Domain

    def holds(self, solution: Solution) -> bool:
        return sum(solution[name] * weight for name, weight in self.terms) in self.allowed


def one_of(name: str, values: Domain) -> Within:
    return Within(((name, 1),), values)


def pinned(values: Mapping[str, int]) -> tuple[Within, ...]:
    return tuple(one_of(name, Domain.of([value])) for name, value in values.items())


class Standard(NamedTuple):
    """The objective must reach this value, or beat it."""

    value: Number
    beaten: bool = False


@dataclass(frozen=True)
class Variant:
    kept: frozenset[Origin]
    """Conditions. The other statements always stay."""
    rules: frozenset[Setting]
    extras: tuple[Within, ...] = ()
    standard: Standard | None = None
    all_letters: bool = False
    """Otherwise a condition takes its letters and words with it, as it does in an editor."""

    def keeping(self, conditions: Iterable[Origin]) -> "Variant":
        return replace(self, kept=frozenset(conditions))

    def under(self, rules: Iterable[Setting]) -> "Variant":
        return replace(self, rules=frozenset(rules))

    def adding(self, *extras: Within) -> "Variant":
        return replace(self, extras=self.extras + extras)


class Line(NamedTuple):
    """A line of the file, or several that a statement or a column layout runs over."""

    number: int
    conditions: tuple[Origin, ...]
    is_deletable: bool
    """Whether it holds conditions alone."""
    is_one_piece: bool
    """Whether it is a column layout or a loop, whose parts cannot be deleted singly."""


class Outline:
    """With `tells_clues_apart`, the rules of a puzzle that has clues in its data always stay."""

    def __init__(self, instance: Instance, tells_clues_apart: bool = False) -> None:
        self.instance, self.program = instance, instance.program
        self.analysis = analysis = instance.analysis
        self.settings = analysis.source.settings
        self.rule_of = {rule.origin: rule.condition for rule in analysis.rules}
        self.conditions = _deletable(analysis, tells_clues_apart)
        """Each instance of a statement that can be deleted. The other rules always stay."""
        deletable = set(self.conditions.values())
        self.others = [each for each in analysis.clauses if each not in deletable]
        self.fixed = [
            clause
            for clause in (self.others if analysis.clues else ())
            if clause.kind == "condition" and not clause.statement.file
        ]
        """The conditions that stay because deleting one would change what a knowledge clue says."""
        self.clues = [origin for origin in self.conditions if origin.clue and tells_clues_apart]
        self.lines = self._lines() + [
            Line(self._clue_line(each), (each,), False, True) for each in self.clues
        ]
        self._line_of = {origin: line.number for line in self.lines for origin in line.conditions}
        self._words = {clause: words_of(clause) for clause in deletable}
        self._other_words = [word for clause in self.others for word in words_of(clause)]
        self.declarations = {
            name: each.clause for name, each in analysis.scope.declared.items() if each.clause
        }
        self._declared = {*analysis.declarations.domains, *analysis.scope.listed}
        off = {"repeats": self.settings.repeats, "leading_zeros": self.settings.leading_zeros}
        in_force = frozenset[Setting](
            rule for rule in ("repeats", "leading_zeros") if not off[rule]
        )
        self.fixed_rules = in_force if analysis.clues else frozenset()
        self.rules = sorted(in_force - self.fixed_rules, reverse=True)
        self.whole = Variant(frozenset(self.conditions), frozenset(self.rules))

    @cached_property
    def codes(self) -> dict[Origin, Code]:
        return {origin: code for code, origin in self.program.equations}

    def has(self, variant: Variant, origin: Origin) -> bool:
        return origin in variant.kept or origin not in self.conditions

    def takes_values(self, names: Iterable[str]) -> bool:
        """Whether any of these variables gets its values from the `values` setting."""
        return not self.analysis.declarations.domains.keys() >= set(names)

    def words(self, variant: Variant) -> list[tuple[str | int, ...]]:
        kept = self.whole.kept if variant.all_letters else variant.kept
        return self._other_words + [
            word
            for clause in {self.conditions[each] for each in kept}
            for word in self._words[clause]
        ]

    def names(self, variant: Variant) -> list[str]:
        places = {place for word in self.words(variant) for place in word if isinstance(place, str)}
        extra = {name for within in variant.extras for name, _ in within.terms}
        return list(filter((places | extra | self._declared).__contains__, self.program.names))

    def leading(self, variant: Variant) -> set[str]:
        """The variables that must not be zero."""
        words = self.words(variant) if "leading_zeros" in variant.rules | self.fixed_rules else []
        return {word[0] for word in words if len(word) > 1 and isinstance(word[0], str)}

    def uses(self, condition: Origin) -> list[str]:
        """A condition's variables, through named expressions too."""
        return variables_in([self.rule_of.get(condition)])

    def in_order(self, conditions: Iterable[Origin]) -> list[Origin]:
        return list(filter(set(conditions).__contains__, self.conditions))

    def line_numbers(self, conditions: Iterable[Origin]) -> list[int]:
        return sorted({self._line_of[origin] for origin in conditions})

    def _clue_line(self, origin: Origin) -> int:
        name, place = origin.clue or ("", ())
        span = self.analysis.source.data[name].diagnostic("note", "", place).span
        return span.line if span else 0

    def _lines(self) -> list[Line]:
        source = self.analysis.source
        blocks = {each: layout.lines for layout in source.layouts for each in layout.statements}
        groups: list[tuple[list[int], list[Clause]]] = []
        for clause in self.analysis.clauses:
            statement = clause.statement
            numbers = list(blocks.get(statement) or (anchor.line for anchor in statement.anchors))
            is_same_file = groups and groups[-1][1][0].statement.file == statement.file
            if not is_same_file or numbers[0] > groups[-1][0][-1]:
                groups.append(([], []))
            groups[-1][0].extend(numbers)
            groups[-1][1].append(clause)
        origins_of: dict[Clause, list[Origin]] = {}
        for origin, clause in self.conditions.items():
            if not (self.clues and origin.clue):
                origins_of.setdefault(clause, []).append(origin)
        lines = []
        for numbers, clauses in groups:
            if conditions := tuple(
                origin for each in clauses for origin in origins_of.get(each, ())
            ):
                file = clauses[0].statement.file
                texts = (
                    source.included.get(file, source.document).lines[n - 1] for n in set(numbers)
                )
                colons = sum(masked(text).partition("#")[0].count(":") for text in texts)
                blocks_here = sum(each.kind == "block" for each in clauses)
                is_deletable = (
                    not file
                    and colons <= blocks_here
                    and all(each.kind in ("condition", "block") for each in clauses)
                )
                is_whole = clauses[0].statement in blocks or bool(conditions[0].turns)
                lines.append(Line(numbers[0], conditions, is_deletable, is_whole))
        return lines


def _deletable(analysis: Analysis, tells_clues_apart: bool) -> dict[Origin, Clause]:
    source = analysis.source
    clauses = {clause.statement: clause for clause in analysis.clauses}
    instances: dict[Statement | None, list[Origin]] = {}
    for origin, _ in analysis.rules:
        instances.setdefault(origin.statement, []).append(origin)
    fixed = {each for clue in analysis.clues for each in source.above(clue.data.statement)}
    has_clues = any(origin.clue for origin, _ in analysis.rules)
    outermost, found = set(source.outermost), dict[Origin, Clause]()
    for statement, clause in clauses.items():
        is_rule = tells_clues_apart and (statement.file or (has_clues and not source.included))
        # A statement that is true whatever the variables are has no rule, but can be deleted.
        plain = [Origin("stated", statement)] * (statement in outermost)
        if clause.kind == "condition" and statement not in fixed:
            found |= {o: clause for o in instances.get(statement, plain) if o.clue or not is_rule}
    return found
