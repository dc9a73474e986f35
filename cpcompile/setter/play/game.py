"""A puzzle as a player meets it: what is filled in already, and the steps told on its board."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from cpcompile.compiler.frontend.values import variables_in
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import listed
from cpcompile.core.outcome import Solution
from cpcompile.engines.instance import Instance
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.rulebook import Rulebook, TooWide
from cpcompile.setter.deduction.walkthrough import next_steps
from cpcompile.setter.deduction.wording.phrases import Phrases
from cpcompile.setter.drawing.picture import MARKS
from cpcompile.setter.explanation.finding import clue_name
from cpcompile.setter.play.boards import array_of, entry_name, playing_board
from cpcompile.setter.play.fields import Field, variable_fields
from cpcompile.source.grammar import upper_case

Step = dict[str, Any]
"""As in `explain`'s JSON."""

_MOST_LIT = 40
"""A rule about more variables than this, or than one line has, is about the whole board."""
_MOST_CANDIDATES, _MOST_RULES = 25, 6


class Game:
    def __init__(self, instance: Instance, budget: Budget) -> None:
        self._instance, self._budget = instance, budget
        self.plan = playing_board(instance.analysis)
        self.names = instance.program.names
        """The variables that a player sees."""
        if self.plan:
            shown = {place.name for place in self.plan.picture().places}
            self.names = [name for name in self.names if name in shown]
        elif categories := instance.source.categories:
            table = {
                upper_case(str(name)) for each in categories for name in (each.name, *each.items)
            }
            self.names = [name for name in self.names if array_of(name) in table]

    @cached_property
    def _start(self) -> Board | None:
        analysis = self._instance.analysis
        with suppress(TooWide):
            return None if analysis.clues else Board(Rulebook(analysis, self._budget), {})
        return None

    @cached_property
    def givens(self) -> Solution:
        """The values that a rule simply states. The steps start from them."""
        if not (start := self._start):
            return {}
        book = start.book
        numbers = ((name, book.numbers[name]) for name in self.names)
        return {
            name: book.scale.value(start.stated[k])
            for name, k in numbers
            if start.is_filled[k] and start.stated[k]
        }

    @cached_property
    def fixed(self) -> Solution:
        """The givens that a player can see, such as a Sudoku's clues and a Kakuro's walls."""
        if not (self.plan and self._start):
            return self._row_names()
        picture, origins = self.plan.picture(), self._start.book.stated_values()
        printed = {(each.x, each.y) for each in picture.shapes if each.kind in ("text", "shade")}
        marked = {(each.x, each.y) for each in picture.shapes if each.kind in MARKS}
        taken = [each.name for each in picture.places if (each.x, each.y) in marked]
        return self._plain_blanks(taken) | {
            name: self.givens[name]
            for name, _, shown_as, x, y, _ in picture.places
            if name in self.givens and shown_as not in ("border", "cage")
            if (x, y) in printed or name not in origins or not origins[name].turns
        }

    def _plain_blanks(self, names: Iterable[str]) -> Solution:
        """Those that small rules leave no mark in, such as the cell of a tree in Tents."""
        assert self._start and self.plan
        book, marks = self._start.book, self._start.marks.copy()
        blanks = {name: f.blank for f in variable_fields(self.plan, {}) for name in f.places}
        wanted = {book.numbers[name]: name for name in names if blanks.get(name)}
        small = [part for part in self._start.parts if len(part.scope) <= 2] if wanted else []
        for part in sorted(small, key=lambda each: len(each.scope)):
            for variable, mask in (part.narrow(marks) or {}).items():
                marks[variable] = mask
        left = {name: book.scale.listed(marks[k]) for k, name in wanted.items()}
        return {name: left[name][0] for name in left if [*map(str, left[name])] == [blanks[name]]}

    @cached_property
    def fields(self) -> list[Field]:
        if not self.plan:
            return []
        ranges = self._listed(self._start.ranges) if self._start else {}
        if ranges.keys() - self.fixed.keys():
            ranges |= {name: [] for name in self.fixed}
        return variable_fields(self.plan, ranges)

    def candidates(self) -> dict[str, list[int]]:
        """What each open variable could be before the first step, if that is only a few values."""
        marks = self._listed(self._start.marks) if self._start else {}
        few = (name for name in marks if len(marks[name]) <= _MOST_CANDIDATES)
        return {name: marks[name] for name in few if name not in self.givens}

    def _listed(self, masks: Sequence[int]) -> dict[str, list[int]]:
        assert self._start
        book = self._start.book
        return {name: book.scale.listed(masks[book.numbers[name]]) for name in self.names}

    def with_blanks(self, guesses: Solution) -> Solution:
        """The board as it looks: a place that has no mark has the value that is drawn as none."""
        blanks = {name: int(f.blank) for f in self.fields if f.blank for name in f.places}
        return blanks | self.fixed | guesses

    @property
    def has_regions(self) -> bool:
        return any(each.input == "region" for each in self.fields)

    def relabelled(self, guesses: Solution, solution: Solution) -> Solution:
        """A player numbers regions at will. Each gets the number of the one that it covers most.

        Two may get the same number if no border is drawn between them, as they may yet be joined.
        """
        guesses = dict(guesses)
        for field in (each for each in self.fields if each.input == "region"):
            names = [name for name in field.places if name in guesses]
            overlaps = Counter((guesses[name], solution[name]) for name in names)
            at = {field.places[name]: guesses[name] for name in names}
            sides = {
                frozenset((own, at.get(beside, own)))
                for (x, y), own in at.items()
                for beside in ((x + 1, y), (x, y + 1))
            }
            numbers: dict[int, int] = {}
            for (own, true), _ in overlaps.most_common():
                rivals = (other for other, number in numbers.items() if number == true)
                if own not in numbers and not any({own, other} in sides for other in rivals):
                    numbers[own] = true
            spare = max(solution[name] for name in field.places)
            for name in names:
                guesses[name] = numbers.setdefault(guesses[name], spare + 1 + len(numbers))
        return guesses

    def hint(self, guesses: Solution, solution: Solution | None) -> list[Step]:
        """The steps to the next value that the player sees. Some solution must keep the guesses."""
        known, steps = self.fixed | guesses, list[Step]()
        origins = self._start.book.stated_values() if self._start else {}
        if stated := [name for name in self.givens if name in origins and name not in known]:
            origin = origins[stated[0]]
            sets = {name: self.givens[name] for name in stated if origins[name] == origin}
            return self.told([self.bare_step(sets, [origin.name or origin.place])])
        while self._start and (
            found := next_steps(self._start.book, self._instance.program, known, solution)
        ):
            steps += (step.to_dict() for step in found)
            if found[-1].sets.keys() & self.names:
                return self.told(steps)
            known |= found[-1].sets
        return []

    def bare_step(self, sets: Solution, rules: Sequence[str] = ()) -> Step:
        """One that gives no reasoning. With no `rules`, a search found it."""
        step = {"sets": sets, "removes": {}, "crossed_off": {}, "variables": [*sets]}
        return step | {"rules": [*rules], "text": self._plainly(step, rules)}

    def _plainly(self, step: Step, rules: Sequence[str]) -> str:
        if self._start:
            say, book = Phrases(self._start), self._start.book
            kept = {book.numbers[name]: book.scale.bit[v] for name, v in step["sets"].items()}
            for name, lost in step["removes"].items():
                number = book.numbers[name]
                kept[number] = book.declared[number] & ~book.scale.mask(lost)
            facts = say.facts(kept, book.declared)
        else:
            facts = listed(f"{name} is {value}" for name, value in step["sets"].items())
        if not rules:
            return f"No short reason was found, but a search shows that {facts}."
        return f"By {'; '.join(rules)}: {facts}."

    def told(self, steps: Iterable[Step]) -> list[Step]:
        """Each with the `clues` and the `region` of its rules, and with no hidden variable."""
        return [step | self._places_of(step["rules"]) for step in self._visible(steps)]

    def clues_called(self, rules: Iterable[str]) -> list[str]:
        return list(self._places_of(rules)["clues"])

    def _visible(self, steps: Iterable[Step]) -> Iterator[Step]:
        """A step about helper variables alone lends its rules to the steps that use them."""
        seen = set(self.names)
        hidden = set(map(array_of, self._instance.program.names)) - set(map(array_of, seen))
        names_a_helper = re.compile(rf"\b(?:{'|'.join(map(re.escape, hidden))})\b")
        lent: dict[str, list[str]] = {}
        for step in steps:
            helpers = [name for name in step["variables"] if name not in seen]
            rules = [*step["rules"], *(rule for name in helpers for rule in lent.get(name, ()))]
            rules = list(dict.fromkeys(rules))[:_MOST_RULES] if helpers else step["rules"]
            lent |= {name: rules for name in (*step["sets"], *step["removes"]) if name not in seen}
            step = step | {
                key: {name: value for name, value in step[key].items() if name in seen}
                for key in ("sets", "removes", "crossed_off")
            }
            if step["sets"] or step["removes"]:
                if hidden and names_a_helper.search(step["text"]):
                    step |= {"text": self._plainly(step, rules), "rules": rules}
                variables = [name for name in step["variables"] if name in seen]
                yield step | {"text": self._in_cells(step["text"]), "variables": variables}

    def _in_cells(self, text: str) -> str:
        """Helper arrays make the steps spell out a cell's name, though the board has one array."""
        if len(self.fields) != 1:
            return text
        return re.sub(rf"\b{re.escape(self.fields[0].name)}\[(\d+),(\d+)\]", r"r\1c\2", text)

    def _places_of(self, rules: Iterable[str]) -> dict[str, list[str]]:
        clues, region = dict[str, None](), dict[str, None]()
        most = max(_MOST_LIT, self.plan.rows, self.plan.columns) if self.plan else 0
        for rule in rules if self.plan else ():
            instances = self._rules.get(rule) or self._rules.get(rule.partition(": ")[0], [])
            clues |= {entry_name(*each.origin.clue): None for each in instances if each.origin.clue}
            if len(scope := variables_in([each.condition for each in instances])) <= most:
                region |= dict.fromkeys(scope)
        return {
            "clues": list(clues),
            "region": [name for name in self.names if name in region] if region else [],
        }

    @cached_property
    def _rules(self) -> dict[str, list[Any]]:
        """By the name that steps and conflicts call them."""
        found: dict[str, list[Any]] = {}
        for rule in self._instance.analysis.rules:
            found.setdefault(rule.origin.name or rule.origin.place, []).append(rule)
            if rule.origin.clue and (name := clue_name(rule.origin)) != rule.origin.name:
                found.setdefault(name, []).append(rule)
        return found

    def _row_names(self) -> Solution:
        """In a logic grid, the variables of the first category, which only name the rows."""
        names: Solution = {}
        for name, items, _ in self._instance.source.categories[:1]:
            for row, item in enumerate(items, 1):
                if isinstance(item, int):
                    names[entry_name(upper_case(name), [row])] = item
                else:
                    names[upper_case(str(item))] = row
        return names
