"""The reference's check that a step follows from the rules that it cites.

It uses the reference's own reading of each rule and its own candidates, and looks for values that
meet those rules and break the step. Nothing here uses the compiler or the deduction engine.
"""

import copy
import math
from collections import Counter, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress, product
from typing import Any, NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.core.domain import Domain
from cpcompile.core.outcome import Row
from cpcompile.reference.filters import ANYTHING, TRUE, Candidates
from cpcompile.reference.machine import Batch, Code, evaluate, variables_of
from cpcompile.reference.network import Network, Rule
from cpcompile.reference.program import Condition, Program
from cpcompile.setter.deduction.check.lemmas import Added, Columns, Lemmas
from cpcompile.setter.deduction.marks import Premise
from cpcompile.source.origin import ADDED

_MOST_TRIALS, _MOST_REMEMBERED, _QUICK = 200_000, 20_000, 30
_BEFORE_BATCHES, _LARGEST_BATCH = 20, 20_000


class Inference(NamedTuple):
    premises: Sequence[Premise | Added]
    focus: Sequence[str]
    """The variables to try first. This only saves time."""
    excluded: Mapping[str, Collection[int]] | None
    """The values that the premises rule out. None says that they cannot hold at all."""


class Case(NamedTuple):
    """The variable cannot have the value: if it does, the proof ends in a contradiction."""

    name: str
    value: int
    proof: Sequence["Inference | Case"]


class FalseStep(Exception):
    pass


class GaveUp(Exception):
    """The check gave up, with no fault found. It also does if it cannot derive a lemma."""


class _Net(NamedTuple):
    variables: list[int]
    rules: list[Rule]
    users: dict[int, list[Rule]]
    codes: list[Code]


Sets = dict[int, Candidates]


class Audit:
    def __init__(self, program: Program, sums: Iterable[Columns], budget: Budget) -> None:
        self._program, self._budget = program, budget
        self._lemmas = Lemmas(program, sums, budget)
        self._domains = self._lemmas.domains
        self._nodes = {name: node for node, name in enumerate(self._domains)}
        shared = {domain: frozenset(domain) for domain in set(self._domains.values())}
        self._candidates = {self._nodes[name]: shared[each] for name, each in self._domains.items()}
        self._inner: list[Candidates] = [ANYTHING] * len(self._nodes)
        """What the nodes inside the rules start with. They are numbered after the variables."""
        self._nets: dict[object, _Net] = {}
        self._results: dict[object, Any] = {}
        self._trials = 0

    def accept(self, excluded: Mapping[str, Iterable[int]]) -> None:
        """Rule out values, as a step or the player has."""
        for name, values in excluded.items():
            self._candidates[self._nodes[name]] -= frozenset(values)

    def is_refused(self, premise: Premise, name: str, values: Collection[int]) -> bool:
        """A quick check for a given: whether the rule has this one variable, and fails for each."""
        (code,), definitions = self._lemmas.code(premise) or [[]], self._program.definitions
        if not values or variables_of(code, definitions) != [name]:
            return not values
        return not any(evaluate(code, definitions, Batch([name], [(v,) for v in values], {}))[0])

    def check(
        self,
        crossing: Sequence[Premise],
        step: Inference | Case,
        excluded: Mapping[str, Iterable[int]],
    ) -> None:
        """`crossing` are the rules that cross off candidates before the step is taken."""
        self._trials, sets = 0, self._candidates.copy()
        if crossing:
            nets = [self._net(premise, sets) for premise in crossing]
            if not self._settle(nets, sets, (rule for net in nets for rule in net.rules)):
                raise FalseStep
            sets = {node: sets[node] for node in self._candidates}
        if self._follow([step], sets) or not all(
            sets[self._nodes[name]].isdisjoint(values) for name, values in excluded.items()
        ):
            raise FalseStep

    def _follow(self, proof: Sequence[Inference | Case], sets: Sets) -> bool:
        """Check each line and apply it. Returns whether it came to a contradiction."""
        for line in proof:
            if isinstance(line, Case):
                node, only = self._nodes[line.name], frozenset({line.value})
                if only <= sets[node] and not self._follow(line.proof, sets | {node: only}):
                    raise FalseStep
                sets[node] -= only
                if not sets[node]:
                    return True
                continue
            nets = [self._net(premise, sets) for premise in line.premises]
            focus = [self._nodes[name] for name in line.focus]
            if line.excluded is None:
                self._refute(nets, sets, focus)
                return True
            for name, values in line.excluded.items():
                node = self._nodes[name]
                if wrong := sets[node].intersection(values):
                    self._refute(nets, sets | {node: wrong}, [node, *focus])
                    sets[node] -= wrong
                if not sets[node]:
                    return True
        return False

    def _refute(self, nets: list[_Net], start: Sets, focus: list[int]) -> None:
        """A depth-first search, which must find nothing."""
        near = (rule for node in focus for net in nets for rule in net.users.get(node, ()))
        every = [*near, *(rule for net in nets for rule in net.rules)]
        variables = [node for net in nets for node in net.variables]
        pending = [({node: start[node] for node in (*variables, *focus)}, every)]
        while pending:
            self._budget.check()
            self._trials += 1
            if self._trials > _MOST_TRIALS:
                raise GaveUp
            sets, rules = pending.pop()
            if not self._settle(nets, sets, rules) or self._is_out_of_bounds(nets, sets):
                continue
            undecided = [node for node in focus if len(sets[node]) > 1]
            if not (undecided := undecided or [node for node in variables if len(sets[node]) > 1]):
                raise FalseStep
            if (
                self._trials > _BEFORE_BATCHES
                and (rows := self._tried(nets, sets, undecided)) is not None
            ):
                users = [
                    rule for node in undecided for net in nets for rule in net.users.get(node, ())
                ]
                for row in rows:
                    only = (frozenset({value}) for value in row)
                    pending.append((sets | dict(zip(undecided, only, strict=True)), users))
                continue
            node = min(undecided, key=lambda each: len(sets[each]))
            users = [rule for net in nets for rule in net.users.get(node, ())]
            last = frozenset({max(sets[node])})
            pending += (sets | {node: sets[node] - last}, users), (sets | {node: last}, users)

    def _is_out_of_bounds(self, nets: list[_Net], sets: Sets) -> bool:
        """The network lists a number's candidates, which is too slow for long words."""
        return any(
            self._lemmas.is_out_of_bounds(code, lambda name: sets[self._nodes[name]])
            for net in nets
            for code in net.codes
        )

    def _tried(self, nets: list[_Net], sets: Sets, nodes: list[int]) -> list[Row] | None:
        """Their values that pass the rules with no other open variable, if few enough to try."""
        inside = [n for n in nets if all(v in nodes or len(sets[v]) == 1 for v in n.variables)]
        if not inside or math.prod(len(sets[node]) for node in nodes) > _LARGEST_BATCH:
            return None
        names, rows = list(self._nodes), list(product(*(sets[node] for node in nodes)))
        self._trials += len(rows) // 20
        for net in inside:
            fixed = {names[node]: min(sets[node]) for node in net.variables}
            for code in net.codes:
                self._budget.check()
                if rows:
                    batch = Batch([names[node] for node in nodes], rows, fixed)
                    rows = list(compress(rows, evaluate(code, self._program.definitions, batch)[0]))
        return rows

    def _settle(self, nets: list[_Net], sets: Sets, first: Iterable[Rule]) -> bool:
        """Apply the rules until none removes anything. False if one fails."""
        inner, results = self._inner, self._results
        waiting = {id(rule): rule for rule in first}
        queues = deque[Rule](), deque[Rule]()
        for rule in waiting.values():
            queues[len(rule.nodes) > _QUICK].append(rule)
        while waiting:
            del waiting[id(rule := (queues[0] or queues[1]).popleft())]
            before = tuple([sets.get(node) or inner[node] for node in rule.nodes])
            if (after := results.get(key := (rule.narrowed, before), key)) is key:
                self._budget.check()
                if len(results) > _MOST_REMEMBERED:
                    results.clear()
                after = rule.narrowed(before)
                if len(before) <= _QUICK:
                    results[key] = after
            if after is None:
                return False
            for node, old, new in zip(rule.nodes, before, after, strict=True):
                if new is old or old <= new:
                    continue
                now = sets.get(node) or inner[node]
                if not (kept := new if now is ANYTHING else now & new):
                    return False
                sets[node] = kept
                for net in nets:
                    for user in net.users.get(node, ()):
                        if id(user) not in waiting:
                            waiting[id(user)] = user
                            queues[len(user.nodes) > _QUICK].append(user)
        return True

    def _net(self, premise: Premise | Added, sets: Sets) -> _Net:
        """One rule as the reference's network, with its nodes numbered as they are here."""
        code: list[Code] | None
        if isinstance(premise, Added):
            code = self._lemmas.added(premise, lambda name: sets[self._nodes[name]])
        elif premise in self._nets:
            return self._nets[premise]
        else:
            code = self._lemmas.code(premise)
        if code is None:
            raise GaveUp
        network, names = self._network(code)
        for node in network.required:
            old = network.sets[node]
            network.sets[node] = TRUE if old is ANYTHING else old & TRUE
        variables = [self._nodes[name] for name in names]
        first = len(self._inner)
        self._inner += network.sets[len(names) :]
        numbers = [*variables, *range(first, len(self._inner))]
        rules = [Rule(tuple(numbers[n] for n in nodes), each) for nodes, each in network.rules]
        if not all(network.sets):
            rules = [Rule((), lambda _: None)]
        users: dict[int, list[Rule]] = {}
        for rule in rules:
            for node in Counter(rule.nodes):
                users.setdefault(node, []).append(rule)
        self._nets[premise] = _Net(variables, rules, users, code)
        return self._nets[premise]

    def _network(self, codes: list[Code]) -> tuple[Network, list[str]]:
        program, definitions = copy.copy(self._program), self._program.definitions
        program.names = [*{name: 0 for code in codes for name in variables_of(code, definitions)}]
        domains: dict[str, Domain] = self._domains
        program.domains, program.pooled = domains, set()
        program.equations, program.side_rules = [Condition(code, ADDED) for code in codes], []
        return Network(program, self._budget), program.names
