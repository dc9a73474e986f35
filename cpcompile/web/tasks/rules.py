"""What a player must be told of a puzzle: the rules that its equations do not state."""

import re
from collections.abc import Iterator, Sequence

from cpcompile.api.engines import Instance
from cpcompile.core.diagnostics import shortened
from cpcompile.core.domain import Domain
from cpcompile.core.outcome import name_order
from cpcompile.source.grammar import upper_case

_LONGEST_LIST = 2000
_DIVISION = {
    "exact": "A division must leave no remainder.",
    "truncate": "A division drops its remainder.",
    "rational": "A division may give a fraction.",
}


def stated_rules(instance: Instance) -> list[str]:
    """Sentences about the variables as they are, which the settings alone do not tell."""
    program, settings = instance.program, instance.source.settings
    rules = [*_values(instance), *_repeats(instance)]
    # The compiler's variables have lost their zero if they start a word.
    nonzero = (each.name for each in instance.analysis.variables if 0 not in each.domain)
    if leading := [name for name in nonzero if 0 in program.domains[name]]:
        rules.append(f"{_listed(leading)} cannot be 0, since no number starts with 0.")
    if settings.base != 10:
        rules.append(f"Words are numbers in base {settings.base}.")
    if any(re.search("[/÷]", each.text) for each in instance.source.statements):
        rules.append(_DIVISION[settings.division])
    if "?1" in program.domains:
        rules.append("The blanks are numbered in reading order.")
    if program.objective:
        best = "largest" if program.direction > 0 else "smallest"
        rules.append(f"Only a solution with the {best} possible objective counts.")
    return rules


def is_described(instance: Instance, has_picture: bool) -> bool:
    """Whether a player seems to have a puzzle to read without seeing the equations.

    That takes a description with a picture, or one that has the equations' numbers and words, and
    names their first and last variable. In doubt it is false, and the equations are shown.
    """
    description, source = instance.source.settings.description, instance.source
    if source.included and all(each.file for each in source.statements):
        return True  # The page shows the description of its rules.
    if has_picture and description.strip():
        return True
    said = set(re.findall(r"\w+", description))
    names = name_order(instance.program.names)
    parts = (re.findall(r"\d+|\w{2,}", statement.text) for statement in source.statements)
    needed = {part.upper() for found in parts for part in found} | {*names[:1], *names[-1:]}
    # A single letter counts only as a capital, or the word "a" would name a variable.
    return needed <= {word.upper() if len(word) > 1 else word for word in said}


def _values(instance: Instance) -> Iterator[str]:
    """An array is named once. A logic grid's table shows its own values."""
    program, categories = instance.program, instance.source.categories
    in_table = {upper_case(str(name)) for each in categories for name in (each.name, *each.items)}
    groups: dict[Domain, dict[str, None]] = {}
    for name in name_order(program.names):
        if (array := name.partition("[")[0]) not in in_table:
            groups.setdefault(program.domains[name], {})[array] = None
    for domain, names in groups.items():
        whose = "" if len(groups) == 1 and not categories else f" of {_listed([*names])}"
        yield f"Values{whose}: {shortened(str(domain), _LONGEST_LIST)}."


def _repeats(instance: Instance) -> Iterator[str]:
    variables, values = instance.analysis.variables, instance.source.settings.values
    pooled = [each.name for each in variables if each.pooled]
    if instance.source.categories:
        yield "Each item goes in exactly one row."
    if len(variables) < 2 or (instance.source.categories and len(pooled) < 2):
        return
    if len(pooled) < 2:
        has_arrays = bool(instance.analysis.declarations.arrays)
        yield f"Values may repeat{', unless a rule forbids it' * has_arrays}."
        return
    are_all = len(pooled) == len(variables)
    among, others = ("", "") if are_all else (f" among {_listed(pooled)}", " Others may.")
    if set(values.by_multiplicity()) == {1}:
        yield f"No value may repeat{among}.{others}"
    else:
        listed = shortened(str(values), _LONGEST_LIST)
        yield f"A value may occur{among} only as often as it does in this list: {listed}."


def _listed(names: Sequence[str]) -> str:
    *others, last = name_order(names)
    return shortened(f"{', '.join(others)} and {last}" if others else last, _LONGEST_LIST)
