"""One run of `explain`: the verdict by the ordinary path, then the findings that suit it."""

import copy
import time
from contextlib import closing
from dataclasses import replace
from typing import Any

from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import printable
from cpcompile.core.engine import Batches
from cpcompile.core.outcome import Number, Outcome, Solution
from cpcompile.engines import registry
from cpcompile.engines.instance import EngineOptions, Instance
from cpcompile.questions.load import loaded
from cpcompile.questions.run import Run, unread
from cpcompile.questions.solutions import by_entry, solution_maker
from cpcompile.questions.verify import Verification
from cpcompile.setter.explanation.check import Check
from cpcompile.setter.explanation.conflict import Conflict, Repairs
from cpcompile.setter.explanation.finding import Explanation, Finding, Wording
from cpcompile.setter.explanation.guesses import Guesses, read_guesses
from cpcompile.setter.explanation.outline import Outline, Standard, Variant
from cpcompile.setter.explanation.possible_values import PossibleValues, SolutionList
from cpcompile.setter.explanation.redundancy import Redundancy
from cpcompile.setter.explanation.variants import REFERENCE, VariantSolver

PATIENCE_SECONDS = 10.0
"""Without a time limit, how long each search that may be far harder than the verdict runs."""


class Explainer:
    def __init__(self, instance: Instance, options: EngineOptions, budget: Budget) -> None:
        self.instance, self.options, self.budget = instance, options, budget
        self._verification = Verification(_without_expectation(instance), options, budget)
        self._patience: float | None = None
        self._findings: list[Finding] = []
        self._solutions: SolutionList | None = None

    def explain(
        self, aim: Guesses | None, check: Guesses | None, hint: bool, steps: bool, is_timed: bool
    ) -> Explanation:
        self._patience = None if is_timed else PATIENCE_SECONDS
        run = self._verification
        with run.running():
            self.instance = run.inform()
        if run.stopped:
            return self._explanation(run.outcome([]), ["The knowledge clues were not worked out."])
        self._outline = Outline(self.instance, tells_clues_apart=check is None and not hint)
        if check is not None or hint:
            return self._on_guesses(read_guesses(check or "", self._outline, "check"), hint, steps)
        aimed = read_guesses(aim or "", self._outline, "aim")
        outcome = self._verification.verify(strict=False)
        if steps and outcome.solutions and not outcome.stopped:
            return self._with_steps(outcome)
        if not outcome.stopped:
            self._plan(outcome, aimed)
        outcome = self._worked(outcome)
        return self._explanation(outcome, self._verdict(outcome))

    def _with_steps(self, outcome: Outcome) -> Explanation:
        from cpcompile.setter.explanation.worked import WorkedSolution

        solution, is_only = self._by_entry(outcome.solutions[0]), outcome.status == "unique"
        self._findings = [WorkedSolution(self.instance, solution, self.budget, {}, is_only)]
        program = self.instance.program
        thing = (
            "answer" if program.answer else "optimal solution" if program.objective else "solution"
        )
        several = f"There is more than one {thing}. Any steps below hold in all of them."
        opening = f"There is exactly one {thing}." if is_only else several
        return self._explanation(self._worked(outcome), [opening])

    def _on_guesses(self, guesses: Solution, hint: bool, steps: bool) -> Explanation:
        from cpcompile.setter.explanation.hint import Hint
        from cpcompile.setter.explanation.worked import WorkedSolution

        if len(guesses) < len(self.instance.program.names):
            registry.load_libraries(self.options, self.budget, self.instance)
        solver = self._solver(registry.first_try(self.options))
        check = Check(solver, guesses, self._optimum)
        self._findings = [Hint(solver, check) if hint else check]
        outcome = self._worked(Run(self.instance, self.options, self.budget).outcome([]))
        if steps and check.solution:
            worked = WorkedSolution(self.instance, check.solution, self.budget, guesses, False)
            self._findings = [worked]
            outcome = self._worked(outcome)
            self._findings = [check, worked]
        is_full = check.holds and len(guesses) == len(self.instance.program.names)
        outcome = replace(
            outcome,
            status="unknown" if check.holds is None else "solved" if check.holds else "none",
            engine=solver.engine_name,
            count=int(bool(check.holds)),
            solutions=[guesses] if is_full else [],
            answers=None,
        )
        return self._explanation(outcome, [])

    def _plan(self, outcome: Outcome, aim: Solution) -> None:
        solver, whole = self._solver(outcome.engine), self._outline.whole
        best = outcome.objective
        whole = whole if best is None else replace(whole, standard=Standard(best))
        check = Check(solver, aim, lambda: best or 0)
        self._findings += [check] if aim else []
        if outcome.status == "none":
            self._findings += (Conflict(solver, whole), Repairs(solver, self._solved_with))
        elif outcome.status == "unique":
            from cpcompile.setter.explanation.worked import Grading

            solution = self._by_entry(outcome.solutions[0])
            self._findings.append(Grading(self.instance, solution, self.budget))
            self._findings.append(Redundancy(solver, whole, solution))
        else:
            self._plan_for_several(solver, whole, check)

    def _plan_for_several(self, solver: VariantSolver, whole: Variant, aim: Check) -> None:
        with self.budget.paused():
            from cpcompile.setter.explanation.clues import Clues
            from cpcompile.setter.explanation.copies import Copies

        listing = self._solutions = SolutionList(self._listing, self._verification.witnesses)
        self._findings += (
            PossibleValues(solver, whole, listing),
            Copies(solver, listing),
        )
        self._findings.append(Clues(solver, whole, listing, aim))

    def _solver(self, engine: str) -> VariantSolver:
        options = REFERENCE if registry.entry(engine).is_reference else self.options
        return VariantSolver(self._outline, options, self.budget, self._patience)

    def _worked(self, outcome: Outcome) -> Outcome:
        started, clock = time.perf_counter(), Run(self.instance, self.options, self.budget)
        with clock.running():
            for finding in self._findings:
                finding.work()
        before = outcome.seconds.get("explain", 0)
        seconds = outcome.seconds | {"explain": before + time.perf_counter() - started}
        return replace(outcome, stopped=outcome.stopped or clock.stopped, seconds=seconds)

    def _explanation(self, outcome: Outcome, opening: list[str]) -> Explanation:
        fields: dict[str, Any] = dict(vars(outcome))
        unproved = [] if self._findings else ["status"]
        for finding in self._findings:
            fields |= finding.keys()
            unproved += finding.unproved()
        fields["solutions"] = list(map(self._nested, fields["solutions"]))
        fields["intended"] = fields.get("intended") and self._nested(fields["intended"])
        stopped = outcome.stopped or ("limit" if unproved else None)
        paragraphs = [opening, *(finding.text() for finding in self._findings)]
        fields |= {"stopped": stopped, "complete": stopped is None}
        return Explanation(
            **fields,
            unproved=sorted(set(unproved)),
            text="\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines),
        )

    def _by_entry(self, solution: Solution) -> Solution:
        return by_entry(self.instance.analysis, solution)

    def _nested(self, solution: Solution) -> Solution:
        entries = self._by_entry(solution)
        row = tuple(entries[name] for name in self.instance.program.names)
        return solution_maker(self.instance.analysis)(row)

    def _verdict(self, outcome: Outcome) -> list[str]:
        program, listing = self.instance.program, self._solutions
        kind = "optimal solution" if program.objective else "solution"
        if outcome.status == "none":
            return ["There is no solution."]
        if outcome.status == "unique":
            thing = "answer, as in" if program.answer else f"{kind}:"
            if program.answer and outcome.answers:
                answer = outcome.answers[0]
                parts = answer if isinstance(answer, tuple) else (answer,)
                thing = f"answer, {', '.join(map(str, parts))}, as in"
            return Wording(self._outline).solution(
                f"There is exactly one {thing}", outcome.solutions[0]
            )
        if outcome.status != "multiple":
            found = "A solution was found" if outcome.solutions else "No solution was found so far"
            return [f"{found}, and whether there is just one is not settled."]
        count = (
            f"{len(listing):,}"
            if listing and listing.is_whole
            else f"at least {len(listing or '..'):,}"
        )
        answers = ", with more than one answer" if program.answer else ""
        return [f"There are {count} {kind}s{answers}."]

    def _listing(self, limit: int, budget: Budget) -> Batches:
        run = Run(self.instance, self.options, budget)
        with closing(run.listing(limit)) as batches:
            yield from (rows for rows in batches if run.best is None or run.optimal)
        _raise_if_stopped(run)

    def _optimum(self) -> Number:
        run = Run(self.instance, self.options, self.budget)
        run.optimise(run.start())
        if run.objective is None:
            raise run.fault(None, "found no optimum, though the puzzle has a solution")
        return run.objective

    def _solved_with(self, setting: str, value: Any, budget: Budget) -> Solution | None:
        overrides: Any = {setting: value}
        instance = loaded(self.instance, overrides, budget)
        is_reference = registry.entry(registry.first_try(self.options)).is_reference
        run = Run(instance, self.options if is_reference else EngineOptions(), budget)
        with closing(run.tallied(run.start().solutions(1), 1)) as batches:
            rows = next(batches, None)
        return dict(zip(instance.program.names, rows[0], strict=True)) if rows else None


def _without_expectation(instance: Instance) -> Instance:
    """`expect: 7040 solutions` would have the verdict wait for all of them."""
    program = copy.copy(instance.program)
    program.settings = replace(program.settings, expect=None)
    return replace(instance, program=program)


def _raise_if_stopped(run: Run) -> None:
    if run.stopped:
        raise Stopped("interrupted" if run.stopped == "interrupted" else "time limit")


def unread_explanation(options: EngineOptions, stop: Stopped) -> Explanation:
    text = "The puzzle was still being read."
    return Explanation(**vars(unread(options, stop)), unproved=["status"], text=text)
