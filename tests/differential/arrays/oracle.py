"""Solves a generated puzzle of the larger language from its tree, by the language's definition.

It shares no code with cpcompile and reads no text. It has the prelude's functions in Python, so it
checks the prelude too. None is the undefined value, and a label is a string.
"""

import math
import operator
from collections import Counter
from contextlib import suppress
from itertools import pairwise, permutations, product
from typing import NamedTuple

import networkx
import sympy
from sympy.ntheory import digits

from tests.differential import oracle as plain
from tests.differential.oracle import Undefined, natural, whole


class Invalid(Exception):
    """The language calls this an error, so the generator must try again."""


class Rows(list):
    def __init__(self, entries, first):
        super().__init__(entries)
        self.first = first


class Picked(NamedTuple):
    """An index that depends on the solution."""

    value: object


NOTHING = object()


def opened(value):
    found = []
    for part in value if isinstance(value, list) else [value]:
        found += opened(part) if isinstance(part, list) else [part]
    return found


def numbered(items):
    return dict(enumerate(items, getattr(items, "first", 1)))


def cells(grid):
    if not any(isinstance(row, list) for row in grid):
        return list(numbered(grid).items())
    rows = numbered(grid).items()
    return [([r, c], entry) for r, row in rows for c, entry in numbered(row).items()]


def select(items, path, is_slice, is_picked=False):
    if not path or items is None:
        return items
    (index, *rest), entries = path, numbered(items)
    if isinstance(index, Picked):
        if items and select(items[0], rest, is_slice, True) is NOTHING:
            raise Invalid  # It would be an empty list among numbers.
        return select(entries.get(index.value), rest, is_slice, True)
    if index == "*" or isinstance(index, list):
        wanted = entries if index == "*" else index
        found = [select(items, [each, *rest], is_slice, is_picked) for each in wanted]
        return [each for each in found if each is not NOTHING]
    if index in entries:
        return select(entries[index], rest, is_slice, is_picked)
    if not (is_slice or is_picked):
        raise Invalid
    return NOTHING if is_slice else None


def positive(n):
    return natural(n - 1) + 1


def root(n):
    if not plain.is_square(whole(n)):
        raise Undefined
    return math.isqrt(int(n))


def extreme(pick):
    return lambda *numbers: pick(numbers, default=None)


def is_connected(grid, value):
    rows = grid if all(isinstance(row, list) for row in grid) else [grid]
    graph = networkx.grid_2d_graph(len(rows), max(map(len, rows), default=0))
    chosen = [(r, c) for r, row in enumerate(rows) for c, e in enumerate(row) if e == value]
    return not chosen or networkx.is_connected(graph.subgraph(chosen))


def is_loop(across, down):
    graph = networkx.Graph()
    for (dr, dc), grid in (((0, 1), across), ((1, 0), down)):
        ones = [(r, c) for r, row in enumerate(grid) for c, e in enumerate(row) if e == 1]
        graph.add_edges_from(((r, c), (r + dr, c + dc)) for r, c in ones)
    return {degree for _, degree in graph.degree} == {2} and networkx.is_connected(graph)


def has_runs(line, lengths):
    text = "".join("#" if entry == 1 else " " for entry in opened(line))
    return list(map(len, text.split())) == [n for n in opened(lengths) if n not in (0, "")]


def is_circuit(following):
    graph = networkx.DiGraph(list(numbered(following).items()))
    return len(graph) == len(following) and (not graph or networkx.is_strongly_connected(graph))


def nearby(grid, r, c, is_near):
    return [entry for (i, j), entry in cells(grid) if is_near(abs(i - r), abs(j - c))]


def rays(grid, r, c):
    select(grid, [r, c], False)
    column = {i: row[c - getattr(row, "first", 1)] for i, row in numbered(grid).items()}
    found = []
    for line, at in ((column, r), (numbered(numbered(grid)[r]), c)):
        found += [[line[k] for k in line if k < at][::-1], [line[k] for k in line if k > at]]
    return found


def rectangles(grid, height, width, is_tiling):
    tops = range(0, len(grid) - height + 1, height if is_tiling else 1)
    lefts = range(0, len(grid[0]) - width + 1, width if is_tiling else 1)
    return [[row[c : c + width] for row in grid[r : r + height]] for r in tops for c in lefts]


def region(grid, labels, label):
    entries = {tuple(place): entry for place, entry in cells(grid)}
    return [entries[tuple(place)] for place, each in cells(labels) if each == label]


def columns(grid):
    return list(map(list, zip(*grid, strict=True)))


# These need only the shape of a list, so an undefined entry does not spoil them.
ON_SHAPES = {
    "length": len,
    "height": len,
    "width": lambda grid: len(grid[0]),
    "indexes": lambda items: list(numbered(items)),
    "cells": lambda grid: [place for place, _ in cells(grid)],
    "clues": lambda grid: [place for place, entry in cells(grid) if entry != ""],
    "where": lambda grid, value: [place for place, entry in cells(grid) if entry == value],
    "flatten": lambda *values: opened(list(values)),
    "rows": list,
    "columns": columns,
    "lines": lambda grid: [*grid, *columns(grid)],
    "diagonals": lambda g: [[g[k][k] for k in range(len(g))], [r[~k] for k, r in enumerate(g)]],
    "windows": lambda items, k: [items[i : i + k] for i in range(len(items) - k + 1)],
    "blocks": lambda *arguments: rectangles(*arguments, False),
    "boxes": lambda *arguments: rectangles(*arguments, True),
    "beside": lambda *arguments: nearby(*arguments, lambda dr, dc: dr + dc == 1),
    "around": lambda *arguments: nearby(*arguments, lambda dr, dc: max(dr, dc) == 1),
    "rays": rays,
    "region": lambda grid, labels, r, c: region(grid, labels, select(labels, [r, c], False)),
    "regions": lambda grid, labels: [
        region(grid, labels, label) for label in dict.fromkeys(opened(labels)) if label != ""
    ],
    "increasing": lambda items: all(
        None not in pair and pair[0] < pair[1] for pair in pairwise(items)
    ),
}
ON_LISTS = {"connected": is_connected, "loop": is_loop, "runs": has_runs, "circuit": is_circuit}
ON_NUMBERS = plain.FUNCTIONS | {
    "min": extreme(min),
    "max": extreme(max),
    "product": lambda *numbers: math.prod(numbers),
    "count": lambda *conditions: sum(conditions),
    "all": lambda *conditions: all(conditions),
    "any": lambda *conditions: any(conditions),
    "unique": lambda *entries: list(dict.fromkeys(entries)),
    "div": lambda a, b: math.trunc(plain.ratio(whole(a), whole(b))),
    "sqrt": root,
    "choose": lambda n, k: int(sympy.binomial(natural(n), natural(k))),
    "even": lambda n: not whole(n) & 1,
    "odd": lambda n: bool(whole(n) & 1),
    "divisors": lambda n: sympy.divisors(positive(n)),
    "factors": lambda n: sympy.factorint(positive(n), multiple=True),
    "known": lambda entry: entry != "",
    "numeric": lambda entry: not isinstance(entry, str),
    "range": lambda low, high: list(range(whole(low), min(whole(high), whole(low) + 10**4) + 1)),
}
CONDITIONS = {*ON_LISTS, "all", "any", "distinct", "even", "odd", "known", "numeric"}
CONDITIONS |= {"prime", "square", "cube", "triangular", "palindrome", "anagram", "increasing"}
CONNECTIVES = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.ne,
    "<->": operator.eq,
    "->": lambda premise, conclusion: conclusion or not premise,
}


class Oracle:
    def __init__(self, case):
        self.case, self._candidates, self._clues = case, {}, {}
        self.values, self.line = {}, 0
        self._named_for, self._named = None, {}

    def assignments(self):
        """Each way to give the variables values that the settings and the categories allow."""
        case = self.case
        choices = [[{name: v} for v in values] for name, values in case.variables.items()]
        for position, (name, items) in enumerate(case.categories.items()):
            is_numeric = isinstance(items[0], int)
            rows = items if is_numeric else range(1, len(items) + 1)
            names = [(name, row) for row in range(1, len(items) + 1)] if is_numeric else items
            orders = sorted(set(permutations(rows))) if position else [rows]
            choices.append([dict(zip(names, order, strict=True)) for order in orders])
        for parts in product(*choices):
            values = {name: value for part in parts for name, value in part.items()}
            used = Counter(values[letter] for letter in case.letters)
            if case.repeats or not used - Counter(case.values):
                yield values

    def solutions(self):
        """Each solution's values, with its objective and its answer."""
        case, found = self.case, {}
        for values in self.candidates(math.inf):
            self.values = values
            objective = self.value(case.objective[1], {}) if case.objective else 0
            answer = opened([self.value(tree, {}) for tree in case.answer])
            if None not in (objective, *answer):
                found[row_of(self.values)] = objective if case.objective else None, tuple(answer)
        return found

    def candidates(self, line):
        """The solutions of the statements above this line."""
        if line not in self._candidates:
            case, before = self.case, (self.values, self.line)
            trees = [
                *case.statements,
                (line, *case.answer, case.objective)[: 9 * (line == math.inf)],
            ]
            firsts = set() if case.leading_zeros else set(first_letters(trees, line))
            found = []
            for values in self.assignments():
                self.values = values
                if all(map(self.values.get, firsts)) and self.obeys(case.statements, {}, line):
                    found.append(self.values)
            self._candidates[line], (self.values, self.line) = found, before
        return self._candidates[line]

    def obeys(self, statements, local, stop=None):
        """Without a line to stop at, it goes on after a failure, so that it meets every error."""
        holds, local = True, dict(local)
        for kind, self.line, *parts in statements:
            if stop and (self.line >= stop or not holds):
                break
            if kind == "condition":
                holds &= self.value(parts[0], local)
            elif kind == "require" and not self.value(parts[0], local):
                raise Invalid
            elif kind == "local":
                local[parts[0]] = self.value(parts[1], local)
            elif kind == "block":
                for inner in list(self.turns(parts[0], local)):
                    holds &= self.obeys(parts[1], inner, stop)
        return holds

    def turns(self, clauses, local):
        """The local names at each turn of some loops. It returns True when a `while` fails."""
        if not clauses:
            yield local
            return False
        (kind, *names, tree), *rest = clauses
        value = self.value(tree, local)
        if kind != "for":
            return (yield from self.turns(rest, local)) if value else kind == "while"
        if value is None or len(value) > 30:
            raise Invalid
        for item in value:
            if names[1:] and len(item) != len(names):
                raise Invalid
            named = zip(names, item if names[1:] else [item], strict=True)
            if (yield from self.turns(rest, local | dict(named))):
                break
        return False

    def value(self, tree, local):
        kind, *parts = tree
        if kind in ("number", "text"):
            return parts[0]
        if kind == "word":
            return sum(self.values.get(p, p) * self.case.base**k for k, p in enumerate(parts[::-1]))
        if kind == "item":
            return self.values[parts[0]]
        if kind in ("letters", "names"):
            return [self.values[letter] for letter in parts]
        if kind == "named":
            if parts[0] in local:
                return local[parts[0]]
            if self._named_for is not self.values:
                self._named_for, self._named = self.values, {}
            if parts[0] not in (named := self._named):
                named[parts[0]] = self.named(parts[0])
            return named[parts[0]]
        if kind == "every":
            return "*"
        if kind == "generator":
            return [self.value(parts[0], inner) for inner in self.turns(parts[1:], local)]
        if kind == "each":
            name, listed, element = parts
            self.value(element, local | {name: 1})  # An error counts even if the list is empty.
            entries = self.value(listed, local)
            return entries and [self.value(element, local | {name: entry}) for entry in entries]
        if kind in ("tells", "proves"):
            return self.clue(tree, local)
        if kind in ("is", "is not"):
            return self.value(parts, local) == (kind == "is")
        if kind in ("if", "then", *CONNECTIVES) and parts[0][0] == "settled":
            return self.settled(kind, parts, local)
        if kind == "call":
            _, _, _, names, body = self.case.defined(parts[0] + "(")
            arguments = [self.value(part, local) for part in parts[1:]]
            return self.value(body, dict(zip(names, arguments, strict=True)))
        if kind == "chain":
            sides = [self.value(part, local) for part in parts[1:]]
            links = zip(parts[0], sides, sides[1:], strict=False)
            return None not in opened(sides) and all(compare(*link) for link in links)
        values = [self.value(part, local) for part in parts]
        if kind == "list":
            pairs = zip(parts, values, strict=True)
            return [v for part, each in pairs for v in (each if part[0] == "names" else [each])]
        return self.applied(kind, values)

    def settled(self, kind, parts, local):
        """The first part is known before solving, so it may hide the others."""
        test, *rest = parts
        holds = self.value(test, local)
        if kind == "if":
            return self.value(rest[not holds], local)
        connective = CONNECTIVES.get(kind, CONNECTIVES["->"])
        if connective(holds, True) == connective(holds, False):
            return connective(holds, True)
        return connective(holds, self.value(rest[0], local))

    def named(self, name):
        case = self.case
        if name in case.data:
            return case.data[name]
        if name in case.arrays:
            return self.array((name,), case.arrays[name])
        if items := case.categories.get(name):
            is_numeric = isinstance(items[0], int)
            keys = [(name, row + 1) for row in range(len(items))] if is_numeric else items
            return [self.values[key] for key in keys]
        line = self.line
        _, self.line, _, tree = case.defined(name)
        value, self.line = self.value(tree, {}), line
        return value

    def array(self, key, spans):
        if not spans:
            return self.values[key]
        return Rows([self.array((*key, index), spans[1:]) for index in spans[0]], spans[0].start)

    def clue(self, tree, local):
        """The generator lets a clue use only those local names that are known."""
        kind, told, wanted, used = tree
        key = (self.line, repr(tree), repr([local[name] for name in used]))
        if key not in self._clues:
            mine, pairs = self.values, []
            for values in self.candidates(self.line):
                self.values = values
                pairs.append((self.value(told, local), self.value(wanted, local)))
            self._clues[key], self.values = pairs, mine
        mine, _ = self.value(told, local), self.value(wanted, local)
        alike = [follows for each, follows in self._clues[key] if each == mine]
        if not alike or None in opened([mine, alike]):
            return False
        return all(alike) if kind == "proves" else alike.count(alike[0]) == len(alike)

    def applied(self, kind, values):
        first, base = values[0] if values else None, self.case.base
        if kind == "settled":
            return first
        if kind == "picked":
            return Picked(first)
        if kind == "set":
            return opened(values)
        if kind == "not":
            return not first
        if kind == "then" or kind in CONNECTIVES:
            return CONNECTIVES.get(kind, CONNECTIVES["->"])(*values)
        if kind == "if":
            return values[1] if first else values[2]
        if kind in ("index", "nth", "holds-at", "entries-at"):
            is_slice = any(isinstance(index, list) for index in values[1:])
            found = select(first, values[1:], is_slice, kind == "nth")
            if kind == "entries-at" and found is None:
                return [None] * len(first[0])
            return found is True if kind == "holds-at" else [] if found is NOTHING else found
        if kind in ON_SHAPES or (kind == "reverse" and isinstance(first, list)):
            if None in values:
                return False if kind in CONDITIONS else None
            try:
                return ON_SHAPES[kind](*values) if kind != "reverse" else first[::-1]
            except (LookupError, ValueError):
                raise Invalid from None
        if None not in (entries := opened(values)):
            if kind in ("in", "not in"):
                members = values[1] if isinstance(first, list) else entries[1:]
                return (first in members) == (kind == "in")
            with suppress(Undefined):
                if kind in ON_LISTS:
                    return ON_LISTS[kind](*values)
                if kind == "/":
                    return plain.DIVISIONS[self.case.division](plain.ratio(*values))
                if kind in IN_A_BASE:
                    return in_base(kind, entries if kind == "concat" else values, base)
                return ON_NUMBERS[kind](*entries)
        return False if kind in (*CONDITIONS, "in", "not in") else None


IN_A_BASE = ("digits", "digitsum", "reverse", "concat", "palindrome", "anagram")


def in_base(kind, values, base):
    if kind == "digitsum":
        return sum(digits(abs(whole(values[0])), base)[1:])
    spelled = [v if isinstance(v, list) else digits(natural(v), base)[1:] for v in values]
    if kind == "anagram":
        return Counter(opened(spelled[0])) == Counter(opened(spelled[1]))
    if kind in ("digits", "palindrome"):
        return spelled[0] if kind == "digits" else spelled[0] == spelled[0][::-1]
    from_the_right = spelled[0] if kind == "reverse" else opened(spelled)[::-1]
    return sum(digit * base**place for place, digit in enumerate(from_the_right))


def compare(link, left, right):
    return getattr(operator, plain.ORDER[link])(left, right)


def row_of(values):
    """In the order of the names, and then of the indexes."""
    keys = sorted(values, key=lambda key: key if isinstance(key, tuple) else (key,))
    return tuple(values[key] for key in keys)


def first_letters(trees, line):
    """Of the words on this line and above it."""
    for tree in trees:
        if not isinstance(tree, tuple | list) or not tree:
            continue
        if tree[0] == "word":
            yield from [tree[1]] if tree[2:] and isinstance(tree[1], str) else []
        elif tree[0] not in STATEMENTS or tree[1] <= line:
            yield from first_letters(tree, line)


STATEMENTS = ("condition", "require", "local", "block", "let", "function", "given")
