"""How often `verify` gets its second opinion, and its whole process beside SEND + MORE = MONEY.

Give it folders of puzzles, or text files with a puzzle on each line.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path

from benchmarks.timing import CPCOMPILE, report

BASELINE = ["-e", "SEND + MORE = MONEY"]


def verified(arguments):
    started = time.perf_counter()
    command = [*CPCOMPILE, "verify", "--json", *arguments]
    outcome = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return time.perf_counter() - started, outcome


def puzzles(path):
    if path.is_dir():
        return {each.stem: [str(each)] for each in sorted(path.glob("*.prb"))}
    return {line: ["-e", line] for line in path.read_text(encoding="utf-8").splitlines()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for path in options.paths:
        rows, pairs = [], Counter()
        for name, arguments in puzzles(path).items():
            # Each run has a baseline of its own, so that a busy moment costs both alike.
            runs = [(verified(BASELINE)[0], *verified(arguments)) for _ in range(options.runs)]
            ratio = statistics.median(seconds / baseline for baseline, seconds, _ in runs)
            engines = [(outcome["engine"], outcome["confirmed_by"]) for *_, outcome in runs]
            pairs.update(engines)
            rows.append((ratio, name, *engines[0]))
        rows.sort(key=lambda row: -row[0])
        print(f"{path}: {len(rows)} puzzles, median ratio {rows[len(rows) // 2][0]:.2f}")
        for (first, second), times in pairs.most_common():
            print(f"  {times:4} runs: {first}, confirmed by {second}")
        for ratio, name, first, second in rows[:8]:
            print(f"  {ratio:5.2f}  {name} ({first}, {second})")
        confirmed = sum(times for (_, second), times in pairs.items() if second)
        report("  confirmed, %", 100 * confirmed / pairs.total(), at_least=95)
        report("  slowest / SEND + MORE = MONEY", rows[0][0], at_most=3)


if __name__ == "__main__":
    main()
