"""Sentences about variables that all differ."""

import re
from collections.abc import Sequence

from cpcompile.core.diagnostics import listed
from cpcompile.setter.deduction.houses import Claim, House, Subset
from cpcompile.setter.deduction.marks import Changes, Marks, Premise, is_open, lost_by, union
from cpcompile.setter.deduction.wording.phrases import Phrases, with_article
from cpcompile.source.origin import REPEATS

_MOST_SHOWN = 5


def last_candidate(say: Phrases, changes: Changes, crossing: Sequence[Premise]) -> str:
    ((variable, bit),) = changes.items()
    text = f"only {say.values(bit, variable)} is left for {say.words[variable]}"
    if not crossing or any(each.origin.kind == "leading_zeros" for each in crossing):
        return f"{text}."
    if not all(map(say.is_noun, crossing)):
        return f"{text}: its other candidates are taken."
    return f"{text}: its other candidates are in {say.rules(crossing)} already."


def one_place(say: Phrases, house: House, marks: Marks, changes: Changes) -> str:
    ((variable, bit),) = changes.items()
    place = say.words[variable]
    is_line = re.match(r"(?i)(row|column) ", house.premises[0].origin.name)
    if is_line and all(each in say.places for each in house.scope):
        row, column = say.places[variable]
        if all(say.places[each][0] == row for each in house.scope):
            place = f"column {column}"
        elif all(say.places[each][1] == column for each in house.scope):
            place = f"row {row}"
    can = "can" if variable in say.items else "can take it"
    return f"{_needs(say, house, bit, marks)}, and only {place} {can}."


def subset(say: Phrases, found: Subset, marks: Marks, changes: Changes) -> str:
    used, house = union(marks, found.inside), found.house
    if found.is_hidden:
        need = _needs(say, house, union(marks, found.outside) & ~used, marks)
        places = say.names(found.outside)
        return f"{need}, and only {places} can take them, so {say.facts(changes, marks)}."
    lost = lost_by(marks, changes)
    shared = f"{say.names(found.inside)} must share {say.values(used, house.scope[0], 'and')}"
    where = f"in {say.rules(house.premises)}, " * say.is_noun(house.premises[0])
    return (
        f"{where}{shared}, so {say.fact(list(changes), lost, False)}.{_then(say, changes, marks)}"
    )


def claim(say: Phrases, found: Claim, marks: Marks, changes: Changes) -> str:
    first, rule, house = found.shared[0], found.rule, found.house.premises[0]
    lost = lost_by(marks, changes)
    places = [each for each in found.shared if marks[each] & lost]
    homes, values = say.names(places, "or"), say.values(lost, first, "and")
    if isinstance(rule, House):
        need = _needs(say, rule, lost, marks)
        is_all = union(marks, places) == lost and "must share" in need
        need = need if is_all else f"{need}, which must be in {homes}"
    elif first in say.items:
        need = f"by {say.main(rule)}, {homes} must go with {values}"
    elif is_open(lost):
        need = f"by {say.main(rule)}, {say.names(places)} must include {values}"
    else:
        need = f"by {say.main(rule)}, {homes} must be {values}"
    rest = say.fact(list(changes), lost, False)
    if len(changes) > _MOST_SHOWN and first not in say.items:
        where = f" in {say.rule(house)}" * (say.is_noun(house) and say.is_part(found.house))
        rest = f"nothing else{where} can be {say.values(lost, first)}"
    elif say.is_noun(house) and say.is_part(found.house):
        rest = f"in {say.rule(house)}, {rest}"
    return f"{need}. So {rest}.{_then(say, changes, marks)}"


def _then(say: Phrases, changes: Changes, marks: Marks) -> str:
    fills = {each: mask for each, mask in changes.items() if not is_open(mask)}
    return f" Then {say.facts(fills, marks)}." if fills else ""


def _needs(say: Phrases, house: House, mask: int, marks: Marks) -> str:
    premise, first = house.premises[0], house.scope[0]
    values = say.values(mask, first, "and")
    if premise.origin.kind == "category":
        kind = say.category(premise)
        return (
            f"some {kind} must go with {values}"
            if first in say.items
            else f"some {kind} is {values}"
        )
    wanted = values if is_open(mask) else with_article(say.book.scale.value(mask))
    if premise.origin == REPEATS:
        return f"the letters have no value to spare, so they need {wanted}"
    if say.start.is_full(house):
        if say.is_noun(premise):
            return f"{say.rule(premise)} needs {wanted}"
        where = f"in {say.quoted(premise)}, " * (len(say.start.houses) > 1)
        return f"{where}{values} must go somewhere"
    places = [each for each in house.scope if is_open(marks[each]) or marks[each] & mask]
    if len(places) > _MOST_SHOWN:
        return f"in {say.quoted(premise)} no value is spare, so {values} must be used"
    among = listed(say.book.scale.listed(union(marks, places)))
    shared = f"in {say.quoted(premise)}, {say.names(places)} must share {among}"
    return shared if among == wanted else f"{shared}. They need {wanted}"
