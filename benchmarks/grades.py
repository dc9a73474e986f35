"""The difficulty score beside the levels of new puzzles from Simon Tatham's generators.

python benchmarks/grades.py [PUZZLES_PER_LEVEL [SEED]]

It needs Debian's sgt-puzzles, whose programs are in /usr/games.
"""

import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter

from benchmarks.timing import report
from cpcompile.core.budget import Budget
from cpcompile.questions.load import loaded
from cpcompile.setter.deduction.deducer import GRADES, grade
from cpcompile.setter.deduction.rulebook import Rulebook

# Each game's size, and the letters of its levels from the easiest.
GAMES = {"solo": ("3x3", "tbiaeu"), "keen": ("6", "enhxu"), "towers": ("6", "ehxu")}


def generated(game, settings, seed):
    program = shutil.which(f"sgt-{game}") or f"/usr/games/sgt-{game}"
    command = [program, "--generate", "1", f"{settings}#{seed}"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def ranks(values):
    ordered = sorted(values)
    return [ordered.index(each) + (ordered.count(each) - 1) / 2 for each in values]


def main(each=30, seed="fresh"):
    for game, (size, letters) in GAMES.items():
        levels, scores = [], []
        for level, letter in enumerate(letters, 1):
            found, seconds = [], []
            for number in range(int(each)):
                puzzle = generated(game, f"{size}d{letter}", f"{seed}-{letter}-{number}")
                analysis = loaded(f"{game}:{puzzle}", {}, Budget()).analysis
                started = time.process_time()
                found.append(grade(Rulebook(analysis, Budget())))
                seconds.append(time.process_time() - started)
            levels += [level] * len(found)
            scores += [difficulty.score for difficulty in found]
            grades = Counter(difficulty.grade for difficulty in found)
            median = statistics.median(difficulty.score for difficulty in found)
            print(
                f"{game} level {level}: median score {median:.2f}",
                f"in {1000 * statistics.median(seconds):.0f} ms;",
                ", ".join(f"{grades[name]} {name}" for name in GRADES if grades[name]),
            )
        correlation = statistics.correlation(ranks(levels), ranks(scores))
        report(f"{game}, rank correlation", correlation, at_least=0.8)


if __name__ == "__main__":
    main(*sys.argv[1:])
