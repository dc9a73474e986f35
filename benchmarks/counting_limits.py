"""jit beside C and Gecode and on two threads, huge counts, arrays, and memory.

With --long, the 5x5 magic squares, and the counts that should take no longer.
"""

import os
import subprocess
import sys
import time

import cpcompile
from benchmarks import peers
from benchmarks.timing import CPCOMPILE, medians, process, report
from tests import families, grids
from tests.helpers import ENDLESS

HUGE = {
    "21,208,320": "values: 1-16; A+B+C+D+E+F+G+H = 68",
    "3,121,348,608": ENDLESS,
}
COSTAS = """
include "alldifferent.mzn";
array[1..11] of var 1..11: p;
constraint alldifferent(p);
constraint forall(gap in 1..9)(alldifferent([p[k + gap] - p[k] | k in 1..11 - gap]));
solve :: int_search(p, %s, indomain_min) satisfy;
"""
WITH_ARRAYS = {
    "queens": (
        "given N; let q[N] in 1..N; distinct(q)\n"
        "distinct(q[i] + i for i in 1..N); distinct(q[i] - i for i in 1..N)",
        families.queens,
        (12, 14, 15),
    ),
    "magic squares": (
        "given N; let a[N, N] in 1..N * N; distinct(a)\n"
        "for group in [lines(a), diagonals(a)], line in group: 2 * sum(line) = N * (N * N + 1)",
        families.magic_square,
        (3, 4),
    ),
}
PUBLISHED = {
    "10x10 matrices with line sums of 5": (grids.line_sums(10, 5), 6_736_218_287_430_460_752),
    "Latin squares of order 7": (grids.latin_squares(7), 61_479_419_904_000),
    "Latin squares of order 8": (grids.latin_squares(8), 108_776_032_459_082_956_800),
    "8x8 Sudoku grids": (grids.sudoku_grids(2, 4), 29_136_487_207_403_520),
}


def queens():
    text = families.queens(15)
    peers.jit(families.queens(8))
    with peers.by_hand() as in_c:
        rounds = [
            (in_c("queens", 15), *(peers.jit(text, symmetry=False, workers=n) for n in (1, 2)))
            for _ in range(5)
        ]
    by_hand, one, two = map(min, zip(*rounds, strict=True))
    if {run.count for run in (by_hand, one, two)} != {2_279_184}:
        raise RuntimeError(rounds)
    print(f"15 queens: C {by_hand.seconds:.2f} s, jit {one.seconds:.2f} and {two.seconds:.2f} s")
    report("jit / C", one.seconds / by_hand.seconds, at_most=3)
    report("one thread / two, compiling included", one.seconds / two.seconds, at_least=1.8)
    one, two = (peers.jit(families.queens(16), symmetry=False, workers=n) for n in (1, 2))
    report(f"the same for 16 queens ({one.seconds:.1f} s)", one.seconds / two.seconds, at_least=1.8)


def huge_counts():
    counts = (process(*CPCOMPILE, "count", "-e", text) for text in HUGE.values())
    baseline, *times = medians(process(*CPCOMPILE, "solve", "send-more-money"), *counts, runs=7)
    for name, seconds in zip(HUGE, times, strict=True):
        report(f"{name} in {seconds:.2f} s / SEND + MORE = MONEY", seconds / baseline, at_most=2)


def processor_seconds(puzzle, **options):
    started = time.process_time()
    count = cpcompile.count(puzzle, engine="jit", workers=1, **options).count
    return peers.Run(time.process_time() - started, count)


def costas():
    ours = min(processor_seconds(families.costas(11)) for _ in range(5))
    theirs = min(peers.gecode_on(COSTAS % rule, 120) for rule in ("input_order", "first_fail"))
    if {ours.count, theirs.count} != {4_368}:
        raise RuntimeError((ours, theirs))
    name = (
        f"Costas arrays of order 11: Gecode ({theirs.seconds:.1f} s) / jit ({ours.seconds:.2f} s)"
    )
    report(name, theirs.seconds / ours.seconds, at_least=10)


def arrays():
    for name, (text, make, sizes) in WITH_ARRAYS.items():
        for n in sizes:
            rounds = [
                (processor_seconds(text, data={"N": n}), processor_seconds(make(n)))
                for _ in range(9)
            ]
            short, long = map(min, zip(*rounds, strict=True))
            if short.count != long.count:
                raise RuntimeError(rounds)
            label = f"{name} {n} with arrays / written out ({long.seconds:.3f} s)"
            report(label, short.seconds / long.seconds, at_most=1.2)


def peak_megabytes(limit):
    command = [*CPCOMPILE, "solve", "--csv", "--limit", str(limit), "-e", HUGE["21,208,320"]]
    running = subprocess.Popen(
        [*command, "--engine", "jit"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(running.pid, 0)
    if status:
        raise RuntimeError(command)
    return usage.ru_maxrss / 1024


def memory():
    few, many = peak_megabytes(100_000), peak_megabytes(10_000_000)
    report(f"memory to list ten million ({many:.0f} MB) / 100,000", many / few, at_most=1.2)


def five_by_five():
    run = peers.jit("magic-square-5", workers=None)
    if run.count != 2_202_441_792:
        raise RuntimeError(run)
    report("5x5 magic squares, in seconds on every core", run.seconds, at_most=600)
    with_arrays = peers.jit(WITH_ARRAYS["magic squares"][0], workers=None, data={"N": 5})
    if with_arrays.count != run.count:
        raise RuntimeError(with_arrays)
    report("the same with arrays / written out", with_arrays.seconds / run.seconds, at_most=1.2)
    for name, (grid, published) in PUBLISHED.items():
        other = peers.jit(grid.text(), workers=None)
        if other.count != published:
            raise RuntimeError(other)
        report(
            f"5x5 magic squares / {name} ({other.seconds:.2f} s)",
            run.seconds / other.seconds,
            at_least=1,
        )


if __name__ == "__main__":
    # Memory goes first, since a child's peak starts at this process's size.
    for measure in (
        [five_by_five] if "--long" in sys.argv else [memory, queens, costas, arrays, huge_counts]
    ):
        measure()
