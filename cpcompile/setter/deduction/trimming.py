"""Keeping only the deductions that a conclusion needs."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.core.minimal import minimal
from cpcompile.setter.deduction.marks import Changes, Marks, Reason, bits


class Record(NamedTuple):
    """A deduction as it was made. The lists follow the reason's scope."""

    reason: Reason
    changes: Changes | None
    before: list[int]
    free: list[int]
    """The candidates that there would be if no earlier record were kept."""
    aims: Collection[int] = ()
    """The variables whose changes are wanted for their own sake."""


def recorded(
    reason: Reason, changes: Changes | None, marks: Marks, free: Marks, aims: Collection[int] = ()
) -> Record:
    scope = reason.scope
    return Record(reason, changes, [marks[v] for v in scope], [free[v] for v in scope], aims)


def needed(records: Sequence[Record], size: int, budget: Budget) -> list[tuple[int, Changes]]:
    """The positions of the records to keep, each with the values that it must rule out.

    It works backwards, and asks of each record that is needed what it can do without.
    """
    wanted, marks, kept = [0] * size, [0] * size, []
    for position in reversed(range(len(records))):
        reason, changes, before, free, aims = records[position]
        was = dict(zip(reason.scope, before, strict=True))
        for variable, mask in zip(reason.scope, free, strict=True) if changes and aims else ():
            if changes and variable in aims:
                wanted[variable] |= mask & ~changes[variable]
        if changes and not any(v in aims or wanted[v] & was[v] & ~changes[v] for v in changes):
            continue
        budget.check()
        # It takes over what earlier records ruled out for its variables, if it can.
        goals = {each: wanted[each] for each in changes or () if wanted[each] or each in aims}
        kept.append((position, goals))
        loosest = {}
        for variable, mask in zip(reason.scope, free, strict=True):
            marks[variable] = was[variable]
            if variable in goals:
                wanted[variable] = 0
            if (mask := mask & ~wanted[variable] | was[variable]) != was[variable]:
                loosest[variable] = mask
        _loosen(marks, loosest, partial(reaches, reason, marks, changes and goals))
        for variable, mask in loosest.items():
            wanted[variable] |= mask & ~marks[variable]
    return kept[::-1]


def reaches(reason: Reason, marks: Marks, goals: Changes | None) -> bool:
    """Whether it rules out all of these values, or with no goals, finds a contradiction."""
    found = reason.narrow(marks)
    if found is None or goals is None:
        return found is None
    return not any(found.get(each, marks[each]) & mask for each, mask in goals.items())


def grounds(reason: Reason, marks: Marks, widest: Marks, goals: Changes) -> Changes:
    """What must be known of the other variables, beyond `widest`, for it to reach the goals."""
    loosest = {v: widest[v] for v in reason.scope if widest[v] != marks[v] and v not in goals}
    marks = marks.copy()
    _loosen(marks, loosest, partial(reaches, reason, marks, goals))
    return {each: marks[each] for each, mask in loosest.items() if marks[each] != mask}


def _loosen(marks: Marks, loosest: Changes, follows: Callable[[], bool]) -> None:
    """Give back as many candidates as can be: whole variables first, then single values."""
    tight = {variable: marks[variable] for variable in loosest}

    def with_variables(some: Collection[int]) -> bool:
        for variable, mask in loosest.items():
            marks[variable] = tight[variable] if variable in some else mask
        return follows()

    if not loosest or with_variables(()):
        return
    variables = minimal(list(loosest), lambda some: with_variables(set(some)))
    with_variables(variables)
    for variable in variables:

        def with_values(absent: list[int], variable: int = variable) -> bool:
            marks[variable] = loosest[variable] - sum(absent)
            return bool(absent) and follows()

        absent = minimal([*bits(loosest[variable] & ~tight[variable])], with_values)
        marks[variable] = loosest[variable] - sum(absent)
