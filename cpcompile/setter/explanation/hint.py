"""The next value that a player can work out, with the steps that lead to it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from cpcompile.core.domain import Domain
from cpcompile.core.minimal import minimal
from cpcompile.core.outcome import Solution, name_order
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.rulebook import Rulebook, TooWide
from cpcompile.setter.deduction.walkthrough import Step, next_steps
from cpcompile.setter.deduction.wording.phrases import Phrases
from cpcompile.setter.explanation.check import Check
from cpcompile.setter.explanation.finding import Wording, quoted, spelled
from cpcompile.setter.explanation.outline import Variant, one_of
from cpcompile.setter.explanation.shrink import fewer_conditions
from cpcompile.setter.explanation.variants import VariantSolver
from cpcompile.setter.explanation.worked import numbered
from cpcompile.source.origin import Origin


class Hint:
    def __init__(self, solver: VariantSolver, check: Check) -> None:
        self._solver, self._outline, self._check = solver, solver.outline, check
        names = name_order(self._outline.program.names)
        self._unknown = [name for name in names if name not in check.guesses]
        self._hint: dict[str, Any] | None = None
        self._why: list[str] = []
        self._fact = ""
        """The hint in words, where its value is only a row's number."""
        self._is_done = False

    def work(self) -> None:
        self._check.work()
        if self._check.holds and self._unknown:
            solution, givens = self._check.solution or {}, dict[str, Origin]()
            with suppress(TooWide):
                book = Rulebook(self._outline.analysis, self._solver.budget)
                givens = book.stated_values()
                unknown = book.without_helpers(book.numbers[name] for name in self._unknown)
                self._unknown = [book.names[each] for each in unknown] or self._unknown
                steps = next_steps(book, self._outline.program, self._check.guesses, solution)
                if steps:
                    self._tell(book, steps)
            if not self._hint:
                self._search(solution, givens)
        else:
            self._is_done = True

    def keys(self) -> dict[str, Any]:
        return self._check.keys() | {"hint": self._hint}

    def unproved(self) -> list[str]:
        return self._check.unproved() + ([] if self._is_done else ["hint"])

    def text(self) -> list[str]:
        if not self._check.holds or not self._unknown:
            return self._check.text()
        if self._hint:
            hint = self._fact or "{variable} = {value}".format(**self._hint)
            return [f"Hint: {hint}", *self._why]
        return self._why or ["No hint was found in time."]

    def _tell(self, book: Rulebook, steps: list[Step]) -> None:
        premises = list(dict.fromkeys(premise for step in steps for premise in step.premises))
        origins = {premise.origin for premise in premises}
        used = {name for origin in origins for name in self._outline.uses(origin)}
        is_pooled = any(origin.kind == "repeats" for origin in origins)
        used.update(self._outline.program.pooled if is_pooled else (), steps[-1].sets)
        origins.update(given.origin for given in book.givens if book.names[given.variable] in used)
        columns = sorted({(self._lines({o})[0], k + 1) for o, k, _ in premises if k is not None})
        filled = book.without_helpers(book.numbers[name] for name in steps[-1].sets)
        name = name_order(book.names[each] for each in filled)[0]
        if book.analysis.source.categories:
            value = book.scale.bit[steps[-1].sets[name]]
            self._fact = Phrases(Board(book, {})).fact([book.numbers[name]], value)
        self._why = numbered(steps) if steps[1:] else [steps[0].text]
        self._is_done = all(step.is_checked for step in steps)
        self._hint = {
            "variable": name,
            "value": steps[-1].sets[name],
            "lines": self._lines(origins),
            "columns": [{"line": line, "column": column} for line, column in columns],
            "rules": sorted({origin.kind for origin in origins} & {"leading_zeros", "repeats"}),
            "steps": [step.to_dict() for step in steps],
        }

    def _lines(self, origins: set[Origin]) -> list[int]:
        conditions = origins & self._outline.conditions.keys()
        others = {each.line for each in origins - conditions if each.kind == "stated"}
        return sorted({*self._outline.line_numbers(conditions), *others})

    def _search(self, solution: Solution, givens: dict[str, Origin]) -> None:
        """With no step to take, an engine finds a value that is forced, and the lines for it."""
        solver = self._solver
        rest = [name for name in self._unknown if name not in givens]
        while rest and (other := solver.solution(self._other_than(solution, rest[0]))):
            rest = [name for name in rest if other[name] == solution[name]]
        # A player has a box to fill for each letter, even one that the puzzle states.
        stated = [name for name in self._unknown if name in givens and "[" not in name]
        if rest:
            variant = self._other_than(solution, name := rest[0])
            self._note(name, solution[name], variant)
            with solver.patiently():
                if variant.standard and solver.is_impossible(replace(variant, standard=None)):
                    variant = replace(variant, standard=None)
                for fewer in fewer_conditions(self._outline, variant, solver.is_impossible):
                    self._note(name, solution[name], fewer)
                rules = minimal(self._outline.rules, lambda r: solver.is_impossible(fewer.under(r)))
                self._note(name, solution[name], reason := fewer.under(rules))
                solver.confirm("a letter is forced", lambda it: it.is_impossible(reason))
                self._is_done = True
            return
        self._is_done = True
        if stated:
            variant = Variant(frozenset({givens[stated[0]]}), frozenset())
            self._note(stated[0], solution[stated[0]], variant, "The puzzle states it in")
        elif givens.keys() >= set(self._unknown):
            self._why = ["Nothing is left to work out."]
        else:
            self._why = [
                "No further letter is forced: each differs between the remaining solutions."
            ]

    def _other_than(self, solution: Solution, name: str) -> Variant:
        others = self._outline.program.domains[name] - Domain.of([solution[name]])
        return self._check.variant.adding(one_of(name, others))

    def _note(self, name: str, value: int, reason: Variant, opening: str = "") -> None:
        wording, guesses = Wording(self._outline), self._check.guesses
        objective = self._outline.analysis.clause("maximize", "minimize")
        lines = wording.conditions(reason.kept)
        lines += [quoted(objective)] if objective and reason.standard else []
        lines += wording.rules(reason.rules)
        given = f"given {spelled(guesses)}, " if guesses else ""
        opening = opening or f"No step leads to it, but a search shows that {given}it is forced by"
        self._why = [opening, *lines] if lines else ["It has no other value."]
        self._hint = {
            "variable": name,
            "value": value,
            "lines": self._lines(set(reason.kept)),
            "columns": [],
            "rules": sorted(reason.rules),
            "steps": [],
        }
