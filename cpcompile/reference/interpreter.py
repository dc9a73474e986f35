"""One run through a puzzle's statements: to check an assignment, or to write postfix code."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.core.limits import MAX_LOOP_STEPS
from cpcompile.reference.knowledge import Candidates, clue
from cpcompile.reference.machine import (
    Apply,
    Batch,
    Code,
    Constant,
    Recall,
    Word,
    evaluate,
    spelled,
    variables_of,
)
from cpcompile.reference.operators import OPERATORS, Operation
from cpcompile.reference.terms import Term, Terms
from cpcompile.reference.values import UNDEFINED, Array, length
from cpcompile.source.model import Statement

Expression = Callable[["Run"], Any]
_STEPS_BETWEEN_CHECKS = 256
_UNCOUNTED = frozenset({"neg", "not", "and", "or", "xor", "mod", "div", "in", "not-in"})


class Named(NamedTuple):
    """What a name outside any block stands for. It is worked out when it is first used."""

    statement: Statement
    expression: Expression


class Definitions(dict[str, Code]):
    """The code of each named expression, and of each term that is used more than once."""

    def __init__(self) -> None:
        super().__init__()
        self.numbers = count(1)


class Run(Terms):
    def __init__(
        self,
        named: Mapping[str, Named],
        lowest: Callable[[str], int],
        budget: Budget,
        assignment: Mapping[str, int] | None = None,
        definitions: Definitions | None = None,
        taught: Mapping[tuple[str, int], Candidates] | None = None,
    ) -> None:
        super().__init__(assignment is not None)
        self._named, self._budget, self._assignment = named, budget, assignment
        self._definitions = Definitions() if definitions is None else definitions
        self._lowest = lowest
        self._taught = taught or {}
        self._begun: set[str] = set()
        self._applies: dict[tuple[Operation, int], Apply] = {}
        self._clues: dict[Statement, int] = {}
        self._steps = self._next_check = 0
        self.slots: dict[object, Any] = {}
        """Each name's value. No function calls itself, so a local name needs only one slot."""
        self.left_out: Mapping[str | int, int] = {}
        """A value to write for each variable that the program is without."""
        self.turns: list[int] = []
        self.statement = Statement.at("", 1)

    def word(self, word: Word) -> Term:
        if self._assignment is None:
            if self.left_out:
                word = word._replace(places=tuple([self.left_out.get(p, p) for p in word.places]))
            return Term(word, (), "number", None)
        value = 0
        for place in word.places:
            value = value * word.base + (self._assignment[place] if type(place) is str else place)  # type: ignore[operator]
        return Term(word, (), "number", value)

    def array(self, names: Array, base: int) -> Array:
        """The variables, in the shape of their names."""
        if names and type(names[0]) is Array:
            return Array([self.array(row, base) for row in names], names.first)
        if (values := self._assignment) is None:
            return Array([self.word(Word((name,), base)) for name in names], names.first)
        return Array([Term(None, (), "number", values[name]) for name in names], names.first)

    def named(self, name: str) -> Any:
        if name in self.slots:
            return self.slots[name]
        if name in self._begun:
            raise ValueError(f"{name} is defined by itself")
        self._begun.add(name)
        user = self.statement
        self.statement, expression = self._named[name]
        value = self.slots[name] = kept(expression(self))
        self.statement = user
        if type(value) is Term and value.arguments and not value.name and not self.has_values:
            self._define(value, name)
        return value

    def walk(self, items: Any) -> Iterable[Any]:
        """A loop's values, with an eye on the clock."""
        if type(items) is Term:
            items = self.certain(items) if items.step is OPERATORS[".."] else self.entries(items)
        steps = len(items) if type(items) is list else length(items)
        if steps > _STEPS_BETWEEN_CHECKS:
            return self._counting(items)
        self.count(steps)
        return items  # type: ignore[no-any-return]

    def each(self, items: Term, result: Callable[[Term], Any]) -> Term:
        """The result for each entry of a list whose length depends on the solution."""
        if self.has_values:
            if items.value is UNDEFINED:
                return items
            found = [result(Term(None, (), "number", entry)) for entry in items.value]
            return Term(None, (), "list", [getattr(each, "value", each) for each in found])
        # The result becomes code of its own, in which the entry is one more variable.
        own, definitions = f"#{next(self._definitions.numbers)}", self._definitions
        code = self.code([result(Term(Word((own,), 2), (), "number", None))])
        names = [name for name in variables_of(code, definitions) if name != own]

        def results(entries: Any, *values: int) -> Any:
            if not entries:
                return entries
            fixed = dict(zip(names, values, strict=True))
            return list(evaluate(code, definitions, Batch([own], list(zip(entries)), fixed))[0])

        others = [Term(Word((name,), 2), (), "number", None) for name in names]
        return self.term(
            Operation(f"each({own}: {spelled(code)})", results, "list"), [items, *others]
        )

    def certain(self, term: Term) -> Any:
        """The value of a loop's test or range that mentions a variable, as `1 in [1, A]` does.

        The compiler accepts one only if no variable can change it, so any assignment will do.
        """
        if self.has_values:
            return term.value
        code = self.code([term])
        sample = {name: self._lowest(name) for name in variables_of(code, self._definitions)}
        return evaluate(code, self._definitions, Batch([], [()], sample))[0][0]

    def _counting(self, items: Iterable[Any]) -> Iterable[Any]:
        for item in items:
            self.count(1)
            yield item

    def count(self, steps: int) -> None:
        self._steps += steps
        if self._steps >= self._next_check:
            self._next_check = self._steps + _STEPS_BETWEEN_CHECKS
            self._budget.check()
            # The compiler keeps the stated limit. It may count the prelude's steps differently.
            if self._steps > 10 * MAX_LOOP_STEPS:
                raise OverflowError

    def clue(self, name: str, told: Any, wanted: Any) -> Term:
        line = self.statement
        number = self._clues[line] = self._clues.get(line, 0) + 1
        told = self.whole(told)
        code = self.code([told, self.whole(wanted)])
        candidates = self._taught.get((line.file, line.line))
        test = clue(name, code, self._definitions, candidates, (line, number), self._budget)
        return self.term(Operation(name, test, "condition"), [told])

    def code(self, values: list[Any]) -> Code:
        """Postfix code that leaves these values on the stack."""
        code: Code = []
        pending = values[::-1]
        while pending:
            item = pending.pop()
            if type(item) is Term:
                if type(item.step) is Word:
                    code.append(item.step)
                elif item.name or item.uses > 1:
                    code.append(Recall(item.name or self._define(item, "")))
                else:
                    pending += (self._apply(item), *item.arguments[::-1])
            else:
                code.append(item if isinstance(item, Apply | int) else Constant(item))
        return code

    def _define(self, term: Term, name: str) -> str:
        name = name or f"#{next(self._definitions.numbers)}"
        self._definitions[name] = [*self.code(list(term.arguments)), self._apply(term)]
        term.name = name
        return name

    def _apply(self, term: Term) -> Apply:
        operation = term.step
        assert isinstance(operation, Operation)
        key = operation, len(term.arguments)
        if key not in self._applies:
            name = operation.name
            is_function = name[0].isalpha() and name not in _UNCOUNTED and "," not in name
            label = f"{name}/{key[1]}" if is_function else name
            self._applies[key] = Apply(label, key[1], operation.function, operation.gives)
        return self._applies[key]


def kept(value: Any) -> Any:
    """A list that gets a name may be used often, so it should keep what is worked out about it."""
    return Array(value) if type(value) is list else value
