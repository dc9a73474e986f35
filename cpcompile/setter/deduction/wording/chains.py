"""A supposition in words."""

from cpcompile.setter.deduction.houses import House, Subset
from cpcompile.setter.deduction.marks import Changes, Marks, Reason, is_open, union
from cpcompile.setter.deduction.shapes import Point, Sighted
from cpcompile.setter.deduction.sums import Sum
from cpcompile.setter.deduction.suppose import Supposition
from cpcompile.setter.deduction.wording.phrases import Phrases
from cpcompile.source.origin import REPEATS

_MOST_TOLD = 45


def supposition(say: Phrases, chain: Supposition, marks: Marks, is_inner: bool = False) -> str:
    """Without its conclusion or a full stop."""
    fact = say.fact([chain.variable], chain.bit)
    if chain.cases > 1 and chain.length * chain.cases > _MOST_TOLD:
        splits = {each.variable for each, _ in chain.links if isinstance(each, Supposition)}
        return (
            f"suppose {fact}. Then trying the candidates of {say.names([*splits])} "
            f"breaks a rule every time ({chain.cases} cases in all)"
        )
    clauses: list[tuple[str, Changes, Marks]] = []
    ending = ""
    for reason, before, changes in chain.replay(marks):
        if changes is None:
            ending = _failure(say, reason, before)
        elif clauses and clauses[-1][0] == _cause(say, reason, before):
            clauses[-1][1].update(changes)
        else:
            clauses.append((_cause(say, reason, before), dict(changes), before.copy()))
    told = [f"{say.facts(changes, before)} ({cause})" for cause, changes, before in clauses]
    if is_inner:
        return f"if {fact}, then {'; '.join([*told, ending])}"
    return f"suppose {fact}. " + f"Then {'; '.join(told)}. " * bool(told) + f"But then {ending}"


def variables_of(chain: Supposition, marks: Marks) -> list[int]:
    found = [chain.variable]
    for reason, _, changes in chain.replay(marks):
        found += changes or (() if isinstance(reason, Sighted) else reason.scope)
    return found


def _cause(say: Phrases, reason: Reason, marks: Marks) -> str:
    if isinstance(reason, Supposition):
        return supposition(say, reason, marks, is_inner=True)
    if isinstance(reason, Point):
        return "no branch or dead end"
    if isinstance(reason, House | Subset):
        premise = reason.premises[0]
        if premise.origin.kind == "category":
            kind = say.category(premise)
            return f"no other {kind} can" if isinstance(reason, House) else f"one {kind} each"
        if isinstance(reason, House):
            return "its only place" + f" in {say.rule(premise)}" * say.is_noun(premise)
        if premise.origin == REPEATS:
            return "no repeats"
    return say.main(reason)


def _failure(say: Phrases, reason: Reason, marks: Marks) -> str:
    if isinstance(reason, Supposition):
        return f"the last case fails too ({supposition(say, reason, marks, is_inner=True)})"
    premise, name = reason.premises[0], say.main(reason, is_quoted=True)
    where = f" in {name}" * (premise.origin.kind == "stated")
    if isinstance(reason, Subset):
        bit = marks[first := reason.inside[0]]
        twins = say.names([each for each in reason.scope if marks[each] == bit][:2])
        verb = "both go with" if first in say.items else "are both"
        return f"{twins} {verb} {say.values(bit, first)}{where}"
    if isinstance(reason, House):
        (values, alone), first = reason.places(marks), reason.scope[0]
        missing = union(say.start.ranges, reason.scope) & ~values
        if values.bit_count() == len(reason.scope):
            crowded = next(each for each in reason.scope if is_open(marks[each] & alone))
            both = say.values(marks[crowded] & alone, first, "and")
            return f"{both} have only {say.words[crowded]} left{where}"
        if (values | missing).bit_count() > len(reason.scope):
            return f"too few values are left{where}"
        value = say.values(missing & -missing, first)
        if first in say.items:
            return f"no {say.category(premise)} can go with {value}"
        return f"{value} has no place{where}"
    if isinstance(reason, Point):
        drawn = [each for each in reason.scope if min(reason.options(marks, each))]
        return f"the loop {'branches' if drawn[1:] else 'has a dead end'} at {say.names(drawn)}"
    if isinstance(reason, Sighted):
        sight = next(each for each in reason.sights(marks) if each.changes is None)
        if sight.kind == "apart" and sight.shown_by:
            return f"{say.words[sight.shown_by[0]]} is cut off, which breaks {name}"
        if sight.kind == "closed":
            return f"a path of {len(sight.shown_by)} closes too early, which breaks {name}"
    if isinstance(reason, Sum) and reason.is_count and say.is_noun(premise):
        low, high = reason.reach(marks, reason.scope)
        if reason.allowed.size == 1:
            return (
                f"{name} has {low}"
                if low > reason.allowed.low
                else f"{name} can have only {high}".replace("only 0", "none")
            )
    return f"{name} cannot be met"
