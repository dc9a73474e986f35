"""New grid puzzles, beside a loop on CP-SAT and Simon Tatham's generators. All on one core.

python -m benchmarks.invent_grids [minimal] [sudoku] [kenken] [skyscrapers]

The grades need Debian's sgt-puzzles, whose programs are in /usr/games. Times are processor times.
"""

import math
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress

from ortools.sat.python import cp_model

import cpcompile
from benchmarks.timing import report
from cpcompile.core.budget import Budget
from cpcompile.questions.load import loaded
from cpcompile.setter.deduction.deducer import GRADES
from cpcompile.setter.deduction.rulebook import Rulebook
from cpcompile.setter.deduction.techniques import CASES
from cpcompile.setter.invention.grids.bench import steps_of

ROUNDS, OURS_A_ROUND, PEERS_A_ROUND = 5, 20, 4
HOUSES = [
    *(range(9 * k, 9 * k + 9) for k in range(9)),
    *(range(k, 81, 9) for k in range(9)),
    *(
        [27 * (k // 3) + 3 * (k % 3) + 9 * r + c for r in range(3) for c in range(3)]
        for k in range(9)
    ),
]
# For each grade, the level of his whose scores are nearest. See grades.py.
GAMES = {
    "sudoku": (9, "solo", ["3x3db", "3x3di", "3x3de", "3x3du"]),
    "kenken": (6, "keen", ["6de", "6dh", "6dx", "6du"]),
    "skyscrapers": (6, "towers", ["6de", "6dh", "6dx", "6du"]),
}
PUZZLES, MOST_SECONDS = 20, 10


def solution(givens, unlike=()):
    """`unlike` has cells and digits, and at least one of those cells must differ."""
    model = cp_model.CpModel()
    cells = [model.new_int_var(givens.get(cell, 1), givens.get(cell, 9), "") for cell in range(81)]
    for house in HOUSES:
        model.add_all_different(cells[cell] for cell in house)
    if len(unlike) == 1:
        model.add(cells[unlike[0][0]] != unlike[0][1])
    elif unlike:
        model.add_forbidden_assignments([cells[k] for k, _ in unlike], [[v for _, v in unlike]])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    if solver.solve(model) == cp_model.INFEASIBLE:
        return None
    return dict(enumerate(map(solver.value, cells)))


def is_needed(cell, givens):
    return bool(solution({k: v for k, v in givens.items() if k != cell}, [(cell, givens[cell])]))


def removed_and_resolved(rng):
    """One question for each clue: can its cell have another digit without it?"""
    givens = solution(dict(enumerate(rng.sample(range(1, 10), 9))))
    for cell in rng.sample(range(81), 81):
        if not is_needed(cell, givens):
            del givens[cell]
    return givens


def is_minimal(found):
    entries = found.text.partition("data clue:")[2].split()
    givens = {cell: int(entry) for cell, entry in enumerate(entries) if entry != "."}
    if solution(givens, list(solution(givens).items())):
        raise AssertionError(f"CP-SAT finds a second solution of\n{found.text}")
    return all(is_needed(cell, givens) for cell in givens)


def processor_seconds(work, argument):
    started = time.process_time()
    work(argument)
    return time.process_time() - started


def graded(found):
    """What `invent` does with a finished puzzle, and the loop does not."""
    book = Rulebook(loaded(found.text, {}, Budget()).analysis, Budget())
    rows = enumerate(found.solution["CELL"], 1)
    cells = {f"CELL[{r},{c}]": digit for r, row in rows for c, digit in enumerate(row, 1)}
    return steps_of(book, cells, CASES)


def minimal():
    """Our time includes reading the rules, and grading and checking each find."""
    finds, ours, theirs, grading, rng = [], 0, 0, 0, random.Random(1)
    list(cpcompile.invent(rules="sudoku", size=4, limit=1, workers=1))

    def invent(seed):
        finds.extend(cpcompile.invent(rules="sudoku", seed=seed, limit=OURS_A_ROUND, workers=1))

    for seed in range(ROUNDS):
        ours += processor_seconds(invent, seed)
        theirs += sum(processor_seconds(removed_and_resolved, rng) for _ in range(PEERS_A_ROUND))
        grading += sum(processor_seconds(graded, each) for each in finds[-OURS_A_ROUND:])
    good = sum(map(is_minimal, finds))
    ours, grading, theirs = ours / good, grading / good, theirs / (ROUNDS * PEERS_A_ROUND)
    print(f"CP-SAT confirms that {good} of {len(finds)} Sudokus are minimal")
    print(f"  each: invent {1000 * ours:.0f} ms, the loop {1000 * theirs:.0f} ms")
    report("  the loop / invent", theirs / ours, at_least=10)
    print(
        f"  of which grading: {1000 * grading:.0f} ms; without it: {theirs / (ours - grading):.1f}"
    )


def tatham_seconds(game, settings):
    program = shutil.which(f"sgt-{game}") or f"/usr/games/sgt-{game}"
    before = sum(os.times()[2:4])
    command = [program, "--generate", str(PUZZLES), f"{settings}#1"]
    subprocess.run(command, capture_output=True, check=True)
    return (sum(os.times()[2:4]) - before) / PUZZLES


def our_seconds(rules, size, grade):
    """And how many puzzles that is the mean of."""
    started, found, cancel = time.process_time(), 0, cpcompile.Cancel()

    def watch(_):
        if time.process_time() - started > MOST_SECONDS:
            cancel.set()

    options = {"seed": 1, "limit": PUZZLES, "workers": 1, "progress": watch, "cancel": cancel}
    with suppress(InterruptedError, TimeoutError):
        for _ in cpcompile.invent(rules=rules, size=size, difficulty=grade, **options):
            found += 1
    return (time.process_time() - started) / found if found else math.inf, found


def grades(rules):
    size, game, levels = GAMES[rules]
    for grade, settings in zip(GRADES, levels, strict=True):
        (ours, found), theirs = our_seconds(rules, size, grade), tatham_seconds(game, settings)
        print(
            f"{rules} {size}, {grade}: invent {1000 * ours:,.0f} ms each for {found},",
            f"sgt-{game} {settings} {1000 * theirs:.1f} ms, ratio {ours / theirs:,.1f}",
            flush=True,
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["minimal", *GAMES]:
        minimal() if part == "minimal" else grades(part)
