"""The words for a puzzle's variables, values and rules."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from cpcompile.core.diagnostics import listed, shortened
from cpcompile.core.domain import Domain
from cpcompile.setter.deduction.appearance import SHADE, note_on
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.groups import Group
from cpcompile.setter.deduction.houses import House
from cpcompile.setter.deduction.marks import Changes, Marks, Premise, Reason, is_open
from cpcompile.setter.deduction.shapes import Loop
from cpcompile.source.grammar import upper_case
from cpcompile.source.origin import REPEATS, Origin

_WIDEST_QUOTE, _MOST_NAMED = 120, 16
_ENTRY = re.compile(r"(.+)\[(-?\d+),(-?\d+)\]")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def with_article(value: int) -> str:
    return f"an {value}" if re.fullmatch(r"8\d{0,2}|1[18]", str(value)) else f"a {value}"


class Phrases:
    def __init__(self, start: Board) -> None:
        self.book = book = start.book
        self.start, source = start, book.analysis.source
        self.edges = {
            variable: values
            for part in start.parts
            if isinstance(part, Loop)
            for variable, values in part.flags
            if book.declared[variable].bit_count() == 2
        }
        """The lines that a loop may use, each with the value that means that it does."""
        self.words = list(book.names)
        """What each variable is called in a sentence."""
        self.places: dict[int, tuple[int, int]] = {}
        """The row and column of each cell, if the puzzle has one grid."""
        helpers, marks = book.appearance
        self.marks = {book.numbers[name]: mark for name, mark in marks.items()}
        arrays = book.analysis.declarations.arrays
        grids = [name for name, sizes in arrays.items() if sizes[1:] and name not in helpers]
        for variable, name in enumerate(book.names if len(grids) == 1 else ()):
            if (match := _ENTRY.fullmatch(name)) and match[1] in grids:
                self.places[variable] = int(match[2]), int(match[3])
                self.words[variable] = f"r{match[2]}c{match[3]}"
        self._rows: list[str] = []
        """In a logic grid, the name of each row. Numbered rows have `_heading` in front."""
        self._heading = ""
        self.items: set[int] = set()
        """The variables whose value is such a row."""
        self._categories = {each.statement: each.name for each in source.categories}
        for name, items, _ in source.categories:
            is_numeric = isinstance(items[0], int)
            if not self._rows:
                self._rows, self._heading = list(map(str, items)), f"{name} " * is_numeric
            for row, item in enumerate(items):
                key = f"{upper_case(name)}[{row + 1}]" if is_numeric else upper_case(str(item))
                variable = book.numbers[key]
                self.words[variable] = (
                    f"the {name} of {self._heading}{self._rows[row]}" if is_numeric else str(item)
                )
                if not is_numeric and str(item).isdigit():
                    self.words[variable] = f"{name} {item}"
                self.items |= set() if is_numeric else {variable}
        for variable, (origin, column) in book.carries.items():
            self.words[variable] = f"the carry into column {column + 1}{self._of_line(origin)}"

    def legend(self, variables: Iterable[str]) -> list[str]:
        """What a reader must know to follow steps about these variables."""
        arrays = sorted({name.partition("[")[0] for name in variables if "[" in name})
        notes = dict.fromkeys(note_on(self.book.analysis, name) for name in arrays)
        return self._on_places() + list(filter(None, notes))

    def _on_places(self) -> list[str]:
        if not self.edges:
            marks = {"shaded" if mark == SHADE else f"a {mark}" for mark in self.marks.values()}
            ones = f" As a number, {marks.pop()} is 1." if len(marks) == 1 else ""
            return [f"r2c3 is the cell in row 2, column 3.{ones}"] if self.places else []
        ends = [self.words[each].partition("[")[0] for each in self.edges]
        return [
            f"{ends[0]}[r,c] is the line from point (r, c) to the right, and {ends[-1]}[r,c] is "
            'the line down from it. A line is "on" if the loop uses it.'
        ] * (len(set(ends)) == 2)

    def _of_line(self, origin: Origin) -> str:
        if len(self.book.sums) == 1:
            return ""
        is_alone = sum(each.line == origin.line for each in self.book.sums) == 1
        return (
            f" of line {origin.line}"
            if is_alone and not origin.name
            else f" of {self.rule(Premise(origin))}"
        )

    def cited(self, premise: Premise) -> str:
        """A rule as the list of a step's rules has it."""
        origin = premise.origin
        if origin.kind != "stated" or origin.name:
            return self.rule(Premise(origin))
        return f"{origin.place}: {_text(origin)}"

    def rule(self, premise: Premise) -> str:
        """A rule, or a part of one, as a sentence has it."""
        origin, column, digits = premise
        if column is not None:
            return f"column {column + 1}{self._of_line(origin)}"
        if digits is not None:
            ending = "last digit" if digits == 1 else f"last {digits} digits"
            return f"the {ending} of {self.rule(Premise(origin))}"
        if origin == REPEATS:
            values = self.book.analysis.source.settings.values
            if values.listings == values.domain.size:
                return "no two letters have the same value"
            return "no value is used more often than it is listed"
        if origin.kind == "leading_zeros":
            return "no word starts with 0"
        if origin.kind == "category" and origin.statement:
            return f"the category {self.category(premise)}"
        where = ", ".join(f"{name} = {value}" for name, value in origin.values)
        if origin.clue and not origin.name:
            block, place = origin.clue
            entry: Any = self.book.analysis.source.data[block].value
            for index in place:
                entry = entry[index - 1]
            if len(place) == 2 and isinstance(entry, int):
                return f"the {entry} at row {place[0]}, column {place[1]}"
        return origin.name or _in_quotes(_text(origin)) + f" for {where}" * bool(where)

    def category(self, premise: Premise) -> str:
        assert premise.origin.statement
        return self._categories[premise.origin.statement]

    def quoted(self, premise: Premise) -> str:
        """The same, where a noun must stand."""
        name = self.rule(premise)
        is_clause = name == premise.origin.name or premise.origin == REPEATS
        return _in_quotes(name) if is_clause and not self.is_noun(premise) else name

    def main(self, reason: Reason, is_quoted: bool = False) -> str:
        """The rules that matter, without the houses around them."""
        parts = [reason]
        if isinstance(reason, Group):
            parts = [*reason.rules, *(each for each in reason.context if type(each) is not House)]
        return self.rules((each for part in parts for each in part.premises), is_quoted)

    def is_part(self, house: House) -> bool:
        """Whether it is one of several, so that it is worth naming."""
        return bool(house.premises[0].origin.turns)

    @contextmanager
    def calling(self, words: Mapping[int, str]) -> Iterator[None]:
        usual = self.words
        self.words = [words.get(variable, word) for variable, word in enumerate(usual)]
        try:
            yield
        finally:
            self.words = usual

    def rules(self, premises: Iterable[Premise], is_quoted: bool = False) -> str:
        """Names may hold commas, so several of those are set apart with semicolons."""
        names = list(dict.fromkeys(map(self.quoted if is_quoted else self.rule, premises)))
        if names[2:] and any("," in name for name in names):
            return f"{'; '.join(names[:-1])}; and {names[-1]}"
        return listed(names)

    def is_noun(self, premise: Premise) -> bool:
        """Whether its name can be the subject of a sentence, as "row 3" or "the cage" can."""
        name = self.rule(premise) if premise.origin.clue else premise.origin.name
        is_clause = re.search(r"(?i)\b(is|are|has|have|must|differs?|holds?|adds?)\b", name)
        return bool(re.match(r"(?i)the |\w+ (\d+|[a-z])\b", name)) and not is_clause

    def names(self, variables: Sequence[int], conjunction: str = "and") -> str:
        """Three or more cells in a line are written as a span."""
        words, rest = [], sorted(variables)
        while rest:
            row, column = self.places.get(rest[0], (0, 0))
            at = {self.places.get(each): each for each in rest} if rest[0] in self.places else {}
            spans = [[rest[0]], [rest[0]]]
            for down, span in enumerate(spans):
                while (place := (row + down * len(span), column + (1 - down) * len(span))) in at:
                    span.append(at[place])
            span = max(spans, key=len) if conjunction == "and" else [rest[0]]
            span = span if span[2:] else span[:1]
            words.append(" to ".join(self.words[each] for each in (span[0], *span[1:][-1:])))
            rest = [each for each in rest if each not in span]
        if len(words) > _MOST_NAMED:
            named = min(len(words), _MOST_NAMED // 2)
            words = [*(self.words[each] for each in sorted(variables)[:named])]
            words.append(f"{len(variables) - named} others")
        return listed(words, conjunction)

    def values(self, mask: int, variable: int, conjunction: str = "or") -> str:
        values = self.book.scale.listed(mask)
        if variable in self.items:
            return self._heading + listed((self._rows[value - 1] for value in values), conjunction)
        if variable in self.edges and not is_open(mask):
            return "on" if mask & self.edges[variable] else "off"
        words: list[object] = []
        for low, high in Domain.of(values).intervals:
            words += [f"{low} to {high}"] if high - low > 3 else range(low, high + 1)
        if len(words) > _MOST_NAMED:
            return f"any of {len(values):,} values from {values[0]} to {values[-1]}"
        return listed(words, conjunction)

    def facts(self, changes: Changes, marks: Marks) -> str:
        """What the variables are or are not, whichever is shorter. Those alike share a verb."""
        groups: dict[tuple[bool, int, object], list[int]] = {}
        for variable, kept in changes.items():
            lost = marks[variable] & ~kept
            is_positive = not is_open(kept) or kept.bit_count() <= lost.bit_count() or not lost
            key = (
                is_positive,
                kept if is_positive else lost,
                (variable in self.items, self.edges.get(variable), self.marks.get(variable)),
            )
            groups.setdefault(key, []).append(variable)
        facts = [self.fact(some, mask, is_so) for (is_so, mask, _), some in groups.items()]
        if facts[2:] and any("," in fact or " and " in fact for fact in facts):
            return f"{'; '.join(facts[:-1])}; and {facts[-1]}"
        return ", and ".join(facts) if facts[1:] and not facts[2:] else listed(facts)

    def fact(self, variables: Sequence[int], mask: int, is_so: bool = True) -> str:
        is_one = len(variables) == 1
        if variables[0] in self.marks and mask and not is_open(mask):
            mark, is_on = self.marks[variables[0]], bool(self.book.scale.value(mask)) == is_so
            if mark == SHADE:
                state = f"{'is' if is_one else 'are'} {'shaded' if is_on else 'unshaded'}"
            else:
                verb = "has" if is_one else "each have" if is_on else "have"
                state = f"{verb} {'a' if is_on else 'no'} {mark}"
            return f"{self.names(variables)} {state}"
        if variables[0] in self.items:
            verb = ("goes" if is_one else "go") + " with" if is_so else "cannot go with"
        else:
            verb = ("is" if is_one else "are") if is_so else "cannot be"
        return f"{self.names(variables)} {verb} {self.values(mask, variables[0])}"


def _in_quotes(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def _text(origin: Origin) -> str:
    assert origin.statement
    return shortened(" ".join(origin.statement.text.split()), _WIDEST_QUOTE)
