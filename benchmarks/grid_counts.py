"""Counts on grids, beside Ganak, Graphillion and Gecode. Names of families may be given.

Each family grows until the best peer needs over a second, and then until it needs over five.
Every figure is processor time on one thread. jit gets the rules written out, with arbitrary names
and in shuffled lines, and its time includes reading them. The peers get hand-written models in
reading order, and only their counting is timed.
"""

import math
import multiprocessing
import resource
import sys
import time
from functools import partial

import cpcompile
from benchmarks import peers
from benchmarks.timing import report
from tests import grids

LIMIT = 20
THRESHOLDS = (1, 5)
MEMORY = 6 << 30


def ganak(grid):
    import pyganak

    counter = pyganak.Counter()
    counter.add_clauses(grid.cnf())
    return counter.count


def graphillion(question, grid):
    from graphillion import GraphSet, Universe, VertexSetSet

    GraphSet.omp_set_num_threads(1)
    Universe.set_universe(grid.edges, traversal="as-is")
    if question in ("independent_sets", "dominating_sets"):
        return lambda: getattr(VertexSetSet, question)(grid.edges).len()
    if question == "two_factors":
        return lambda: GraphSet.k_factors(2).len()
    return lambda: getattr(GraphSet, question)().len()


class Loops:
    """On n by n cells. Clauses cannot say "one loop" in any way that Ganak could count."""

    def __init__(self, n):
        self.edges, self._n = grids.edges_of(n + 1, n + 1), n

    def text(self):
        n = self._n
        return f"let across[{n + 1}, {n}], down[{n}, {n + 1}] in 0..1\nloop(across, down)\n"


def either(question):
    return {"Ganak": ganak, "Graphillion": partial(graphillion, question)}


FAMILIES = {
    "hard squares": (grids.apart, range(12, 30), either("independent_sets")),
    "kings": (partial(grids.apart, moves=grids.KING), range(10, 32), either("independent_sets")),
    "knights": (partial(grids.apart, moves=grids.KNIGHT), range(6, 20), either("independent_sets")),
    "dominoes": (grids.dominoes, range(10, 30, 2), either("perfect_matchings")),
    "matchings": (grids.matchings, range(9, 24), either("matchings")),
    "two-factors": (grids.two_factors, range(8, 24, 2), either("two_factors")),
    "dominating sets": (grids.dominating, range(6, 20), either("dominating_sets")),
    "3-colourings": (grids.colourings, range(6, 20), {"Ganak": ganak}),
    "no three alike": (grids.no_three_alike, range(5, 16), {"Ganak": ganak}),
    "no plain block": (grids.no_plain_block, range(6, 20), {"Ganak": ganak}),
    "line sums of 3": (partial(grids.line_sums, total=3), range(5, 11), {"Ganak": ganak}),
    "Latin squares": (grids.latin_squares, range(4, 9), {"Ganak": ganak}),
    "loops": (Loops, [10, 12], {"Graphillion": partial(graphillion, "cycles")}),
}


def _count_and_send(peer, grid, pipe):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work = peer(grid)
    started = time.process_time()
    resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(started) + LIMIT,) * 2)
    count = work()
    pipe.send(peers.Run(time.process_time() - started, count))


def in_a_process(peer, grid):
    """None if it runs out of time or memory."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_count_and_send, args=(peer, grid, theirs))
    process.start()
    theirs.close()
    try:
        return ours.recv()
    except EOFError:
        return None
    finally:
        process.join()


def jit(text):
    started = time.process_time()
    outcome = cpcompile.count(text, engine="jit", workers=1)
    return peers.Run(time.process_time() - started, outcome.count)


def rows(make, sizes, counters):
    """For each threshold, the size and the peers' runs. A peer that gives up is not asked again."""
    thresholds = list(THRESHOLDS)
    for n in sizes:
        runs = {name: in_a_process(peer, make(n)) for name, peer in counters.items()}
        counters = {name: peer for name, peer in counters.items() if runs[name]}
        best = min((run.seconds for run in runs.values() if run), default=LIMIT)
        if best > thresholds[0] or make is Loops:
            yield thresholds[0], n, runs, best
            thresholds = [each for each in thresholds[1:] if each >= best or make is Loops]
        if not thresholds:
            return


def main():
    jit(grids.apart(12).text())
    print(
        f"{'seconds':20}{'digits':>7}{'Ganak':>9}{'Graphillion':>13}{'Gecode':>9}{'jit':>8}  ratio"
    )
    ratios = {}
    for name in sys.argv[1:] or FAMILIES:
        make, sizes, counters = FAMILIES[name]
        for threshold, n, runs, best in rows(make, sizes, counters):
            text = make(n).text()
            ours = min(jit(text) for _ in range(3))
            if any(run and run.count != ours.count for run in runs.values()):
                raise RuntimeError(f"{name} {n}: {runs}, but {ours}")
            cells = [
                f"{runs[peer].seconds:.2f}" if runs.get(peer) else f">{LIMIT}" * (peer in counters)
                for peer in ("Ganak", "Graphillion")
            ]
            listed = peers.gecode(text, 1, first_fail=True)
            gecode = f"~{listed.projected(ours.count):.0e}" if listed else ""
            ratio = ratios[name, threshold] = best / ours.seconds
            print(
                f"{f'{name} {n}':20}{len(str(ours.count)):7}{cells[0]:>9}{cells[1]:>13}{gecode:>9}"
                f"{ours.seconds:8.3f}  {'>' * (not any(runs.values()))}{ratio:.1f}",
                flush=True,
            )
    print("~ is projected from Gecode's rate in its first second.")
    if loops := ratios.get(("loops", THRESHOLDS[0])):
        report("Graphillion / jit on the loops of 10 by 10 cells", loops, at_least=1)
    for threshold in THRESHOLDS:
        latest = {
            name: x for (name, at), x in ratios.items() if at <= threshold and name != "loops"
        }
        tenfold = sum(ratio >= 10 for ratio in latest.values())
        report(f"families of {len(latest)} won tenfold, past {threshold} s", tenfold, at_least=8)


if __name__ == "__main__":
    main()
