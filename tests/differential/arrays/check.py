"""Compares the engines with the oracle on generated puzzles of the larger language.

For a long run: python -m tests.differential.arrays.check --cases 50000
"""

import argparse
import random
import re
import traceback
from functools import lru_cache, partial

import cpcompile
from cpcompile.core.budget import Budget
from cpcompile.reference.program import Program
from tests.differential.arrays.generate import generate
from tests.differential.arrays.oracle import Oracle, row_of
from tests.differential.check import OutOfTime, check_engine, propagating, run_seeds

ENGINES = ("brute", "incremental", "cpsat")
# The oracle gives these a meaning. All but the first three need an index that is not known: it
# cannot tell when every row that may be picked is too short, or when none is a label.
REFUSALS = [
    "over the limit",
    "divisors and factors cannot be used here",
    "is not a category of whole numbers",
    "is out of range",
    "but the puzzle's grid is",
    "this list must be known",
    "this is the label",
    "this is an empty entry",
]


@lru_cache(500)
def solved(seed):
    """The case, its solutions, and every assignment."""
    oracle = Oracle(generate(seed))
    return oracle.case, oracle.solutions(), list(map(row_of, oracle.assignments()))


def check(seed, engines=ENGINES):
    """Raises on a disagreement. Otherwise says what kind of case it was."""
    case, expected, rows = solved(seed)
    try:
        puzzle = cpcompile.load(case.text)
    except cpcompile.PuzzleError as error:
        excuses = REFUSALS if re.search("'picked'|'nth'|'each'", repr(case)) else REFUSALS[:3]
        found = [[each for each in excuses if each in d.message] for d in error.diagnostics]
        if all(found):
            return f"refused: {found[0][0]}"
        raise
    if not case.has_clues:
        # A program that has checked only a few rows interprets its tree, and writes no code.
        program = Program(puzzle._instance.source, Budget())
        for row in random.Random(seed).choices(rows, k=2) + list(expected)[:1]:
            assert (program.first_fault([row]) is None) == (row in expected), row
    try:
        with propagating(seed):
            for engine in engines:
                check_engine(puzzle, case, expected, engine)
    except OutOfTime:
        return "out of time"
    except cpcompile.EngineError as error:
        if "cannot take this puzzle" not in str(error):
            raise
        return "declined"
    return (
        f"agreed on {'none' if not expected else 'all' if len(expected) == len(rows) else 'some'}"
    )


def reported(engines, seed):
    try:
        return check(seed, engines)
    except Exception:
        print(f"--- seed {seed}\n{generate(seed).text}\n{traceback.format_exc(-2)}", flush=True)
        return "FAILED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", default=ENGINES)
    run_seeds(parser, lambda options: partial(reported, options.engines))


if __name__ == "__main__":
    main()
