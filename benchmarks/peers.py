"""Other ways to count a puzzle's solutions, each on one thread."""

import os
import re
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import cpcompile
from cpcompile.core.budget import Budget, Stopped
from cpcompile.engines.instance import EngineOptions
from cpcompile.engines.registry import build
from cpcompile.questions.load import loaded


class Run(NamedTuple):
    seconds: float
    count: int
    is_complete: bool = True

    def projected(self, total):
        """For a run that was stopped, the time at its rate so far."""
        return self.seconds * (1 if self.is_complete else max(total / max(self.count, 1), 1))


def jit(puzzle, **options):
    started = time.perf_counter()
    outcome = cpcompile.count(puzzle, engine="jit", **{"workers": 1} | options)
    return Run(time.perf_counter() - started, outcome.count, outcome.complete)


def cpsat(puzzle, limit):
    """With our tuned parameters, and without the reference check."""
    started, count, budget = time.perf_counter(), 0, Budget(limit)
    try:
        for rows in build(loaded(puzzle, {}, budget), EngineOptions("cpsat"), budget)[1].solutions(
            None
        ):
            count += len(rows)
    except Stopped:
        return Run(time.perf_counter() - started, count, False)
    return Run(time.perf_counter() - started, count)


def gecode(puzzle, limit, first_fail):
    """None if the puzzle has no such export."""
    with warnings.catch_warnings(action="ignore"):
        try:
            text = cpcompile.export(puzzle, "minizinc")
        except cpcompile.EngineError:
            return None
    names = ", ".join(re.findall(r"(?m)^var .*: ([A-Z]\w*);", text))
    search = f":: int_search([{names}], first_fail, indomain_min)" * first_fail
    return gecode_on(re.sub(r"(?m)^solve .*;$", f"solve {search} satisfy;", text), limit)


def gecode_on(minizinc, limit):
    """Its search alone, printing no solutions."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.mzn")
        model.write_text(minizinc)
        subprocess.run(
            ["minizinc", "-c", "--solver", "gecode", model], check=True, capture_output=True
        )
        command = ["fzn-gecode", "-a", "-mode", "stat", "-time", str(int(1000 * limit))]
        started, before = time.perf_counter(), os.times().children_user
        shown = subprocess.run(
            [*command, model.with_suffix(".fzn")], capture_output=True, text=True
        )
        is_complete = time.perf_counter() - started < limit
        # Its processor time, so that a busy machine does not count against it.
        seconds = max(os.times().children_user - before, 0.01)
    found = re.search(r"solutions[=:]\s*(\d+)", shown.stdout)
    return found and Run(seconds, int(found[1]), is_complete)


@contextmanager
def by_hand():
    """Gives a function that runs by_hand.c, compiled for this processor."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "by_hand"), Path(__file__).with_name("by_hand.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)

        def run(*arguments):
            started = time.perf_counter()
            shown = subprocess.check_output([program, *map(str, arguments)])
            return Run(time.perf_counter() - started, int(shown))

        yield run


def word_sum_arguments(base, addends, total):
    weights = Counter()
    for word, sign in [*((word, 1) for word in addends), (total, -1)]:
        for place, letter in enumerate(reversed(word)):
            weights[letter] += sign * base**place
    leading = {word[0] for word in (*addends, total)}
    letters = sorted(weights, key=lambda letter: -abs(weights[letter]))
    return ["sum", base, *(n for x in letters for n in (weights[x], int(x not in leading)))]
