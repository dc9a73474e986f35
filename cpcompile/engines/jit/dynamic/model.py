"""From a `Flat` to the variables and propagators that the search reads."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, combinations

from cpcompile.compiler import flat as primitives
from cpcompile.compiler import relations
from cpcompile.compiler.flat import Constraint, Flat, Sum
from cpcompile.compiler.lower.builder import Builder
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import EngineError
from cpcompile.core.domain import Domain
from cpcompile.engines.jit.code.expressions import bits_of
from cpcompile.engines.jit.dynamic.domain_code import TRAIL_MARGIN
from cpcompile.engines.jit.dynamic.layout import BITSET_SPAN, Head, Kind, Level, Prop, Var
from cpcompile.engines.jit.dynamic.propagator_code import HUGE, TABLE_COLUMN
from cpcompile.engines.jit.plan.system import ZERO, span

_MOST_TRAIL_WORDS = 1 << 25
_MOST_STATES = 62
_LONGEST_CHEAP = 12
# The puzzle's own variables settle the others, so those are seldom chosen.
_PENALTY_OF_AN_AUXILIARY = 1 << 10
_BOOLEAN, _TRUE = Domain.between(0, 1), Sum((), 1)


class Model:
    """`words` is the start of the search's memory, which needs `length` words in all.

    With `is_reversed`, ties between variables are broken the other way.
    """

    def __init__(
        self,
        flat: Flat,
        columns: Iterable[Sum],
        budget: Budget,
        *,
        beating: Sum | None = None,
        is_reversed: bool = False,
    ) -> None:
        self._out = out = Builder(budget)
        out.domains, out.constraints = list(flat.domains), list(reversed(flat.constraints))
        self.words = array("q", [0] * Head.LENGTH)
        self.offsets: dict[Sum, int] = {}
        """Each sum that has a variable in the search."""
        self._watchers: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        self._propagators: list[int] = []
        self._sets: dict[Domain, int] = {}
        self._scratch = 0
        own = [self._variable(Sum.of(v)) for _, total in flat.outputs for v, _ in total.terms]
        while out.constraints:
            budget.check()
            out.origin = out.constraints[-1].origin
            self._post(out.constraints.pop())
        for variable in budget.watching(range(len(out.domains))):
            self._variable(Sum.of(variable))
        self._list(Head.COLUMNS, [self._variable(column) for column in columns])
        self.words[Head.OBJECTIVE] = self._variable(beating) if beating else 0
        for offset in own:
            self.words[offset + Var.PENALTY] = 1
        self._list(Head.VARIABLES, list(self.offsets.values())[:: -1 if is_reversed else 1])
        self._list(Head.PROPAGATORS, self._propagators)
        for offset, (on_change, on_fix) in self._watchers.items():
            counts = len(on_change), len(on_change) + len(on_fix)
            self._set(offset + Var.WATCHERS, self._data(on_change + on_fix), *counts)
            self.words[offset + Var.WEIGHT] += counts[1]
        self.length = self._lay_out()

    def _lay_out(self) -> int:
        words = self.words
        sizes = [(words[x + Var.SIZE], words[x + Var.WORDS]) for x in self.offsets.values()]
        depth = 1 + sum(1 if is_bitset else size.bit_length() for size, is_bitset in sizes)
        # In each level a variable saves four words, and each value can be removed once.
        entries = sum(4 * min(size, depth) + size * bool(is_bitset) for size, is_bitset in sizes)
        trail = min(2 * entries + 1, _MOST_TRAIL_WORDS)
        lengths = (len(words), self._scratch + 1, Level.LENGTH * depth, trail)
        scratch, levels, first, end = accumulate(lengths)
        self._set(Head.SCRATCH, scratch, levels, first, end, first)
        self._set(Head.QUEUES, -1, -1, -1, -1)
        words[Head.SIZE] = scratch
        return end + 2 * TRAIL_MARGIN

    def _data(self, numbers: Iterable[int]) -> int:
        offset = len(self.words)
        self.words.extend(numbers)
        return offset

    def _set(self, offset: int, *numbers: int) -> None:
        self.words[offset : offset + len(numbers)] = array("q", numbers)

    def _list(self, head: Head, offsets: list[int]) -> None:
        self._set(head, self._data(offsets), len(offsets))

    def _variable(self, total: Sum) -> int:
        """A sum that is not a plain variable gets one that equals it."""
        if total not in self.offsets:
            domains = self._out.domains
            if total.is_variable:
                domain = domains[total.terms[0][0]]
            else:
                domain = Domain.between(*total.bounds(domains))
            self.offsets[total] = offset = self._new(domain)
            if total.terms and not total.is_variable:
                self._add_sum(total, ZERO, minus=offset)
            elif span(domain) > BITSET_SPAN and len(domain.intervals) > 1:
                self._add_sum(total, domain)
        return self.offsets[total]

    def _new(self, domain: Domain) -> int:
        size, first_word = span(domain), 0
        if size <= BITSET_SPAN:
            size, words = domain.size, (size + 63) // 64
            first_word = len(self.words) + 1
            bits = bits_of(domain, domain.low) << 64
            self.words.frombytes(
                array("Q", [bits >> 64 * k & (1 << 64) - 1 for k in range(words + 2)]).tobytes()
            )
        fields = (domain.low, domain.high, size, -1, domain.low, first_word)
        return self._data((*fields, 1, _PENALTY_OF_AN_AUXILIARY, 0, 0, 0))

    def _add(
        self,
        kind: Kind,
        variables: Sequence[int],
        rest: Iterable[int] = (),
        *,
        on_fix: bool = False,
    ) -> int:
        """It returns where the rest begins."""
        is_dear = kind in (Kind.COVER, Kind.TABLE) or len(variables) > _LONGEST_CHEAP
        offset = self._data((kind, is_dear, 0, len(variables), *variables, *rest))
        self._propagators.append(offset)
        self._scratch = max(self._scratch, TABLE_COLUMN * len(variables))
        for variable in dict.fromkeys(variables):
            self._watchers[variable][on_fix].append(offset)
        return offset + Prop.VARIABLES + len(variables)

    def _add_over(self, kind: Kind, sums: Iterable[Sum], rest: Iterable[int] = ()) -> int:
        return self._add(kind, list(map(self._variable, sums)), rest)

    def _add_sum(self, total: Sum, allowed: Domain, truth: Sum = _TRUE, *, minus: int = 0) -> None:
        variables = [self._variable(truth), *(self._variable(Sum.of(v)) for v, _ in total.terms)]
        weights = [weight for _, weight in total.terms]
        (low, high), reach = total.bounds(self._out.domains), total.reach(self._out.domains)
        if minus:
            variables, weights = [*variables, minus], [*weights, -1]
            low, high, reach = low - high, high - low, 2 * reach
        if reach >= HUGE:
            line = self._out.origin.line
            raise EngineError(f"jit cannot take this puzzle: line {line} passes 64 bits")
        possible = Domain.between(low, high)
        holds, fails = allowed & possible, possible - allowed
        if truth == _TRUE and not fails:
            return
        sets = [self._members(each.preimage(1, total.constant)) for each in (fails, holds)]
        self._add(
            Kind.SUM,
            variables,
            [*weights, *sets],
            on_fix=truth == _TRUE and fails.size == 1 and len(holds.intervals) > 1,
        )

    def _members(self, domain: Domain) -> int:
        if domain not in self._sets:
            self._sets[domain] = len(self.words)
            for each in (domain, domain.preimage(-1, 0)):
                self._data((len(each.intervals) + 1, *chain(*each.intervals), HUGE, HUGE))
        return self._sets[domain]

    def _post(self, constraint: Constraint) -> None:
        out = self._out
        match constraint:
            case primitives.Linear(total=total, allowed=allowed):
                self._add_sum(total, allowed)
            case primitives.Comparison(target=target, total=total, allowed=allowed):
                self._add_sum(target, _BOOLEAN)
                self._add_sum(total, allowed, target)
            case primitives.AllDifferent(operands=operands):
                self._add_different(operands)
            case primitives.Product():
                self._add_over(Kind.PRODUCT, constraint.sums())
            case primitives.Division(quotient=quotient, remainder=rest, divisor=divisor):
                self._add_sum(quotient, Domain.between(0, HUGE))
                self._add_sum(rest, Domain.between(0, HUGE))
                self._add_sum(divisor - rest, Domain.between(1, HUGE))
                if divisor.terms:
                    self._add_over(Kind.PRODUCT, (constraint.dividend - rest, quotient, divisor))
                else:
                    self._add_sum(constraint.dividend - rest - quotient * divisor.constant, ZERO)
            case primitives.Element(target=target, index=index):
                self._add_table(
                    (index, target), list(enumerate(constraint.writable_table(out.domains)))
                )
            case primitives.Maximum():
                self._add_over(Kind.MAXIMUM, constraint.sums())
            case primitives.Primality():
                self._add_over(Kind.PRIME, constraint.sums())
            case relations.Lookup():
                self._add_over(Kind.LOOKUP, constraint.sums())
            case relations.Table(operands=operands):
                self._add_table(operands, constraint.possible_rows(out.domains))
            case relations.Circuit() | relations.Connected() | relations.Loop() | relations.Runs():
                self._post_relation(constraint)
            case _:
                raise NotImplementedError(type(constraint).__name__)

    def _post_relation(self, relation: relations.Relation) -> None:
        most = len(relation.operands) - 1 if isinstance(relation, relations.Circuit) else 1
        operands = [self._within(each, Domain.between(0, most)) for each in relation.operands]
        match relation:
            case relations.Circuit():
                self._add_different(operands)
                self._add(Kind.CIRCUIT, list(map(self._variable, operands)), on_fix=True)
            case relations.Connected(shape=edges):
                self._add_connected(operands, edges)
            case relations.Loop(shape=edges):
                for degree in relation.degrees().values():
                    self._add_sum(degree, Domain.of([0, 2]))
                self._add_sum(Sum.total(operands), Domain.between(1, HUGE))
                self._add_connected(operands, relations.touching(edges))
            case relations.Runs() if relation.finals.stop <= _MOST_STATES:
                moves = relation.automaton()
                entered = (
                    sum({1 << state for _, x, state in moves if x == value}) for value in (0, 1)
                )
                self._add_over(
                    Kind.RUNS, operands, [*entered, sum(1 << k for k in relation.finals)]
                )
            case _:
                relation.decompose(self._out)

    def _within(self, operand: Sum, allowed: Domain) -> Sum:
        """An equal operand whose domain is in the set from the start, since it may be an index."""
        low, high = operand.bounds(self._out.domains)
        if allowed.low <= low and high <= allowed.high:
            self._add_sum(operand, allowed)
            return operand
        inside = self._out.new(allowed)
        self._add_sum(inside - operand, ZERO)
        return inside

    def _add_table(self, operands: Sequence[Sum], rows: Sequence[Sequence[int]]) -> None:
        self._add_over(Kind.TABLE, operands, [len(rows), *chain.from_iterable(rows)])

    def _add_connected(self, operands: Sequence[Sum], edges: relations.Edges) -> None:
        beside = relations.neighbours(edges, len(operands))
        starts = list(accumulate(map(len, beside), initial=self._data(chain(*beside))))
        self._add_over(Kind.CONNECTED, operands, starts)

    def _add_different(self, operands: Sequence[Sum]) -> None:
        shifts: dict[int, int] = {}
        reached: list[tuple[int, int]] = []
        for operand in operands:
            plain = Sum(operand.terms)
            if not plain.is_variable or self._variable(plain) in shifts:
                plain = operand
            if (variable := self._variable(plain)) in shifts:
                for one, other in combinations(operands, 2):
                    self._add_sum(one - other, Domain.between(-HUGE, HUGE) - ZERO)
                return
            shifts[variable] = shift = operand.constant - plain.constant
            own = (
                self._out.domains[plain.terms[0][0]].intervals
                if plain.is_variable
                else [plain.bounds(self._out.domains)]
            )
            reached += ((low + shift, high + shift) for low, high in own)
        listed = self._data((len(shifts), *chain(*shifts.items())))
        for variable, shift in shifts.items():
            self._add(Kind.DIFFER, [variable], (shift, listed), on_fix=True)
        values = Domain.union(reached)
        if values.size < len(shifts):
            self._add_sum(_TRUE, ZERO)
        elif values.size == len(shifts) and all(self.words[x + Var.WORDS] for x in shifts):
            while values:
                window = values & Domain.between(values.low, values.low + 62)
                self._add(
                    Kind.COVER,
                    list(shifts),
                    (*shifts.values(), values.low, bits_of(window, values.low)),
                )
                values -= window
