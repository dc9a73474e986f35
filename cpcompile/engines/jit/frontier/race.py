"""Choosing among orders by sweeping in them: the one with the least work forecast goes on.

A model of the graph bounds each order's number of states, but real numbers can be far smaller.
So each forecast is scaled to the states that its sweep has met.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain

from cpcompile.compiler.flat import Flat
from cpcompile.compiler.lower.builder import decomposed
from cpcompile.core.budget import Budget
from cpcompile.core.outcome import Row
from cpcompile.engines.jit.frontier import digits
from cpcompile.engines.jit.frontier.factors import Network, Unsuitable
from cpcompile.engines.jit.frontier.graph import Graph
from cpcompile.engines.jit.frontier.machine import Machine, routines
from cpcompile.engines.jit.frontier.network import network_of
from cpcompile.engines.jit.frontier.orders import Order, Orders
from cpcompile.engines.jit.frontier.program import program_of
from cpcompile.engines.jit.frontier.sweep import Block, Sweep
from cpcompile.engines.jit.plan.system import RELATIONS
from cpcompile.runtime.machine import Cores
from cpcompile.runtime.threads import off_thread

# In units of work, each of which makes about one state in 20 ns.
_WORTH_ORDERING, _WORTH_A_RIVAL, _WORTH_THOROUGHNESS = 7e5, 3e6, 5e7
_PROBE, _STRIDE = 60_000, 1_000_000
_MOST_ENTRANTS = 8
_SETTLED = 3e7
_WITNESSES, _ATTEMPTS, _TRIES_FOR_EACH_STEP = 4, 24, 30
_HANDICAP = 0.8
_BEAM = 500
_WIDEST = 500.0


class Entrant:
    """One order, with its sweep once that has begun."""

    def __init__(self, network: Network, order: Order, widths: list[float]) -> None:
        self.network, self.order, self.widths = network, order, widths
        self.bound = _log_work(widths)
        """The logarithm of its work, by the model."""
        self.place = self.bound
        """The order in which entrants get a try."""
        self.sweep: Sweep
        self._depths: list[int] = []
        self.observed = 1.0, 0
        """The greatest width by the model that it has passed, and the most states it has had."""
        self._work_from = [1.0]

    def start(self, with_symmetry: bool, cores: Cores, budget: Budget) -> None:
        # The first use on a machine compiles them, which cannot be stopped.
        if not routines.cache_info().currsize:
            off_thread(routines, budget)
        program = program_of(self.network, self.order, with_symmetry, budget)
        self.sweep = Sweep(program, cores, budget)
        self._depths = list(accumulate((x is not None for x in program.variables), initial=0))

    def advance(self, quota: int) -> None:
        self.sweep.advance(quota)
        if len(self.sweep.blocks) == 1 and not self.sweep.has_overflowed:
            (block,) = self.sweep.blocks
            width = self.widths[self._depths[block.step] - 1] if self.widths else 0.0
            self.observe(width, block.number)

    @property
    def forecast(self) -> float:
        """The work that is left."""
        return sum(each.share * self._left(each.step) for each in self.sweep.blocks)

    @property
    def progress(self) -> float:
        return max(1 - self.forecast / self._work_from[0], 0.0)

    @property
    def peak_bytes(self) -> float:
        record = self.sweep.blocks[-1].pieces[0].record_bytes if self.sweep.blocks else 0
        return record * math.exp2(min(self._scale * max(self.widths, default=0), _WIDEST))

    @property
    def _scale(self) -> float:
        return math.log2(self.observed[1] or 1) / self.observed[0]

    def _left(self, step: int) -> float:
        return self._work_from[min(self._depths[step], len(self._work_from) - 1)]

    def observe(self, width: float, states: int) -> None:
        if width <= self.observed[0] and states <= self.observed[1]:
            return
        self.observed = max(width, self.observed[0]), max(states, self.observed[1])
        scale = self._scale
        works = (2 * math.exp2(min(scale * width, _WIDEST)) for width in reversed(self.widths))
        self._work_from = list(accumulate(works, initial=1.0))[::-1]


class Race:
    """Raises `Unsuitable`, now or as it goes, if no order can be swept.

    To differ from a count that took the `avoided` order, it sweeps each order from the other end,
    and writes long ranges downwards.
    """

    def __init__(
        self,
        flat: Flat,
        with_symmetry: bool,
        cores: Cores,
        budget: Budget,
        avoided: list[str] | None = None,
    ) -> None:
        self._flat, self._avoided = (flat := decomposed(flat, RELATIONS, budget)), avoided
        self._with_symmetry, self._cores, self._budget = with_symmetry, cores, budget
        self._waiting: list[Entrant] = []
        self._running: list[Entrant] = []
        self._spent, self._started, self._seen = 0, 0, set[float]()
        self._later: Iterator[Entrant] | None = None
        self._networks: dict[Network, Graph | None] = {}
        self._enter_all(flat)
        if not self._waiting:
            raise Unsuitable
        self.bound = min(each.bound for each in self._waiting)

    @property
    def has_begun(self) -> bool:
        return bool(self._running)

    @property
    def leader(self) -> Entrant:
        return min(self._running, key=lambda each: each.forecast if each.sweep.blocks else -1)

    @property
    def work(self) -> int:
        return self._spent + sum(each.sweep.work for each in self._running)

    @property
    def total(self) -> int | None:
        """The count, once a sweep has ended."""
        return next((each.sweep.total for each in self._running if not each.sweep.blocks), None)

    def advance(self) -> None:
        if not self._running:
            if not self._start_another():
                raise Unsuitable
            return
        leader = self.leader
        if self._wants_another(leader) and self._start_another():
            return
        if leader.sweep.work > _SETTLED or leader.sweep.has_overflowed:
            self._keep_only(leader)
        leader.advance(_STRIDE)

    def _keep_only(self, winner: Entrant) -> None:
        self._spent += sum(each.sweep.work for each in self._running if each is not winner)
        self._running, self._waiting, self._later = [winner], [], None

    def resume(
        self,
        order: Order,
        fingerprint: str,
        blocks: list[Block],
        total: int,
        observed: tuple[float, int],
    ) -> None:
        """Go on from a saved sweep, if it had the same steps."""
        for network in self._networks:
            if network.values.keys() == set(order):
                entrant = self._entrant(network, order)
                entrant.start(self._with_symmetry, self._cores, self._budget)
                if entrant.sweep.program.fingerprint == fingerprint:
                    entrant.sweep.blocks, entrant.sweep.total = blocks, total
                    entrant.sweep.has_overflowed = len(blocks) > 1
                    entrant.observe(*observed)
                    self._keep_only(entrant)

    def names(self, entrant: Entrant | None = None) -> list[str]:
        """The puzzle's variables, as the leader's order first meets them."""
        entrant = entrant or self.leader
        pairs = zip(self._flat.outputs, entrant.network.outputs, strict=True)
        owners = {variable: name for (name, _), total in pairs for variable, _ in total.terms}
        return list(dict.fromkeys(owners[each] for each in entrant.order if each in owners))

    def witnesses(self) -> list[Row]:
        """A few different solutions, if they come easily."""
        entrant, rows = self.leader, dict[Row, None]()
        network, machine = entrant.network, Machine(entrant.sweep.program)
        tries = _TRIES_FOR_EACH_STEP * sum(map(len, network.values.values())) + 1
        for seed in range(_ATTEMPTS):
            self._budget.check()
            if len(rows) < _WITNESSES and (places := machine.solution(seed, tries)) is not None:
                values = {variable: network.values[variable][k] for variable, k in places.items()}
                rows[tuple(total.value(values) for total in network.outputs)] = None
        return list(rows)

    def lower_bound(self) -> int:
        """The count of a sweep that keeps only a few states in each step."""
        program = self.leader.sweep.program
        machine = Machine(program)
        states = machine.start()
        while states.number and states.step < len(program):
            self._budget.check()
            after = machine.advanced(states, len(program), quota=0)
            most = _BEAM if after.step > states.step else after.number // 2
            states = after.part(0, most) if after.number > most else after
        return machine.total(states)

    def _enter_all(self, flat: Flat) -> None:
        with suppress(Unsuitable):
            self._enter_orders(network_of(flat, self._budget))
        if not self._waiting or any(domain.size > digits.LONG for domain in flat.domains):
            with suppress(Unsuitable):
                binary = digits.in_binary(flat, self._avoided is not None, self._budget)
                network = network_of(binary.flat, self._budget)
                if binary.order:
                    self._networks[network] = None
                    order = [variable for variable in binary.order if variable in network.values]
                    order += sorted(network.values.keys() - set(order))
                    self._waiting.append(self._entrant(network, order))
                else:
                    self._enter_orders(network)

    def _enter_orders(self, network: Network) -> None:
        self._networks[network] = graph = Graph(network)
        orders = Orders(graph, self._budget)

        def entrants(found: Iterable[Order]) -> Iterator[Entrant]:
            for order in found:
                entrant = self._entrant(network, order if self._avoided is None else order[::-1])
                is_avoided = self._avoided is not None and self.names(entrant) == self._avoided
                yield self._entrant(network, order) if is_avoided else entrant

        for tried, entrant in enumerate(entrants(orders.quick()), 1):
            self._enter([entrant])
            if entrant.bound < math.log2(_WORTH_ORDERING * tried):
                break
        self._later = chain(
            map(_favoured, entrants(orders.long_shots())), entrants(orders.thorough())
        )

    def _entrant(self, network: Network, order: Order) -> Entrant:
        """The model knows nothing of carries. They are about as wide all the way."""
        graph = self._networks[network]
        return Entrant(network, order, graph.widths(order) if graph else [1.0] * len(order))

    def _enter(self, entrants: Iterable[Entrant]) -> None:
        """Two orders with the same bound are nearly always mirror images."""
        for entrant in entrants:
            if (bound := round(entrant.bound, 2)) not in self._seen:
                self._seen.add(bound)
                self._waiting.append(entrant)

    def _wants_another(self, leader: Entrant) -> bool:
        forecast = leader.forecast
        if self._later and forecast > _WORTH_THOROUGHNESS:
            self._enter(self._later)
            self._later = None
        # The model's errors grow with the width.
        self._waiting = [
            each
            for each in self._waiting
            if each.place < 1.2 * leader.bound + 1 or leader.network is not each.network
        ]
        return self._started < _MOST_ENTRANTS and forecast > _WORTH_A_RIVAL * self._started

    def _start_another(self) -> bool:
        while self._waiting:
            entrant = min(self._waiting, key=lambda each: each.place)
            self._waiting.remove(entrant)
            self._started += 1
            try:
                entrant.start(self._with_symmetry, self._cores, self._budget)
            except Unsuitable:
                self._waiting = self._waiting if self._started < 3 else []
                continue
            self._running.append(entrant)
            while entrant.sweep.blocks and entrant.sweep.work < _PROBE:
                entrant.advance(_PROBE // 4)
            return True
        return False


def _favoured(entrant: Entrant) -> Entrant:
    entrant.place *= _HANDICAP
    return entrant


def _log_work(widths: list[float]) -> float:
    widest = max(widths, default=0.0)
    return widest + math.log2(sum(math.exp2(width - widest) for width in widths) or 1)
