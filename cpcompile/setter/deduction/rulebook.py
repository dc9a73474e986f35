"""A puzzle's rules, sorted into the kinds that people reason about."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from cpcompile.compiler import relations
from cpcompile.compiler.frontend import primitives
from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.frontend.functions import DISTINCT
from cpcompile.compiler.frontend.ground import columns_of
from cpcompile.compiler.frontend.values import UNDEFINED, Primitive, Unknown, Value, variables_in
from cpcompile.core.budget import Budget
from cpcompile.core.domain import Domain
from cpcompile.runtime.collector import without_collecting
from cpcompile.setter.deduction import shapes
from cpcompile.setter.deduction.appearance import Appearance, appearance_of
from cpcompile.setter.deduction.columns import (
    ColumnSum,
    collected,
    column_sum,
    last_digits,
    terms_of,
)
from cpcompile.setter.deduction.formulas import Either, Formula, Rows
from cpcompile.setter.deduction.groups import Group
from cpcompile.setter.deduction.houses import House
from cpcompile.setter.deduction.marks import (
    Marks,
    Premise,
    Reason,
    Shelf,
    freedom,
    ranks,
    scale_of,
)
from cpcompile.setter.deduction.sums import Equation, Offset, Shares, Sum
from cpcompile.source.origin import REPEATS, Origin

MOST_VALUES = 10_000
MOST_CANDIDATES = 2_000_000
# In bits of freedom. A wider choice between alternatives is taken one alternative at a time.
_WIDEST_TABLE = 11.5
_SMALL_RULE = 10
_DEEPEST_CHOICE, _MOST_PAIRS = 6, 5_000
_FLAGGED = {
    relations.Runs: shapes.Runs,
    relations.Loop: shapes.Loop,
    relations.Connected: shapes.Connected,
}


class TooWide(Exception):
    """The variables have too many values to keep as candidates."""


class Given(NamedTuple):
    """A rule that only states a variable's value or range. It takes no step."""

    origin: Origin
    variable: int
    mask: int
    is_value: bool


class Rulebook:
    """The variables are numbered as in `names`: the puzzle's own, and then the carries."""

    @without_collecting()
    def __init__(self, analysis: Analysis, budget: Budget) -> None:
        self.analysis, self.budget, settings = analysis, budget, analysis.source.settings
        self.names = [variable.name for variable in analysis.variables]
        self.size = len(self.names)
        own = analysis.declarations.domains
        domains = {name: own.get(name, settings.values.domain) for name in self.names}
        every = Domain.union(part for domain in set(domains.values()) for part in domain.intervals)
        if every.size > MOST_VALUES or every.size * self.size > MOST_CANDIDATES:
            raise TooWide(
                f"the variables have more than {MOST_VALUES:,} values"
                if every.size > MOST_VALUES
                else f"the variables times their values are more than {MOST_CANDIDATES:,}"
            )
        self.sums: dict[Origin, ColumnSum] = {}
        self.carries: dict[int, tuple[Origin, int]] = {}
        """The sum of each carry, and the column that it goes into."""
        for origin, whole in analysis.rules:
            if type(whole) is Unknown and (found := column_sum(whole, settings.base, domains)):
                self.sums[origin] = found
                for column, ends in enumerate(found.carries):
                    if ends != (0, 0):
                        self.carries[len(self.names)] = origin, column
                        self.names.append(name := f"carry {len(self.carries)}")
                        domains[name] = Domain.between(*ends)
                        every = Domain.union([*every.intervals, ends])
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.scale = scale = scale_of(tuple(every))
        masks = {domain: scale.mask(domain) for domain in set(domains.values())}
        self.declared: Marks = [masks[domains[name]] for name in self.names]
        self.nonzero = [
            number
            for number, (name, domain, _) in enumerate(analysis.variables)
            if domain != domains[name]
        ]
        """The letters that start a word."""
        self.shelf = Shelf(scale, self.declared, budget)
        self.givens: list[Given] = []
        self.parts: list[Reason] = list(self._repeats())
        self._groups: dict[object, Group] = {}
        for origin, whole in analysis.rules:
            budget.check()
            self._add(origin, whole)

    def _add(self, origin: Origin, whole: Value) -> None:
        if origin in self.sums:
            self.parts += self._columns(origin)
            return
        parts: list[Reason] = []
        givens, conjuncts = len(self.givens), list(_conjuncts(whole, True))
        for condition, is_true in conjuncts:
            if given := self._given(origin, condition, is_true, not conjuncts[1:]):
                self.givens.append(given)
            else:
                parts += self._parts(Premise(origin), condition, is_true)
        # People take in a small rule at once, and not one condition of it after another.
        scope = {variable for part in parts for variable in part.scope}
        if (
            conjuncts[1:]
            and givens == len(self.givens)
            and all(isinstance(part, Sum | Formula) for part in parts)
            and 0 < freedom(self.declared, scope) <= _SMALL_RULE
        ):
            parts = [self._formula(Premise(origin), whole, True)]
        self.parts += parts

    @cached_property
    def appearance(self) -> Appearance:
        return appearance_of(self.analysis)

    def without_helpers(self, variables: Iterable[int]) -> list[int]:
        helpers = self.appearance.helpers
        return [each for each in variables if self.names[each].partition("[")[0] not in helpers]

    def stated_values(self) -> dict[str, Origin]:
        """The variables that a rule simply gives."""
        return {self.names[each.variable]: each.origin for each in self.givens if each.is_value}

    def group(self, rules: Sequence[Sum | Formula], context: Sequence[Reason] = ()) -> Group:
        key = tuple(rules), tuple(context)
        if key not in self._groups:
            self._groups[key] = Group(*key, self.shelf)
        return self._groups[key]

    def sum_of(self, premises: tuple[Premise, ...], equation: Equation) -> Sum:
        return Sum.of(premises, equation, self.scale, self.declared)

    def _repeats(self) -> Iterator[Reason]:
        pooled = [number for number, each in enumerate(self.analysis.variables) if each.pooled]
        listings = self.analysis.source.settings.values.by_multiplicity()
        if len(pooled) > 1 and set(listings) == {1}:
            yield House(Premise(REPEATS), pooled, self.declared)
            return
        for times, values in listings.items():
            for value in self.budget.watching(values if times < len(pooled) else ()):
                wanted = self.scale.bit[value].bit_length() - 1
                shares = {rank: int(rank == wanted) for rank in ranks(self.declared[pooled[0]])}
                part = Sum(
                    (Premise(REPEATS),), dict.fromkeys(pooled, shares), Domain.between(0, times)
                )
                part.is_count = True
                yield part

    def _columns(self, origin: Origin) -> Iterator[Sum]:
        columns, _, base = self.sums[origin]
        carry = {column: n for n, (owner, column) in self.carries.items() if owner == origin}
        for number, column in enumerate(columns):
            places = collected(column).items()
            weights = {self.numbers[p]: times for p, times in places if isinstance(p, str)}
            weights |= {carry[k]: n for k, n in ((number, 1), (number + 1, -base)) if k in carry}
            total = -sum(place * times for place, times in places if isinstance(place, int))
            yield self.sum_of((Premise(origin, number),), Equation(weights, total))

    def _given(
        self, origin: Origin, condition: Value, is_true: bool, is_whole: bool
    ) -> Given | None:
        """A value, such as `A = 3`, or a range that a loop states, such as `cell[r, c] > 0`."""
        kind = getattr(condition, "primitive", None)
        if kind is not primitives.WITHIN and kind not in primitives.COMPARISONS.values():
            return None
        node, *others = [each for each in condition.arguments if type(each) is Unknown]
        is_value = is_true and kind is primitives.COMPARISONS["="]
        is_cage = node.primitive and node.primitive.name in ("sum", "product")
        if is_cage and is_value and is_whole and len(node.arguments) == 1:
            (node,) = node.arguments
        if node.primitive or others or not (is_value or origin.turns):
            return None
        variable = self.numbers[node.data]
        holds = self._tabulated(condition, variable)
        return Given(origin, variable, sum(1 << r for r in holds if holds[r] == is_true), is_value)

    def _parts(self, premise: Premise, condition: Value, is_true: bool) -> Iterator[Reason]:
        if type(condition) is not Unknown or not variables_in([condition]):
            (value,) = self.analysis.values([condition], {})
            yield from [] if bool(value) == is_true else [Sum((premise,), {}, Domain())]
            return
        is_pair = condition.primitive is primitives.COMPARISONS["<>"] and premise.origin.turns
        if is_true and is_pair and self._are_variables(condition.arguments):
            yield House(premise, [self.numbers[e.data] for e in condition.arguments], self.declared)
            return
        if is_true and condition.primitive is DISTINCT:
            yield from self._distinct(premise, condition)
            return
        is_shape = is_true and condition.primitive is primitives.RELATED
        if is_shape and (parts := self._shape(premise, condition)):
            yield from parts
            return
        yield self._part(premise, condition, is_true, 0)
        for digits, alike in (
            last_digits(condition, self.analysis.source.settings) if is_true else ()
        ):
            yield self._formula(premise._replace(digits=digits), alike, True)

    def _part(self, premise: Premise, condition: Unknown, is_true: bool, depth: int) -> Reason:
        if found := self._sum(premise, condition, is_true):
            return found
        formula = self._formula(premise, condition, is_true)
        kind, shape = condition.data if condition.primitive is primitives.RELATED else (None, ())
        entries = condition.arguments
        if kind is relations.Differ:
            pairs = zip(entries, entries[len(entries) // 2 :], strict=False)
            unequal = tuple(_made_up(primitives.COMPARISONS["<>"], *pair) for pair in pairs)
            return self._part(premise, _made_up(primitives.ANY, *unequal), is_true, depth)
        is_wide = freedom(self.declared, formula.scope) > _SMALL_RULE
        if kind is relations.Table and is_true and is_wide and self._are_variables(entries):
            return Rows(premise, [self.numbers[each.data] for each in entries], shape, self.scale)
        if (
            condition.primitive is (primitives.ANY if is_true else primitives.ALL)
            and freedom(self.declared, formula.scope) > _WIDEST_TABLE
            and depth < _DEEPEST_CHOICE
        ):
            options = [[*_conjuncts(*each)] for each in _conjuncts(condition, is_true, False)]
            if all(variables_in([part]) for option in options for part, _ in option):
                return Either(
                    premise,
                    [
                        [self._part(premise, *each, depth + 1) for each in parts]
                        for parts in options
                    ],
                )
        return self.group([formula]) if depth else formula

    def _are_variables(self, entries: Sequence[Value]) -> bool:
        """And no two are the same one."""
        return len({e for e in entries if type(e) is Unknown and not e.primitive}) == len(entries)

    def _formula(self, premise: Premise, condition: Unknown, is_true: bool) -> Formula:
        return Formula(premise, condition, is_true, self.numbers, self.shelf, self.analysis.facts)

    def _distinct(self, premise: Premise, condition: Unknown) -> Iterator[Reason]:
        entries = condition.arguments
        if self._are_variables(entries):
            yield House(premise, [self.numbers[each.data] for each in entries], self.declared)
            return
        pairs = combinations(entries, 2)
        if not 1 < len(entries) ** 2 <= 2 * _MOST_PAIRS:
            yield self._formula(premise, condition, True)
            return
        for pair in pairs:
            if Unknown in map(type, pair):
                yield from self._parts(premise, _made_up(primitives.COMPARISONS["<>"], *pair), True)
            elif pair[0] == pair[1]:
                yield Sum((premise,), {}, Domain())

    def _shape(self, premise: Premise, condition: Unknown) -> list[Reason]:
        (kind, shape), operands = condition.data, condition.arguments
        if kind is not relations.Circuit and kind not in _FLAGGED:
            return []
        terms = [self._term(operand) for operand in operands]
        tables = dict(filter(None, terms))
        if len(tables) < len(operands):
            return []
        if kind is relations.Circuit:
            gaps = {self.scale.values[r] - n for each in tables.values() for r, n in each.items()}
            if len(gaps) > 1:
                return []
            circuit = shapes.Circuit(premise, [*tables], min(gaps), self.scale)
            return [House(premise, tables, self.declared), circuit]
        flags = [shapes.Flag(v, sum(n << r for r, n in each.items())) for v, each in tables.items()]
        parts: list[Reason] = [_FLAGGED[kind](premise, flags, shape)]
        meeting: dict[int, dict[int, Shares]] = {}
        for flag, edge in zip(flags, shape if kind is relations.Loop else (), strict=False):
            for point in edge:
                meeting.setdefault(point, {})[flag.variable] = tables[flag.variable]
        return parts + [
            shapes.Point((premise,), each, Domain.of([0, 2])) for each in meeting.values()
        ]

    def _term(self, value: Value) -> tuple[int, Shares] | None:
        """The variable and its table, if the value is a whole number that depends on just one."""
        names = variables_in([value])
        if len(names) != 1:
            return None
        table = self._tabulated(value, variable := self.numbers[names[0]])
        is_whole = all(type(each) in (int, bool) for each in table.values())
        return (variable, table) if is_whole else None

    def _tabulated(self, node: Unknown, variable: int) -> dict[int, Value]:
        values = self.scale.listed(mask := self.declared[variable])
        if node.primitive:
            named = {self.names[variable]: values}
            (found,) = columns_of([node], named, len(values), self.budget, self.analysis.facts)
            values = list(found)
        return dict(zip(ranks(mask), values, strict=True))

    def _sum(self, premise: Premise, condition: Unknown, is_true: bool) -> Sum | None:
        kind, sides = condition.primitive, condition.arguments
        if kind is not primitives.WITHIN and kind not in primitives.COMPARISONS.values():
            return None
        if any(each is UNDEFINED or not getattr(each, "is_defined", True) for each in sides):
            return None
        terms, constant = terms_of(sides[0], sides[1] if sides[1:] else 0, opens_words=True)
        if type(constant) is not int or any(each.denominator > 1 for each in sides):
            return None
        shares: dict[int, Counter[int]] = {}
        for node, weight in terms.items():
            for part in _counted(node):
                if type(part) is not Unknown:
                    constant += weight * part
                elif term := self._term(part):
                    added = {rank: weight * share for rank, share in term[1].items()}
                    shares.setdefault(term[0], Counter()).update(added)
                else:
                    return None
        low = constant + sum(min(each.values()) for each in shares.values())
        high = constant + sum(max(each.values()) for each in shares.values())
        assert kind
        reach, zero = Domain.between(low, high), Domain.of([0])
        allowed = {
            "=": zero,
            "<>": reach - zero,
            "<": Domain.between(low, -1),
            "<=": Domain.between(low, 0),
            "in": condition.data,
        }[kind.name]
        allowed = (allowed if is_true else reach - allowed).preimage(1, constant)
        weights = None
        if all(node.primitive is None for node in terms):
            weights = {self.numbers[node.data]: weight for node, weight in terms.items()}
        if terms and max(terms.values()) < 0:
            allowed = allowed.preimage(-1, 0)
            weights = weights and {each: -weight for each, weight in weights.items()}
            shares = {v: Counter({r: -n for r, n in each.items()}) for v, each in shares.items()}
        is_offset = weights and sorted(weights.values()) == [-1, 1] and allowed.size == 1
        is_offset = is_offset and self.scale.is_unbroken and allowed.magnitude < MOST_VALUES
        found = (Offset if is_offset else Sum)((premise,), shares, allowed, weights)
        found.is_count = all(set(each.values()) <= {0, 1} for each in shares.values())
        return found


def _conjuncts(
    condition: Value, is_true: bool, is_and: bool = True
) -> Iterator[tuple[Value, bool]]:
    """Conditions that all have their stated truth. Without `is_and`, at least one of them has."""
    pending, seen = [(condition, is_true)], set()
    while pending:
        if (item := pending.pop()) in seen:
            continue
        seen.add(item)
        kind = getattr(item[0], "primitive", None)
        if kind is primitives.NOT:
            pending.append((item[0].arguments[0], not item[1]))
        elif kind is (primitives.ALL if item[1] == is_and else primitives.ANY):
            pending += ((each, item[1]) for each in reversed(item[0].arguments))
        else:
            yield item


def _made_up(primitive: Primitive, *arguments: Value) -> Unknown:
    """A condition that the text only implies. Its serial number puts it after its arguments."""
    serial = 1 + max(each.serial for each in arguments if type(each) is Unknown)
    return Unknown(serial, primitive, None, arguments, (0, 1))


def _counted(node: Unknown) -> Sequence[Value]:
    """Parts that add up to the node: `occurs` of a known value has one for each entry."""
    if not node.primitive or node.primitive.name != "occurs" or type(node.arguments[0]) is not int:
        return [node]
    wanted, *entries = node.arguments
    return [
        _made_up(primitives.COMPARISONS["="], entry, wanted)
        if type(entry) is Unknown
        else int(entry == wanted)
        for entry in entries
    ]
