"""A first hint beside `verify`, each as a whole process, for every puzzle in some folders."""

import argparse
import os
import statistics
from pathlib import Path

from benchmarks.timing import CPCOMPILE, process, report


def timed(*arguments):
    """Seconds on the clock and on the processor. A busy machine spoils only the first."""
    before = os.times()
    process(*CPCOMPILE, *arguments)()
    after = os.times()
    used = after.children_user + after.children_system
    return after.elapsed - before.elapsed, used - before.children_user - before.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    ratios = {"clock": {}, "processor": {}}
    for path in (path for folder in options.folders for path in sorted(folder.glob("*.prb"))):
        runs = [
            (timed("explain", path, "--hint"), timed("verify", path)) for _ in range(options.runs)
        ]
        for kind, found in enumerate(ratios.values()):
            found[path.stem] = statistics.median(hint[kind] / verify[kind] for hint, verify in runs)
        print(
            f"{path.stem:28}", *(f"{name} {each[path.stem]:.2f}" for name, each in ratios.items())
        )
    for name, found in ratios.items():
        worst = max(found, key=found.get)
        print(f"{name} time, median of {len(found)}: {statistics.median(found.values()):.2f}")
        report(f"first hint / verify in {name} time, at worst ({worst})", found[worst], at_most=2)


if __name__ == "__main__":
    main()
