"""From deductions to steps that can be told: only those needed, each with only its own rules."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from cpcompile.core.minimal import minimal
from cpcompile.reference.program import Program
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.check.referee import Referee
from cpcompile.setter.deduction.deducer import Deducer
from cpcompile.setter.deduction.groups import Group
from cpcompile.setter.deduction.houses import Claim, House, LastCandidate, Subset
from cpcompile.setter.deduction.marks import Changes, Deduction, Marks, Premise, Reason, is_open
from cpcompile.setter.deduction.rulebook import Rulebook
from cpcompile.setter.deduction.sums import Sum
from cpcompile.setter.deduction.suppose import Link, Supposition
from cpcompile.setter.deduction.techniques import CHAIN
from cpcompile.setter.deduction.trimming import grounds, needed, reaches, recorded
from cpcompile.setter.deduction.wording.phrases import Phrases
from cpcompile.setter.deduction.wording.rules import limit_reached
from cpcompile.setter.deduction.wording.sentences import capitalised, sentence
from cpcompile.source.origin import Origin

_LONGEST_LIGHTENED, _FEW_VARIABLES, _LONGEST_HINT = 60, 4, 12
_MANY_CANDIDATES = 9
"""A variable with more loses only the values that matter later."""


class Step(NamedTuple):
    text: str
    technique: str
    rules: list[str]
    sets: dict[str, int]
    removes: dict[str, list[int]]
    crossed_off: dict[str, list[int]]
    """What the values in `sets` then rule out among the variables that must differ from them."""
    variables: list[str]
    premises: list[Premise]
    is_checked: bool
    """False if the reference gave up."""

    def to_dict(self) -> dict[str, Any]:
        keys = ("text", "rules", "sets", "removes", "crossed_off", "variables", "technique")
        return {key: getattr(self, key) for key in keys}


def next_steps(
    book: Rulebook,
    program: Program,
    known: Mapping[str, int | Collection[int]],
    solution: Mapping[str, int] | None = None,
) -> list[Step]:
    """The next step that fills in a value, after those that it needs. Empty if there is none.

    `known` has a player's values, or their pencil marks. Some solution must fit them.
    """
    start = Board(book, known)
    deducer, deductions = Deducer(start.copy(), solution), []
    for deduction in deducer.deductions():
        deductions.append(deduction)
        if book.without_helpers(deducer.board.fills(deduction.changes)):
            break
    else:
        return []
    steps = list(Walkthrough(start, program).steps(deductions, last_only=True))
    # One step that is a little harder is a better hint than a long row of easy ones.
    if steps[_LONGEST_HINT:] and (direct := Deducer(start.copy()).easiest(CHAIN + 0.5, True)):
        return list(Walkthrough(start, program).steps([direct])) or steps
    return steps


class Walkthrough:
    """`start` is the board that the deductions began from."""

    def __init__(self, start: Board, program: Program) -> None:
        self._start, self._book = start, start.book
        self.board = start.copy()
        """As the steps so far leave it."""
        self._stated = start.stated.copy()
        """The same, with nothing crossed off: a step cites the rules that do that for it."""
        self.phrases = Phrases(start)
        self._referee = Referee(start, program)

    def steps(self, deductions: Sequence[Deduction], last_only: bool = False) -> Iterator[Step]:
        """The steps that fill in values, or only the last of them, and those that they need."""
        waiting: list[Step] = []
        pending = list(self._needed(deductions, last_only))[::-1]
        while pending:
            reason, wanted = pending.pop()
            on, before = limit_reached(reason, self.board.marks), self.board.marks.copy()
            steps = [self._step(reason, wanted)]
            # One value that fills several limits is told once.
            while on and pending and limit_reached(pending[-1][0], self.board.marks) == on:
                steps.append(self._step(*pending.pop()))
            while self._ranges(reason) and pending and self._ranges(pending[-1][0]):
                steps.append(self._step(*pending.pop()))
            if told := list(filter(None, steps)):
                waiting.append(self._at_once(told, on, before) if told[1:] else told[0])
                if waiting[-1].sets or waiting[-1].removes:  # A carry alone joins the next step.
                    yield _joined(waiting)
                    waiting = []

    def _ranges(self, reason: Reason) -> list[Premise]:
        """If it fills in a variable whose stated range has one value, the rules that state it."""
        if not isinstance(reason, LastCandidate) or is_open(self._start.ranges[reason.scope[0]]):
            return []
        return [Premise(g.origin) for g in self._start.givens if g.variable in reason.scope]

    def _at_once(self, steps: Sequence[Step], on: Sequence[int], before: Marks) -> Step:
        step, say, marks = _joined(steps), self.phrases, self.board.marks
        changed = (self._book.numbers[name] for name in (*step.sets, *step.removes))
        so = say.facts({each: marks[each] for each in sorted(changed)}, before)
        if not on:
            return step._replace(text=capitalised(say, f"{so}: the rules allow nothing else."))
        cause = say.facts({each: before[each] for each in on}, self._book.declared)
        rules = say.rules((each.premises[0] for each in steps), is_quoted=True)
        return step._replace(text=capitalised(say, f"{cause}, so {so}, by {rules}."))

    def _needed(
        self, deductions: Sequence[Deduction], last_only: bool
    ) -> Iterator[tuple[Reason, Changes]]:
        board, routine, records = self._start.copy(), self._start.copy(), []
        for position, (reason, changes, *_) in enumerate(deductions, 1):
            fills = board.fills(changes)
            is_told = position == len(deductions) or not last_only
            aims = self._book.without_helpers(fills) if is_told else []
            records.append(recorded(reason, changes, board.marks, routine.marks, aims))
            board.apply(changes)
            routine.apply({each: changes[each] for each in self._book.without_helpers(fills)})
        for position, goals in needed(records, len(board.marks), self._book.budget):
            yield deductions[position].reason, goals

    def _step(self, reason: Reason, wanted: Changes) -> Step | None:
        board, book = self.board, self._book
        marks, listed = board.marks, book.scale.listed
        if (found := reason.narrow(marks)) is None:
            raise self._referee.fault(reason.premises)
        is_small = len(reason.scope) <= _FEW_VARIABLES and not isinstance(reason, House)
        extras = found if is_small or isinstance(reason, Claim | Subset) else ()
        changes = {each: found.get(each, marks[each]) for each in (*wanted, *extras)}
        for each, values in wanted.items():
            if each not in extras and changes[each].bit_count() > _MANY_CANDIDATES:
                changes[each] |= marks[each] & ~values
        fills = board.fills(changes)
        changes = {v: changes[v] for v in sorted(changes) if changes[v] != marks[v] or v in fills}
        if not changes:
            return None
        goals = {
            each: (self._stated if each in fills else marks)[each] & ~mask
            for each, mask in changes.items()
        }
        reason = self._lightened(reason, marks, goals)
        crossing, loosest = self._crossing(reason, goals)
        others = [part.premises[0] for part in crossing]
        is_checked = self._referee.confirms(reason, others, loosest, goals)
        premises = list(dict.fromkeys([*reason.premises, *others, *self._ranges(reason)]))
        why = partial(grounds, reason, marks, book.declared, goals)
        technique, text, involved = sentence(self.phrases, reason, marks, changes, others, why)
        for variable, mask in goals.items():
            self._stated[variable] &= ~mask
        removes = {
            book.names[each]: listed(goals[each])
            for each in changes
            if each < book.size and each not in fills
        }
        crossed = board.apply(changes)
        return Step(
            text,
            technique,
            list(dict.fromkeys(map(self.phrases.cited, premises))),
            {book.names[each]: book.scale.value(changes[each]) for each in fills},
            removes,
            {book.names[each]: listed(mask) for each, mask in sorted(crossed.items())},
            [book.names[each] for each in sorted({*involved, *changes}) if each < book.size],
            premises,
            is_checked,
        )

    def _lightened(self, reason: Reason, marks: Marks, goals: Changes | None) -> Reason:
        """Without the context that these goals do not need."""
        group = self._book.group
        if isinstance(reason, Supposition) and reason.length <= _LONGEST_LIGHTENED:
            links = []
            for each, before, changes in reason.replay(marks):
                inner = changes and {v: before[v] & ~mask for v, mask in changes.items()}
                links.append(Link(self._lightened(each, before, inner), list(changes or ())))
            return Supposition(reason.variable, reason.bit, links)
        rule = reason.rule if isinstance(reason, Claim) else reason
        if not isinstance(rule, Group) or not rule.context:
            return reason

        def within(context: Sequence[Reason]) -> Reason:
            is_alone = not (context or rule.rules[1:]) and isinstance(rule.rules[0], Sum)
            part = rule.rules[0] if is_alone else group(rule.rules, context)
            return Claim(part, reason.house, reason.values) if isinstance(reason, Claim) else part

        return within(minimal(rule.context, lambda some: reaches(within(some), marks, goals)))

    def _crossing(self, reason: Reason, goals: Changes) -> tuple[list[Reason], Marks]:
        """The rules whose crossing off the step needs, and the candidates that they leave."""
        board, stated, scope = self.board, self._stated, reason.scope
        struck: dict[Reason, Changes] = {}
        for variable in scope:
            if not (lost := stated[variable] & ~board.marks[variable]):
                continue
            if variable in self._book.nonzero and lost & (zero := self._book.scale.bit[0]):
                struck[_NoLeadingZero(self._book.names[variable])] = {variable: zero}
            for house in board.houses_of[variable]:
                used = sum({board.marks[each] for each in house.scope if board.is_filled[each]})
                if lost & used:
                    struck.setdefault(house, {})[variable] = lost & used
        own = [part for part in struck if part.premises[0] in reason.premises]
        others = sorted((p for p in struck if p not in own), key=lambda p: -len(struck[p]))

        def left_by(parts: Sequence[Reason]) -> Marks:
            marks = stated.copy()
            for part in (*own, *parts):
                for variable, mask in struck[part].items():
                    marks[variable] &= ~mask
            return marks

        if not isinstance(reason, Supposition) or reason.length <= _LONGEST_LIGHTENED:
            others = minimal(others, lambda some: reaches(reason, left_by(some), goals))
        return [*own, *others], left_by(others)


class _NoLeadingZero(Reason):
    def __init__(self, letter: str) -> None:
        self.premises = (Premise(Origin("leading_zeros", letter=letter)),)


def _joined(steps: Sequence[Step]) -> Step:
    def merged(field: Callable[[Step], Sequence[Any]]) -> list[Any]:
        return list(dict.fromkeys(each for step in steps for each in field(step)))

    sets = dict(merged(lambda step: [*step.sets.items()]))

    def values(field: Callable[[Step], dict[str, list[int]]]) -> dict[str, list[int]]:
        names = merged(lambda step: [name for name in field(step) if name not in sets])
        return {
            name: sorted(v for step in steps for v in field(step).get(name, ())) for name in names
        }

    return Step(
        " ".join(step.text for step in steps),
        steps[-1].technique,
        merged(lambda step: step.rules),
        sets,
        values(lambda step: step.removes),
        values(lambda step: step.crossed_off),
        merged(lambda step: step.variables),
        merged(lambda step: step.premises),
        all(step.is_checked for step in steps),
    )
