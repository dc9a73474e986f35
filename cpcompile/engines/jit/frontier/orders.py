"""Orders of variables that keep the frontier narrow, found from the constraint graph alone.

No one rule suits every graph, so each of these proposes some, and the sweeps themselves decide.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice

from cpcompile.core.budget import Budget
from cpcompile.engines.jit.frontier.drawing import drawn
from cpcompile.engines.jit.frontier.graph import Graph

Order = list[int]
Neighbours = dict[int, set[int]]
Drawing = dict[int, complex]

_LONGEST_LOCAL = 40
_CORNERS, _SIDES = 12, 2
_MOST_LINES, _MOST_CROSSINGS, _STARTING_LINES = 200, 4, 3
_TOO_FEW, _ANGLES = 8, 12


class Orders:
    def __init__(self, graph: Graph, budget: Budget) -> None:
        self._graph, self._budget = graph, budget
        self._local = min(graph.short, _LONGEST_LOCAL)

    def quick(self) -> Iterator[Order]:
        """Each takes about as long as reading the graph."""
        yield self._closing_order
        yield from self._by_lines()
        yield from self._by_angles(self._local_drawings, (0, math.pi / 4))
        yield from self._by_levels(self._near)

    def long_shots(self) -> Iterator[Order]:
        """For nested rules, such as running totals, whose width the model overrates."""
        links_of = self._graph.links_of
        yield self._closing(sorted(links_of, key=lambda variable: -len(links_of[variable])))
        yield sorted(self._graph.variables)

    def thorough(self) -> Iterator[Order]:
        """For a long count."""
        angles = [math.pi * k / _ANGLES for k in range(_ANGLES)]
        yield from self._by_angles(self._local_drawings, angles[1:])
        if any(self._local < len(link.scope) <= _LONGEST_LOCAL for link in self._graph.links):
            yield from self._by_levels(self._graph.neighbours(_LONGEST_LOCAL))
            yield from self._by_angles(self._drawings(_LONGEST_LOCAL), angles[::3])

    @cached_property
    def _near(self) -> Neighbours:
        return self._graph.neighbours(self._local)

    @cached_property
    def _local_drawings(self) -> list[Drawing]:
        return self._drawings(self._local)

    def _by_levels(self, near: Neighbours) -> Iterator[Order]:
        """Breadth first from a side of a grid gives its rows."""
        crowding = {v: sum(len(near[u]) for u in others) for v, others in near.items()}
        by_crowding = sorted(near, key=crowding.__getitem__)
        corner = next((variable for variable in by_crowding if near[variable]), None)
        if corner is None:
            return
        seeds = [*_sides(near, crowding, corner, by_crowding), _straight(near, crowding, corner)]
        for seed in dict.fromkeys(map(frozenset, seeds)):
            self._budget.check()
            yield self._in_groups(near, self._levels(near, seed, by_crowding))

    def _levels(self, near: Neighbours, seed: Iterable[int], starts: Order) -> Iterator[set[int]]:
        level, seen, others = set(seed), set[int](), iter(starts)
        while level := level or set(islice((v for v in others if v not in seen), 1)):
            yield level
            seen |= level
            level = set().union(*map(near.__getitem__, level)) - seen

    def _in_groups(self, near: Neighbours, groups: Iterable[Iterable[int]]) -> Order:
        """Within a group: from an end, always on to a neighbour of the latest variables."""
        order: Order = []
        rank: dict[int, int] = {}
        open_ends = {variable: len(others) for variable, others in near.items()}
        for group in groups:
            self._budget.check()
            left = {variable for variable in group if variable not in rank}
            first = {
                v: (open_ends[v], min([rank.get(u, len(order)) for u in near[v]], default=0))
                for v in left
            }
            starts, beside = sorted(left, key=first.__getitem__, reverse=True), list[int]()
            while left:
                if beside:
                    variable = min(beside, key=open_ends.__getitem__)
                    beside.remove(variable)
                elif (variable := starts.pop()) not in left:
                    continue
                left.remove(variable)
                rank[variable] = len(order)
                order.append(variable)
                for other in near[variable]:
                    open_ends[other] -= 1
                    if other in left and other not in beside:
                        beside.append(other)
        return order

    @cached_property
    def _closing_order(self) -> Order:
        links_of = self._graph.links_of
        return self._closing(sorted(links_of, key=lambda variable: len(links_of[variable])))

    def _closing(self, starts: Order) -> Order:
        """Always finish the open link with the fewest variables left, or the oldest of those."""
        links, links_of = self._graph.links, self._graph.links_of
        left = [len(link.scope) for link in links]
        placed: dict[int, None] = {}
        ages, heap = dict[int, int](), list[tuple[int, int, int]]()
        for start in starts:
            variables: Sequence[int] = [start]
            while variables:
                self._budget.check()
                for variable in (each for each in variables if each not in placed):
                    placed[variable] = None
                    for number in links_of[variable]:
                        left[number] -= 1
                        if left[number]:
                            heappush(
                                heap, (left[number], ages.setdefault(number, len(ages)), number)
                            )
                while heap and heap[0][0] != left[heap[0][2]]:
                    heappop(heap)
                variables = links[heap[0][2]].scope if heap else ()
                if heap and heap[0][0] > 1:
                    opened = Counter({v: sum(k in ages for k in links_of[v]) for v in variables})
                    variables = [variable for variable, _ in opened.most_common()]
        return list(placed)

    def _by_lines(self) -> Iterator[Order]:
        """Long links that do not meet, such as the rows of a Latin square, one after another."""
        graph = self._graph
        size = len(graph.variables)
        lines = list(
            dict.fromkeys(frozenset(x.scope) for x in graph.links if 2 < len(x.scope) < size)
        )
        if sum(map(len, lines)) > _MOST_CROSSINGS * size:
            lines = [line for line in lines if len(line) > graph.short]
        if not 0 < len(lines) <= _MOST_LINES or max(map(len, lines)) ** 2 < size / 2:
            return

        def meetings(line: frozenset[int]) -> list[int]:
            return sorted(Counter(k for v in line for k in graph.links_of[v]).values())

        kinds = {(len(line), *meetings(line)): line for line in lines}
        # One of each length, and then others. A line at the edge of a grid meets the fewest links.
        ranked = sorted(kinds, key=len)
        firsts = {kind[0]: kind for kind in reversed(ranked)}
        wanted = dict.fromkeys([*sorted(firsts.values(), reverse=True), *ranked])
        for kind in list(wanted)[:_STARTING_LINES]:
            self._budget.check()
            yield self._from_line(kinds[kind], lines)

    def _from_line(self, line: frozenset[int], lines: list[frozenset[int]]) -> Order:
        links, links_of = self._graph.links, self._graph.links_of
        placed: dict[int, None] = {}
        opened: dict[int, int] = {}
        pull = dict.fromkeys(self._graph.variables, 0.0)
        # A variable pulls the more, the nearer its open links are to complete.
        left = [len(link.scope) for link in links]
        while line:
            variables = set(line)
            while variables:
                variable = max(
                    variables,
                    key=lambda v: (
                        sum(1 / left[k] if k in opened else -0.01 for k in links_of[v]),
                        -max([opened.get(k, -1) for k in links_of[v]], default=0),
                    ),
                )
                variables.remove(variable)
                placed[variable] = None
                for number in links_of[variable]:
                    opened.setdefault(number, len(opened))
                    left[number] -= 1
            self._budget.check()
            for variable in pull.keys() - placed.keys():
                pull[variable] = sum(1 / left[k] for k in links_of[variable] if k in opened)
            lines = [each for each in lines if not each <= placed.keys()]
            rests = [each for each in lines if each.isdisjoint(placed)]
            rests = [each for each in rests if len(each) >= len(line) - 1] or [
                each.difference(placed) for each in lines
            ]
            line = max(
                rests, key=lambda x: sum(map(pull.__getitem__, x)) / len(x), default=frozenset()
            )
        return [*placed, *(variable for variable in pull if variable not in placed)]

    def _by_angles(self, drawings: list[Drawing], angles: Iterable[float]) -> Iterator[Order]:
        """A straight line passes over the drawing. It takes points that are in a row together."""
        for angle in angles:
            self._budget.check()
            turn = cmath.rect(1, angle)
            yield self._in_groups(
                self._near, (row for each in drawings for row in _rows(each, turn))
            )

    def _drawings(self, longest: int) -> list[Drawing]:
        """Each connected part of the graph by itself."""
        near = self._near if longest == self._local else self._graph.neighbours(longest)
        places: dict[int, tuple[int, int]] = {}
        parts: list[Order] = []
        for level in self._levels(near, [], self._closing_order):
            if not any(other in places for other in near[min(level)]):
                parts.append([])
            for variable in level:
                places[variable] = len(parts) - 1, len(parts[-1])
                parts[-1].append(variable)
        links: list[list[list[int]]] = [[] for _ in parts]
        for scope, _ in self._graph.links:
            if len(scope) <= longest:
                links[places[scope[0]][0]].append([places[variable][1] for variable in scope])
        return [
            dict(
                zip(
                    part,
                    drawn(len(part), own, self._budget) if len(part) > _TOO_FEW else count(),
                    strict=False,
                )
            )
            for part, own in zip(parts, self._budget.watching(links), strict=True)
        ]


def _rows(drawing: Drawing, turn: complex) -> Iterator[Order]:
    along = {variable: (point * turn).real for variable, point in drawing.items()}
    order = sorted(along, key=along.__getitem__)
    gap, first = 1.5 * (along[order[-1]] - along[order[0]]) / len(order), 0
    for stop in range(1, len(order) + 1):
        if stop == len(order) or along[order[stop]] - along[order[stop - 1]] > gap:
            yield order[first:stop]
            first = stop


def _sides(
    near: Neighbours, crowding: dict[int, int], corner: int, by_crowding: Order
) -> list[Order]:
    """The least crowded ways from a corner to the nearest others."""
    corners = set[int]()
    close = near[corner] | {corner}
    for variable in [each for each in by_crowding if near[each]][:_CORNERS]:
        if variable not in close and all(crowding[u] >= crowding[variable] for u in near[variable]):
            corners.add(variable)
            close |= near[variable]
    sides: list[Order] = []
    came_from: dict[int, int] = {}
    heap = [(0, corner, corner)]
    while heap and corners and len(sides) < _SIDES:
        cost, variable, before = heappop(heap)
        if variable in came_from:
            continue
        came_from[variable] = before
        if variable in corners:
            corners.remove(variable)
            sides.append(side := [variable])
            while side[-1] != corner:
                side.append(came_from[side[-1]])
        for other in near[variable].difference(came_from):
            heappush(heap, (cost + crowding[other] ** 2, other, variable))
    return sides


def _straight(near: Neighbours, crowding: dict[int, int], start: int) -> Order:
    """A line that does not turn, which on a cylinder or a torus is a ring."""
    line = [start, min(near[start], key=crowding.__getitem__)]
    behind, sharpest = {start} | near[start], math.inf
    while ahead := near[line[-1]] - behind:
        bend, _, variable = min((len(near[v] & near[line[-2]]), crowding[v], v) for v in ahead)
        if bend > sharpest:
            break
        behind |= near[line[-1]]
        line.append(variable)
        sharpest = bend
    if len(line) > 3:
        line += sorted(near[line[-1]] & near[start])[:1]
    return line
