"""A network and an order of its variables, as steps that the compiled routines can run."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from cpcompile.core.budget import Budget
from cpcompile.engines.jit.frontier.carriers import Flags, Impossible, Residuals, Room, Taken
from cpcompile.engines.jit.frontier.connectivity import Paths, Pieces
from cpcompile.engines.jit.frontier.factors import Dense, Mask, Network, OneLoop, OnePiece, Tally
from cpcompile.engines.jit.frontier.interchange import Interchange, Line
from cpcompile.engines.jit.frontier.key import Writer

# A diagram prunes and merges better than a running sum does, but it is built in Python.
_LONGEST_DIAGRAM, _LARGEST_DIAGRAM = 5, 200
_MOST_FLAGS, _MOST_PLAIN_FLAGS = 8, 60


@dataclass(frozen=True)
class Program:
    code: "array[int]"
    tables: "array[int]"
    starts: "array[int]"
    """Where each step is in `code`. One more, at the end, changes nothing."""
    key_words: int
    changed: list[int]
    variables: list[int | None]
    """For each step. One that only sorts the state has None."""
    is_slow: bool
    """Whether some steps go through all the fields of each state."""

    def __len__(self) -> int:
        return len(self.variables)

    def values(self, step: int) -> int:
        return self.code[self.starts[step]]

    @property
    def fingerprint(self) -> str:
        return sha256(b"|".join(map(bytes, (self.code, self.tables, self.starts)))).hexdigest()


def program_of(
    network: Network, order: Sequence[int], with_symmetry: bool, budget: Budget
) -> Program:
    out = Writer()
    try:
        if network.is_impossible:
            raise Impossible
        variables = _written(out, network, order, with_symmetry, budget)
    except Impossible:
        out, variables = Writer(), [None]
        out.begin(0)
    out.begin(1)
    out.tables.append(0)
    is_slow = None in variables or any(isinstance(each, OnePiece) for each in network.factors)
    return Program(out.code, out.tables, out.starts, len(out.free), out.changed, variables, is_slow)


def _written(
    out: Writer, network: Network, order: Sequence[int], with_symmetry: bool, budget: Budget
) -> list[int | None]:
    rank = {variable: k for k, variable in enumerate(order)}
    flags, residuals = Flags(out, network), Residuals(out, network, budget)
    lines: dict[int, Line] = {}
    rooms: dict[int, list[Room]] = defaultdict(list)
    graphs: dict[int, list[Paths | Pieces]] = defaultdict(list)
    for number, factor in enumerate(budget.watching(network.factors)):
        scope = tuple(sorted(factor.scope, key=rank.__getitem__))
        if isinstance(factor, Dense) and _is_for_flags(factor, len(network.values[scope[-1]])):
            flags.add_pair(factor, scope)
        elif isinstance(factor, Mask):
            lines[number] = mask = Taken(factor, scope, len(network.shared_values))
            flags.add_mask(mask)
        elif isinstance(factor, Tally) and _is_for_room(factor):
            lines[number] = room = Room(out, factor, scope)
            for variable in scope:
                rooms[variable].append(room)
        elif isinstance(factor, OneLoop | OnePiece):
            is_loop = isinstance(factor, OneLoop)
            graph = (Paths if is_loop else Pieces)(out, factor, rank)  # type: ignore[arg-type]
            for variable in scope:
                graphs[variable].append(graph)
        else:
            residuals.add(factor, scope)
    flags.lay_out()
    is_promising = with_symmetry and (len(lines) > 1 or network.shared_values)
    interchange = Interchange(out, network, rank, lines) if is_promising else None
    variables: list[int | None] = []
    for variable in order:
        budget.check()
        variables.append(variable)
        out.begin(len(network.values[variable]))
        flags.step(variable)
        residuals.step(variable)
        for room in rooms.get(variable, ()):
            room.step()
        for graph in graphs.get(variable, ()):
            graph.step(variable)
        if interchange and interchange.step(variable, flags.forbidden):
            variables.append(None)
    return variables


def _is_for_flags(factor: Dense, values: int) -> bool:
    most = _MOST_PLAIN_FLAGS if factor.is_plain else _MOST_FLAGS
    return len(factor.scope) == 2 and values <= most


def _is_for_room(tally: Tally) -> bool:
    if len(tally.allowed.intervals) > 1:
        return False
    arcs = sum(map(len, tally.weights)) * min(tally.allowed.high, sum(map(len, tally.weights)))
    return len(tally.scope) > _LONGEST_DIAGRAM or arcs > _LARGEST_DIAGRAM
