"""The reference's code for what a step cites: a rule, or an equation that follows from rules.

A column, a difference of totals, or the last digits of an equation are derived here from the
reference's reading of the text. None means that it could not be derived.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.core.domain import Domain, Interval
from cpcompile.reference.machine import Apply, Code, Constant, Recall, Word, variables_of
from cpcompile.reference.operators import COMPARISONS, OPERATORS, Operation, comparison, functions
from cpcompile.reference.program import Program
from cpcompile.setter.deduction.marks import Premise
from cpcompile.source.origin import REPEATS, Origin

_POLYNOMIAL = ("+", "-", "neg", "*", "sum")

Linear = Counter[str]
"""A weight for each variable. The constant is under the empty name."""


class Columns(NamedTuple):
    """A claim that a rule is this sum, column by column from the right."""

    origin: Origin
    columns: Sequence[Sequence[tuple[str | int, int]]]
    carries: Mapping[int, str]
    """The name of the carry into each column that can have one."""


class Added(NamedTuple):
    """A claim that some rules, each with a sign, add up to an equation."""

    parts: tuple[tuple[Premise, int], ...]
    equations: tuple[tuple[tuple[tuple[str, int], ...], int], ...]
    """For each of them, the weighted sum that it says, and its total."""


class Lemmas:
    def __init__(self, program: Program, sums: Iterable[Columns], budget: Budget) -> None:
        self._program, self._base = program, program.settings.base
        self._codes: dict[Origin, Code] = {}
        for code, origin in program.write_code(budget) + program.side_rules:
            is_letter = origin.kind == "leading_zeros"
            self._codes[Origin(origin.kind, letter=origin.letter) if is_letter else origin] = code
        self.domains = {name: program.domains[name] for name in program.names}
        """With the carries."""
        self._columns = {each.origin: self._with_carries(each) for each in sums}

    def code(self, premise: Premise) -> list[Code] | None:
        origin, column, digits = premise
        if origin == REPEATS:
            return list(self._repeats())
        if column is not None:
            columns = self._columns[origin]
            return [self._is_zero(columns[column])] if columns else None
        if digits is not None:
            endings = (self._ending(each, digits) for each in self._conjuncts(origin))
            return [*filter(None, endings)] or [self._codes[origin]]
        return [self._codes[origin]]

    def added(self, claim: Added, values: Callable[[str], Collection[int]]) -> list[Code]:
        """The equation if it can be derived, and otherwise the rules themselves."""
        total = Linear()
        for (premise, sign), (weights, amount) in zip(*claim, strict=True):
            wanted = Linear({**dict(weights), "": -amount})
            codes = (
                self._repeats() if premise.origin == REPEATS else self._conjuncts(premise.origin)
            )
            if not any(_is_same(self._total(code, values), wanted) for code in codes):
                return [code for premise, _ in claim.parts for code in self.code(premise) or ()]
            total.update(_times(wanted, sign))
        return [self._is_zero(total)]

    def is_out_of_bounds(self, code: Code, values: Callable[[str], Collection[int]]) -> bool:
        """Whether it compares sums and products whose least and greatest values rule that out."""
        stack: list[Interval] = []
        for step in code[:-1]:
            if isinstance(step, int):
                stack.append((step, step))
            elif isinstance(step, Word):
                low = high = 0
                for place in step.places:
                    digits = values(place) if isinstance(place, str) else [place]
                    low, high = low * step.base + min(digits), high * step.base + max(digits)
                stack.append((low, high))
            elif isinstance(step, Apply) and _name(step) in _POLYNOMIAL:
                parts = stack[-step.arity :]
                corners = zip(*parts, strict=True) if _name(step) == "sum" else product(*parts)
                ends = [step.function(*corner) for corner in corners]
                stack[-step.arity :] = [(min(ends), max(ends))]
            else:
                return False
        name = _name(code[-1])
        if name not in ("=", "<", "<=", ">", ">="):
            return False
        (a, b), (c, d) = stack
        if name == "=":
            return b < c or d < a
        return not (COMPARISONS[name](a, d) or COMPARISONS[name](b, c))

    def _total(self, code: Code, values: Callable[[str], Collection[int]]) -> Linear | None:
        """What is zero by this condition. n different variables with n values have them all."""
        if _name(code[-1]) == "in" and isinstance(code[-2], Apply | Constant):
            only = code[-2].value if isinstance(code[-2], Constant) else None
            if _name(code[-2]) == ".." and code[-3] == code[-4] and isinstance(code[-3], int):
                return self._linear([*code[:-3], _applied(OPERATORS["-"], 2)])
            if isinstance(only, range | list) and len(only) == 1 and isinstance(only[0], int):
                return self._linear([*code[:-2], only[0], _applied(OPERATORS["-"], 2)])
        if _name(code[-1]) != "distinct":
            return self._difference(code)
        names = variables_of(code, {}) if all(map(_is_variable, code[:-1])) else []
        taken = set().union(*map(values, names))
        return (
            Linear({**dict.fromkeys(names, 1), "": -sum(taken)})
            if len(taken) == len(names)
            else None
        )

    def _repeats(self) -> Iterator[Code]:
        table, program = functions(self._base), self._program
        letters: Code = [Word((name,), self._base) for name in sorted(program.pooled)]
        values = program.settings.values
        if values.listings == values.domain.size:
            yield [*letters, _applied(table["distinct"], len(letters))]
            return
        for value in values.domain:
            occurs = _applied(table["occurs"], len(letters) + 1)
            yield [
                value,
                *letters,
                occurs,
                program.listings(value),
                _applied(comparison(("<=",)), 2),
            ]

    def _with_carries(self, claim: Columns) -> list[Linear] | None:
        """If the columns add up to the rule, then each carry is a whole number within bounds."""
        whole, equations, (low, high) = Linear(), [], (0, 0)
        is_sound = True
        for number, column in enumerate(claim.columns):
            equation = Linear()
            for place, times in column:
                name, weight = (place, times) if isinstance(place, str) else ("", place * times)
                equation[name] += weight
            for name, weight in equation.items():
                values = self.domains[name] if name else Domain.of([1])
                ends = values.low * weight, values.high * weight
                low, high = low + min(ends), high + max(ends)
            whole.update(_times(equation, self._base**number))
            low, high = -(-low // self._base), high // self._base
            if number in claim.carries:
                equation[claim.carries[number]] = 1
            if carry := claim.carries.get(number + 1):
                equation[carry], self.domains[carry] = -self._base, Domain.between(low, high)
            is_last = number + 1 == len(claim.columns)
            is_sound &= not carry if is_last else bool(carry) or low == high == 0
            equations.append(equation)
        stated = (self._difference(code) for code in self._conjuncts(claim.origin))
        return equations if is_sound and any(_is_same(each, whole) for each in stated) else None

    def _opened(self, code: Code) -> Code:
        """With named expressions written out, unless that is very long."""
        found, pending = Code(), code[::-1]
        while pending and len(found) < _LONGEST:
            if isinstance(step := pending.pop(), Recall):
                pending += self._program.definitions[step.name][::-1]
            else:
                found.append(step)
        return code if pending else found

    def _conjuncts(self, origin: Origin) -> Iterator[Code]:
        """Conditions that hold if the rule does. `A = B = C` gives two."""
        pending = [self._opened(self._codes[origin])]
        while pending:
            code = pending.pop()
            name = _name(code[-1])
            if name in ("and", "all"):
                pending += _operands(code)
            elif name[:1] in "=<>" and "," in name:
                sides = _operands(code)
                for sign, left, right in zip(name.split(","), sides, sides[1:], strict=False):
                    yield [*left, *right, _applied(comparison((sign,)), 2)]
            elif name == "not" and _name(code[-2]) == "<>":
                # Both sides are polynomials wherever this is used, so they are defined.
                yield [*code[:-2], _applied(comparison(("=",)), 2)]
            else:
                yield code

    def _difference(self, code: Code) -> Linear | None:
        if _name(code[-1]) != "=":
            return None
        return self._linear([*code[:-1], _applied(OPERATORS["-"], 2)])

    def _linear(self, code: Code) -> Linear | None:
        stack: list[Linear] = []
        for step in code:
            total = Linear()
            if isinstance(step, int):
                total[""] = int(step)
            elif isinstance(step, Word):
                for power, place in enumerate(reversed(step.places)):
                    name, digit = (place, 1) if isinstance(place, str) else ("", place)
                    total[name] += digit * step.base**power
            elif isinstance(step, Apply):
                name, parts = _name(step), stack[-step.arity :]
                del stack[-step.arity :]
                signs = {"+": [1, 1], "-": [1, -1], "neg": [-1], "sum": [1] * step.arity}.get(name)
                if name == "*":
                    parts.sort(key=lambda part: set(part) == {""})
                    signs = [parts[1][""], 0] if set(parts[1]) == {""} else None
                if signs is None:
                    return None
                for part, sign in zip(parts, signs, strict=True):
                    total.update(_times(part, sign))
            else:
                return None
            stack.append(total)
        return stack[0]

    def _is_zero(self, linear: Linear) -> Code:
        code: Code = [linear[""]]
        for name, weight in linear.items():
            if name and weight:
                code += [Word((name,), self._base), weight, _applied(OPERATORS["*"], 2)]
        return [*code, _applied(functions(self._base)["sum"], len(code) // 3 + 1), 0, _EQUAL]

    def _ending(self, code: Code, digits: int) -> Code | None:
        """Sums and products keep their last digits when each word loses its others."""
        sides = code[:-1]
        if _name(code[-1]) != "=" or not all(
            isinstance(step, int | Word) or _name(step) in _POLYNOMIAL for step in sides
        ):
            return None
        short = [Word(s.places[-digits:], s.base) if isinstance(s, Word) else s for s in sides]
        minus, modulo = (_applied(OPERATORS[name], 2) for name in ("-", "mod"))
        return [*short, minus, self._base**digits, modulo, 0, _EQUAL]


def _applied(operation: Operation, arity: int) -> Apply:
    return Apply(f"{operation.name}/{arity}", arity, operation.function, operation.gives)


_EQUAL, _LONGEST = _applied(comparison(("=",)), 2), 100_000


def _name(step: Any) -> str:
    return step.label.partition("/")[0] or "/" if isinstance(step, Apply) else "?"


def _is_variable(step: Any) -> bool:
    return isinstance(step, Word) and len(step.places) == 1 and isinstance(step.places[0], str)


def _operands(code: Code) -> list[Code]:
    starts: list[int] = []
    for position, step in enumerate(code[:-1]):
        if isinstance(step, Apply):
            del starts[len(starts) - step.arity + 1 :]
        else:
            starts.append(position)
    return [code[start:stop] for start, stop in zip(starts, [*starts[1:], -1], strict=True)]


def _times(linear: Linear, factor: int) -> dict[str, int]:
    return {name: weight * factor for name, weight in linear.items()}


def _is_same(one: Linear | None, other: Linear) -> bool:
    """As equations, which may be negated."""
    return one is not None and any(one == Linear(_times(other, sign)) for sign in (1, -1))
