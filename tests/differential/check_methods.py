"""Checks each of jit's methods by itself, with small puzzles sent down the paths of large ones.

For a long run: python -m tests.differential.check_methods --cases 20000
"""

import argparse
import math
import random
import sys
import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest import mock

import cpcompile
from cpcompile.engines.jit.dynamic import model
from cpcompile.engines.jit.frontier import (
    carriers,
    digits,
    interchange,
    machine,
    network,
    program,
    race,
    sweep,
    tabulation,
)
from cpcompile.engines.jit.frontier.orders import Orders
from cpcompile.engines.jit.run import choice, counting, schedule, shortcuts
from tests.differential import structured
from tests.differential.check import check
from tests.differential.check_jit import as_if_large, check_planted

METHODS = ("frontier", "dynamic", "loops")


def _shuffled(seed):
    def quick(orders):
        order = orders._closing_order
        yield random.Random(seed).sample(order, len(order)) if len(order) < 25 else order

    return [(Orders, "quick", quick)]


def _features(method, seed):
    """Each is turned on with its own chance."""
    apart = (0.3, [(shortcuts, "MOST_VALUES", 2)])
    if method == "dynamic":
        return [apart, (0.4, [(model, "BITSET_SPAN", 2)]), (0.5, [(schedule, "_LONG_SECONDS", -1)])]
    if method == "loops":
        return [apart]
    small_layers = [(machine, "CAPACITY", 16), (sweep, "_LARGEST_WHOLE", 3), (sweep, "_BUCKET", 2)]
    return [
        (0.3, _shuffled(seed)),
        (0.4, small_layers),
        (0.15, [*small_layers, (sweep, "MOST_BYTES", 3_000), (sweep, "_LEAST_ROOM", 1_500)]),
        (0.7, [(interchange, "_LEAST_GAIN", 2)]),
        (0.6, [(program, "_LONGEST_DIAGRAM", 0)]),
        (0.2, [(carriers, "LARGEST_PLAIN_SUM", 0), (tabulation, "LARGEST_PLAIN_SUM", 0)]),
        (0.3, [(network, "LARGEST_INLINED", 3), (tabulation, "LARGEST_INLINED", 3)]),
        (
            0.2,
            [
                (program, "_MOST_FLAGS", 0),
                (network, "_MASK_BITS", 2),
                (network, "MOST_SHARED_VALUES", 0),
            ],
        ),
        (0.25, [(digits, "LONG", 4), (tabulation, "MOST_VALUES", 4)]),
        (
            0.3,
            [
                (race, name, 1)
                for name in ("_WORTH_ORDERING", "_WORTH_A_RIVAL", "_WORTH_THOROUGHNESS", "_PROBE")
            ]
            + [(race, "_STRIDE", 0)],
        ),
    ]


@contextmanager
def only(method, seed=None):
    """It gives a list of the methods that counts then use. A sweep may still be unsuitable."""
    used, total = [], counting._total
    settings = [(counting, "_total", lambda parts: used.append(parts[0].method) or total(parts))]
    if method == "frontier":
        settings += [(schedule, "FEW_VARIABLES", -1), (choice, "_EARLY_TRY", math.inf)]
    else:
        settings.append((choice.Choice, "_started", lambda self, seconds: None))
        settings.append((schedule, "in_order_of_promise", lambda flat: (method,)))
    chance = random.Random(f"features {seed}")
    for share, more in () if seed is None else _features(method, seed):
        settings += more * (chance.random() < share)
    with ExitStack() as patches:
        for owner, name, value in settings:
            patches.enter_context(mock.patch.object(owner, name, value))
        yield used


def check_structured(method, seed):
    puzzle = structured.generate(seed)
    try:
        expected = puzzle.solutions()
    except structured.TooLong:
        return "too long for the oracle"
    options = {"engine": "jit", "time_limit": 20}
    with only(method, seed) as used, as_if_large(seed * (method != "frontier")):
        outcome = cpcompile.count(puzzle.text, symmetry=seed % 5 > 0, **options)
        assert (outcome.count, outcome.complete) == (len(expected), True)
        if method == "dynamic" and len(expected) < 500:
            listed = cpcompile.solutions(puzzle.text, **options)
            assert sorted(tuple(row[x] for x in puzzle.names) for row in listed) == expected
    return f"agreed, by {used[-1]}"


def check_strict(seed):
    puzzle = structured.generate(seed)
    try:
        expected = len(puzzle.solutions())
    except structured.TooLong:
        return "too long for the oracle"
    with only(method := METHODS[seed % 3], seed) as used:
        outcome = cpcompile.count(puzzle.text, engine="jit", strict=True, time_limit=20)
    assert (outcome.count, outcome.confirmed_by) == (expected, "jit"), method
    return f"agreed, by {used[0]} and {used[-1]}"


def check_generated(method, seed):
    with only(method, seed) as used:
        return f"{check(seed, is_jit=True)}, by {used[0] if used else 'none'}"


def check_symmetric(method, seed):
    """Their few values are far apart, so digits would be no use."""
    with only(method, seed) as used, mock.patch.object(digits, "LONG", 64):
        check_planted(seed)
    return f"agreed, by {used[0]}"


def reported(seed, methods):
    """Most cases are structured ones, since the other checks run the other generators too."""
    method = random.Random(seed).choice(methods)
    kind = random.Random(-seed).choice(
        [check_structured] * 5 + [check_generated] * 3 + [check_symmetric, None]
    )
    try:
        return kind(method, seed) if kind else check_strict(seed)
    except Exception:
        print(
            f"--- {kind and kind.__name__}({method!r}, {seed})\n{traceback.format_exc(-3)}",
            flush=True,
        )
        return "FAILED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--method", choices=METHODS)
    options = parser.parse_args()
    methods = [options.method] if options.method else ["frontier", "dynamic", *METHODS, "frontier"]
    seeds = range(options.first_seed, options.first_seed + options.cases)
    results = Counter(reported(seed, methods) for seed in seeds)
    for result, count in results.most_common():
        print(f"{count:8} {result}")
    sys.exit(results["FAILED"] > 0)


if __name__ == "__main__":
    main()
