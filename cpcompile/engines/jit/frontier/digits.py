"""Long ranges in binary, so that a sweep counts them in a few steps for each digit.

The sweep goes from the lowest digits up, and a linear rule then needs only its carry. This covers
sums, comparisons, remainders by constants, maxima, and products with a number of few values.
"""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from cpcompile.compiler import flat as primitives
from cpcompile.compiler.flat import Constraint, Flat, Sum
from cpcompile.compiler.lower.builder import ONE, ZERO, Builder
from cpcompile.core.budget import Budget
from cpcompile.core.domain import Domain, Interval
from cpcompile.engines.jit.frontier.factors import Unsuitable

LONG = 64
"""A variable with more values than this is written in binary."""

_MOST_DIGITS, _MOST_INTERVALS = 20_000, 64
_MOST_CASES, _MOST_DIFFERENT = 16, 12
_BOOLEAN = Domain.between(0, 1)
_Tests = primitives.Linear | primitives.Comparison


class Binary(NamedTuple):
    flat: Flat
    order: list[int]
    """The short variables, the digits, and then the truths that depend on those.

    It is empty if no range is long.
    """


def in_binary(flat: Flat, is_downwards: bool, budget: Budget) -> Binary:
    """The digits count up from each range's least value, or else down from its greatest."""
    linear = _Linear(flat, budget)
    for constraint in flat.constraints:
        linear.rewrite(constraint)
    domains, out = linear.out.domains, Builder(budget)
    images, digits = list[Sum](), list[tuple[int, int]]()
    substitutes = linear.substitutes()
    # The rule that defines a substitute is always true of its image, so it caps nothing.
    caps: dict[Constraint, list[int]] = {
        rule: _capped(rule, domains)
        for rule in linear.out.constraints
        if isinstance(rule, primitives.Linear)
        and substitutes.keys().isdisjoint(variable for variable, _ in rule.total.terms)
    }
    capped = set[int]().union(*caps.values())
    for variable, domain in enumerate(domains):
        if variable in substitutes:
            images.append(ZERO)
            continue
        if domain.size <= LONG:
            images.append(out.new(domain))
            continue
        places = [out.new(_BOOLEAN) for _ in range((domain.high - domain.low).bit_length())]
        digits += ((k, place.terms[0][0]) for k, place in enumerate(places))
        if len(digits) > _MOST_DIGITS or len(domain.intervals) > _MOST_INTERVALS:
            raise Unsuitable
        distance = Sum.weighted((place, 1 << k) for k, place in enumerate(places))
        images.append(domain.high - distance if is_downwards else distance + domain.low)
        if variable not in capped:
            out.require(images[-1], domain)
        elif is_downwards:
            images[-1] += (1 << len(places)) - domain.size

    def image(total: Sum) -> Sum:
        return Sum.weighted((images[v], weight) for v, weight in total.terms) + total.constant

    for variable, total in substitutes.items():
        images[variable] = image(total)
    truths: list[int] = []
    for constraint in linear.out.constraints:
        binary = constraint.with_sums(map(image, constraint.sums()))
        if (
            isinstance(binary, _Tests)
            and isinstance(constraint, _Tests)
            and not caps.get(constraint)
        ):
            # Digits can overshoot a range, but its own rule or a cap sees to that.
            possible = Domain.between(*constraint.total.bounds(domains))
            beyond = Domain.between(*out.bounds(binary.total)) - possible
            ends = (each for each in beyond.intervals if _touches(each, binary.allowed))
            binary = replace(binary, allowed=Domain.union((*binary.allowed.intervals, *ends)))
        out.add(binary)
        if isinstance(binary, primitives.Comparison) and linear.is_long(constraint):
            truths += (variable for variable, _ in binary.target.terms)
    later = dict.fromkeys([*(variable for _, variable in sorted(digits)), *truths])
    outputs = tuple((name, image(total)) for name, total in flat.outputs)
    return Binary(
        Flat(tuple(out.domains), tuple(out.constraints), outputs, None, (), flat.base),
        [*(v for v in range(len(out.domains)) if v not in later), *later] if digits else [],
    )


def _capped(rule: primitives.Linear, domains: list[Domain]) -> list[int]:
    """The long variables that this sum keeps within their ranges, if none is below its range.

    They need no rule of their own, which would take a bit of every state.
    """
    if not rule.allowed or len({weight > 0 for _, weight in rule.total.terms}) != 1:
        return []
    low, high = rule.total.bounds(domains)
    room = rule.allowed.high - low if rule.total.terms[0][1] > 0 else high - rule.allowed.low
    return [
        variable
        for variable, weight in rule.total.terms
        if len((domain := domains[variable]).intervals) == 1
        and domain.size > max(LONG, room // abs(weight))
    ]


def _touches(interval: Interval, domain: Domain) -> bool:
    return interval[0] - 1 in domain or interval[1] + 1 in domain


class _Linear:
    """Leaves long variables only in sums and comparisons."""

    def __init__(self, flat: Flat, budget: Budget) -> None:
        self.out = Builder(budget)
        self.out.domains = list(flat.domains)

    def is_long(self, constraint: Constraint) -> bool:
        domains = self.out.domains
        return any(domains[v].size > LONG for total in constraint.sums() for v, _ in total.terms)

    def rewrite(self, constraint: Constraint) -> None:
        out = self.out
        out.origin = constraint.origin
        match constraint:
            case primitives.Maximum(target=target, operands=operands):
                for operand in operands:
                    out.require_at_most(operand, target)
                out.require_at_most(ONE, Sum.total(out.at_most(target, each) for each in operands))
            case primitives.Linear() | primitives.Comparison():
                out.add(constraint)
            case _ if not self.is_long(constraint):
                out.add(constraint)
            case primitives.Product(target=target, left=left, right=right):
                self._require_product(target, left, right)
            case primitives.Division(
                quotient=quotient, remainder=rest, dividend=dividend, divisor=divisor
            ):
                self._require_product(dividend - rest, quotient, divisor)
                for less, more in ((ZERO, quotient), (ZERO, rest), (rest + 1, divisor)):
                    out.require_at_most(less, more)
            case primitives.Element(target=target, index=index, table=table) if len(table) <= LONG:
                out.require(index, Domain.between(0, len(table) - 1))
                picks = (out.holds(index, Domain.of([k])) for k in range(len(table)))
                out.require_equal(target, Sum.weighted(zip(picks, table, strict=True)))
            case primitives.AllDifferent(operands=operands) if len(operands) <= _MOST_DIFFERENT:
                for one, other in combinations(operands, 2):
                    possible = Domain.between(*out.bounds(one - other))
                    out.require(one - other, possible - Domain.of([0]))
            case _:
                raise Unsuitable

    def substitutes(self) -> dict[int, Sum]:
        """Long variables that need no digits: each is a sum of short ones, or of one long one."""
        out, found, used = self.out, dict[int, Sum](), set[int]()
        for rule in list(out.constraints):
            if not isinstance(rule, primitives.Linear) or rule.allowed.size > 1:
                continue
            terms = dict(rule.total.terms)
            long = [variable for variable in terms if out.domains[variable].size > LONG]
            units = [variable for variable in long if abs(terms[variable]) == 1]
            is_simple = len(long) == 1 or len(terms) == 2
            if is_simple and units and units[0] not in used and found.keys().isdisjoint(terms):
                variable = units[0]
                found[variable] = (
                    Sum.of(variable) - (rule.total - rule.allowed.low) * terms[variable]
                )
                out.require(found[variable], out.domains[variable])
                used.update(terms)
        return found

    def _require_product(self, target: Sum, left: Sum, right: Sum) -> None:
        out = self.out
        short, other = sorted((left, right), key=self._size)
        if self._size(short) > _MOST_CASES:
            raise Unsuitable
        values = [short.constant]
        for variable, coefficient in short.terms:
            values = [short.constant + coefficient * value for value in out.domains[variable]]
        if len(values) == 1:
            out.require_equal(target, other * values[0])
            return
        for value in values:
            out.require_at_most(out.equal(short, Sum((), value)), out.equal(target, other * value))

    def _size(self, affine: Sum) -> int:
        return max((self.out.domains[variable].size for variable, _ in affine.terms), default=1)
