"""Why a puzzle has no solution, and which change of setting would give it one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from cpcompile.compiler.frontend.syntax import walk
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import PuzzleError, listed
from cpcompile.core.domain import Domain
from cpcompile.core.minimal import minimal
from cpcompile.core.outcome import Solution
from cpcompile.core.settings import Division
from cpcompile.questions.repairs import find_repair
from cpcompile.setter.explanation.finding import Wording, spelled
from cpcompile.setter.explanation.outline import Outline, Variant
from cpcompile.setter.explanation.shrink import fewer_conditions
from cpcompile.setter.explanation.variants import VariantSolver

Solver = Callable[[str, Any, Budget], Solution | None]
"""Solves the puzzle with one setting overridden."""

_BASES_TRIED = 4
_SECONDS_FOR_BASES = 0.3


class Conflict:
    def __init__(self, solver: VariantSolver, impossible: Variant) -> None:
        self._solver, self._outline = solver, solver.outline
        self.smallest = impossible
        self._is_minimal = False

    def work(self) -> None:
        self._shrink()
        outline = Outline(self._outline.instance)
        if not self.smallest.kept and len(outline.conditions) > len(self._outline.conditions):
            # No clue is to blame, so some of the rules are.
            self._solver, self._outline = self._solver.on(outline), outline
            self.smallest, self._is_minimal = outline.whole, False
            self._shrink()

    def _shrink(self) -> None:
        is_impossible = self._solver.is_impossible
        with self._solver.patiently():
            for smaller in fewer_conditions(self._outline, self.smallest, is_impossible):
                self.smallest = smaller
            # The rules go last: then each line is needed under the file's own settings too.
            rules = minimal(self._outline.rules, lambda rules: is_impossible(smaller.under(rules)))
            self.smallest, self._is_minimal = smaller.under(rules), True
        self._solver.confirm("some lines conflict", lambda it: it.is_impossible(self.smallest))

    def keys(self) -> dict[str, Any]:
        return {
            "conflict": self._outline.line_numbers(self.smallest.kept),
            "conflict_clues": Wording(self._outline).clue_names(self.smallest.kept),
            "conflict_rules": sorted(self.smallest.rules),
        }

    def unproved(self) -> list[str]:
        return [] if self._is_minimal else ["conflict"]

    def text(self) -> list[str]:
        found, wording = self.smallest, Wording(self._outline)
        parts = wording.conditions(found.kept) + wording.rules(found.rules)
        if self._outline.clues and parts:
            claim = "Without any one of them, the rest can" if parts[1:] else ""
            claim = claim if self._is_minimal else "Fewer of them may conflict too"
            subject = "these clues cannot all" if parts[1:] else "this clue cannot"
            heading = f"Under the rules, {subject} hold{'. ' * bool(claim)}{claim}:"
        elif not self._is_minimal:
            heading = "These cannot all hold, though fewer of them may conflict too:"
        elif len(parts) > 1:
            heading = "These cannot all hold. Without any one of them, the rest can:"
        else:
            heading = "This cannot hold:" if parts else "No condition is to blame:"
        values = self._outline.settings.values
        given = [f"  values: {values}", *wording.background(found)]
        if not self._outline.takes_values(self._outline.names(found)):
            del given[0]
        lines = [heading, *parts, *(["given"] if parts and given else []), *given]
        if (needed := len(self._solver.program(found).pooled)) > values.listings:
            lines.append(f"That makes {needed} letters, and only {values.listings} values.")
        return lines


class _Change(NamedTuple):
    setting: str
    value: object
    phrase: str
    others: dict[str, str] | None = None


class Repairs:
    def __init__(self, solver: VariantSolver, solve: Solver) -> None:
        self._solver, self._outline, self._solve = solver, solver.outline, solve
        self._found: list[tuple[_Change, Solution]] = []
        self._useless: list[_Change] = []
        self._untried = self._changes()

    def work(self) -> None:
        for change in self._changes():
            with self._solver.patiently():
                with suppress(PuzzleError):
                    if not self._helps(change, self._solver.budget):
                        self._useless.append(change)
                self._untried.remove(change)
        if not self._found:
            self._try_another_reading()
        # Another base is a long shot, and a larger one can be far harder, so it gets a moment.
        moment = Budget(_SECONDS_FOR_BASES, parent=self._solver.budget)
        with suppress(Stopped):
            for change in self._bases():
                # The text may not be valid after a change, as {A9} is not in base 9.
                with suppress(PuzzleError):
                    if self._helps(change, moment):
                        break

    def _try_another_reading(self) -> None:
        """Words as variables, or wider values, where the text suggests that."""
        if repair := find_repair(self._outline.instance, self._solver.budget):
            (setting, value), *more = repair.settings.items()
            change = _Change(setting, value, f"with {repair.headers}", dict(more))
            self._found.append((change, dict(repair.solution)))

    def keys(self) -> dict[str, Any]:
        repairs = [
            {"setting": change.setting, "value": change.value, "solution": solution}
            | ({"together_with": change.others} if change.others else {})
            for change, solution in self._found
        ]
        return {"repairs": repairs}

    def unproved(self) -> list[str]:
        return ["repairs"] if self._untried else []

    def text(self) -> list[str]:
        lines = [f"It is solvable {each.phrase}: {spelled(found)}" for each, found in self._found]
        if self._useless:
            phrases = listed((change.phrase for change in self._useless), "or")
            lines.append(f"It still has no solution {phrases}.")
        if self._untried:
            phrases = listed((change.phrase for change in self._untried), "or")
            lines.append(f"It is not settled whether it is solvable {phrases}.")
        return lines

    def _helps(self, change: _Change, budget: Budget) -> bool:
        solution = self._solve(change.setting, change.value, budget)
        if solution is not None:
            self._found.append((change, solution))
        return solution is not None

    def _changes(self) -> list[_Change]:
        outline, settings = self._outline, self._outline.settings
        changes = []
        if outline.leading(outline.whole):
            changes.append(_Change("leading_zeros", True, "if leading zeros are allowed"))
        if len(outline.program.pooled) > 1:
            changes.append(_Change("repeats", True, "if values may repeat"))
        bodies = (body for clause in outline.analysis.clauses for body in clause.bodies)
        if any(node.kind == "/" for body in bodies for node in walk(body)):
            names = {"truncate": "truncating"}
            changes += (
                _Change("division", rule, f"with {names.get(rule, rule)} division")
                for rule in get_args(Division)
                if rule != settings.division
            )
        digits, values = Domain.between(0, settings.base - 1), settings.values
        takes_values = outline.takes_values(outline.program.names)
        is_some_digits = values.listings == (values.domain & digits).size < digits.size
        if takes_values and is_some_digits:
            changes.append(_Change("values", str(digits), f"with the values {digits}"))
        return changes

    def _bases(self) -> list[_Change]:
        outline, own = self._outline, self._outline.settings.base
        if not any(len(word) > 1 for word in outline.words(outline.whole)):
            return []
        is_stated = "values" in outline.analysis.source.stated
        least = (
            outline.settings.values.domain.high + 1 if is_stated else len(outline.program.pooled)
        )
        bases = sorted(set(range(max(least, 2), 37)) - {own}, key=lambda b: (abs(b - own), -b))
        return [_Change("base", base, f"in base {base}") for base in bases[:_BASES_TRIED]]
