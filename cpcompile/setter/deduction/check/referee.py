"""Handing each step to the reference, as a proof in names and values."""

from collections.abc import Iterable, Sequence

from cpcompile.core.diagnostics import InternalError, printable
from cpcompile.reference.program import Program
from cpcompile.runtime.collector import without_collecting
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.check.audit import Audit, Case, FalseStep, GaveUp, Inference
from cpcompile.setter.deduction.check.lemmas import Added, Columns
from cpcompile.setter.deduction.groups import Group
from cpcompile.setter.deduction.houses import Claim, Subset
from cpcompile.setter.deduction.marks import Changes, Marks, Premise, Reason, is_open
from cpcompile.setter.deduction.sums import Sum
from cpcompile.setter.deduction.suppose import Searched, Supposition


class Referee:
    """It raises `InternalError` for a step that does not follow."""

    @without_collecting()
    def __init__(self, start: Board, program: Program) -> None:
        self._book = book = start.book
        sums = [
            Columns(
                origin,
                columns.columns,
                {k: book.names[n] for n, (owner, k) in book.carries.items() if owner == origin},
            )
            for origin, columns in book.sums.items()
        ]
        self._audit = Audit(program, sums, book.budget)
        for origin, variable, mask, _ in start.givens:
            wrong = self._named({variable: book.declared[variable] & ~mask})
            premises = [Premise(origin)]
            if not all(self._audit.is_refused(premises[0], *each) for each in wrong.items()):
                self._check([], Inference(premises, [], wrong), wrong, premises)
        pairs = enumerate(zip(book.declared, start.stated, strict=True))
        self._audit.accept(self._named({v: whole & ~left for v, (whole, left) in pairs}))

    def confirms(
        self, reason: Reason, crossing: Sequence[Premise], marks: Marks, goals: Changes
    ) -> bool:
        """False if the reference gives up. What a search found rests on the puzzle's verdict."""
        excluded = self._named(goals)
        try:
            if not isinstance(reason, Searched):
                proof = self._proof(reason, marks, excluded)
                self._check(crossing, proof, excluded, reason.premises)
        except GaveUp:
            return False
        finally:
            self._audit.accept(excluded)
        return True

    def fault(self, premises: Iterable[Premise]) -> InternalError:
        name = self._book.analysis.source.document.name
        places = "; ".join(dict.fromkeys(premise.origin.place for premise in premises))
        return InternalError(printable(f"{name}: a step does not follow from its rules ({places})"))

    def _check(
        self,
        crossing: Sequence[Premise],
        proof: Inference | Case,
        excluded: dict[str, list[int]],
        premises: Iterable[Premise],
    ) -> None:
        try:
            self._audit.check(crossing, proof, excluded)
        except FalseStep:
            raise self.fault(premises) from None

    def _named(self, masks: Changes) -> dict[str, list[int]]:
        return {self._book.names[v]: self._book.scale.listed(m) for v, m in masks.items() if m}

    def _proof(
        self, reason: Reason, marks: Marks, excluded: dict[str, list[int]] | None
    ) -> Inference | Case:
        names = self._book.names
        if isinstance(reason, Supposition):
            lines = [
                self._proof(
                    each,
                    before,
                    self._named({v: before[v] & ~m for v, m in changes.items()})
                    if changes
                    else None,
                )
                for each, before, changes in reason.replay(marks)
            ]
            return Case(names[reason.variable], self._book.scale.value(reason.bit), lines)
        rule = reason.rule if isinstance(reason, Claim) else reason
        focus = rule.scope
        if isinstance(reason, Subset):
            focus = tuple(reason.outside if reason.is_hidden else reason.inside)
        premises: Sequence[Premise | Added] = reason.premises
        main = rule.rules[0] if isinstance(rule, Group) else rule
        if isinstance(main, Sum) and main.added:
            equations = tuple(
                (tuple((names[each], 1) for each in part.scope), part.allowed.low)
                for part, _ in main.added
            )
            parts = tuple((part.premises[0], sign) for part, sign in main.added)
            context = rule.context if isinstance(rule, Group) else ()
            premises = [Added(parts, equations), *(part.premises[0] for part in context)]
        return Inference(
            premises, [names[each] for each in focus if is_open(marks[each])], excluded
        )
