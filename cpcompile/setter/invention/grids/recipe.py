"""A genre's `invent:` lines, read and put in order."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import PuzzleError, TextError
from cpcompile.setter.invention.grids import steps
from cpcompile.setter.invention.grids.drafts import SOLUTION, Plan
from cpcompile.setter.invention.grids.entries import (
    EMPTY,
    STATEMENTS,
    Place,
    Values,
    entries,
    with_entries,
)
from cpcompile.setter.invention.grids.language import LUCK, Expression, Frame, Language
from cpcompile.setter.invention.grids.steps import LONGEST_SIDE, Formula, Line, Solve
from cpcompile.source.drawing import split
from cpcompile.source.grammar import masked, upper_case
from cpcompile.source.model import Label, Source, Statement

_NAME, _SIDES, _WHERE = r"(?P<name>[^\W\d]\w*)", r"\[(?P<sides>.*?)\]", r"( where (?P<test>.+))?"
_FORMS = {
    "size": (
        r"size (?P<names>\w+(, ?\w+)?) ?= ?(?P<usual>.+?) in (?P<sizes>.+)",
        "size N = 9 in 4..16",
    ),
    "let": ("let .+", "let NAME = VALUE"),
    "random": (
        rf"random {_NAME} ?{_SIDES} in (?P<likely>.+?){_WHERE}",
        "random wall[H, W] in [0, 0, 1] where CONDITION",
    ),
    "solution": (rf"solution( in (?P<likely>.+?))?{_WHERE}", "solution in [0, 1] where CONDITION"),
    "regions": (
        rf"(?P<style>regions|rectangles) {_NAME} of (?P<sizes>.+?){_WHERE}",
        "regions area of [2, 3, 4] where CONDITION",
    ),
    "paths": (
        rf"(?P<style>diagonal )?paths {_NAME} of (?P<sizes>.+?) times (?P<count>.+?){_WHERE}",
        "paths arrows of [3, 4] times 6 where CONDITION",
    ),
    "state": (
        r"state (?P<text>.+? as \"_*\") (?P<loops>for .+)",
        'state A = {n} as "A: {n}" for n in [A]',
    ),
    "data": (
        rf"((?P<style>clues|givens) )?{_NAME} ?({_SIDES})? ?= ?(?P<body>.+?)"
        r"( without (?P<removed>.+))?",
        "clues clue[N, N] = cell[r, c]",
    ),
}
LEVEL = "LEVEL"
"""The grade that is asked for, from 1 for easy."""
_ALIASES = {"rectangles": "regions", "diagonal": "paths"}
_INDEXES = [(), ("K",), ("R", "C")]
Parts = dict[str, Statement]


class Sizes(NamedTuple):
    names: list[str]
    """One for a square, or else the rows and the columns."""
    usual: int
    allowed: list[int]


class Recipe:
    """A line that cannot be read raises `PuzzleError`."""

    def __init__(
        self, source: Source, lines: Sequence[Statement], level: int, budget: Budget
    ) -> None:
        self._source, self._level = source, level
        self._lines = [(line, *self._parts(line)) for line in lines]
        sized = [parts for _, form, parts in self._lines if form == "size"]
        names = [upper_case(n.text) for n in split(sized[-1]["names"], ",")] if sized else []
        made = [upper_case(parts["name"].text) for _, _, parts in self._lines if "name" in parts]
        lets = [line for line, form, _ in self._lines if form == "let"]
        self.language = language = Language(source, [*names, *made, LEVEL], lets, budget)
        if not sized:
            hint = f"add a line such as 'invent: {_FORMS['size'][1]}'"
            raise language.refusal(lines[0], "the invent: lines give no size", hint)
        usual, allowed = (
            Frame(language, {}).numbers(language.expression(sized[-1][key]), 1, LONGEST_SIDE)
            for key in ("usual", "sizes")
        )
        self.sizes = Sizes(names, usual[0], sorted(set(allowed)))

    def plan(self, shape: Place, kept: Values, is_symmetric: bool) -> Plan:
        """The steps that make all the data but what is `kept`."""
        return self._plan(self._steps(shape, is_symmetric), shape, kept)

    def plan_like(self, sample: Analysis, vary: Collection[str], is_symmetric: bool) -> Plan | None:
        """The steps that keep the sample's structure. None if it has some that they cannot make."""
        named = sample.declarations.expander.named
        sides = [side for name in self.sizes.names if type(side := named.get(name)) is int]
        if len(sides) < len(self.sizes.names):
            return None
        shape, data = (sides[0], sides[-1]), {n: b.value for n, b in sample.source.data.items()}
        lines = [
            line
            for line in self._steps(shape, is_symmetric)
            if line.name in data or not self._is_data(line.name) or line.name in (*vary, STATEMENTS)
        ]
        last = {line.name: line for line in lines if self._is_data(line.name)}
        if not last.keys() >= set(vary):
            return None
        varied = set(vary) or {name for name, line in last.items() if self._reads_solution(line)}
        varied = varied or {name for name in last if isinstance(data.get(name, []), list)}
        for line in last.values():
            if isinstance(line, Formula | steps.Statements) and line.uses & varied:
                varied.add(line.name)
        kept = {name: value for name, value in data.items() if name not in varied}
        for name, line in last.items():
            if name in varied and isinstance(line, Formula) and line.style:
                found = entries(data.get(name, []))
                if line.removed and (walls := line.removed.labels - {EMPTY}):
                    # The clues stand in a structure, such as walls, which stays.
                    places = [place for place, entry in found.items() if type(entry) is int]
                    kept[name] = with_entries(data[name], dict.fromkeys(places, min(walls)))
                elif {e for e in found.values() if type(e) is Label} - {EMPTY, *line.body.labels}:
                    return None
        lines = [
            line
            for line in lines
            if line.name not in kept or (line.name in varied and line is last[line.name])
        ]
        return self._plan(lines, shape, kept, varied)

    def _plan(
        self, lines: list[Line], shape: Place, kept: Values, varied: Collection[str] = ()
    ) -> Plan:
        lines = [line for line in lines if line.name not in kept or line.name in varied]
        names = [*dict.fromkeys([*kept, *filter(self._is_data, (line.name for line in lines))])]
        solve = next((each for each in reversed(lines) if isinstance(each, Solve)), None)
        solve = solve or Solve(self.language, SOLUTION, None, None)
        wanted, needed = set(names), list[Line]()
        for line in reversed(lines):
            if line.name in wanted:
                needed.insert(0, line)
                wanted |= line.uses
        early, late, solved = list[Line](), list[Line](), set(self.language.variables)
        for line in needed:
            if is_late := bool(line.uses & solved):
                solved.add(line.name)
            (late if is_late else early).append(line)
        solve.names, solve.later = names, late
        sizes = dict(zip(self.sizes.names, shape, strict=False))
        level = {} if self.language.scope.declared[LEVEL].clause else {LEVEL: self._level}
        given = [name for name in sizes if self.language.is_data(name) and name not in names]
        names += given
        return Plan([*early, solve, *late] if late else early, sizes | level | kept, names)

    def _is_data(self, name: str) -> bool:
        return name == STATEMENTS or (name != SOLUTION and self.language.is_data(name))

    def _reads_solution(self, line: Line) -> bool:
        if not isinstance(line, Formula):
            return isinstance(line, steps.Statements)
        return bool(line.style or line.uses & self.language.variables)

    def _steps(self, shape: Place, is_symmetric: bool) -> list[Line]:
        found: list[Line] = []
        worded = steps.Statements(self.language, STATEMENTS, [])
        for _, form, parts in self._lines:
            if form == "state":
                worded.kinds.append(self._wording(parts))
                worded.expressions.append(worded.kinds[-1][1])
            elif form not in ("size", "let"):
                found.append(self._step(form, parts, shape, is_symmetric))
        return found + [worded] * bool(worded.kinds)

    def _step(self, form: str, parts: Parts, shape: Place, is_symmetric: bool) -> Line:
        language, expressions = self.language, list[Expression]()

        def read(statement: Statement, *locals_: str) -> Expression:
            expressions.append(language.expression(statement, locals_))
            return expressions[-1]

        def optional(key: str, *locals_: str) -> Expression | None:
            return read(parts[key], *locals_) if key in parts else None

        name = upper_case(parts["name"].text) if "name" in parts else SOLUTION
        if name in language.variables:
            message = f"{name} is one of the puzzle's variables"
            raise language.refusal(parts["name"], message, "give this another name")
        style = parts["style"].text.lower() if "style" in parts else ""
        sides = list(map(read, split(parts["sides"], ","))) if "sides" in parts else []
        if len(sides) >= len(_INDEXES):
            raise language.refusal(parts["sides"], "data has at most two sizes")
        line: Line
        if form == "solution":
            line = Solve(language, name, optional("likely"), optional("test"))
        elif form == "random":
            line = steps.Choice(language, name, sides, read(parts["likely"]), optional("test"))
        elif form == "regions":
            sizes, test = read(parts["sizes"]), optional("test", "PART")
            are_rectangles = style == "rectangles"
            line = steps.Regions(language, name, shape, sizes, test, are_rectangles, is_symmetric)
        elif form == "paths":
            sizes, count = read(parts["sizes"]), read(parts["count"])
            test = optional("test", "PART")
            line = steps.Paths(language, name, shape, sizes, count, test, bool(style))
        else:
            indexes = _INDEXES[len(sides)]
            body, blank = read(parts["body"], *indexes), optional("removed", *indexes)
            line = Formula(language, name, sides, body, style, blank)
            line.can_vary, line.has_symmetry = LUCK in body.uses, bool(style)
        line.expressions = expressions
        return line

    def _wording(self, parts: Parts) -> tuple[list[str], Expression]:
        text = parts["text"]
        gaps = [text.part(*gap.span(1)) for gap in re.finditer(r"\{([^{}]+)\}", text.text)]
        row = [piece for gap in gaps for piece in (gap, ", ")][:-1]
        listing = Statement.joined("[[", *row, "] ", parts["loops"], "]")
        expression = self.language.expression(listing._replace(file=text.file))
        return re.split(r"\{[^{}]+\}", text.text), expression

    def _parts(self, line: Statement) -> tuple[str, Parts]:
        signs = masked(line.text)
        first = re.split(r"\W", signs.lower(), maxsplit=1)[0]
        for form in (_ALIASES.get(first, first), "data"):
            pattern = _FORMS.get(form, _FORMS["data"])[0]
            pattern = pattern.replace(" ?", r"\s*").replace(" ", r"\s+")
            if found := re.fullmatch(pattern, signs, re.IGNORECASE):
                parts = {k: line.part(*found.span(k)) for k, v in found.groupdict().items() if v}
                return form if form in _FORMS else "data", parts
        example = _FORMS.get(_ALIASES.get(first, first), _FORMS["data"])[1]
        error = TextError(
            "this invent: line cannot be read", 0, len(signs), f"write as in {example}"
        )
        raise PuzzleError([self._source.report(line, error)])
