"""Sentences about sums, columns, shapes, and rules of any other kind."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain, combinations
from operator import or_

from cpcompile.core.diagnostics import listed
from cpcompile.setter.deduction.groups import Group
from cpcompile.setter.deduction.houses import House
from cpcompile.setter.deduction.marks import (
    Changes,
    Marks,
    Premise,
    Reason,
    is_open,
    lost_by,
    union,
)
from cpcompile.setter.deduction.shapes import Circuit, Connected, Point, Runs, Sighted
from cpcompile.setter.deduction.sums import Sum
from cpcompile.setter.deduction.wording.phrases import Phrases, counted

_MOST_WAYS, _MOST_TERMS, _LONGEST_GROUNDS, _FEW_CANDIDATES = 4, 5, 110, 4


def shape(say: Phrases, part: Sighted, marks: Marks, changes: Changes) -> tuple[str, Sequence[int]]:
    """The sentence, and the variables that show it."""
    sight = next(each for each in part.sights(marks) if changes.keys() & (each.changes or {}))
    name, so, size = say.rules(part.premises), say.facts(changes, marks), len(sight.shown_by)
    thing = "circuit" if isinstance(part, Circuit) else "loop"
    if isinstance(part, Connected) and sight.shown_by:
        why = f"{say.words[sight.shown_by[0]]} has only one way out to the rest"
    elif sight.kind == "closes":
        why = f"closing a path of {size} would make a {thing} that leaves the rest out"
    else:
        why = (
            "it is complete"
            if sight.kind == "closed"
            else f"it cannot reach {say.names([*changes])}"
        )
    return f"{name}: {why}, so {so}.", sight.shown_by


def by_rules(
    say: Phrases,
    reason: Reason,
    marks: Marks,
    changes: Changes,
    crossing: Sequence[Premise],
    grounds: Callable[[], Changes],
) -> tuple[str, str]:
    """The technique, and the sentence."""
    rules = reason.rules if isinstance(reason, Group) else [reason]
    context = reason.context if isinstance(reason, Group) else []
    houses = [part for part in context if isinstance(part, House)]
    main, name, so = rules[0], say.main(reason), say.facts(changes, marks)
    if all(rule.premises[0].column is not None for rule in rules):
        used = [*reason.premises, *crossing]
        return "column", _columns(say, rules, marks, changes, used, grounds())
    is_alone = len(rules) + len(context) - len(houses) == 1
    technique = "one rule" if is_alone else "rules together"
    if houses:
        is_whole = not houses[1:] and houses[0].members.issuperset(reason.scope)
        premises = [house.premises[0] for house in houses]
        is_named = not is_whole and all(map(say.is_noun, premises))
        name += ", with no repeats" + f" in {say.rules(premises)}" * is_named
    if isinstance(main, Runs):
        return technique, f"{name}: {_runs(main, marks, changes)} {so}."
    why = ""
    if is_alone and isinstance(main, Sum):
        if main.added and (used_up := _used_up(say, main, marks)):
            return "difference", f"{used_up}, so {so}."
        why = "" if context or main.added else _count(say, main, marks)
        why = why or _total(say, main, reason, marks, changes)
        if main.added:
            return "difference", f"{_compared(say, main)}, {why}, so {so}."
    if not why:
        known = grounds()
        facts, ways = _known(say, known, marks), _ways(say, reason, marks, changes)
        is_plain = facts and not any(is_open(marks[each]) for each in known)
        why = facts if len(facts) <= _LONGEST_GROUNDS and (is_plain or not ways) else ways
    return technique, f"{name}: {why}, so {so}." if why else f"by {name}, {so}."


def _known(say: Phrases, known: Changes, marks: Marks) -> str:
    declared = say.book.declared
    lost = reduce(or_, (declared[each] & ~mask for each, mask in known.items()), 0)
    if (
        known
        and all(is_open(marks[each]) for each in known)
        and not union(marks, known) & lost
        and lost.bit_count() < declared[min(known)].bit_count() / 3
    ):
        return say.fact(list(known), lost, False)
    return say.facts(_as_seen(known, marks), declared) if known else ""


def _as_seen(known: Changes, marks: Marks) -> Changes:
    """A variable with few candidates is cited with just those, even if less would do."""
    return {v: marks[v] if marks[v].bit_count() <= _FEW_CANDIDATES else known[v] for v in known}


def _columns(
    say: Phrases,
    columns: Sequence[Reason],
    marks: Marks,
    changes: Changes,
    used: Sequence[Premise],
    grounds: Changes,
) -> str:
    parts, names = [], {}
    for origin, column, _ in (each.premises[0] for each in columns):
        assert column is not None
        spelled = say.book.sums[origin].spelled(column)
        place, _, line = say.rule(Premise(origin, column)).partition(" of ")
        parts.append(f"{f'{line}, ' * bool(line)}{place} from the right: {spelled}")
        for carry, (owner, into) in say.book.carries.items() if not columns[1:] else ():
            if owner == origin:
                names[carry] = "the carry in" if into == column else "the carry out"
    with say.calling(names):
        scope = dict.fromkeys(each for column in columns for each in column.scope)
        known = [each for each in scope if not is_open(marks[each])]
        clauses = [say.fact([each], marks[each]) for each in known]
        narrowed = {each: mask for each, mask in grounds.items() if each not in known}
        clauses += [say.facts(_as_seen(narrowed, marks), say.book.declared)] if narrowed else []
        clauses += dict.fromkeys(say.rule(each) for each in used if each.column is None)
        place, so = f"in {'; and in '.join(parts)}.", f"So {say.facts(changes, marks)}."
        if not clauses:
            return f"{place} {so}"
        is_nested = any("," in each or " and " in each for each in clauses)
        return f"{place} We know that {'; '.join(clauses) if is_nested else listed(clauses)}. {so}"


def limit_reached(part: Reason, marks: Marks) -> list[int]:
    """If it is a count that allows no more, the variables that it has counted."""
    if type(part) is not Sum or not part.is_count or part.added:
        return []
    on = [each for each in part.scope if min(part.options(marks, each))]
    return on if len(on) == part.allowed.high else []


def _count(say: Phrases, part: Sum, marks: Marks) -> str:
    if not part.is_count or not part.scope[1:]:
        return ""
    options = {each: set(part.options(marks, each)) for each in part.scope}
    on, off = ([each for each in part.scope if options[each] == {share}] for share in (1, 0))
    free = len(part.scope) - len(on) - len(off)
    if isinstance(part, Point):
        if len(on) == 2:
            return f"{say.names(on)} meet, and it cannot branch"
        return f"{say.names(on)} has only one way to go on" if on else "it cannot have a dead end"
    if len(on) == part.allowed.high:
        if not on:
            return "it allows none"
        if len(on) > _MOST_TERMS:
            return f"it has its {len(on)} already"
        have = say.facts({each: marks[each] for each in on}, say.book.declared)
        return have if len(part.scope) <= 3 else f"{have}, and it allows no more"
    if len(on) + free == part.allowed.low:
        if off and len(part.scope) <= 3:
            return say.facts({each: marks[each] for each in off}, say.book.declared)
        return f"it needs {free}{' more' * bool(on)}, and has only {counted(free, 'place')} left"
    return ""


def _used_up(say: Phrases, part: Sum, marks: Marks) -> str:
    """For a difference of counts where one side lies inside the other and leaves it nothing."""
    signs = {weight for each, weight in (part.weights or {}).items() if is_open(marks[each])}
    if len(signs) != 1 or not all(each.is_count for each, _ in part.added):
        return ""
    (side,) = signs
    if part.reach(marks, part.scope)[side < 0] != part.allowed.low:
        return ""
    outer, inner = ([t.premises[0] for t, sign in part.added if sign == s] for s in (side, -side))
    takes, allows = ("take" if inner[1:] else "takes"), ("allow" if outer[1:] else "allows")
    return f"{say.rules(inner)} {takes} up all that {say.rules(outer)} still {allows}"


def _compared(say: Phrases, part: Sum) -> str:
    sides = []
    for side in (1, -1):
        totals = [each for each, sign in part.added if sign == side]
        names = say.rules(each.premises[0] for each in totals)
        amount = sum(each.allowed.low for each in totals)
        sides.append(
            names if totals[0].is_count and not totals[1:] else f"{names} (total {amount})"
        )
    return f"compare {sides[0]} with {sides[1]}. Leaving out what is shared or known"


def _total(say: Phrases, part: Sum, reason: Reason, marks: Marks, changes: Changes) -> str:
    """What the open variables must make, and why that is hard to do."""
    if not part.equation or say.items.intersection(part.scope):
        return ""
    weights, total = part.equation
    is_plain = set(weights.values()) == {1}
    if not (part.added or is_plain or part.premises[0].origin.name):
        return _parity(say, part, marks, changes)  # The quoted rule shows the equation.
    undecided = [each for each in part.scope if is_open(marks[each])]
    known = part.reach(marks, (each for each in part.scope if each not in undecided))[0]
    if len(undecided) == 1 and not part.added:
        return f"the rest make {known}" if part.scope[1:] and is_plain else ""
    total, (low, high) = total - known, part.reach(marks, undecided)
    is_count = all(each.is_count for each, _ in part.added) if part.added else part.is_count
    sign = -1 if total < 0 or all(weights[each] < 0 for each in undecided) else 1
    terms = sorted(((weights[v] * sign, v) for v in undecided), key=lambda term: term[0] < 0)
    if terms[_MOST_TERMS:] and all(weight == 1 for weight, _ in terms):
        text = say.names(undecided)
    else:
        text = "".join(
            f" {'-+'[weight > 0]} {f'{abs(weight)} * ' * (abs(weight) > 1)}{say.words[each]}"
            for weight, each in terms
        )[3:]
    text += f" must make {total * sign}"
    if len(undecided) == 1:
        return text
    if is_plain and not is_count and (ways := _listed_ways(say, reason, marks)):
        sets = sorted({tuple(sorted(way)) for way in ways})
        # Unordered, the ways must not seem to allow a value that the step takes away.
        lost = say.book.scale.listed(lost_by(marks, changes))
        is_clear = len(sets) == 1 or not {*lost}.intersection(chain(*sets))
        if len(sets) <= _MOST_WAYS and is_clear and not _has_twins(say, undecided, ways):
            return f"{text}, and only {listed((' + '.join(map(str, s)) for s in sets), 'or')} fits"
    others = {each: marks[each] for each in undecided if each not in changes}
    if len(undecided) == 2 and others and not is_count:
        return f"{text}, and {say.facts(others, say.book.declared)}"
    if reason is part and part.by_bounds(marks) == part.narrow(marks):
        spare = min(total - low, high - total)
        end = "least" if (spare == total - low) == (sign > 0) else "most"
        if not spare:
            return f"{text}, which is the {end} that is possible" if total else text
        bound = total * sign + (spare if end == "most" else -spare)
        return f"{text}, and the {end} that they can make is {bound}" if bound else text
    how = _parity(say, part, marks, changes) or _ways(say, reason, marks, changes)
    if not how and len(undecided) == 2:
        how = say.facts({each: marks[each] for each in undecided}, say.book.declared)
    return f"{text}, and {how or 'every way to do that agrees'}"


def _parity(say: Phrases, part: Sum, marks: Marks, changes: Changes) -> str:
    weights = part.weights or {}
    odd = [each for each in part.scope if is_open(marks[each]) and weights[each] % 2]
    if len(odd) != 1 or odd[0] not in changes or sum(is_open(marks[v]) for v in part.scope) < 2:
        return ""
    (variable,) = odd
    kept = say.book.scale.listed(changes[variable])
    lost = say.book.scale.listed(marks[variable] & ~changes[variable])
    if all((value - kept[0]) % 2 == 0 for value in lost):
        return ""
    parity = "odd" if kept[0] % 2 else "even"
    return f"the other open terms are even, which makes {say.words[variable]} {parity}"


def _listed_ways(say: Phrases, reason: Reason, marks: Marks) -> list[tuple[int, ...]]:
    """The values of the open variables in each way to meet the rules, unless there are many."""
    group = say.book.group([reason]) if isinstance(reason, Sum) else reason
    if not isinstance(group, Group):
        return []
    places = [place for place, each in enumerate(group.scope) if is_open(marks[each])]
    return [tuple(way[place] for place in places) for way in group.ways(marks, 1000) or ()]


def _has_twins(say: Phrases, variables: Sequence[int], ways: Sequence[Sequence[int]]) -> bool:
    """Whether some way repeats a value in a house. A solver would never list that."""
    shared = combinations(enumerate(variables), 2) if ways else ()
    houses = say.start.houses_of
    twins = [(i, j) for (i, one), (j, other) in shared if {*houses[one]} & {*houses[other]}]
    return any(way[i] == way[j] for way in ways for i, j in twins)


def _ways(say: Phrases, reason: Reason, marks: Marks, changes: Changes) -> str:
    undecided = [each for each in reason.scope if is_open(marks[each])]
    if len(undecided) < 2 or say.items.intersection(undecided):
        return ""
    ways = _listed_ways(say, reason, marks)
    if len(ways) == 1:
        return "only one way fits"
    if _has_twins(say, undecided, ways):
        return ""
    order = ", ".join(say.words[each] for each in undecided)
    if ways and len(ways) <= _MOST_WAYS and len(undecided) <= _MOST_TERMS:
        if any(each in say.edges for each in undecided):
            return ""
        return f"({order}) can only be {listed(sorted(ways), 'or')}"
    sets = sorted({tuple(sorted(way)) for way in ways})
    is_alike = len({marks[each] for each in undecided}) == 1 and marks[undecided[0]].bit_count() > 2
    if is_alike and 0 < len(sets) <= min(_MOST_WAYS, len(ways) // 2) and len(undecided) <= 3:
        return f"({order}) can only be {listed(sets, 'or')}, in some order"
    return ""


def _runs(part: Runs, marks: Marks, changes: Changes) -> str:
    states, is_many = part.states(marks), len(part.shape) > 1
    if not part.shape:
        return "it has no run, so"
    if states.count(True) == sum(part.shape):
        return f"its {'runs are' if is_many else 'run is'} complete, so"
    runs = f"{'runs' if is_many else 'run'} of {listed(part.shape)}"
    if len(changes) == states.count(None):
        return f"its {runs} can go only one way, so"
    return f"wherever its {runs} {'go' if is_many else 'goes'},"
