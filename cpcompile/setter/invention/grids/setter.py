"""What is asked for, and one numbered try at it. A try depends on nothing but those two."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from cpcompile.compiler.frontend.analysis import analyse
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import PuzzleError, did_you_mean
from cpcompile.core.outcome import Solution
from cpcompile.engines.instance import Instance
from cpcompile.questions.load import loaded
from cpcompile.questions.solutions import solution_maker
from cpcompile.setter.deduction.deducer import GRADES, Difficulty, Grade
from cpcompile.setter.invention.grids import steps
from cpcompile.setter.invention.grids.bench import Bench, Steps, book_of, steps_of
from cpcompile.setter.invention.grids.drafts import SOLUTION, Maker, Plan
from cpcompile.setter.invention.grids.entries import STATEMENTS, Place, Values
from cpcompile.setter.invention.grids.model import Assignment
from cpcompile.setter.invention.grids.recipe import Recipe, Sizes
from cpcompile.setter.invention.grids.sample import Sample
from cpcompile.setter.invention.grids.search import Band, Search
from cpcompile.setter.invention.grids.template import Template, text_of
from cpcompile.setter.invention.words import refusal
from cpcompile.source.decode import read_text
from cpcompile.source.grammar import upper_case
from cpcompile.source.model import Document, Source
from cpcompile.source.reader import Supplied, read


@dataclass(frozen=True)
class Order:
    """It can be sent to another process."""

    document: Document
    """The sample, or a text that only names rules."""
    supplied: Supplied = field(default_factory=Supplied)
    sample_solution: Assignment | None = None
    """None if there is no sample."""
    size: Place = ()
    vary: tuple[str, ...] = ()
    grade: Grade | None = None
    is_symmetric: bool = False
    seed: int = 0


class Result(NamedTuple):
    """Of one try. It has a text only if the puzzle is of the grade that was asked for."""

    difficulty: Difficulty | None = None
    text: str | None = None
    solution: Solution | None = None
    complaint: str | None = None
    """What the rules had against the data, if that is why there is no puzzle."""


class Setter:
    """An order that cannot be met raises `PuzzleError`."""

    def __init__(self, order: Order, budget: Budget) -> None:
        self._order, self._budget, self._band = order, budget, Band.of(order.grade)
        source, template, recipe = _opened(order, budget)
        self._bench = Bench(source, budget)
        self._sample: Values | None = None
        if order.sample_solution is None:
            plan = self._plan_from_nothing(source, _needed(recipe))
        else:
            plan = self._plan_like_sample(recipe, order.sample_solution)
        is_worded = STATEMENTS in plan.names
        if is_worded:
            own = tuple(each for each in source.statements if each.file)
            self._bench.source = replace(source, statements=own)
        for step in plan.steps:
            if isinstance(step, steps.Solve):
                step.bench, step.sample_state = self._bench, order.sample_solution
        made = {step.name for step in plan.steps if isinstance(step, steps.Line)}
        self._bench.varying = made - {SOLUTION} or set(plan.names)
        self._maker = Maker(plan, order.is_symmetric)
        self.has_symmetry = any(step.has_symmetry for step in plan.steps)
        self.title = template.title()
        self._head = template.head(not is_worded, order.supplied.settings)
        self._solved: tuple[Values, Instance, Steps, Assignment] | None = None

    def attempt(self, number: int) -> Result:
        order, self._solved = self._order, None
        # Otherwise the puzzles of a book, made with one seed, would share their solutions.
        rng = Random(f"{order.seed} {number} {order.grade} {order.is_symmetric} {self._head}")
        search = Search(self._maker, self._bench, self._band, self._own_steps, rng)
        found = search.run(order.sample_solution)
        if not found or found[0] == self._sample:
            return Result(complaint=search.complaint)
        data, difficulty = found
        if not self._band.low <= difficulty.score < self._band.high:
            return Result(difficulty)
        assert self._solved and self._solved[0] == data
        _, instance, _, solution = self._solved
        if solution == order.sample_solution:
            return Result()
        row = tuple(solution[name] for name in instance.program.names)
        instance.check("invent", [row])
        return Result(
            difficulty, text_of(self._head, data), dict(solution_maker(instance.analysis)(row))
        )

    def _loaded(self, data: Values) -> Instance:
        return loaded(read_text(text_of(self._head, data), "<invention>"), {}, self._budget)

    def _own_steps(self, data: Values, solution: Assignment) -> Steps:
        """The last data that they solve is kept, since it is likely to be the find."""
        if self._solved and self._solved[0] == data:
            return self._solved[2]
        try:
            instance = self._loaded(data)
        except PuzzleError:
            return Steps.none(solution)
        found = steps_of(book_of(instance.analysis, self._budget), solution, self._band.high)
        self._solved = self._solved if found.open else (data, instance, found, solution)
        return found

    def _plan_from_nothing(self, source: Source, recipe: Recipe) -> Plan:
        kept = {name: block.value for name, block in source.data.items()}
        plan = recipe.plan(_shape(recipe.sizes, self._order.size), kept, self._order.is_symmetric)
        for name, (kind, clause, _) in recipe.language.scope.declared.items():
            if kind == "given" and clause and not (name in plan.names or recipe.language.let(name)):
                hint = f"add one, or give --set {name.lower()}=..."
                raise recipe.language.refusal(
                    clause.statement, f"no invent: line makes {name}", hint
                )
        return plan

    def _plan_like_sample(self, recipe: Recipe | None, solution: Assignment) -> Plan:
        order, budget = self._order, self._budget
        analysis = analyse(self._bench.source, budget)
        data = self._sample = {name: b.value for name, b in analysis.source.data.items()}
        vary = list(map(upper_case, order.vary))
        for name, written in zip(vary, order.vary, strict=True):
            if name not in data:
                names = [each.lower() for each in data]
                hint = did_you_mean(name, names) or f"it has {', '.join(names) or 'none'}"
                raise refusal(f"the puzzle has no data called '{written}'", "vary", hint)
        if recipe and (plan := recipe.plan_like(analysis, vary, order.is_symmetric)):
            return plan
        sample = Sample(analysis, data, self._band.low > Band.of("medium").low, budget)
        plan = sample.plan(vary, solution, self._bench)
        if not plan.steps:
            hint = "put its clues in a data block, which its rules then loop over"
            raise refusal("the puzzle has no clues in its data, so none can vary", "like", hint)
        return plan


def sizes_for(document: Document, budget: Budget) -> Sizes:
    return _needed(_opened(Order(document), budget)[2]).sizes


def _opened(order: Order, budget: Budget) -> tuple[Source, Template, Recipe | None]:
    source = read(order.document, order.supplied, budget)
    if source.errors:
        raise PuzzleError(source.errors)
    template = Template(source, budget)
    level = list(GRADES).index(order.grade or "medium") + 1
    recipe = Recipe(template.source(), template.recipe, level, budget) if template.recipe else None
    return source, template, recipe


def _needed(recipe: Recipe | None) -> Recipe:
    if not recipe:
        message = "these rules have no invent: lines, which say how to make their data"
        raise refusal(message, "rules", "give a puzzle of theirs with --like instead")
    return recipe


def _shape(sizes: Sizes, asked: Place) -> Place:
    shape = (asked[0], asked[-1]) if asked else (sizes.usual, sizes.usual)
    if shape[0] != shape[1] and len(sizes.names) == 1:
        raise refusal("these puzzles are square", "size", f"give one number, as in {sizes.usual}")
    if wrong := [side for side in shape if side not in sizes.allowed]:
        first, *_, last = sizes.allowed[0], *sizes.allowed
        is_range = len(sizes.allowed) == last - first + 1 > 2
        listed = f"{first} to {last}" if is_range else ", ".join(map(str, sizes.allowed))
        raise refusal(f"these rules have no size {wrong[0]}", "size", f"the sizes are {listed}")
    return shape
