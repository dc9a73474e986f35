"""The expressions in `invent:` lines, which see the rules' own functions and named values."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from cpcompile.compiler.frontend.expand import Expander
from cpcompile.compiler.frontend.failure import Failure
from cpcompile.compiler.frontend.ground import Grounder
from cpcompile.compiler.frontend.names import Declaration, Local, Scope
from cpcompile.compiler.frontend.parser import parse, parse_expression
from cpcompile.compiler.frontend.syntax import Clause, walk
from cpcompile.compiler.frontend.values import LISTS, Misuse, Value
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import PuzzleError, TextError
from cpcompile.setter.invention.grids.drafts import SOLUTION
from cpcompile.setter.invention.grids.entries import Values
from cpcompile.setter.invention.grids.grounding import names_in
from cpcompile.source.model import Label, Source, Statement

LUCK = "PICKED_NUMBER"
"""The random number that `pick` goes by."""
_PICK = f"let pick(list) = list[min(indexes(list)) + {LUCK} mod length(list)]"


class Expression(NamedTuple):
    clause: Clause
    uses: set[str]
    """Every name that it needs, through the named values too."""

    @property
    def labels(self) -> set[Label]:
        return {node.value for node in walk(self.clause.bodies[0]) if node.kind == "text"}


class Language:
    """`made` names what the recipe gives values to. Those hide the rules' own values."""

    def __init__(
        self, source: Source, made: Collection[str], lets: Sequence[Statement], budget: Budget
    ) -> None:
        self.source, self.budget, self._made = source, budget, made
        self.scope = scope = Scope(source)
        own = [each for each in source.outermost if each not in source.blocks]
        clauses = [part for statement in (*own, *lets) for part in self._declared(statement)]
        if "pick" not in scope.functions:
            clauses += self._declared(Statement.at(_PICK, 1))
        for name in (*made, LUCK):
            scope.declared.setdefault(name, Declaration("data"))
        for clause in clauses:
            scope.is_closed = clause.statement in lets
            with self.located(clause.statement):
                scope.resolve(clause, clause, {}, budget)
        scope.is_closed = True
        self.variables = {
            name for name, each in scope.declared.items() if each.kind in ("array", "variable")
        }

    def is_data(self, name: str) -> bool:
        """Whether the rules ask for it."""
        return self.scope.declared[name].kind == "given" or name in self.source.data

    def expression(self, statement: Statement, locals_: Sequence[str] = ()) -> Expression:
        with self.located(statement):
            clause = parse_expression(statement, self.budget)
            clause.slots = len(locals_)
            known = {name: Local(slot) for slot, name in enumerate(locals_)}
            self.scope.resolve(clause, clause, known, self.budget)
        try:
            pending = list(names_in(clause, {}))
            for name in pending:
                if name not in self._made and (let := self.let(name)):
                    pending += names_in(let, {}).difference(pending)
        except RecursionError:
            raise self.refusal(statement, "this uses a function that calls itself") from None
        return Expression(clause, set(pending))

    def let(self, name: str) -> Clause | None:
        """The statement that gives a name its value, or its default."""
        clause = self.scope.declared.get(name, Declaration("variable")).clause
        has_value = clause and clause.kind in ("define", "given")
        return clause if clause and has_value and clause.bodies[0].kind != "every" else None

    def refusal(self, statement: Statement, message: str, hint: str | None = None) -> PuzzleError:
        error = TextError(message, 0, len(statement.text), hint)
        return PuzzleError([self.source.report(statement, error)])

    @contextmanager
    def located(self, statement: Statement) -> Iterator[None]:
        try:
            yield
        except TextError as error:
            raise PuzzleError([self.source.report(statement, error)]) from None

    def _declared(self, statement: Statement) -> list[Clause]:
        with self.located(statement):
            clause = parse(statement, self.budget)
            if clause.kind not in ("declare", "define", "function", "given"):
                return []
            pairs = zip(clause.names, clause.bodies, strict=False) if clause.kind == "given" else ()
            clauses = [replace(clause, names=(n,), bodies=(b,)) for n, b in pairs] or [clause]
            for each in clauses:
                self.scope.declare(each)
            return clauses


class _NotMade(Exception):
    pass


class Frame(dict[str, Value]):
    """The names' values at one point of a recipe. The rules' named values are worked out on demand.

    `g` and `variable` are for conditions on unknowns.
    """

    def __init__(
        self,
        language: Language,
        values: Values,
        g: Grounder | None = None,
        variable: Callable[[str], Value] | None = None,
    ) -> None:
        super().__init__(values)
        self._language = language
        self.g = g or Grounder(language.source.settings, language.budget)
        self._expander = Expander(self.g, variable or values.get(SOLUTION, {}).__getitem__)
        self._expander.named = self
        self.luck, self.has_picked = 0, False

    def __missing__(self, name: str) -> Value:
        if name == LUCK:
            self.has_picked = True
            return self.luck
        if not (let := self._language.let(name)):
            raise _NotMade(name)
        code = self._expander.compile(let.bodies[0], let.statement)
        value = self[name] = code([None] * let.slots)
        return value

    def function(self, expression: Expression) -> Callable[..., Value]:
        """Of the expression's local names."""
        clause, language, g = expression.clause, self._language, self.g
        code = self._expander.compile(clause.bodies[0], clause.statement)

        def run(*locals_: Value) -> Value:
            g.steps = 0
            try:
                return code([*locals_, *[None] * (clause.slots - len(locals_))])
            except Failure as failure:
                raise PuzzleError([failure.diagnostic(language.source)]) from None
            except _NotMade as missing:
                message = f"{missing} has no value yet"
                hint = "make it in an earlier invent: line"
                raise language.refusal(clause.statement, message, hint) from None
            except RecursionError:
                raise language.refusal(clause.statement, "this depends on itself") from None

        return run

    def data(self, expression: Expression, value: Value) -> Any:
        """The value as it could stand in a data block."""
        if type(value) in (int, Label):
            return value
        with suppress(Misuse):
            if isinstance(value, LISTS):
                return [self.data(expression, part) for part in self.g.walked(value)]
        message = "this must come to a whole number, a label or a list of them"
        raise self._language.refusal(expression.clause.statement, message)

    def numbers(self, expression: Expression, low: int, high: int) -> list[int]:
        """One or more, from `low` to `high`."""
        value = self.data(expression, self.function(expression)())
        found = value if isinstance(value, list) else [value]
        if not (found and all(type(each) is int and low <= each <= high for each in found)):
            message = f"this needs whole numbers from {low:,} to {high:,}"
            raise self._language.refusal(expression.clause.statement, message)
        return found
