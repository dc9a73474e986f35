"""Whether an assignment holds, or can be completed. Nothing here gives a solution away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.frontend.fill import filled_in
from cpcompile.compiler.frontend.syntax import Clause
from cpcompile.core.diagnostics import listed
from cpcompile.core.minimal import minimal, shrinking
from cpcompile.core.outcome import Number, Solution, name_order
from cpcompile.reference.machine import Apply, Batch, Code, evaluate, variables_of
from cpcompile.reference.operators import UNDEFINED
from cpcompile.setter.explanation.finding import Wording, described, spelled
from cpcompile.setter.explanation.outline import Standard, Variant, pinned
from cpcompile.setter.explanation.shrink import fewer_conditions
from cpcompile.setter.explanation.variants import VariantSolver
from cpcompile.source.model import Statement
from cpcompile.source.origin import Origin

_TWO_SIDED = ("=", "<>", "<", "<=", ">", ">=")


class Check:
    """`optimum` finds the best value of the objective. It is called only if there is one."""

    def __init__(
        self, solver: VariantSolver, guesses: Solution, optimum: Callable[[], Number]
    ) -> None:
        self._solver, self._outline = solver, solver.outline
        self.guesses, self._optimum = guesses, optimum
        self._is_full = len(guesses) == len(self._outline.program.names)
        self.holds: bool | None = None
        self.solution: Solution | None = None
        """One that keeps the guesses."""
        self.variant = replace(self._outline.whole, all_letters=True, extras=pinned(guesses))
        self._faults: list[str] = []
        self._broken: int | None = None
        self._wrong: Solution | None = None
        self._reason: Variant | None = None
        self._is_minimal = True

    def work(self) -> None:
        solver = self._solver
        self._faults = self._broken_rules() + self._broken_line()
        if self._faults:
            self.holds = False
            return
        solution = solver.solution(self.variant) if not self._is_full else self.guesses
        if solution is None:
            self.holds = False
            with solver.patiently():
                self._find_wrong_guesses()
            return
        if self._outline.program.objective:
            best = self._optimum()
            self.variant = replace(self.variant, standard=Standard(best))
            if (solution := solver.solution(self.variant)) is None:
                claim = "It holds, but is not" if self._is_full else "It has completions, but none"
                self._faults = [f"{claim} optimal: the objective can reach {best}."]
        self.holds, self.solution = solution is not None, solution

    def keys(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"holds": self.holds, "broken": self._broken, "wrong": self._wrong}
        if self._reason:
            keys["conflict"] = self._outline.line_numbers(self._reason.kept)
            keys["conflict_rules"] = sorted(self._reason.rules)
        return keys

    def unproved(self) -> list[str]:
        if self.holds is None:
            return ["holds"]
        return [] if self._is_minimal else ["conflict", "wrong"]

    def text(self) -> list[str]:
        subject = spelled(self.guesses) or "The empty assignment"
        if self.holds is None:
            return [f"{subject}: whether it holds is not settled."]
        if self.holds:
            return [f"{subject} {'is a solution' if self._is_full else 'can be completed'}."]
        heading = f"{subject} {'does not solve it' if self._is_full else 'cannot be completed'}."
        heading = heading if self.guesses else "There is no solution."
        if self._reason is None:
            return [heading, *self._faults]
        wording = Wording(self._outline)
        blame = f"With {spelled(self._wrong)}" if self._wrong else "Whatever the values"
        parts = wording.conditions(self._reason.kept) + wording.rules(self._reason.rules)
        parts = parts or wording.background(self._reason)
        return [heading, f"{blame}, {'these' if parts[1:] else 'this'} cannot hold:", *parts]

    def _find_wrong_guesses(self) -> None:
        is_impossible, self._is_minimal = self._solver.is_impossible, False

        def only(pairs: list[tuple[str, int]]) -> Variant:
            return replace(self.variant, extras=pinned(dict(pairs)))

        for pairs in shrinking([*self.guesses.items()], lambda some: is_impossible(only(some))):
            self._wrong, self._reason = dict(pairs), only(pairs)
        for reason in fewer_conditions(self._outline, only(pairs), is_impossible):
            self._reason = reason
        rules = minimal(self._outline.rules, lambda rules: is_impossible(reason.under(rules)))
        self._reason, self._is_minimal = reason.under(rules), True

    def _broken_rules(self) -> list[str]:
        program, guesses = self._outline.program, self.guesses
        leading = self._outline.leading(self._outline.whole)
        faults = []
        users: dict[int, list[str]] = {}
        for name in name_order(guesses):
            value = guesses[name]
            if value not in program.domains[name]:
                faults.append(f"{name} cannot be {value}: its values are {program.domains[name]}.")
            elif value == 0 and name in leading:
                faults.append(f"{name} cannot be 0, because it starts a word.")
            elif name in program.pooled:
                users.setdefault(value, []).append(name)
        for value, names in users.items():
            if len(names) > (most := program.listings(value)):
                times = "once" if most == 1 else f"{most} times"
                faults.append(f"{listed(names)} share {value}, which may be used only {times}.")
        return faults

    def _broken_line(self) -> list[str]:
        """The first statement that has all its letters, and fails."""
        outline, program = self._outline, self._outline.program
        if any(value not in program.domains[name] for name, value in self.guesses.items()):
            # The limits on the size of a power hold only for values that the puzzle allows.
            return []
        asked = {
            "answer": program.answer,
            "maximize": program.objective,
            "minimize": program.objective,
        }
        clauses = {clause.statement: clause for clause in outline.analysis.clauses}
        rules = [
            (origin, outline.codes.get(origin))
            for origin in dict.fromkeys([*outline.rule_of, *outline.conditions])
        ]
        rules += [
            (Origin("defined", each), asked.get(clause.kind)) for each, clause in clauses.items()
        ]
        for origin, code in sorted(rules, key=lambda rule: rule[0].line):
            self._solver.budget.check()
            if not code or not self.guesses.keys() >= {*variables_of(code, program.definitions)}:
                continue
            values, is_rule = self._values(code), origin.kind != "defined"
            if not values[0] if is_rule else any(each is UNDEFINED for each in values):
                self._broken = origin.line
                detail = self._sides(code) if is_rule else ["Its value is undefined."]
                clause = clauses.get(origin.statement or Statement.at("", 1))
                filled = _filled(outline.analysis, clause, self.guesses) if clause else []
                return [
                    "It breaks",
                    described(origin),
                    *(described(origin, each) for each in filled),
                    *detail,
                ]
        return []

    def _values(self, code: Code) -> list[Any]:
        definitions = self._outline.program.definitions
        return [column[0] for column in evaluate(code, definitions, Batch([], [()], self.guesses))]

    def _sides(self, code: Code) -> list[str]:
        last = code[-1]
        if not (isinstance(last, Apply) and last.label in _TWO_SIDED):
            return []
        left, right = ("undefined" if v is UNDEFINED else v for v in self._values(code[:-1]))
        return [f"The left side is {left}, and the right side is {right}."]


def _filled(analysis: Analysis, clause: Clause, guesses: Mapping[str, int]) -> list[str]:
    alone = replace(analysis, clauses=(clause,), source=replace(analysis.source, layouts=()))
    return filled_in(alone, guesses)
