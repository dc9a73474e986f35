"""The order in which a search gives variables their values, and what it tests after each step."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.reference.machine import Apply, Code, Word, variables_of
from cpcompile.reference.program import Program

_MOST_COLUMNS = 100


class Stage(NamedTuple):
    names: list[str]
    tests: list[Code]


def all_at_once(program: Program, budget: Budget) -> list[Stage]:
    rules = program.write_code(budget) + program.side_rules
    return [Stage(program.names, [rule.code for rule in rules])]


def one_equation_at_a_time(program: Program, keep_order: bool, budget: Budget) -> list[Stage]:
    """Each step introduces one equation's new variables. Every test runs as early as it can."""
    tests = [equation.code for equation in program.write_code(budget)]
    if not keep_order:
        tests += [ending for code in tests for ending in _endings(code, program, budget)]
    leaders = len(tests)
    tests += [rule.code for rule in program.side_rules]
    needs = []
    for code in tests:
        budget.check()
        needs.append(variables_of(code, program.definitions))

    steps: list[Stage] = []
    step_of: dict[str, int] = {}
    order = needs[:leaders]
    if not keep_order:
        # A line such as A <> 1 rules out too little to be worth a step of its own.
        order = [names for names, code in zip(order, tests, strict=False) if _label(code) != "<>"]
        order = _fewest_new_first(order) + needs[:leaders]
    for names in [*order, program.names]:
        if new := [name for name in names if name not in step_of]:
            step_of |= dict.fromkeys(new, len(steps))
            steps.append(Stage(new, []))
    steps = steps or [Stage([], [])]
    # Within a step, last digits rule out the most. The side rules are the cheapest of the rest.
    pairs, stated = list(zip(tests, needs, strict=True)), len(program.equations)
    for code, names in pairs[stated:] + pairs[:stated]:
        steps[max((step_of[name] for name in names), default=0)].tests.append(code)
    return steps


def _label(code: Code) -> str:
    return code[-1].label if isinstance(code[-1], Apply) else ""


def _fewest_new_first(needs: list[list[str]]) -> list[list[str]]:
    users: dict[str, list[int]] = {}
    for index, names in enumerate(needs):
        for name in names:
            users.setdefault(name, []).append(index)
    missing = [len(names) for names in needs]
    queue = sorted((count, index) for index, count in enumerate(missing))
    order = []
    while queue:
        count, index = heapq.heappop(queue)
        if count == missing[index] > 0:
            order.append(needs[index])
            for name in needs[index]:
                for user in users.pop(name, ()):
                    missing[user] -= 1
                    heapq.heappush(queue, (missing[user], user))
    return order


def _endings(code: Code, program: Program, budget: Budget) -> Iterator[Code]:
    """If an equation of + - and * holds, then the last few digits of its two sides agree.

    Those digits depend only on the last few letters of each word, so they can be tested early.
    """
    sides = code[:-1]
    words = [step for step in sides if isinstance(step, Word)]
    is_arithmetic = all(
        isinstance(step, int | Word)
        or (isinstance(step, Apply) and step.label in ("+", "-", "*", "neg"))
        for step in sides
    )
    if not (words and is_arithmetic and _label(code) == "="):
        return
    base = program.settings.base
    for width in range(1, _MOST_COLUMNS):
        budget.check()
        ending = _ending(sides, width, base**width)
        if len(variables_of(ending, {})) == len(variables_of(sides, {})):
            return
        yield [*ending, Apply("ends-as", 2, lambda a, b, m=base**width: (a - b) % m == 0)]


def _ending(code: Code, width: int, modulus: int) -> Code:
    """Code with the same last digits: words are cut short, and a term such as 1000*A is 0."""
    ending: Code = []
    for step in code:
        ending.append(
            step._replace(places=step.places[-width:]) if isinstance(step, Word) else step
        )
        match ending[-3:]:
            case [int(factor), Word(), Apply(label="*")] if factor % modulus == 0:
                ending[-3:] = [0]
    return ending
