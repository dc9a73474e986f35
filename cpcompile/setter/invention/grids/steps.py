"""The steps that `invent:` lines stand for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import Any

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.frontend.declarations import Declarations
from cpcompile.compiler.frontend.values import Indexed, Value, is_condition, shown
from cpcompile.compiler.problem import Variable
from cpcompile.core.diagnostics import PuzzleError
from cpcompile.core.domain import Domain
from cpcompile.setter.invention.grids.bench import Bench, conditions_of
from cpcompile.setter.invention.grids.drafts import SOLUTION, Clue, Made, Step, Unfit
from cpcompile.setter.invention.grids.entries import (
    EMPTY,
    STATEMENTS,
    Place,
    Values,
    entries,
    grid_of,
    nearest_first,
)
from cpcompile.setter.invention.grids.language import Expression, Frame, Language
from cpcompile.setter.invention.grids.model import Assignment, Model
from cpcompile.setter.invention.grids.paths import with_more_paths
from cpcompile.setter.invention.grids.regions import Cutter, regions_in
from cpcompile.setter.invention.grids.solutions import random_solution

LONGEST_SIDE = 100
_LUCK_BITS, _PICKS_TRIED = 40, 8
_LARGEST = 10**9


@dataclass(eq=False)
class Line(Step):
    """A step that gives one name its value."""

    language: Language
    name: str
    expressions: list[Expression] = field(default_factory=list, init=False)
    """All of its expressions."""

    @property
    def uses(self) -> set[str]:
        return {name for expression in self.expressions for name in expression.uses}

    def blank(self, values: Values) -> Any:
        """Its value while the solution that it needs is being found."""
        return []

    def _test(self, values: Values, test: Expression | None) -> Callable[[list[Place]], bool]:
        if not test:
            return lambda part: True
        holds = Frame(self.language, values).function(test)
        return lambda part: _condition(self.language, test, holds(list(map(list, part)))) is True


def _condition(language: Language, expression: Expression, value: Value) -> Value:
    if not is_condition(value):
        raise language.refusal(expression.clause.statement, "this must be a condition")
    return value


def _shape(frame: Frame, sides: Sequence[Expression]) -> Place:
    return tuple(frame.numbers(side, 1, LONGEST_SIDE)[0] for side in sides)


@dataclass(eq=False)
class Formula(Line):
    """Each entry is the value of an expression. Its state is the luck of each that picks."""

    sides: list[Expression]
    body: Expression
    style: str
    """`clues` or `givens`, if entries may be taken out."""
    removed: Expression | None
    """What then stands there, if it is not empty."""

    def blank(self, values: Values) -> Any:
        return grid_of({}, _shape(Frame(self.language, values), self.sides))

    def make(self, values: Values, rng: Random, old: Any, at: Place | None) -> Made:
        frame = Frame(self.language, values)
        shape, function = _shape(frame, self.sides), frame.function(self.body)
        luck: dict[Place, int] = {}

        def entry(place: Place, number: int | None) -> Any:
            frame.luck = rng.getrandbits(_LUCK_BITS) if number is None else number
            frame.has_picked = False
            value = frame.data(self.body, function(*place))
            if frame.has_picked:
                luck[place] = frame.luck
            return value

        places = product(*(range(1, side + 1) for side in shape))
        found = {place: entry(place, old and old.get(place)) for place in places}
        if at is not None:
            for place in nearest_first(luck, at, rng)[:_PICKS_TRIED]:
                before, found[place] = found[place], entry(place, None)
                if found[place] != before:
                    break
            else:
                raise Unfit
        blanks = dict.fromkeys(found if self.style else (), EMPTY)
        if self.removed:
            removed = frame.function(self.removed)
            blanks = {place: frame.data(self.removed, removed(*place)) for place in blanks}
        clues = [
            Clue(self.name, place, blank, self.style == "givens")
            for place, blank in blanks.items()
            if found[place] not in (EMPTY, blank)
        ]
        return Made({self.name: grid_of(found, shape)}, luck or None, clues)


@dataclass(eq=False)
class Choice(Line):
    """An array that is a random solution of a condition of its own."""

    sides: list[Expression]
    likely: Expression
    test: Expression | None

    def blank(self, values: Values) -> Any:
        return grid_of({}, _shape(Frame(self.language, values), self.sides))

    def make(self, values: Values, rng: Random, old: Any, at: Place | None) -> Made:
        frame, language = Frame(self.language, values), self.language
        shape, likely = _shape(frame, self.sides), frame.numbers(self.likely, -_LARGEST, _LARGEST)
        places = list(product(*(range(1, side + 1) for side in shape)))
        names = [f"{self.name}[{','.join(map(str, place))}]" for place in places]
        if at is not None:
            model = old[0]
        else:
            variables = tuple(Variable(name, Domain.of(likely), False) for name in names)
            unknowns = (frame.g.variable(name, domain) for name, domain, _ in variables)
            frame[self.name] = grid_of(dict(zip(places, unknowns, strict=True)), shape)
            test = self.test
            holds = _condition(language, test, frame.function(test)()) if test else True
            source, declarations = language.source, Declarations(language.source, frame.g)
            own = Analysis(source, variables, (), (), None, (), (), language.scope, declarations)
            model = Model(own, [holds], language.budget)
        found = random_solution(model, [], {self.name: likely}, rng, old and old[1], at)
        grid = grid_of(dict(zip(places, map(found.get, names), strict=True)), shape)
        return Made({self.name: grid}, (model, found))


@dataclass(eq=False)
class Regions(Line):
    """If an earlier line has made the map, its borders are only moved."""

    shape: Place
    sizes: Expression
    test: Expression | None
    are_rectangles: bool
    is_symmetric: bool
    has_symmetry = True

    def blank(self, values: Values) -> Any:
        return grid_of({}, self.shape)

    def make(self, values: Values, rng: Random, old: Any, at: Place | None) -> Made:
        sizes = Frame(self.language, values).numbers(self.sizes, 1, _LARGEST)
        fits = self._test(values, self.test)
        cutter = Cutter(self.shape, sizes, fits, self.are_rectangles, self.is_symmetric, rng)
        start = regions_in(entries(values.get(self.name, [])))
        if old is None:
            regions = cutter.shuffled(start) if start else cutter.completed([])
        elif at is not None:
            regions = cutter.varied(old, at, may_regrow=not start)
        elif len(regions := list(filter(cutter.allows, old))) < len(old):
            if start or self.is_symmetric:
                raise Unfit
            regions = cutter.completed(regions)
        return Made({self.name: cutter.grid(regions)}, regions)


@dataclass(eq=False)
class Paths(Line):
    shape: Place
    lengths: Expression
    count: Expression
    test: Expression | None
    is_diagonal: bool

    def make(self, values: Values, rng: Random, old: Any, at: Place | None) -> Made:
        frame, fits = Frame(self.language, values), self._test(values, self.test)
        lengths = frame.numbers(self.lengths, 1, LONGEST_SIDE**2)
        count = frame.numbers(self.count, 1, LONGEST_SIDE**2)[0]
        paths = list(filter(fits, old or []))
        if at is not None:
            nearest = nearest_first((cell for path in paths for cell in path), at, rng)[0]
            paths = [path for path in paths if nearest not in path]
        paths = with_more_paths(paths, count, self.shape, lengths, fits, self.is_diagonal, rng)
        return Made({self.name: [list(map(list, path)) for path in paths]}, paths)


@dataclass(eq=False)
class Statements(Line):
    """Clues in words. Of those with the same subject, one is kept. Its state is each one's luck.

    A kind is a text in pieces, and the expression that lists the values for its gaps.
    """

    kinds: list[tuple[list[str], Expression]]

    def make(self, values: Values, rng: Random, old: Any, at: Place | None) -> Made:
        frame, options = Frame(self.language, values), dict[str, dict[int, list[str]]]()
        for kind, (pieces, listing) in enumerate(self.kinds):
            for row in frame.data(listing, frame.function(listing)()):
                words = [*map(shown, row), ""]
                text = "".join(piece + word for piece, word in zip(pieces, words, strict=True))
                subject = text.rpartition(' as "')[2].partition(":")[0]
                options.setdefault(subject, {}).setdefault(kind, []).append(text)
        luck = {subject: rng.random() for subject in options} | (old or {})
        if at is not None and options:
            luck[rng.choice(list(options))] = rng.random()
        texts = []
        for subject in sorted(options, key=lambda text: re.sub(r"\d+", _padded, text)):
            own, kinds = Random(luck[subject]), list(options[subject].values())
            # The earlier a kind is listed, the likelier it is.
            texts.append(own.choice(next((k for k in kinds if own.random() < 0.5), kinds[0])))
        return Made({STATEMENTS: texts}, luck)


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(9)


@dataclass(eq=False)
class Solve(Line):
    """A random solution of the rules, with blanks for the data that is yet to be made."""

    likely: Expression | None
    test: Expression | None
    bench: Bench = field(init=False)
    names: Sequence[str] = ()
    later: Sequence[Line] = ()

    def make(self, values: Values, rng: Random, old: Any, at: Place | None) -> Made:
        blanks = {line.name: line.blank(values) for line in self.later if line.name not in values}
        data = {name: (blanks | values)[name] for name in self.names}
        try:
            conditions = conditions_of(self.bench.blank_rules(data))
        except PuzzleError as error:
            raise Unfit(refusal=error) from None
        grounding, language = self.bench.grounding, self.language
        arrays = {name: grounding.named[name] for name in grounding.analysis.declarations.arrays}
        frame = Frame(language, values | arrays, grounding.g, grounding.variable)
        if self.test:
            holds = _condition(language, self.test, frame.function(self.test)())
            conditions += [holds] * (holds is not True)
        likely = frame.numbers(self.likely, -_LARGEST, _LARGEST) if self.likely else []
        found = random_solution(
            self.bench.model, conditions, dict.fromkeys(arrays, likely), rng, old, at
        )
        filled = {name: _filled(array, found) for name, array in arrays.items()}
        return Made({SOLUTION: found, **filled}, found)


def _filled(array: Value, solution: Assignment) -> Value:
    if type(array) is not Indexed:
        return solution[array.data]
    return Indexed((_filled(part, solution) for part in array), array.name, array.first)
