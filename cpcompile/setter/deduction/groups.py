"""A few rules taken together, by listing every way to meet them."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cpcompile.core.domain import Domain
from cpcompile.setter.deduction.formulas import WIDEST_WORD, Array, Formula
from cpcompile.setter.deduction.houses import House
from cpcompile.setter.deduction.marks import (
    Changes,
    Marks,
    Reason,
    Remembering,
    Shelf,
    freedom,
    ranks,
)
from cpcompile.setter.deduction.sums import Sum

_MOST_ROWS, _MOST_ROWS_IN_PYTHON = 300_000, 20_000
# These two are in bits of freedom. Houses and sums discard most rows on the way.
_WORTH_SHARING, _WORTH_TRYING = 16, 34
_MOST_TABLES, _MOST_BITS = 4_000, 1 << 28


class Table(NamedTuple):
    """For each variable and rank of value, the rows that have it, as a bit mask."""

    rows: int
    having: list[dict[int, int]]


class _Tables(dict[object, tuple[Table | None, float]]):
    """With the work that each took. Like rules share one, in this puzzle and the next."""

    size = 0

    def keep(self, key: object, table: Table | None, work: float) -> None:
        if len(self) > _MOST_TABLES or self.size > _MOST_BITS:
            self.clear()
            self.size = 0
        self[key] = table, work
        self.size += table.rows * sum(map(len, table.having)) if table else 0


_tables = _Tables()


class Group(Remembering):
    """The `rules` in full, and what the `context` says about their variables."""

    def __init__(
        self, rules: Sequence[Sum | Formula], context: Sequence[Reason], shelf: Shelf
    ) -> None:
        premises = (premise for part in (*rules, *context) for premise in part.premises)
        scope = (variable for rule in rules for variable in rule.scope)
        super().__init__(tuple(dict.fromkeys(premises)), dict.fromkeys(scope))
        self.rules, self.context, self.shelf = rules, context, shelf
        self._place = {variable: place for place, variable in enumerate(self.scope)}
        self._made: list[tuple[tuple[int, ...], Table]] = []

    def table(self, marks: Marks) -> Table | None:
        """One that has every row within these candidates, unless there are too many."""
        masks = tuple(marks[variable] for variable in self.scope)
        for base, table in reversed(self._made):
            if not any(mask & ~whole for mask, whole in zip(masks, base, strict=True)):
                return table
        declared = self.shelf.declared
        for wider, most in ((declared, _WORTH_SHARING), (marks, self._most_freedom)):
            if freedom(wider, self.scope) <= min(most, self._most_freedom):
                base = tuple(wider[variable] for variable in self.scope)
                if made := self._shared_table(base):
                    self._made[1:] = [*self._made[1:][-2:], (base, made)]
                    return made
        return None

    def _shared_table(self, base: tuple[int, ...]) -> Table | None:
        """A puzzle pays for each table once, so that its steps do not depend on earlier puzzles."""
        key, shelf, before = (self._shape, base), self.shelf, self.shelf.work
        if (kept := _tables.get(key)) is None:
            kept = self._listed(base), shelf.work - before
            _tables.keep(key, *kept)
        shelf.work = before + kept[1] * (key not in shelf.paid_for)
        shelf.paid_for.add(key)
        return kept[0]

    def live(self, table: Table, marks: Marks) -> int:
        rows = (1 << table.rows) - 1
        for variable, having in zip(self.scope, table.having, strict=True):
            mask = marks[variable]
            for rank, some in having.items():
                if not mask >> rank & 1:
                    rows &= ~some
        return rows

    def work_out(self, marks: Marks) -> Changes | None:
        if (table := self.table(marks)) is None:
            return self.rules[0].narrow(marks)
        if not (rows := self.live(table, marks)):
            return None
        changes = {}
        for variable, having in zip(self.scope, table.having, strict=True):
            kept = sum(1 << rank for rank, some in having.items() if some & rows)
            if kept != marks[variable]:
                changes[variable] = kept
        return changes

    def count(self, marks: Marks) -> int | None:
        """How many ways there are, if they can be listed."""
        table = self.table(marks)
        return table and self.live(table, marks).bit_count()

    def ways(self, marks: Marks, most: int) -> list[list[int]] | None:
        """The values of the scope in each way, if there are no more than `most`."""
        table = self.table(marks)
        if table is None or (rows := self.live(table, marks)).bit_count() > most:
            return None
        values = self.shelf.scale.values
        return [
            [
                next(values[rank] for rank, some in having.items() if some >> row & 1)
                for having in table.having
            ]
            for row in ranks(rows)
        ]

    @cached_property
    def _most_rows(self) -> int:
        parts = (*self.rules, *self.context)
        is_plain = all(part.is_plain for part in parts if isinstance(part, Formula))
        return _MOST_ROWS if is_plain else _MOST_ROWS_IN_PYTHON

    @cached_property
    def _most_freedom(self) -> float:
        if any(isinstance(rule, Formula) and rule.is_arithmetic for rule in self.rules):
            return math.log2(self._most_rows)
        is_filtered = self.context or self.rules[1:] or isinstance(self.rules[0], Sum)
        return _WORTH_TRYING if is_filtered else math.log2(self._most_rows)

    @cached_property
    def _shape(self) -> object:
        place, shapes = self._place, list[object]()
        for part in (*self.rules, *self.context):
            inside = [variable for variable in part.scope if variable in place]
            shapes.append(tuple(place[variable] for variable in inside))
            if isinstance(part, Formula):
                shapes.append(part.shape)
            elif isinstance(part, Sum):
                outside = (variable for variable in part.scope if variable not in place)
                shares = tuple(tuple(part.shares[variable].items()) for variable in inside)
                shapes.append((shares, part.allowed, part.reach(self.shelf.declared, outside)))
        return _Shape((self.shelf.scale, *shapes))

    def _listed(self, base: tuple[int, ...]) -> Table | None:
        """Add one variable at a time, and drop the rows that a rule already refuses."""
        import numpy as np

        marks, rows = self.shelf.declared.copy(), np.zeros((0, 1), np.int16)
        for variable, mask in zip(self.scope, base, strict=True):
            marks[variable] = mask
        for variable in self.scope:
            self.shelf.budget.check()
            options = np.array(ranks(marks[variable]), np.int16)
            if rows.shape[1] * len(options) > self._most_rows:
                return None
            self.shelf.work += 30 + rows.shape[1] * len(options) / 20
            rows = np.vstack([rows.repeat(len(options), 1), np.tile(options, rows.shape[1])])
            for part in (*self.context, *self.rules):
                if variable in part.scope and rows.size:
                    rows = rows[:, self._allowed(part, rows, marks)]
        if rows.shape[1] * sum(mask.bit_count() for mask in base) > _MOST_BITS // 4:
            return None
        having = []
        for column, mask in zip(rows, base, strict=True):
            packed = {rank: np.packbits(column == rank, bitorder="little") for rank in ranks(mask)}
            having.append({rank: int.from_bytes(some, "little") for rank, some in packed.items()})
        return Table(rows.shape[1], having)

    def _allowed(self, part: Reason, rows: Array, marks: Marks) -> Array:
        import numpy as np

        place, values = self._place, self.shelf.scale.values
        filled = [each for each in part.scope if place.get(each, len(rows)) < len(rows)]
        if isinstance(part, House):
            earlier = [place[each] for each in filled if place[each] < len(rows) - 1]
            return (rows[earlier] != rows[-1]).all(axis=0)
        if isinstance(part, Sum):
            low, high = part.reach(marks, (each for each in part.scope if each not in filled))
            size = sum(max(map(abs, shares.values())) for shares in part.shares.values())
            kind = np.int64 if size < WIDEST_WORD else object
            total = sum(
                np.array([part.shares[each].get(r, 0) for r in range(len(values))], kind)[
                    rows[place[each]]
                ]
                for each in filled
            )
            wanted = Domain.union((a - high, b - low) for a, b in part.allowed.intervals)
            allowed = np.zeros(rows.shape[1], bool)
            for first, last in (wanted & Domain.between(-size, size)).intervals:
                allowed |= (first <= total) & (total <= last)
            return allowed
        if isinstance(part, Formula) and len(filled) == len(part.scope):
            is_small = max(-values[0], values[-1]) < WIDEST_WORD
            numbers = np.array(values, np.int64 if is_small else object)
            return part.holds([numbers[rows[place[each]]] for each in filled])
        return slice(None)


class _Shape(tuple[object, ...]):
    """A long key, which works out its hash once."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash
